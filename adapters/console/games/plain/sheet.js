// A sheet of any shape: single values as tiles, and each group of values under its name.

import { card, stat } from "../../components/card.js";
import { die } from "../../components/die.js";
import { h } from "../../core/dom.js";
import { capital, dotted, isEmpty, words } from "../../core/words.js";
import { figuresOf } from "../../history/figure.js";

export const IDENTITY = ["id", "name", "player", "npc", "hidden", "retired"];
const LIMITS = ["max_", "full_"];
const LONGEST_TILE = 14;

export const isGroup = (value) => typeof value === "object" && value !== null;

/** The `[key, value]` pairs that have something to say. */
export const shown = (object, omitted = []) =>
  Object.entries(object).filter(([k, v]) => !omitted.includes(k) && v !== false && !isEmpty(v));

export const sheet = (seat, character, { live, changed }) =>
  card(
    seat,
    "character",
    character,
    { live },
    values(seat, shown(character, [...IDENTITY, "call"]), changed, figuresOf(seat, character.id)),
  );

export function values(seat, pairs, changed, figure) {
  const say = (value) => seat.spoken(value);
  const groups = pairs.filter(([, value]) => isGroup(value));
  const states = pairs.filter(([, value]) => value === true);
  const singles = withLimits(pairs.filter(([, value]) => !isGroup(value) && value !== true));
  const [long, short] = [true, false].map((is) =>
    singles.filter(([, value]) => say(value).length > LONGEST_TILE === is),
  );
  const tile = ([key, value]) =>
    figure(key, stat(words(key), capital(say(value)), changed(key), isSpent(value)));
  const state = ([key]) => figure(key, stat(null, words(key), changed(key)));
  return [
    long.map(([key, value]) => h("section", h("h3", words(key)), h("p", say(value)))),
    h("div.stats.leading", short.map(tile)),
    h("div.stats", states.map(state)),
    groups.map(([key, group]) =>
      h("section", h("h3", words(key)), groupStats(key, group, say, changed, figure)),
    ),
  ];
}

const isSpent = (value) => String(value).startsWith("0 / ");

/** `health` and `max_health` as one value, "9 / 13". */
function withLimits(pairs) {
  const all = new Map(pairs);
  for (const [key, value] of pairs) {
    const limit = LIMITS.map((prefix) => prefix + key).find((name) => all.has(name));
    if (limit) all.set(key, `${value} / ${all.get(limit)}`).delete(limit);
  }
  return [...all];
}

function groupStats(key, group, say, changed, figure) {
  const isList = Array.isArray(group);
  const member = ([index, value]) => {
    const isChanged = changed(isList ? key : `${key}.${index}`);
    const name = !isList && words(index);
    const path = isList ? pathInList(key, value, index) : `${key}.${index}`;
    if (value.constructor !== Object) return figure(path, stat(name, say(value), isChanged));
    const { name: own, character, die: sides, ...details } = value;
    const title = name || own || (character && say(character));
    const content = [
      sides && die(sides),
      title && h("b", title),
      " ",
      h("small", dotted(...shown(details).map((detail) => terse(detail, say)))),
    ];
    return figure(path, h("span.row.record", { class: isChanged && "changed" }, content));
  };
  return h("div.stats", shown(group).map(member));
}

/** A history knows a record by its id or name, if it starts with one, or else by its place. */
function pathInList(key, value, index) {
  if (!isGroup(value)) return key;
  const [[field, own] = []] = Object.entries(value);
  return `${key}.${field === "id" || field === "name" ? own : Number(index) + 1}`;
}

/** A record's field: a word alone, a number or a list after its name, and a zero not at all. */
const terse = ([key, value], say) =>
  value !== 0 && (typeof value === "string" ? capital(say(value)) : say({ [key]: value }));
