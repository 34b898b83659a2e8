// Beginning another campaign from this one's history.

import { button, form, labelled, problemSlot, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { enter } from "../core/address.js";
import { h } from "../core/dom.js";

async function openFork(seat, at) {
  const { text } = await seat.get(`/entries/${at}`);
  const name = h("input", { maxlength: 80, placeholder: `${seat.state.name} (fork)` });
  async function fork() {
    const { id, token } = await seat.ask("/forks", { at, name: name.value.trim() || undefined });
    enter(id, token, "party");
  }
  openDialog(`Fork after entry ${at}`, () =>
    form(
      fork,
      h("blockquote", text),
      h("p", "The fork has the history up to here, and this campaign stays as it is."),
      labelled("Its name", name, "Its players will need new links."),
      problemSlot(),
      h("div.actions", submit("Fork")),
    ),
  );
}

/** `point` gives the last entry to keep, when the button is pressed. */
export const forkButton = (seat, text, point, options) =>
  seat.runsTable && button(text, () => openFork(seat, point()), options);
