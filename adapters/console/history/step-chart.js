// A number over the Sessions: a line that steps at each entry that changed it.

import { h, svg } from "../core/dom.js";

const NARROWEST_LABEL = 0.14; // of the chart's width

/** The chart from the oldest of the `changes` to entry `last`. Null unless they are numbers. */
export function stepChart({ path, label, changes }, marks, last) {
  const steps = changes.filter((change) => change.path === path).reverse();
  const values = steps.flatMap(({ before, after }) => [before, after]).filter((n) => n !== null);
  if (!values.length || !values.every(Number.isFinite)) return null;
  const first = steps[0].entry - 1;
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const x = (entry) => Math.max(0, entry - first) / (last + 1 - first);
  const y = (value) => (high - (value ?? 0)) / (high - low);
  const line = steps.map(({ entry, after }) => `H${x(entry)}V${y(after)}`).join("");
  const d = `M0 ${y(steps[0].before ?? steps[0].after)}${line}H1`;

  const sessions = marks.filter(({ kind, entry }) => kind === "session" && entry <= last);
  const band = ({ entry, session }, index) => {
    const width = x(sessions[index + 1]?.entry ?? last + 1) - x(entry);
    const name = width >= NARROWEST_LABEL ? `Session ${session}` : session;
    return width > 0 && h("small", { style: { "--from": x(entry), "--width": width } }, name);
  };
  const range = `${Math.min(...values)} to ${Math.max(...values)}`;
  return h(
    "div.steps",
    { role: "img", "aria-label": `${label} over the Sessions, ranging from ${range}` },
    h("div.scale", h("small", high), h("small", low)),
    h(
      "div.plot",
      sessions.map(band),
      svg(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
        svg("path.area", { d: `${d}V${y(0)}H0z` }),
        svg("path.line", { d }),
      ),
    ),
  );
}
