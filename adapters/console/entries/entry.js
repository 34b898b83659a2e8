// An entry in a list, with its marks and what can be done about it.

import { formButton, sendButton } from "../commands/form.js";
import { button } from "../components/controls.js";
import { dice } from "../components/die.js";
import { icon } from "../components/icon.js";
import { outcomeBadge } from "../components/odds.js";
import { h } from "../core/dom.js";
import { clock, dotted } from "../core/words.js";
import { gameOf } from "../games/index.js";
import { openVoid } from "./what-if.js";

const MOST_DICE = 12;
const MOST_LINKS = 6;

/** A link to an entry in the audit. `place` keeps the audit's filters. */
export const entryLink = (seat, number, place) =>
  h("a.number", { href: seat.href("audit", { ...place, entry: number }) }, `#${number}`);

export function entryItem(seat, entry, { actions, place, current } = {}) {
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
      "div.told",
      h("p.text", { title: dotted(entry.by, clock(entry.time)) }, entry.text),
      h(
        "div.marks",
        throws.map((thrown) => dice(thrown.pool, thrown.dice, element)),
        marks(seat, entry, place),
      ),
    ),
    actions,
  );
}

/** How the entry stands now, with links to what mended it and to what it mends. */
export function marks(seat, entry, place) {
  const links = (numbers) => [
    numbers.slice(0, MOST_LINKS).map((number) => [" ", entryLink(seat, number, place)]),
    numbers.length > MOST_LINKS && " …",
  ];
  const mark = (text, numbers) => numbers.length > 0 && h("span.mark.mended", text, links(numbers));
  const outcomes = new Set(entry.rolls.map((roll) => roll.outcome).filter(Boolean));
  const flagged = seat.state.flags.some((flag) => flag.flagged === entry.number);
  const mendedBy = entry.mended_by.filter((number) => number !== entry.voided_by);
  const mends = entry.events.flatMap((event) => mendedIn(event, entry.number));
  return [
    !entry.voided_by &&
      [...outcomes].map((outcome) => outcomeBadge(outcome, mendedBy.length > 0 && "now ")),
    entry.throws.some((thrown) => thrown.dice_from === "table") && h("span.mark", "typed"),
    entry.sealed && h("span.mark", icon("hidden"), "secret"),
    flagged && h("span.mark.mended", icon("flag"), "flagged"),
    mark("voided by", entry.voided_by ? [entry.voided_by] : []),
    mark(entry.rolls.length ? "corrected by" : "mended by", mendedBy),
    mark("mends", [...new Set(mends)]),
  ];
}

function mendedIn(event, own) {
  if (event.type === "entry_voided") return [...event.voided, ...event.restored];
  const number = event.settled ?? (/corrected|regraded/.test(event.type) && event.roll);
  return number && number !== own ? [number] : [];
}

export const canVoid = (seat, entry) =>
  seat.can("void") && !entry.voided_by && seat.spec(entry.type)?.voidable;

/** `later` is enough of the entries since to tell whether it has been revealed. */
export function canReveal(seat, entry, later) {
  const hides = entry.sealed || entry.commitments.length > 0 || gameOf(seat).hides(entry);
  const shares = (number) => number === entry.number || entry.concerns.includes(number);
  const opens = (other) =>
    other.type === "reveal" && other.number > entry.number && other.concerns.some(shares);
  return seat.can("reveal") && hides && !entry.voided_by && !later.some(opens);
}

/** The small buttons beside an entry in the running log. */
export function entryTools(seat, entry) {
  const { number } = entry;
  const tool = (verb) => ({ look: "tool", label: `${verb} entry ${number}` });
  return h(
    "div.tools",
    gameOf(seat).entryTools(seat, entry),
    canReveal(seat, entry, seat.log) &&
      sendButton(seat, icon("eye"), { type: "reveal", entry: number }, tool("Reveal")),
    canVoid(seat, entry) && button(icon("undo"), () => openVoid(seat, entry), tool("Undo")),
    !seat.runsTable &&
      formButton(seat, icon("flag"), { type: "flag", entry: number }, tool("Flag")),
  );
}
