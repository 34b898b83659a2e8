import { checkbox, labelled } from "../components/controls.js";

/** The "Close its flag too" checkbox for a form that mends an entry. Call `close` on success. */
export function flagCloser(seat, number) {
  const tick = checkbox({ checked: true });
  const isOffered = seat.isFlagged(number) && seat.can("close_flag");
  // A failure is ignored: the flag stays in view, and the form must not invite a second mending.
  const close = async () =>
    isOffered && tick.checked && seat.send({ type: "close_flag", entry: number }).catch(() => {});
  return { node: isOffered && labelled("Close its flag too", tick), close };
}
