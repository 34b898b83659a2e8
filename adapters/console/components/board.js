// The table as it stands, now or at some point of a replay.

import { fill, h, patch } from "../core/dom.js";
import { moment } from "../core/words.js";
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
  const things = h("section.cards", { "aria-label": "On the table" });
  const cast = h("section.cards", { "aria-label": "Characters" });

  function draw(state, options) {
    const playing = state.characters.filter((character) => !character.retired);
    const nobody = ["nobody", () => h("p.empty", "No characters yet.")];
    patch(things, gameOf(seat).things(seat, state, options));
    patch(cast, playing.length ? sheets(seat, playing, options) : [nobody]);
  }

  return { node: [cast, things], draw };
}

/** The Scene's heading and its buttons. A button that is still wanted stays, and keeps the focus. */
export function sceneBar(seat, buttons) {
  const [heading, row] = [h("div"), h("div.row")];
  function draw() {
    const wanted = [buttons()].flat(Infinity).filter(Boolean);
    fill(heading, sceneHeading(seat.state));
    patch(
      row,
      wanted.map((button) => [button.textContent, () => button]),
    );
  }
  return { node: h("header.view-head", heading, row), draw };
}

/** The Session and the Scene, with their titles. */
export function sceneHeading(state) {
  const when = moment({ session: state.session, scene: state.running && state.scene });
  const title = state.running && (state.scene_title ?? state.session_title);
  const above = state.archived ? "Archived" : title ? when : state.name;
  return h("div.heading", h("p.eyebrow", above), h("h1", title || when));
}
