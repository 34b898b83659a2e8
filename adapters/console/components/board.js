// The table as it stands, now or at some point of a replay.

import { dependingOn, h, patch } from "../core/dom.js";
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

/** `draw` takes the seat to show: the live one, or one `asOf` an earlier entry. */
export function board() {
  const above = h("section.above", { "aria-label": "Under way" });
  const things = h("section.things", { "aria-label": "On the table" });
  const cast = h("section", { "aria-label": "Characters" });

  function draw(seat, options) {
    const nobody = ["nobody", () => h("p.empty", "No characters yet.")];
    // A card of the past may name others, so it is drawn again when any name differs.
    const names =
      options.live || [...seat.state.characters, ...seat.things].map(({ name }) => name);
    const named = (parts) => dependingOn([names, seat.rights], parts);
    const game = gameOf(seat);
    patch(above, named([...game.turns(seat, options), ...game.maps(seat, options)]));
    patch(things, named(game.things(seat, options)));
    patch(cast, seat.cast.length ? named(sheets(seat, seat.cast, options)) : [nobody]);
  }

  return { node: h("div.cards.board", above, cast, things), draw };
}
