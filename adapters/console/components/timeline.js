// A slider over the whole campaign, with its Sessions, Scenes and bookmarks marked.

import { fill, h, patch } from "../core/dom.js";
import { dotted } from "../core/words.js";
import { select } from "./controls.js";

// The pixels that a mark needs. One that would fall on top of the last is left out.
const ROOM = { session: 56, scene: 14, bookmark: 20 };
const MOST_CHIPS = 24;

/** `drag` is called as the thumb moves, and `jump` when it is let go or a mark is chosen. */
export function timeline({ drag, jump }) {
  const slider = h("input", {
    type: "range",
    min: 1,
    "aria-label": "Point in the campaign",
    oninput: () => drag(Number(slider.value)),
    onchange: () => jump(Number(slider.value)),
  });
  const ticks = h("div.ticks", { "aria-hidden": "true" });
  const places = h("div");
  let marks = [];

  function mark(timeline) {
    marks = timeline.marks;
    const width = ticks.clientWidth;
    const along = ({ entry }) => (entry - 1) / Math.max(1, timeline.entry - 1);
    const tick = (one) =>
      h(
        "span",
        { class: one.kind, style: { left: `${100 * along(one)}%` } },
        one.kind === "session" && `S${one.session}`,
      );
    const spacedOut = (kind) => {
      let last = -1;
      return marks.filter((one) => {
        const fits = one.kind === kind && (along(one) - last) * width >= ROOM[kind];
        if (fits) last = along(one);
        return fits;
      });
    };
    fill(ticks, Object.keys(ROOM).flatMap(spacedOut).map(tick));
  }

  function move(at, last) {
    Object.assign(slider, { max: last, value: at });
    slider.ariaValueText = `Entry ${at} of ${last}`;
    const passed = (kind) => marks.findLast((one) => one.kind === kind && one.entry <= at);
    const [session, scene] = [passed("session"), passed("scene")];
    patch(places, [[[session, scene, marks.length, marks.at(-1)], () => within(session, scene)]]);
    const chip = places.querySelector("[aria-current]");
    const row = chip?.parentNode;
    row?.scrollTo(chip.offsetLeft - (row.offsetWidth - chip.offsetWidth) / 2, 0);
  }

  /** A menu of the Sessions, and a chip for each Scene and bookmark of the one being shown. */
  function within(session, scene) {
    const sessions = marks.filter(({ kind }) => kind === "session");
    const options = sessions.map((one) => [one.entry, dotted(`Session ${one.session}`, one.title)]);
    const menu = select([[1, "Before play"], ...options], {
      "aria-label": "Session",
      value: session?.entry ?? 1,
      onchange: () => jump(Number(menu.value)),
    });
    const own = marks.filter(
      (one) => one.kind !== "session" && one.session === (session?.session ?? 0),
    );
    const start = Math.max(0, own.indexOf(scene) - MOST_CHIPS / 2);
    const chip = (one) =>
      h(
        "button.chip",
        { type: "button", "aria-current": one === scene && "true", onclick: () => jump(one.entry) },
        one.kind === "scene" ? dotted(`Scene ${one.scene}`, one.title) : `◆ ${one.title}`,
      );
    return h("div.places", menu, h("div.scenes", own.slice(start, start + MOST_CHIPS).map(chip)));
  }

  return { node: [h("div.track", ticks, slider), places], mark, move };
}
