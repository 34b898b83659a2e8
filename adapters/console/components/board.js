// The table as it stands, now or at some point of a replay.

import { h, patch } from "../core/dom.js";
import { gameOf } from "../games/index.js";
import { changedOn } from "./changes.js";

/** Sheets, as parts for `patch`. Only `live` ones have controls; `changes` are picked out. */
export function sheets(seat, characters, { live, changes }) {
  return characters.map((character) => {
    const changed = changedOn(character.id, changes);
    const data = [character, changed, seat.rights];
    return [data, () => gameOf(seat).sheet(seat, character, { live, changed })];
  });
}

export function board(seat) {
  const above = h("section.above", { "aria-label": "Under way" });
  const things = h("section.things", { "aria-label": "On the table" });
  const cast = h("section", { "aria-label": "Characters" });

  function draw(state, options) {
    const place = state === seat.state ? seat : seat.asOf(state);
    const nobody = ["nobody", () => h("p.empty", "No characters yet.")];
    // A card of the past may name others, so it is drawn again when any name differs.
    const names = options.live || [...state.characters, ...place.things].map(({ name }) => name);
    const named = (parts) => parts.map(([data, make]) => [[data, names, seat.rights], make]);
    const game = gameOf(seat);
    patch(above, named([...game.turns(place, options), ...game.maps(place, options)]));
    patch(things, named(game.things(place, state, options)));
    patch(cast, place.cast.length ? named(sheets(place, place.cast, options)) : [nobody]);
  }

  return { node: h("div.cards.board", above, cast, things), draw };
}
