// The types of /client.js. For each game's entries and commands, generate types from /openapi.json
// and give them to `connect`, as in `connect<SelnEntry, SelnCommand>(link)`.

export type Query = Record<string, string | number | boolean | null | undefined>;
export type Include = "changes" | "patch" | "changes,patch";
export type Connection = "live" | "lost";

/** What every game's entries have. */
export interface Entry {
  number: number;
  hash: string;
  type: string;
  time: string;
  by: string;
  text: string;
  events: { type: string }[];
  notice?: string;
  patch?: { op: "add" | "remove" | "replace"; path: string; value?: unknown }[];
}

export interface Command {
  type: string;
  [field: string]: unknown;
}

/** An RFC 9457 problem. Status 0 means that no answer came. */
export class Problem extends Error {
  status: number;
  code?: string;
  detail: string;
  entry?: number | null;
  candidates?: { id: string; name: string }[];
  dependents?: { entry: number; text: string }[];
  /** Whether the request may have been carried out all the same. */
  readonly uncertain: boolean;
  /** Whether the server has no such campaign, as after it is erased. */
  readonly gone: boolean;
}

export interface Campaign<E = Entry, C = Command> {
  /** The commands whose fate is not yet known. */
  outbox: Outbox;
  /** The JSON at a path under the campaign, such as "/entries". With no path, the whole state. */
  get<T = unknown>(path?: string, query?: Query): Promise<T>;
  /** Any other call under the campaign's path. It is tried once. */
  request(path: string, options?: RequestOptions): Promise<Response>;
  /**
   * Record a command or a line of shorthand once, however often it has to be sent. If no answer
   * comes, it fails as "unanswered" and the outbox settles it later. It is then recorded only if
   * the last entry is still `seen`, which by default is the last that this object has heard of.
   */
  send(
    command: C | string,
    options?: { expect?: number; include?: Include; seen?: number },
  ): Promise<E>;
  /**
   * Give `onEntry` each entry above `after`, once and in order, through any outage. It ends when
   * `signal` aborts, and fails on a refusal, such as "stale" once the store has been restored.
   */
  follow(onEntry: (entry: E) => unknown, options?: FollowOptions): Promise<void>;
}

export interface FollowOptions {
  after?: number;
  /** The hash of entry `after`. */
  hash?: string;
  include?: Include;
  signal?: AbortSignal;
  report?: (connection: Connection, problem?: Problem) => void;
}

export function connect<E = Entry, C = Command>(
  link: string,
  options?: { onBehalfOf?: string; tableView?: boolean; store?: Store },
): Campaign<E, C>;

// The parts that `connect` is made of.

export interface RequestOptions {
  /** The server's address, with a final slash. The default is the page's own server. */
  server?: string;
  method?: string;
  token?: string;
  onBehalfOf?: string;
  query?: Query;
  body?: unknown;
  key?: string;
  signal?: AbortSignal;
}

/** `path` is under /v1. */
export function request(path: string, options?: RequestOptions): Promise<Response>;
export function json<T = unknown>(path: string, options?: RequestOptions): Promise<T>;
export function patience(): AbortSignal;

export interface Sent {
  path: string;
  query?: Query;
  body: unknown;
  seen?: number;
}

export interface Kept extends Sent {
  key: string;
  time: number;
  refusal?: { code: string; detail: string } | null;
}

/** Where unanswered commands wait. A persistent store lets them be settled after a reload. */
export interface Store {
  values(): Iterable<Kept>;
  set(key: string, command: Kept): unknown;
  delete(key: string): unknown;
}

/** It fires "change" when its `list` does, and "settled" with the entry as `detail`. */
export class Outbox extends EventTarget {
  constructor(options: RequestOptions & { store?: Store });
  readonly list: Kept[];
  send<E = Entry>(command: Sent): Promise<E>;
  settle(): Promise<void>;
  resend(command: Kept, seen: number): Promise<void>;
  dismiss(command: { key: string }): void;
  close(): void;
}

export function follow(options: {
  connect(signal: AbortSignal): Promise<Response>;
  heard(last: number, entries: Entry[]): unknown;
  report(connection: Connection, problem?: Problem): void;
  signal: AbortSignal;
  presence?: EventTarget & { away?: boolean };
}): Promise<void>;
