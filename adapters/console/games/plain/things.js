// Whatever a game keeps on the table, a card to each: foes, called rolls, the order of turns.

import { openPalette } from "../../commands/palette.js";
import { card } from "../../components/card.js";
import { changedOn } from "../../components/changes.js";
import { h } from "../../core/dom.js";
import { capital, words } from "../../core/words.js";
import { figuresOf } from "../../history/figure.js";
import { canSucceed } from "../offers/index.js";
import { pointButtons } from "./points.js";
import { IDENTITY, isGroup, shown, values } from "./sheet.js";
import { usualButtons } from "./usual.js";

const OVERVIEW = [
  ...["id", "name", "system", "entry", "hash", "archived", "characters", "flags", "rules"],
  ...["session", "scene", "running", "session_title", "scene_title"],
];

/**
 * The things on the table. Each has its `kind`, its `path` in a list of changes, the `given`
 * fields that name it in a command, and as `history` the owner and path prefix for `figuresOf`.
 */
function onTable(state) {
  const shared = shown(state, OVERVIEW).flatMap(([kind, value]) => {
    if (!Array.isArray(value))
      return [
        isGroup(value)
          ? { kind, path: kind, thing: value, history: [null, `${kind}.`] }
          : { kind, path: kind, thing: { [kind]: value }, history: [null] },
      ];
    // The API tells the members of a list apart by their first field.
    return value.map((thing) => {
      const [[field, id]] = Object.entries(thing);
      return {
        kind,
        path: `${kind}.${id}`,
        thing,
        key: field,
        history: thing.id && thing.name ? [thing.id] : [null, `${kind}.${id}.`],
        given: { [thing.name ? kind.replace(/s$/, "") : field]: id },
      };
    });
  });
  // A game may keep a character's call on their sheet.
  const calls = state.characters
    .filter(({ call }) => call)
    .map(({ id, call }) => ({
      kind: "call",
      thing: { ...call, characters: [id] },
      key: "call",
      history: [id, "call."],
      given: { character: id },
    }));
  return [...calls, ...shared];
}

/** A card's buttons can depend on more than its thing, such as on who else could join in. */
const offersAbout = (seat, { given }) =>
  seat.me.commands.filter((type) => seat.spec(type) && canSucceed(seat, { type, ...given }));

const part = (seat, item, live, changed) => [
  [item, changed, live && offersAbout(seat, item)],
  () => thingCard(seat, item, live, (key) => changed(`${item.path}.${key}`)),
];

export const things = (seat, { live, changes }, state = seat.state) =>
  onTable(state).map((item) => part(seat, item, live, changedOn(null, changes)));

/** If `waiting`, the cards of calls that this player can answer; if not, all the other cards. */
export const thingsAt = (seat, waiting, state = seat.state) =>
  onTable(state)
    .filter((item) => waitsFor(seat, item) === waiting)
    .map((item) => part(seat, item, true, changedOn(null)));

function waitsFor(seat, { key, thing: { characters, answered = [] } }) {
  const isAsked = (id) =>
    (!characters?.length || characters.includes(id)) && !answered.includes(id);
  return key === "call" && seat.me.characters.some(isAsked);
}

/** A thing's `roll` is an entry's number, which must not be read as what was rolled. */
const marked = ([key, value]) => [key, key === "roll" ? `#${value}` : value];

/** A thing has a name of its own, or else a goal or the number of the entry that began it. */
function thingCard(seat, { kind, thing, key, given, history }, live, changed) {
  const numbered = key && !thing.name && `${words(key)} #${thing[key]}`;
  const title = thing.goal ?? thing.label;
  const name = thing.name ?? (title ? capital(title) : numbered || words(kind));
  const takes = ({ schema }) => key in schema.properties;
  const more = () =>
    openPalette(seat, {
      title: name,
      fit: takes,
      given: () => given,
    });
  const hasMore =
    numbered && seat.system.commands.some((spec) => seat.can(spec.type) && takes(spec));
  return card(
    seat,
    "thing",
    { ...thing, name },
    {
      live: live && (thing.name || hasMore),
      about: title && numbered,
      more: hasMore ? more : undefined,
    },
    values(
      seat,
      shown(thing, [...IDENTITY, key, "goal", "label"]).map(marked),
      changed,
      figuresOf(seat, ...history),
    ),
    live && h("div.row.small", pointButtons(seat, thing), usualButtons(seat, kind, thing, given)),
  );
}
