// The answer to a what-if: the entries that would have gone otherwise, and their remedies.

import { icon } from "../components/icon.js";
import { h } from "../core/dom.js";
import { counted, dotted, notation, words } from "../core/words.js";
import { remedyButton } from "./remedies.js";

const MOST_AFFECTED = 30;
const ANY_OF = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** `redraw` is called once a remedy has been applied. */
export function affectedList(seat, affected, redraw) {
  if (!affected.length) return h("p.well", "No later entry would have gone otherwise.");
  const rest = affected.length - MOST_AFFECTED;
  const rolls = Map.groupBy(affected, ({ entry }) => entry);
  // A group has a card for each of its parts, and one for them all.
  const lead = (one) => {
    const [first, second] = rolls.get(one.entry);
    const whose = one.was.character ? seat.nameOf(one.was.character) : "Together";
    return [one === first && h("p", h("b", `#${one.entry} `), one.text), second && h("h3", whose)];
  };
  return [
    h("h3", `${counted(rolls.size, "entry", "entries")} would have gone otherwise`),
    affected.slice(0, MOST_AFFECTED).map((one) => affectedCard(seat, one, lead(one), redraw)),
    rest > 0 && h("p.quiet", `And ${rest.toLocaleString("en")} more.`),
  ];
}

function affectedCard(seat, affected, lead, redraw) {
  const { entry, why, was, would_be, remedies, mended, corrected_by, settled_by } = affected;
  const figures = (title, roll) => [h("dt", title), h("dd", verdict(roll))];
  const done = (text) => h("p.row.remedied", icon("check"), text);
  const row = (commands, look) =>
    commands.length > 0 &&
    h(
      "div.row.small",
      commands.map((command) => remedyButton(seat, command, { look, redraw })),
    );
  const settlements = remedies.filter(({ fault }) => fault);
  const fixes = remedies.filter(({ fault }) => !fault);
  const settle = h(
    "details",
    { open: !fixes.length && !mended },
    h("summary", "Let it stand, and settle"),
    row(settlements),
  );
  const corrections = `in entry ${corrected_by.join(", ")}`;
  return h(
    "section.well",
    { "aria-label": `Entry ${entry}` },
    lead,
    verdict(was) && verdict(would_be) && verdict(was) !== verdict(would_be)
      ? h("dl.facts", figures("Was", was), figures("Would be", would_be))
      : h("p.quiet", why),
    mended
      ? done(`Mended ${corrections}.`)
      : corrected_by.length > 0 &&
          h("p.quiet", `Corrected ${corrections}, but not for all of this.`),
    settled_by && done(`Settled in entry ${settled_by}.`),
    row(fixes, !settled_by && !mended && "primary"),
    settlements.length > 0 && settle,
  );
}

function verdict({ pool, result, range, outcome, outcomes = [] }) {
  const figure = range ? range.join(" to ") : String(result ?? "");
  const grades = ANY_OF.format((outcome ? [outcome] : outcomes).map(words));
  return dotted(pool && notation(pool), figure, grades);
}
