// Any game, drawn from the shape of its sheets. A game's own drawing has the same parts.

import { formButton } from "../../commands/form.js";
import { dice } from "../../components/die.js";
import { h } from "../../core/dom.js";
import { dotted, notation, words } from "../../core/words.js";
import { sheet } from "./sheet.js";
import { things } from "./things.js";

// What is done most in each game. The rest is under More.
const USUAL = {
  blows: ["strike", "suffer_blow", "create_opposition"],
  echelon: ["declare_challenge", "challenge"],
  "open-tale": ["challenge", "attack", "call_challenge", "next_turn"],
  alyria: ["challenge", "call_challenge", "answer_challenge", "trump"],
};

const buttons = (seat) =>
  (USUAL[seat.state.system] ?? []).map((type, index) =>
    formButton(seat, words(type), { type }, { look: !index && "primary" }),
  );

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
  buttons,
  /** What waits for a player's own characters, as parts for `patch`. */
  waiting: (seat) => things(seat, seat.state, { live: true }),
  /** How an entry's rolls add up. */
  arithmetic,
  /** Whether an entry keeps something from the table, beyond what every game can. */
  hides: (entry) => entry.events.some((event) => event.hidden || event.secret),
  /** More buttons beside an entry in the log, and under it in the audit. */
  entryTools: () => null,
  remedies: () => null,
};
