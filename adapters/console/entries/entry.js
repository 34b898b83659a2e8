// An entry in a list, with its marks.

import { dice } from "../components/die.js";
import { hiddenMark, icon } from "../components/icon.js";
import { outcomeBadge } from "../components/odds.js";
import { h } from "../core/dom.js";
import { clock, dotted } from "../core/words.js";
import { placeOf } from "./played.js";

const MOST_DICE = 12;
const MOST_LINKS = 6;

/** A link to an entry in the audit. `place` keeps the audit's filters. */
export const entryLink = (seat, number, place) =>
  h("a.number", { href: seat.href("audit", { ...place, entry: number }) }, `#${number}`);

/** Links to several entries, each after a space. */
export const entryLinks = (seat, numbers, place) =>
  numbers.map((number) => [" ", entryLink(seat, number, place)]);

export function entryItem(seat, entry, { actions, place, current, footer } = {}) {
  const element = entry.events.find((event) => event.element)?.element;
  const throws = entry.throws.filter(({ pool }) => pool.length && pool.length <= MOST_DICE);
  return h(
    "li.entry",
    {
      class: entry.voided_by && "voided",
      "data-type": entry.type,
      "aria-current": current && "true",
    },
    entryLink(seat, entry.number, place),
    h(
      "div",
      actions,
      h("p.text", { title: dotted(entry.by, clock(entry.time)) }, marked(entry)),
      h(
        "div.marks",
        throws.map((thrown) => dice(thrown.pool, thrown.dice, element)),
        marks(seat, entry, place),
      ),
      footer,
    ),
  );
}

/** Its text, with the words that a search found marked. `matches` counts in code points. */
function marked({ text, matches = [] }) {
  const points = [...text];
  const part = (start, end) => points.slice(start, end).join("");
  return [
    part(0, matches[0]?.start),
    matches.map(({ start, end }, n) => [
      h("mark", part(start, end)),
      part(end, matches[n + 1]?.start),
    ]),
  ];
}

/** How the entry stands now, with links to what mended it and to what it mends. */
export function marks(seat, entry, place) {
  const links = (numbers) => [
    entryLinks(seat, numbers.slice(0, MOST_LINKS), place),
    numbers.length > MOST_LINKS && " …",
  ];
  const mark = (text, numbers) => numbers.length > 0 && h("span.mark.mended", text, links(numbers));
  const outcomes = new Set(entry.rolls.map((roll) => roll.outcome).filter(Boolean));
  const one = (text, number) => mark(text, number ? [number] : []);
  const mends = entry.events.flatMap((event) => mendedIn(event, entry.number));
  const [follows, inserted] = placeOf(entry);
  const stands = !entry.voided_by;
  return [
    stands &&
      [...outcomes].map((outcome) =>
        outcomeBadge(outcome, entry.corrected_by.length > 0 && "now "),
      ),
    entry.throws.some((thrown) => thrown.dice_from === "table" && !thrown.of) &&
      h("span.mark", "typed"),
    entry.throws.some((thrown) => thrown.of) && h("span.mark", "faces kept"),
    entry.sealed && hiddenMark("secret"),
    seat.isFlagged(entry.number) && h("span.mark.mended", icon("flag"), "flagged"),
    entry.amended_by ? one("amended by", entry.amended_by) : one("voided by", entry.voided_by),
    mark("corrected by", entry.corrected_by),
    one("settled by", entry.settled_by),
    stands && [
      one("amends", entry.amends),
      one("belongs after", inserted && !entry.amends && follows),
      mark(
        "mends",
        [...new Set(mends)].filter((number) => number !== entry.amends),
      ),
    ],
  ];
}

function mendedIn(event, own) {
  if (event.type === "entry_voided") return [...event.voided, ...event.restored];
  const number = event.settled ?? (/corrected|regraded/.test(event.type) && event.roll);
  return number && number !== own ? [number] : [];
}
