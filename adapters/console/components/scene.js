import { fill, h, patch } from "../core/dom.js";
import { moment } from "../core/words.js";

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
  return h("div", h("p.eyebrow", above), h("h1", title || when));
}
