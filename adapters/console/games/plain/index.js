// Any game, from its sheets and its command schemas alone. This is also what a drawing must have.

import { formButton } from "../../components/command.js";
import { dice } from "../../components/die.js";
import { h } from "../../core/dom.js";
import { dotted, notation, words } from "../../core/words.js";
import { sheet, things } from "./sheet.js";

const MOST_BUTTONS = 4;

function rollButtons(seat) {
  const rolls = seat.system.commands.filter((spec) => spec.rolls && seat.can(spec.type));
  return rolls
    .slice(0, MOST_BUTTONS)
    .map(({ type }, index) =>
      formButton(seat, words(type), { type }, { look: !index && "primary" }),
    );
}

function arithmetic(_seat, entry) {
  return entry.throws.map(({ pool, dice: faces, dice_from, character }) => {
    const from = dice_from === "table" ? "thrown at the table" : "rolled by the server";
    const about = dotted(entry.names[character], notation(pool), from);
    return h("div.sum", dice(pool, faces), h("span.quiet", about));
  });
}

export const plain = {
  /** A character's card. */
  sheet,
  /** What else lies on the table, as parts for `patch`. */
  things,
  /** The buttons for what is done most during a Scene. */
  buttons: rollButtons,
  /** What waits for a player's own characters, as parts for `patch`. */
  waiting: () => [],
  /** How an entry's rolls add up. */
  arithmetic,
  /** Whether an entry keeps something from the table, beyond what every game can. */
  hides: (entry) => entry.events.some((event) => event.hidden || event.secret),
  /** More buttons beside an entry in the log, and under it in the audit. */
  entryTools: () => null,
  remedies: () => null,
};
