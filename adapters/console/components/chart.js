// Observed against expected: a column for each count, and a rule across it where it should reach.

import { h } from "../core/dom.js";

const MOST_LABELS = 12;

/** `columns` are `{ label, observed, expected, outcome? }`. */
export function chart(name, columns) {
  const top = Math.max(1, ...columns.flatMap(({ observed, expected }) => [observed, expected]));
  const every = Math.ceil(columns.length / MOST_LABELS);
  const column = ({ label, observed, expected, outcome }, index) => {
    const told = `${label}: ${observed} observed, ${expected.toFixed(1)} expected`;
    const style = { "--observed": observed / top, "--expected": expected / top };
    return h(
      "li",
      { "aria-label": told, title: told, "data-outcome": outcome, style },
      h("b", every === 1 && observed.toLocaleString("en")),
      h("span.plot", h("span.observed"), h("span.expected")),
      h("small", (index + 1) % every === 0 && label),
    );
  };
  return h("ol.chart", { "aria-label": name }, columns.map(column));
}

export const chartKey = () =>
  h("p.chart-key", h("span.observed"), "Observed", h("span.expected"), "Expected");
