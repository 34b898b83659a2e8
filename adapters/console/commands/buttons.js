// Buttons for commands. Each is drawn only if its command is this member's to send, and can succeed.

import { button } from "../components/controls.js";
import { confirmThen } from "../components/dialog.js";
import { toastEntry } from "../components/toast.js";
import { h } from "../core/dom.js";
import { canSucceed } from "../games/offers/index.js";
import { openCommand } from "./form.js";

const offered = (seat, content, command, work, options) =>
  seat.can(command.type, command.character) &&
  canSucceed(seat, command) &&
  button(content, work, options);

/** A button that sends the command at one click. */
export const sendButton = (seat, content, command, options) =>
  offered(seat, content, command, () => toastEntry(seat.send(command)), options);

/** A button for the command's form. `look` and `label` go to the button, the rest to the form. */
export const formButton = (seat, content, command, { look, label, ...options } = {}) =>
  offered(seat, content, command, () => openCommand(seat, command, options), { look, label });

/** The Roll dice button. It opens the game's own `roll` instead, if that takes an expression. */
export function freeRollButton(seat) {
  const isFree = ({ type, schema }) => type === "roll" && "expression" in schema.properties;
  const type = seat.system.commands.some(isFree) ? "roll" : "free_roll";
  return formButton(seat, "Roll dice", { type }, { title: "Roll dice", verb: "Roll" });
}

/** Opens the form of a command about an entry. */
export const entryButton = (seat, content, type, entry, options) =>
  formButton(seat, content, { type, entry: entry.number }, { about: entry, ...options });

/** Asks first, since what the table has seen cannot be hidden again. */
export function revealButton(seat, content, command, secret, options) {
  const warning = [
    h("blockquote", secret),
    h("p", "The whole table will see it. That cannot be undone."),
  ];
  const ask = () =>
    confirmThen("Reveal a secret", warning, "Reveal", () => toastEntry(seat.send(command)));
  return offered(seat, content, command, ask, options);
}
