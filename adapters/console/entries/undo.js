// Undo, Undo mine and Redo. Each shows the entry that it would take, and what that would change.

import { button } from "../components/controls.js";
import { isVoid } from "./played.js";
import { canVoid, openVoid } from "./void.js";

/** `takes` picks out the entries that `command` can hit, of which the latest is its target. */
const UNDO = { text: "Undo", command: { type: "undo" }, takes: (entry) => !isVoid(entry) };
const UNDO_MINE = {
  text: "Undo mine",
  command: { type: "undo", mine: true },
  takes: (entry, seat) => !isVoid(entry) && entry.by === seat.me.name,
};
const REDO = { command: { type: "redo" }, takes: isUndoing };

const target = (seat, { takes }) =>
  seat.log.find((entry) => canVoid(seat, entry) && takes(entry, seat));

/** If play moves on meanwhile, the entry that was shown is voided by its number. */
function open(seat, entry, step, verb) {
  // A `void` goes by its number too: the log may not reach back to show that it took a void.
  const command = () =>
    entry.type !== "void" && target(seat, step)?.number === entry.number && step.command;
  openVoid(seat, entry, { verb, command });
}

/** Whether Redo can take an entry back: an `undo`, or a `void` of anything but another void. */
function isUndoing({ type, command }, seat) {
  const ofVoid = seat.log.some((other) => other.number === command.entry && isVoid(other));
  return type === "undo" || (type === "void" && !ofVoid);
}

export const redoButton = (seat, entry, options) =>
  entry &&
  canVoid(seat, entry) &&
  isUndoing(entry, seat) &&
  button("Redo", () => open(seat, entry, REDO, "Redo it"), options);

export function undoButtons(seat) {
  const quiet = { look: "quiet" };
  const undo = (step) =>
    target(seat, step) &&
    button(step.text, () => open(seat, target(seat, step), step, "Undo it"), quiet);
  const storytellers = seat.members.filter(({ role, active }) => active && role === "storyteller");
  return [
    undo(UNDO),
    storytellers.length > 1 && undo(UNDO_MINE),
    redoButton(seat, target(seat, REDO), quiet),
  ];
}
