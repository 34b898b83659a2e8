// Any game, drawn from the shape of its sheets. A game's own drawing has the same parts.

import { dice } from "../../components/die.js";
import { h } from "../../core/dom.js";
import { dotted, notation } from "../../core/words.js";
import { sheet } from "./sheet.js";
import { things, thingsAt } from "./things.js";
import { sequelButton, usualButtons } from "./usual.js";

function arithmetic(_seat, entry) {
  return entry.throws.map(({ pool, dice: faces, dice_from, character }) => {
    const from = dice_from === "table" ? "thrown at the table" : "rolled by the server";
    const about = dotted(entry.names[character], notation(pool), from);
    return h("div.sum", dice(pool, faces), h("span.quiet", about));
  });
}

/** An opponent, an assistant and a Target roll too. One who is struck by the GM does not. */
function rollers({ rolls, events }) {
  const isStruck = ({ type, method }) => type === "blow_suffered" && method !== "resist";
  if (!rolls.length || events.some(isStruck)) return [];
  const others = events.flatMap(({ opposing, parts }) => [opposing, parts].flat());
  return [...rolls, ...others].map((one) => one?.character);
}

export const plain = {
  /** A character's card. */
  sheet,
  /** What else lies on the table, as parts for `patch`. */
  things,
  /** Whose turn it is, at the top of every view of the table, as parts for `patch`. */
  turns: () => [],
  /** How many of a player's characters may take a turn just now. */
  turnsDue: () => 0,
  /** What needs the table's whole width, above the sheets, as parts for `patch`. */
  maps: () => [],
  /** What the Storyteller makes ready beforehand. Without any, there is no Prepare view. */
  shelves: [],
  /** The buttons for what is done between Sessions. */
  interlude: () => null,
  /** The buttons for what is done most during a Scene. */
  buttons: (seat) => usualButtons(seat, "scene"),
  /** The figures of the campaign as a whole, shown at every point. `live` ones have controls. */
  tallies: () => null,
  /** What waits for a player's own characters, as parts for `patch`. */
  waiting: (seat) => thingsAt(seat, true),
  /** What else a player sees from their seat, as parts for `patch`. */
  around: (seat) => thingsAt(seat, false),
  /** How an entry's rolls add up. */
  arithmetic,
  /** The characters whose roll an entry is. */
  rollers,
  /** Whether an entry keeps something from the table, beyond what every game can. */
  hides: (entry) => entry.events.some((event) => event.hidden || event.secret),
  /** More buttons beside an entry in the log. */
  entryTools: (seat, entry) => sequelButton(seat, entry, { look: "quiet" }),
  /** Buttons under an entry in the log, for what it calls for next. */
  followUps: () => [],
  /** Buttons on an opened entry. A third argument says whether it is from an earlier Session. */
  remedies: (seat, entry) => sequelButton(seat, entry),
  /** Rewords a list of `{ character, steps, before, after }`. A second argument is `nameOf`. */
  retold: (changes) => changes,
  /** What is most often forgotten before an entry, as `[text, command]` pairs. */
  slips: () => [],
  /** A button that makes amends for something that was never recorded. */
  unrecorded: () => null,
};
