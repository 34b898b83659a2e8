// A sheet's Arts and items, and the Chakra that they are synced to.

import { formButton, sendButton } from "../../commands/buttons.js";
import { button, problemSlot } from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { icon } from "../../components/icon.js";
import { liveParts } from "../../components/live.js";
import { toastEntry } from "../../components/toast.js";
import { h } from "../../core/dom.js";
import { capital, counted, dotted, signed } from "../../core/words.js";
import { figuresOf } from "../../history/figure.js";
import { chakraName, ELEMENTS, elementName } from "./elements.js";
import { chakraOf, homeOf, syncable } from "./queries.js";

const MOST_UNFOLDED = 4; // on another's sheet

// A sheet is drawn again at every change, and its list must stay as it was left.
const unfolded = new Map();

export function belongings(seat, character, live, changed) {
  const [arts, items] = [Object.entries(character.arts), Object.entries(character.items)];
  const count = arts.length + items.length;
  if (!count) return null;
  const key = `${seat.campaign} ${character.id}`;
  const usual = count <= MOST_UNFOLDED || seat.me.characters.includes(character.id);
  const row = (among) => (entry) => belonging(seat, character, among, entry, live, changed);
  const node = h(
    "details.belongings",
    { open: (!live && (changed("arts") || changed("items"))) || (unfolded.get(key) ?? usual) },
    h(
      "summary",
      { onclick: () => void unfolded.set(key, !node.open) },
      dotted(
        arts.length && counted(arts.length, "Art"),
        items.length && counted(items.length, "item"),
      ),
    ),
    h("ul", { "aria-label": "Arts and items" }, arts.map(row("arts")), items.map(row("items"))),
  );
  return node;
}

function belonging(seat, character, among, [name, held], live, changed) {
  const path = `${among}.${name}`;
  const home = homeOf(character, name);
  const isArt = among === "arts";
  const about = dotted(
    held.count > 1 && `×${held.count.toLocaleString("en")}`,
    held.bonus && signed(held.bonus),
    isArt && `Art, ${held.cost} ${capital(held.element)} Charge`,
  );
  return h(
    "li.row",
    { "aria-label": name, class: changed(path) && "changed" },
    h(
      "div",
      figuresOf(seat, character.id)(path, h("b", name)),
      " ",
      h("small", about),
      " ",
      home &&
        h(
          "span.tag",
          { class: home.locked ? "bad" : "good" },
          icon(home.locked ? "lock" : home.element),
          `${home.locked ? "Locked" : "Synced"} in ${capital(home.element)}`,
        ),
      held.text && h("p.quiet", held.text),
    ),
    live && h("div.row.small", controls(seat, character, name, isArt, home)),
  );
}

function controls(seat, character, name, isArt, home) {
  const about = (type, field) => ({ type, character: character.id, [field]: name });
  const named = (verb, look = "quiet") => ({ look, label: `${verb} ${name}` });
  // A player cannot undo, so they are asked before Charge is spent.
  const use = seat.runsTable ? sendButton : formButton;
  const maySync = seat.can("sync_owned", character.id) && syncable(character).includes(name);
  return [
    isArt && use(seat, "Use", about("use_art", "art"), named("Use", null)),
    home
      ? sendButton(seat, "Unsync", about("unsync", "name"), named("Unsync"))
      : maySync && button("Sync", () => openSync(seat, about("sync_owned", "name")), named("Sync")),
    !isArt && [
      formButton(seat, "Pass", about("pass_item", "item"), named("Pass")),
      formButton(seat, icon("close"), about("remove_item", "item"), named("Remove", "tool")),
    ],
  ];
}

/** A dialog with a button for each Chakra. */
function openSync(seat, command) {
  openDialog(`Sync ${command.name}`, (close) => {
    const offer = (held) => {
      const { element, chakra, synced, locked } = held;
      const name = chakraName(held, chakra - 1);
      const text = locked ? `${name}: locked` : synced ? `In place of ${name}` : `${name}: empty`;
      const send = () => toastEntry(seat.send({ ...command, element, chakra })).then(close);
      return button(text, send, { disabled: locked, label: `${capital(element)}, ${text}` });
    };
    const rows = () =>
      ELEMENTS.map((element) => {
        const own = chakraOf(seat.character(command.character)).filter(
          (c) => c.element === element,
        );
        return [[element, own], () => h("li", elementName(element), h("div.row", own.map(offer)))];
      });
    return [
      h(
        "p.quiet",
        "It does nothing until it is in a Chakra, and then adds its bonus to that element.",
      ),
      liveParts(seat, rows, "ul.rows"),
      problemSlot(),
    ];
  });
}
