// kiledger's client for JavaScript: requests, commands that count once, and following a campaign.
// It imports nothing and touches no page. A token travels only in the Authorization header.
// Every server has it at /client.js, and its types at /client.d.ts. Start from `connect`.

const RETRY_DELAYS = [300, 1000, 2000];
const SETTLE_DELAY = 5000;
const RECONNECT_DELAYS = [250, 1000, 2000, 5000];
const LONGEST_SILENCE = 45_000; // the server sends a comment more often than this

/** How long to wait for an answer that should be quick, before asking again. */
export const patience = () => AbortSignal.timeout(20_000);

/** An RFC 9457 problem. Status 0 means that no answer came. */
export class Problem extends Error {
  constructor(body) {
    super(body.detail);
    Object.assign(this, body);
  }

  /** Whether the request may have been carried out all the same. */
  get uncertain() {
    return this.status === 0 || this.status > 500;
  }

  /** Whether the server has no such campaign, as after it is erased. */
  get gone() {
    return this.code === "unknown_campaign";
  }
}

/** A member's place at a campaign, from their link: `https://host/#campaign=ID&token=TOKEN`. */
export function connect(link, { onBehalfOf, tableView, store } = {}) {
  const given = new URLSearchParams(new URL(link).hash.slice(1));
  if (!given.has("campaign") || !given.has("token")) {
    throw new TypeError("A member's link ends in #campaign=ID&token=TOKEN.");
  }
  const caller = { server: new URL(".", link).href, token: given.get("token"), onBehalfOf };
  const base = `/campaigns/${encodeURIComponent(given.get("campaign"))}`;
  const view = tableView ? "table" : null;
  const asking = (options = {}) => ({ ...caller, ...options, query: { ...options.query, view } });
  const outbox = new Outbox({ ...caller, store });
  let latest = 0; // the last entry that this page has heard of
  const heard = (number) => {
    latest = Math.max(latest, number);
  };
  outbox.addEventListener("settled", ({ detail }) => heard(detail.number));
  return {
    outbox,
    async get(path = "", query = {}) {
      const reply = await json(base + path, asking({ query }));
      if (!path) heard(reply.entry);
      return reply;
    },
    request: (path, options) => request(base + path, asking(options)),
    async send(command, { seen = latest, ...rest } = {}) {
      const [route, body] =
        typeof command === "string" ? ["/say", { text: command }] : ["/commands", command];
      const entry = await outbox.send({ path: base + route, query: { ...rest, view }, body, seen });
      heard(entry.number);
      return entry;
    },
    follow(onEntry, options) {
      const open = (more) => request(`${base}/stream`, asking(more));
      const hear = (entry) => {
        heard(entry.number);
        return onEntry(entry);
      };
      return followEntries(open, hear, options);
    },
  };
}

/** Following ends when `signal` aborts, and fails if the server refuses or `onEntry` throws. */
async function followEntries(open, onEntry, options = {}) {
  const { include, signal, report = () => {} } = options;
  let { after = 0, hash } = options;
  const failed = new AbortController();
  const ended = signal ? AbortSignal.any([signal, failed.signal]) : failed.signal;
  await follow({
    signal: ended,
    connect: (attempt) => open({ query: { after, hash, include }, signal: attempt }),
    async heard(_, entries) {
      try {
        for (const entry of entries) {
          if (!ended.aborted) await onEntry(entry);
          ({ number: after, hash } = entry);
        }
      } catch (error) {
        failed.abort(error);
      }
    },
    report(connection, problem) {
      const refused = problem?.status >= 400 && problem.status < 500 && problem.status !== 429;
      if (refused) failed.abort(problem);
      else report(connection, problem);
    },
  });
  failed.signal.throwIfAborted();
}

const unreachable = () => new Problem({ status: 0, detail: "The server cannot be reached." });

/** `server` is the server's address with a final slash. The default is the page's own server. */
export async function request(path, options = {}) {
  const { server = "", method = "GET", token, query = {}, body, key, signal } = options;
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token.replace(/[^!-~]/g, "")}`);
  if (options.onBehalfOf) headers.set("On-Behalf-Of", encodeURIComponent(options.onBehalfOf));
  if (key) headers.set("Idempotency-Key", key);
  const isJson = body !== undefined && !(body instanceof Blob);
  if (isJson) headers.set("Content-Type", "application/json");
  const url = `${server}v1${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  const response = await fetch(url, {
    method,
    headers,
    body: isJson ? JSON.stringify(body) : body,
    signal,
  }).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  const unexplained = { status: response.status, detail: `The server said ${response.status}.` };
  throw new Problem({ ...unexplained, ...(await response.json().catch(() => ({}))) });
}

export async function json(path, options) {
  const response = await request(path, options);
  return response.json().catch(() => Promise.reject(unreachable()));
}

// Not randomUUID: a phone on the home network has no secure context.
const freshKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// A 401 or a 429 comes before the key is looked up, so it says nothing of an earlier try.
const isInconclusive = (problem) => problem.uncertain || [401, 429].includes(problem.status);

/**
 * One member's commands, each kept under a key of its own until its fate is known.
 *
 * It fires "change" when its `list` does, and "settled", with the entry as its `detail`, when a
 * command on the list turns out to be recorded.
 */
