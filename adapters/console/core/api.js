// The public API, and nothing else. A token travels only in the Authorization header.

import { sleep } from "./pace.js";

/** How long to wait for an answer that should be quick, before asking again. */
export const patience = () => AbortSignal.timeout(20_000);

const RETRY_DELAYS = [300, 1000, 2000];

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
}

const silence = (detail = "The server cannot be reached.") => new Problem({ status: 0, detail });

export async function request(path, { method = "GET", token, query = {}, body, key, signal } = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token.replace(/[^!-~]/g, "")}`);
  if (key) headers.set("Idempotency-Key", key);
  const isJson = body !== undefined && !(body instanceof Blob);
  if (isJson) headers.set("Content-Type", "application/json");
  const response = await fetch(`v1${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`, {
    method,
    headers,
    body: isJson ? JSON.stringify(body) : body,
    signal,
  }).catch(() => Promise.reject(silence()));
  if (response.ok) return response;
  const unexplained = { status: response.status, detail: `The server said ${response.status}.` };
  throw new Problem({ ...unexplained, ...(await response.json().catch(() => ({}))) });
}

export async function json(path, options) {
  const response = await request(path, options);
  return response.json().catch(() => Promise.reject(silence()));
}

// Not randomUUID: a phone on the home network has no secure context.
const freshKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

let unanswered = null;

/** Post something that must happen once. Every retry, the user's own too, has the same key. */
export async function record(path, options) {
  const asked = JSON.stringify([path, options.body]);
  const key = unanswered?.asked === asked ? unanswered.key : freshKey();
  unanswered = null;
  for (const delay of [0, ...RETRY_DELAYS]) {
    if (delay) await sleep(delay);
    try {
      return await json(path, { ...options, method: "POST", key, signal: patience() });
    } catch (problem) {
      if (!problem.uncertain) throw problem;
    }
  }
  unanswered = { asked, key };
  throw silence("No answer came, so that may not be recorded. Try again: it will not count twice.");
}
