// What an entry played, and where that counts. An `amend` or an `insert` plays in the past.

const VOIDS = ["void", "undo", "redo"];

/** Whether an entry, or a kind of command, only changes which entries stand. */
export const isVoid = ({ type }) => VOIDS.includes(type);

/** An entry's command; for an amendment, the one that was meant. Null in the table's view. */
export const played = ({ command }) => command?.command ?? command;

/** `[12]` is entry 12's own place, and `[11, 40]` is just after entry 11, put there by entry 40. */
export const placeOf = (entry) =>
  entry.events.find(({ type }) => type === "entry_placed")?.place ?? [entry.number];

/** The entries of the log that stand, the last in the order of play first. */
export function latestPlayed(seat) {
  const later = ([a, afterA = 0], [b, afterB = 0]) => b - a || afterB - afterA;
  return seat.log.filter((entry) => !entry.voided_by).sort((a, b) => later(placeOf(a), placeOf(b)));
}
