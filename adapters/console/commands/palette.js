// Finding a command among all that a member can send.

import { button, form } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { fill, h } from "../core/dom.js";
import { words } from "../core/words.js";
import { openPlacing } from "../entries/amend.js";
import { canSucceed } from "../games/offers/index.js";
import { openCommand } from "./form.js";
import { isNesting, prose, refersTo } from "./schema.js";

/**
 * A searchable list of the commands that this member can send and that `fit`. Each could succeed
 * with the fields `given` for it, at the seat `then`.
 */
export function openPalette(seat, options = {}) {
  const {
    title = "All commands",
    fit = () => true,
    given = () => ({}),
    then = seat,
    pick,
  } = options;
  const begun = (spec) => ({ type: spec.type, ...given(spec) });
  const specs = seat.system.commands.filter(
    (spec) => seat.can(spec.type) && fit(spec) && canSucceed(then, begun(spec)),
  );
  openDialog(title, (close) => {
    const choose = (spec) => {
      close();
      if (pick) pick(spec);
      else if (isNesting(spec)) openPlacing(seat, spec.type);
      else openCommand(seat, begun(spec));
    };
    const item = (spec) =>
      h(
        "li",
        button([h("b", words(spec.type)), " ", h("small", prose(spec.summary))], () =>
          choose(spec),
        ),
      );
    const list = h("ul.palette", specs.map(item));
    const search = h("input", {
      type: "search",
      "aria-label": "Find a command",
      placeholder: "Find…",
    });
    const has = (text) => text.toLowerCase().includes(search.value.trim().toLowerCase());
    const found = () => [
      ...new Set([
        ...specs.filter((s) => has(words(s.type))),
        ...specs.filter((s) => has(s.summary)),
      ]),
    ];
    search.oninput = () =>
      fill(list, found().length ? found().map(item) : h("li.quiet", "No command matches."));
    return [form(() => found()[0] && choose(found()[0]), search), list];
  });
}

/** The commands that take a character or a thing, with that one filled in. */
export function openActions(seat, kind, { id, name }) {
  const fits = (declared) => [kind, "actor"].includes(refersTo(declared));
  const takes = ({ schema }) =>
    Object.keys(schema.properties).find((name) => fits(schema.properties[name]));
  openPalette(seat, { title: name, fit: takes, given: (spec) => ({ [takes(spec)]: id }) });
}

export const moreButton = (seat) =>
  button("More", () => openPalette(seat), { label: "More commands" });
