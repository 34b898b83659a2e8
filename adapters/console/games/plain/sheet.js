// A sheet of any shape: numbers as tiles, and each group of values under its name.

import { card, stat } from "../../components/card.js";
import { changedOn } from "../../components/changes.js";
import { h } from "../../core/dom.js";
import { isEmpty, spoken, words } from "../../core/words.js";

const IDENTITY = ["id", "name", "player", "npc", "hidden", "retired"];
const OVERVIEW = [
  ...["id", "name", "system", "entry", "hash", "archived", "characters", "flags", "rules"],
  ...["session", "scene", "running", "session_title", "scene_title"],
];

const isGroup = (value) => typeof value === "object";
const shown = (object, omitted = []) =>
  Object.entries(object).filter(([k, v]) => !omitted.includes(k) && v !== false && !isEmpty(v));

export const sheet = (seat, character, { live, changed }) =>
  card(seat, "character", character, { live }, values(seat, shown(character, IDENTITY), changed));

export function things(seat, state, { live, changes }) {
  const changed = changedOn(null, changes);
  const all = shown(state, OVERVIEW);
  const lists = all.filter(([, value]) => Array.isArray(value) && value.every(isGroup));
  const rest = all.filter((pair) => !lists.includes(pair));
  const cards = lists.flatMap(([key, list]) =>
    list.map((thing) => [[thing, changed], () => thingCard(seat, key, thing, live, changed)]),
  );
  const table = () =>
    card(seat, "thing", { name: "On the table" }, {}, values(seat, rest, changed));
  return rest.length ? [...cards, [[rest, changed], table]] : cards;
}

function thingCard(seat, key, thing, live, changed) {
  const [id] = Object.values(thing);
  const kind = words(key).replace(/s$/, "");
  const subject = { ...thing, name: thing.name ?? `${kind} ${id}` };
  const body = values(seat, shown(thing, IDENTITY), (path) => changed(`${key}.${id}.${path}`));
  return card(
    seat,
    "thing",
    subject,
    { live: live && thing.name, about: thing.name && kind },
    body,
  );
}

function values(seat, pairs, changed) {
  const tile = (name, value, path) => {
    if (value === true) return stat(name, "✓", changed(path));
    return stat(
      name,
      typeof value === "string" ? seat.nameOf(value) : spoken(value),
      changed(path),
    );
  };
  const member = (key, name, value, isList) => {
    if (!isList) return tile(words(seat.nameOf(name)), value, `${key}.${name}`);
    if (!value.name) return tile("", value, key);
    const { name: own, ...details } = value;
    return tile(own, details, key);
  };
  const group = ([key, group]) =>
    h(
      "section",
      h("h3", words(key)),
      h(
        "div.stats",
        Object.entries(group).map(([name, value]) =>
          member(key, name, value ?? "none", Array.isArray(group)),
        ),
      ),
    );
  const single = pairs.filter(([, value]) => !isGroup(value));
  return [
    h(
      "div.stats.leading",
      single.map(([key, value]) => tile(words(key), value, key)),
    ),
    pairs.filter(([, value]) => isGroup(value)).map(group),
  ];
}
