// Prepare: what the Storyteller makes ready in secret, a shelf for each kind.

import { dependingOn, h, patch } from "../core/dom.js";
import { gameOf } from "../games/index.js";

export function prepareView(seat) {
  const shelves = gameOf(seat).shelves.map((shelf) => shelfOf(seat, shelf));
  const node = h(
    "div.stack.roomy.prepare",
    h(
      "header.view-head",
      h("div", h("p.eyebrow", "Only Storytellers see this"), h("h1", "Prepare")),
      h("a.button", { href: seat.href("table") }, "To the table"),
    ),
    h("p.quiet", "In a Session, all of this is at hand on the Table too, under Prepared."),
    shelves.map((shelf) => shelf.node),
  );

  function draw() {
    for (const shelf of shelves) shelf.draw();
  }

  return { node, draw };
}

function shelfOf(seat, { title, none, add, cards }) {
  const [tools, held] = [h("div.row"), h("div.cards")];
  function draw() {
    const parts = dependingOn(seat.rights, cards(seat));
    patch(tools, [!seat.state.archived && ["add", () => add(seat)]]);
    patch(held, parts.length ? parts : [["none", () => h("p.empty", none)]]);
  }
  const head = h("header.view-head", h("h2", title), tools);
  return { node: h("section.stack", { "aria-label": title }, head, held), draw };
}