export class Outbox extends EventTarget {
  #store;
  #options;
  #firstTries = new Set();
  #busy = new Set();
  #settling = null;
  #timer;

  /** `store` has a Map's `values`, `set` and `delete`. The other options are those of `request`. */
  constructor({ store = new Map(), ...options }) {
    super();
    this.#store = store;
    this.#options = options;
  }

  /** Oldest first. One with a `refusal` is known not to be recorded; the rest are unanswered. */
  get list() {
    const kept = [...this.#store.values()].filter(({ key }) => !this.#firstTries.has(key));
    return kept.sort((a, b) => a.time - b.time);
  }

  /**
   * Post a new command, `{ path, query, body, seen }`, where `seen` is the last entry that its
   * sender knew of. If no answer comes it stays on the list, and the problem is `unanswered`.
   */
  async send(command) {
    const item = { ...command, key: freshKey(), time: Date.now() };
    this.#firstTries.add(item.key);
    this.#busy.add(item.key);
    this.#store.set(item.key, item);
    try {
      const entry = await this.#postWithRetries(item);
      this.dismiss(item);
      return entry;
    } catch (problem) {
      if (problem.code === "unanswered") this.#settleLater();
      else this.dismiss(item);
      throw problem;
    } finally {
      this.#busy.delete(item.key);
    }
  }

  async #postWithRetries(item) {
    for (const delay of [0, ...RETRY_DELAYS]) {
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      try {
        return await this.#post(item);
      } catch (problem) {
        if (!(delay ? isInconclusive(problem) : problem.uncertain)) throw problem;
      } finally {
        this.#firstTries.delete(item.key);
      }
      this.#changed();
    }
    const detail = "No answer came. It is kept and will be settled, so do not send it again.";
    throw new Problem({ status: 0, code: "unanswered", detail });
  }

  /**
   * Learn the fate of each unanswered command, in order. One that never arrived is recorded now
   * only if nobody else has played since: a late "undo" or "next turn" would hit the wrong target.
   */
  settle() {
    this.#settling ??= this.#settleAll().finally(() => {
      this.#settling = null;
    });
    return this.#settling;
  }

  async #settleAll() {
    const next = () => this.list.find(({ refusal }) => !refusal);
    for (let item = next(); item; item = next()) {
      if (this.#busy.has(item.key) || !(await this.#settleOne(item))) return this.#settleLater();
    }
  }

  async #settleOne(item) {
    try {
      const entry = await this.#post(item, item.query?.expect ?? item.seen);
      for (const later of this.list) {
        if (later.seen === entry.number - 1) this.#keep({ ...later, seen: entry.number });
      }
      this.dismiss(item);
      this.dispatchEvent(new CustomEvent("settled", { detail: entry }));
    } catch (problem) {
      if (isInconclusive(problem)) return false;
      this.#keep({ ...item, refusal: { code: problem.code, detail: problem.message } });
    }
    return true;
  }

  #settleLater() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.settle(), SETTLE_DELAY);
  }

  /** Send a refused command again, now that its sender has `seen` a later entry. */
  resend(item, seen) {
    this.#keep({ ...item, seen, refusal: null });
    return this.settle();
  }

  dismiss({ key }) {
    this.#store.delete(key);
    this.#changed();
  }

  /** Stop settling. What is unanswered stays in the store. */
  close() {
    clearTimeout(this.#timer);
  }

  /** Post a command and return its entry. For a batch, that is the last entry. */
  async #post({ path, query, body, key }, expect = query?.expect) {
    const sent = { method: "POST", query: { ...query, expect }, body, key, signal: patience() };
    const reply = await json(path, { ...this.#options, ...sent });
    return reply.entries?.at(-1) ?? reply;
  }

  #keep(item) {
    this.#store.set(item.key, item);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Keep a stream of server-sent events open until `signal` aborts. It is fetched, since EventSource
 * cannot send a token. `connect(signal)` catches up and opens it, `heard` is called with the last
 * number and the entries that arrive, and `report` with "live", or "lost" and the problem.
 *
 * A "change" of `presence` drops the stream or ends a wait, and none is held while it is `away`.
 */
export async function follow({ connect, heard, report, signal, presence = new EventTarget() }) {
  let failures = 0;
  while (!signal.aborted) {
    if (presence.away) {
      await wake(signal, presence);
      continue;
    }
    const attempt = new AbortController();
    const drop = () => attempt.abort();
    const scope = { signal: attempt.signal };
    signal.addEventListener("abort", drop, scope);
    presence.addEventListener("change", drop, scope);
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
    if (signal.aborted || presence.away) continue;
    report("lost", problem);
    const delay = RECONNECT_DELAYS[Math.min(failures++, RECONNECT_DELAYS.length - 1)];
    await wake(signal, presence, delay);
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
    const data = lines.filter((line) => line.startsWith("data:"));
    const entries = data.map((line) => JSON.parse(line.slice("data:".length)));
    if (entries.length) await heard(entries.at(-1).number, entries);
  }
}

/** Wait until there is reason to try again. */
async function wake(signal, presence, delay) {
  const waiting = new AbortController();
  await new Promise((resolve) => {
    const scope = { signal: waiting.signal };
    if (delay) setTimeout(resolve, delay);
    signal.addEventListener("abort", resolve, scope);
    presence.addEventListener("change", resolve, scope);
  });
  waiting.abort();
}
