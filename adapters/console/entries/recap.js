// Saving any Session, retold.

import { Problem } from "../client.js";
import { button, form, labelled, problemSlot, select, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { save } from "../components/download.js";
import { h } from "../core/dom.js";
import { dotted } from "../core/words.js";

async function openRecap(seat, chosen) {
  if (!seat.state.session) throw new Problem({ detail: "There has been no Session yet." });
  const { marks } = await seat.get("/timeline");
  const option = (number) => {
    const start = marks.find(({ kind, session }) => kind === "session" && session === number);
    return [number, dotted(`Session ${number}`, start?.title)];
  };
  const options = Array.from({ length: seat.state.session }, (_, index) => option(index + 1));
  const session = select(options, { value: chosen || seat.state.session });
  openDialog("Recap", (close) =>
    form(
      () => save(seat, "/recap", { session: session.value }).then(close),
      labelled("Session", session, "It is told in your own view, as a Markdown file."),
      problemSlot(),
      h("div.actions", submit("Save it")),
    ),
  );
}

/** `session` gives the one to offer first, if that is not the latest. */
export const recapButton = (seat, session, options) =>
  button("Recap", () => openRecap(seat, session?.()), options);
