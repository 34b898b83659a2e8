// Following a campaign's server-sent events, by fetch, since EventSource cannot send a token.

const LONGEST_SILENCE = 45_000; // the server sends a comment more often than this
const DELAYS = [250, 1000, 2000, 5000];

/**
 * Keep a stream open until `signal` aborts. `connect(signal)` catches up and opens it, `heard` is
 * called when entries arrive, and `report` with "live", or "lost" and the problem.
 */
export async function follow({ connect, heard, report, signal }) {
  let failures = 0;
  while (!signal.aborted) {
    // A browser has six connections to a host, so a tab that nobody sees gives its own back.
    if (document.hidden) {
      await wake(signal);
      continue;
    }
    const attempt = new AbortController();
    const drop = () => attempt.abort();
    const scope = { signal: attempt.signal };
    signal.addEventListener("abort", drop, scope);
    window.addEventListener("offline", drop, scope);
    document.addEventListener("visibilitychange", drop, scope);
    let problem;
    try {
      const response = await connect(attempt.signal);
      failures = 0;
      report("live");
      await read(response, heard, drop);
    } catch (error) {
      problem = error;
    }
    drop();
    if (signal.aborted || document.hidden) continue;
    report("lost", problem);
    await wake(signal, DELAYS[Math.min(failures++, DELAYS.length - 1)]);
  }
}

async function read(response, heard, drop) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const watchdog = setTimeout(drop, LONGEST_SILENCE);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    const id = lines.findLast((line) => line.startsWith("id:"));
    if (id) await heard(Number(id.slice("id:".length)));
  }
}

/** Wait until there is reason to try again. */
async function wake(signal, delay) {
  const waiting = new AbortController();
  await new Promise((resolve) => {
    const scope = { signal: waiting.signal };
    if (delay) setTimeout(resolve, delay);
    signal.addEventListener("abort", resolve, scope);
    window.addEventListener("online", resolve, scope);
    document.addEventListener("visibilitychange", resolve, scope);
  });
  waiting.abort();
}
