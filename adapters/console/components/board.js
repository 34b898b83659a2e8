// The table as it stands, now or at some point of a replay.

import { h, patch } from "../core/dom.js";
import { gameOf } from "../games/index.js";
import { changedOn } from "./changes.js";

/** Sheets, as parts for `patch`. Only `live` ones have controls; `changes` are picked out. */
export function sheets(seat, characters, { live, changes }) {
  return characters.map((character) => {
    const changed = changedOn(character.id, changes);
    const data = [character, changed, seat.me.characters, seat.state.archived];
    return [data, () => gameOf(seat).sheet(seat, character, { live, changed })];
  });
}

export function board(seat) {
  const things = h("section.things", { "aria-label": "On the table" });
  const cast = h("section", { "aria-label": "Characters" });

  function draw(state, options) {
    const playing = state.characters.filter((character) => !character.retired);
    const nobody = ["nobody", () => h("p.empty", "No characters yet.")];
    patch(things, gameOf(seat).things(seat, state, options));
    patch(cast, playing.length ? sheets(seat, playing, options) : [nobody]);
  }

  return { node: h("div.cards.board", cast, things), draw };
}
