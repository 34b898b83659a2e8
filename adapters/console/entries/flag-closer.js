import { checkbox, labelled } from "../components/controls.js";

/** For whatever mends a flagged entry: a tick, and the `close` to call once it is mended. */
export function flagCloser(seat, number) {
  const tick = checkbox({ checked: true });
  const isOffered = seat.isFlagged(number) && seat.can("close_flag");
  // If this fails the flag stays in view, and the mending must not be offered again.
  const close = async () =>
    isOffered && tick.checked && seat.send({ type: "close_flag", entry: number }).catch(() => {});
  return { node: isOffered && labelled("Close its flag too", tick), close };
}
