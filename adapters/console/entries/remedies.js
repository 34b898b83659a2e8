// Remedies: commands that the server offers, each shown before it is sent.

import { sendCommand } from "../commands/sending.js";
import { effects } from "../components/changes.js";
import { button } from "../components/controls.js";
import { confirmThen, openDialog } from "../components/dialog.js";
import { fetched } from "../components/fetched.js";
import { livePreview, whileShown } from "../components/live.js";
import { h } from "../core/dom.js";
import { words } from "../core/words.js";
import { flagCloser } from "./flag-closer.js";

// The refusals which mean that someone else got there first.
const ALREADY_DONE = ["already_corrected", "already_recorded", "already_settled", "voided"];

function remedyName({ type, mistake, count, fault, size, entry }) {
  if (mistake) return `Correct: ${words(mistake)}${count > 1 ? ` ×${count}` : ""}`;
  if (type !== "settle_mistake") return `${words(type)} #${entry}`;
  if (!fault) return "Shrug";
  const whose = fault === "player" ? "A player" : "The Storyteller";
  return `${whose}’s ${size === "small" ? "small" : "large"} mistake`;
}

/** `redraw` is called once the remedy is applied, here or by someone else. */
export function remedyButton(seat, command, { text = remedyName(command), look, redraw } = {}) {
  const preview = async () => [
    command.type === "void" && h("blockquote", (await seat.get(`/entries/${command.entry}`)).text),
    await effects(seat, command),
  ];
  return button(text, () => openRemedy(seat, text, command, preview, redraw), { look });
}

/** Show what `preview` draws of a command, and then send it. */
export function openRemedy(seat, title, command, preview, redraw) {
  const flag = flagCloser(seat, command.entry);
  const { node, update, guard } = livePreview(seat, () => command, preview);
  const shown = h("div.stack", node, flag.node);
  async function apply() {
    try {
      await guard((expect) => sendCommand(seat, command, expect).then(flag.close));
    } catch (problem) {
      if (ALREADY_DONE.includes(problem.code)) {
        shown.remove();
        await seat.refresh().then(redraw);
      }
      throw problem;
    }
    await redraw?.();
  }
  update();
  confirmThen(title, shown, "Apply", apply);
}

/** A button for each remedy that a correction leaves due to another entry. */
export function dueButtons(seat, { remedies }) {
  const due = remedies.filter(({ type }) => seat.can(type));
  const text = ({ type, entry }) => `${type === "void" ? "Void" : "Correct"} #${entry}`;
  const offer = (command) => remedyButton(seat, command, { text: text(command), look: "primary" });
  return due.length > 0 && h("div.row.small.due", h("small", "Still due"), due.map(offer));
}

/** An entry's `dueButtons`, fetched again as play goes on. `none` is shown once none is left. */
export function stillDue(seat, { number }, none) {
  const { node, update } = fetched(
    async () => dueButtons(seat, await seat.get(`/entries/${number}`)) || none,
  );
  whileShown(seat, node, update);
  update();
  return node;
}

/** After a correction, offer the remedies for entries that depended on the old outcome. */
export function offerRemedies(seat, entry) {
  if (!entry.remedies.length) return;
  openDialog("What hung on the old outcome", (close) => [
    h("p", entry.text),
    stillDue(seat, entry, h("p.remedied", "Nothing more is due.")),
    h("div.actions", button("Done", close)),
  ]);
}
