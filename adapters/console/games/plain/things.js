// Whatever a game keeps on the table, a card to each: foes, called rolls, the order of turns.

import { formButton } from "../../commands/form.js";
import { card } from "../../components/card.js";
import { changedOn } from "../../components/changes.js";
import { h } from "../../core/dom.js";
import { words } from "../../core/words.js";
import { IDENTITY, shown, values } from "./sheet.js";

const OVERVIEW = [
  ...["id", "name", "system", "entry", "hash", "archived", "characters", "flags", "rules"],
  ...["session", "scene", "running", "session_title", "scene_title"],
];

export function things(seat, state, { live, changes }) {
  const changed = changedOn(null, changes);
  const part = (path, thing, draw) => [
    [path, thing, changed, seat.state.archived],
    () => draw((key) => changed(`${path}.${key}`)),
  ];
  return shown(state, OVERVIEW).flatMap(([key, value]) => {
    if (!Array.isArray(value)) {
      const pairs = typeof value === "object" ? shown(value) : [[key, value]];
      const draw = (marks) =>
        card(seat, "thing", { name: words(key) }, {}, values(seat, pairs, marks));
      return [part(key, value, draw)];
    }
    // The API tells the members of a list apart by their first field.
    return value.map((thing) =>
      part(`${key}.${Object.values(thing)[0]}`, thing, (marks) => listed(seat, thing, live, marks)),
    );
  });
}

/** A thing has a name of its own, or else the number of the entry that began it. */
function listed(seat, thing, live, changed) {
  const [[field, id]] = Object.entries(thing);
  const body = values(seat, shown(thing, [...IDENTITY, field]), changed);
  if (thing.name) return card(seat, "thing", thing, { live }, body);
  const about = seat.system.commands.filter(({ schema }) => field in schema.properties);
  const offer = ({ type, rolls }) =>
    formButton(seat, words(type), { type, [field]: id }, { look: rolls ? "primary" : "quiet" });
  const buttons =
    live && h("div.row.small", about.toSorted((a, b) => b.rolls - a.rolls).map(offer));
  return card(seat, "thing", { name: `${words(field)} #${id}` }, {}, body, buttons);
}
