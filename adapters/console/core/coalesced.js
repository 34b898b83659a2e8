/**
 * Wrap `work` so that its runs never overlap. Calls made during a run share one more run, so a
 * dragged slider or a burst of entries costs few requests, and the last answer drawn is the latest.
 */
export function coalesced(work) {
  let running = Promise.resolve();
  let waiting = null;
  const start = () => {
    waiting = null;
    running = work();
    return running;
  };
  return () => {
    waiting ??= running.then(start, start);
    return waiting;
  };
}
