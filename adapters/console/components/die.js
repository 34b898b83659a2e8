// Dice, drawn as their shapes.

import { h, svg } from "../core/dom.js";

const ROUND = ["M20 3a17 17 0 1 0 0 34 17 17 0 0 0 0-34z", ""];

// The outline, and the edges of the facets within it.
const SHAPES = {
  4: ["M20 2 39 35H1z", ""],
  6: ["M8 4h24a4 4 0 0 1 4 4v24a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4z", ""],
  8: ["M20 1 39 20 20 39 1 20z", "M20 1 8 27h24z"],
  10: ["M20 1 38 16v9L20 39 2 25v-9z", "M20 1 8 25l12 7 12-7zM2 25h6M32 25h6M20 32v7"],
  12: [
    "M20 1l11 4 7 9v12l-7 9-11 4-11-4-7-9V14l7-9z",
    "M20 7l12.5 9-5 14.5h-15l-5-14.5zM20 1v6M38 14l-5.5 2M31 35l-3.5-4.5M9 35l3.5-4.5M2 14l5.5 2",
  ],
  20: [
    "M20 1l17 9.5v19L20 39 3 29.5v-19z",
    "M20 6 34 29H6zM20 1v5M3 10.5 6 29l14 10 14-10 3-18.5L20 6z",
  ],
};

/** A die that shows its `face`, or else its size, as "d8". `kind` is "locked" or "bonus". */
export function die(sides, { face, kind } = {}) {
  const [outline, facets] = SHAPES[sides] ?? ROUND;
  const name = [kind, `d${sides}`, face !== undefined && `showing ${face}`]
    .filter(Boolean)
    .join(" ");
  return svg(
    "svg.die",
    { viewBox: "0 0 40 40", role: "img", "aria-label": name, class: sides ? kind : "locked" },
    svg("path.body", { d: outline }),
    facets && svg("path.facets", { d: facets }),
    svg(
      "text",
      { x: 20, y: sides === 4 ? 31 : 26 },
      face ?? svg("tspan.size", svg("tspan", "d"), sides),
    ),
    kind === "locked" &&
      svg("path.badge", {
        d: "M27 30h2v-2a4 4 0 0 1 8 0v2h2v10H27zM31.5 30h3v-2a1.5 1.5 0 0 0-3 0z",
      }),
    kind === "bonus" &&
      svg("path.badge", { d: "m33-2 2.5 6.5L42 7l-6.5 2.5L33 16l-2.5-6.5L24 7l6.5-2.5z" }),
  );
}

/** A pool of dice. Without `faces` they are drawn hollow, as not yet thrown. */
export const dice = (pool, faces, element) =>
  h(
    "span.dice",
    { "data-element": element, class: !faces && "unrolled" },
    pool.map((sides, index) => die(sides, { face: faces?.[index] })),
  );
