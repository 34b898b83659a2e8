// One member's place at a campaign: what they see of it now, kept live, and what they can send.

import { follow, json, Outbox, patience, request } from "../client.js";
import { href } from "./address.js";
import { coalesced } from "./coalesced.js";
import { presence } from "./presence.js";
import { remembered, unansweredOf } from "./storage.js";
import { dotted, spoken, words } from "./words.js";

const LOG_LENGTH = 40;
const NOT_THINGS = ["characters", "chains"]; // though they have ids and names
const NO_WHISPERS = { whispers: [], next: null };
// Besides a sealed entry, these can change a whisper, or a name in one.
const BEAR_ON_WHISPERS = /^(amend|insert|void|undo|redo|reveal|(change|forget)_member)$/;

/**
 * Fires "change" when the campaign has moved on, "connection" when `connection` changes, and
 * "end" when this member has left or has erased the campaign.
 */
export class Seat extends EventTarget {
  connection = "connecting";
  #leaving = new AbortController();
  #isEnding = false;

  /** A `shared` seat has the table's view and no controls, whoever's token it is. */
  constructor(campaign, token, shared) {
    super();
    Object.assign(this, { campaign, token, shared });
    const store = unansweredOf(campaign, () => (this.me ?? remembered(token))?.id);
    this.outbox = new Outbox({ store, token });
  }

  async open() {
    await this.refresh();
    this.system = await json(`/systems/${this.state.system}`);
    follow({
      signal: this.#leaving.signal,
      presence,
      connect: async (signal) => {
        if (this.connection !== "connecting") await this.refresh();
        return request(...this.#call("/stream", { query: { after: this.state.entry }, signal }));
      },
      heard: (number) => number > this.state.entry && this.refresh(),
      report: (connection, problem) => this.#report(connection, problem),
    });
  }

  /** This seat with an earlier state, to draw the past with the names and flags of its time. */
  asOf(state) {
    const { me, members, system } = this;
    const then = new Seat(this.campaign, this.token, this.shared);
    return Object.assign(then, { me, members, system, state, log: [] });
  }

  /** This seat as things stood just after an entry. */
  async at(number) {
    return this.asOf(await this.get("", { at: number }));
  }

  leave() {
    this.#leaving.abort();
    this.outbox.close();
  }

  /** Do `work` that ends this seat for good. Its result is the `detail` of the "end" event. */
  async end(work) {
    this.#isEnding = true; // the server cuts the stream before it answers: do not report that
    try {
      const detail = await work();
      this.leave();
      this.dispatchEvent(new CustomEvent("end", { detail }));
    } finally {
      this.#isEnding = false;
    }
  }

  // The log is read again rather than added to, since a void or a correction marks older entries.
  refresh = coalesced(async () => {
    const get = (path, query) => json(...this.#call(path, { query, signal: patience() }));
    const state = await get("");
    if (state.hash === this.state?.hash) return;
    const [me, { members }, { entries }] = await Promise.all([
      get("/me"),
      get("/members"),
      get("/entries", { order: "desc", before: state.entry + 1, limit: LOG_LENGTH }),
    ]);
    const whispered = this.#lacksWhispers(me, entries)
      ? await get("/whispers", { order: "desc" })
      : (this.whispered ?? NO_WHISPERS);
    Object.assign(this, { state, me, members, log: entries, whispered });
    this.dispatchEvent(new Event("change"));
  });

  /** Whether `whispered`, the latest page of whispers, must be fetched again for this log. */
  #lacksWhispers(me, entries) {
    if (this.shared || !me.commands.includes("whisper")) return false;
    const news = entries.filter(({ number }) => number > this.state?.entry);
    const isCaughtUp = news.at(-1)?.number === this.state?.entry + 1;
    return !isCaughtUp || news.some(({ sealed, type }) => sealed || BEAR_ON_WHISPERS.test(type));
  }

  #report(connection, problem) {
    if (this.#isEnding) return;
    const final = (problem?.gone && "gone") || (problem?.status === 401 && "revoked");
    this.connection = final || connection;
    if (final) this.leave();
    if (this.connection === "live" && !this.shared) this.outbox.settle();
    this.dispatchEvent(new Event("connection"));
  }

  #call(path, { query, ...options } = {}) {
    return [
      `/campaigns/${encodeURIComponent(this.campaign)}${path}`,
      { ...options, token: this.token, query: { ...query, view: this.shared ? "table" : null } },
    ];
  }

  get(path, query) {
    return json(...this.#call(path, { query }));
  }

  /** A request outside the outbox, so never retried: for previews and the routes for members. */
  ask(path, body, method = "POST", query = {}) {
    return json(...this.#call(path, { method, body, query }));
  }

  download(path, query) {
    return request(...this.#call(path, { query }));
  }

  send(command, query) {
    const { type, as_of: _guard, document, ...fields } = command;
    const told = Object.keys(fields).length > 0 && this.spoken(fields);
    // Only a batch's body has room for a whole character's document.
    const [route, body] = document ? ["/batch", [command]] : ["/commands", command];
    return this.#record(route, dotted(words(type), told), body, query);
  }

  say(text) {
    return this.#record("/say", text, { text });
  }

  /** `label` is what the list of unanswered commands calls it. */
  async #record(route, label, body, given) {
    const [path, { query }] = this.#call(route, { query: given });
    const entry = await this.outbox.send({ path, query, body, label, seen: this.state.entry });
    await this.refresh().catch(() => {}); // it is recorded; the stream reports a lost connection
    return entry;
  }

  get runsTable() {
    return this.me.role === "storyteller" && !this.shared;
  }

  /** The declaration of a command. */
  spec(type) {
    return this.system.commands.find((command) => command.type === type);
  }

  /** Whether to offer a command here, for a character if one is given. */
  can(type, character) {
    if (this.shared || !this.me.commands.includes(type)) return false;
    if (this.state.archived) return type === "archive";
    return !character || this.runsTable || this.me.characters.includes(character);
  }

  /** What decides which buttons a card has, besides the card's own subject. */
  get rights() {
    const { archived, rules, running } = this.state;
    return [this.me.commands, this.me.characters, archived, rules, running, this.cast.length > 1];
  }

  get cast() {
    return this.state.characters.filter((character) => !character.retired);
  }

  isFlagged(number) {
    return this.state.flags.some((flag) => flag.flagged === number);
  }

  character(id) {
    return this.state.characters.find((character) => character.id === id);
  }

  /** Foes and their like: whatever on the table has an id and a name, and can be a target. */
  get things() {
    return Object.entries(this.state)
      .filter(([key, value]) => !NOT_THINGS.includes(key) && typeof value === "object")
      .flatMap(([, value]) => Object.values(value ?? {}))
      .filter((thing) => thing?.id && thing.name);
  }

  nameOf(id) {
    const among = (all = []) => all.find((one) => one.id === id);
    const found = this.character(id) ?? among(this.things) ?? among(this.state.chains);
    return (found ?? among(this.members))?.name ?? id;
  }

  /** Any value on one line, with names in place of ids. */
  spoken(value) {
    return spoken(value, (id) => this.nameOf(id));
  }

  href(view, place) {
    return href({ campaign: this.campaign, view, ...place });
  }
}
