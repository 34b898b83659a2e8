// A Chain drawn as a map: on the table, in preparation, and as it is edited.

import { hiddenMark, icon } from "../../components/icon.js";
import { fill, h, svg } from "../../core/dom.js";
import { capital, dotted } from "../../core/words.js";
import { layout, pathThrough } from "./chain-layout.js";
import { elementName } from "./elements.js";

const SIGNS = { waiting: "lock", open: "open", filled: "seat", passed: "check", closed: "close" };
const KINDS = { challenge: "dice", time: "time", participation: "party" };
// The most levels that lie side by side at each width of `chains.css`.
const LENGTHS = { short: 3, middling: 5, long: 8 };

/**
 * A link that is only planned has no state. `nameOf` names a taker, `more` draws a link's controls,
 * and `changed` picks links out.
 */
export function chainMap(links, options = {}) {
  const { levels, lines } = layout(links);
  for (const stop of levels.flat()) {
    stop.node = stop.link ? linkCard(stop.link, options) : h("li.way", { "aria-hidden": "true" });
  }
  const drawing = svg("svg.lines", { "aria-hidden": "true" });
  const steps = h(
    "div.levels",
    { class: Object.keys(LENGTHS).find((length) => levels.length <= LENGTHS[length]) },
    drawing,
    levels.map((level, depth) =>
      h(
        "ul",
        { "aria-label": `Step ${depth + 1}` },
        level.map(({ node }) => node),
      ),
    ),
  );

  function drawLines() {
    const isWide = getComputedStyle(steps).flexDirection === "row";
    const frame = steps.getBoundingClientRect();
    const line = (stops) => {
      const boxes = stops.map(({ node }) => node.getBoundingClientRect());
      const { ending, state } = stops[0].link;
      return svg("path", { d: pathThrough(boxes, frame, isWide), "data-from": ending ?? state });
    };
    fill(drawing, lines.map(line));
  }

  new ResizeObserver(drawLines).observe(steps);
  return h("div.chain-map", steps);
}

function linkCard(link, { nameOf, more, changed }) {
  const { name, kind, element, state, after, taken_by, hidden, hint } = link;
  const isSecret = hidden && (state ?? "waiting") === "waiting";
  const said =
    state === "filled" && kind === "challenge" ? "To be graded" : state && capital(state);
  return h(
    "li.link",
    {
      "aria-label": name,
      "data-state": state,
      "data-element": element,
      class: changed?.(link) && "changed",
    },
    h("b", name),
    h(
      "div.terms",
      element ? elementName(element) : h("span.kind", icon(KINDS[kind]), kindOf(link)),
      terms(link).map((text) => text && h("span", text)),
      hint && h("q", hint),
      isSecret && hiddenMark(),
    ),
    h(
      "small",
      { class: state && state !== "waiting" && "sr-only" },
      after.length > 0 && `After ${after.join(" or ")}`,
    ),
    state &&
      h(
        "div.state",
        h("span", icon(SIGNS[state]), dotted(said, taken_by && nameOf(taken_by))),
        more?.(link),
      ),
  );
}

const kindOf = ({ kind }) => (kind === "challenge" ? "Any element" : capital(kind));

function terms({ kind, difficulty, penalty, secrecy = "open" }) {
  const isVeiled = secrecy !== "open";
  return [
    difficulty
      ? `Difficulty ${difficulty}${isVeiled ? " (hidden)" : ""}`
      : isVeiled && "Hidden Difficulty",
    penalty > 0 && `Penalty ${penalty}${kind === "participation" ? " if empty" : ""}`,
  ];
}
