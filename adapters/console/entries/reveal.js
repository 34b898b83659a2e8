import { revealButton } from "../commands/buttons.js";
import { gameOf } from "../games/index.js";

/** `later` is enough of the entries since to tell whether it has been revealed. */
export function canReveal(seat, entry, later) {
  const hides = entry.sealed || entry.commitments.length > 0 || gameOf(seat).hides(entry);
  const shares = (number) => number === entry.number || entry.concerns.includes(number);
  const opens = (other) =>
    other.type === "reveal" && other.number > entry.number && other.concerns.some(shares);
  return seat.can("reveal") && hides && !entry.voided_by && !later.some(opens);
}

export const revealEntryButton = (seat, content, entry, later, options) =>
  canReveal(seat, entry, later) &&
  revealButton(seat, content, { type: "reveal", entry: entry.number }, entry.text, options);
