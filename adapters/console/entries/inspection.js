// One entry, opened: its arithmetic, its causes, what it changed, and how it can be mended.

import { entryButton, sendButton } from "../commands/buttons.js";
import { changeList } from "../components/changes.js";
import { button } from "../components/controls.js";
import { fetchedOnce } from "../components/fetched.js";
import { icon } from "../components/icon.js";
import { h } from "../core/dom.js";
import { capital, clock, counted, dotted, moment } from "../core/words.js";
import { gameOf } from "../games/index.js";
import { amendButton } from "./amend.js";
import { entryLink, marks } from "./entry.js";
import { forgottenButton } from "./forgotten.js";
import { forkButton } from "./fork.js";
import { isVoid, placeOf } from "./played.js";
import { stillDue } from "./remedies.js";
import { revealEntryButton } from "./reveal.js";
import { redoButton } from "./undo.js";
import { canVoid, openVoid } from "./void.js";

const MOST_SEQUELS = 8;
const MOST_LINKS = 25;

const section = (title, ...body) =>
  h("section.stack", { "aria-label": title }, h("h3", title), body);

export async function inspection(seat, place) {
  const read = (number) => seat.get(`/entries/${Number(number)}`);
  const entry = await read(place.entry);
  const sequels = await Promise.all(entry.followed_by.slice(-MOST_SEQUELS).map(read));
  const [position] = placeOf(entry);
  const { session } = position === entry.number ? entry : await read(position);
  const corrections = sequels.filter(({ number }) => entry.corrected_by.includes(number));
  const sums = (title, of) => {
    const lines = of ? gameOf(seat).arithmetic(seat, of) : [];
    return lines.length > 0 && section(title, lines);
  };
  const back = {
    href: seat.href("audit", { ...place, entry: null }),
    "aria-label": "Close the entry",
  };
  const sender = entry.via ? `${entry.by}, through ${entry.via}` : entry.by;
  const since = sequels.map(({ number, text }) => ({ entry: number, text }));
  return [
    h(
      "header",
      h("h2", `Entry ${entry.number}`),
      h("span.quiet", dotted(moment(entry), sender, clock(entry.time))),
      h("a.button.tool", back, icon("close")),
    ),
    h("p.lead", { class: entry.voided_by && "struck" }, entry.text),
    h("div.marks", marks(seat, entry, place)),
    sums(entry.corrected_by.length ? "As it was rolled" : "Arithmetic", entry),
    sums("As it stands", corrections.at(-1)),
    [entry, ...corrections].map((one) => one.remedies.length > 0 && stillDue(seat, one)),
    h("div.row.small", actions(seat, entry, sequels, session < seat.state.session)),
    links(seat, "Since then", since, place),
    // Finding dependents decides the later entries again, so the rest does not wait for it.
    fetchedOnce(() => trace(seat, entry, place)),
    entry.changes.length > 0 &&
      section("What it changed", changeList(seat, entry.changes, entry.names)),
    h("p.hash", "Hash ", h("code", entry.hash)),
  ];
}

async function trace(seat, entry, place) {
  const { causes, dependents, note } = await seat.get(`/entries/${entry.number}/trace`);
  return [
    links(seat, "Causes", causes, place),
    links(seat, "Depends on it", dependents, place),
    note && h("p.quiet", note),
  ];
}

function links(seat, title, all, place) {
  if (!all.length) return null;
  const item = ({ entry, text, why }) =>
    h(
      "li.entry",
      entryLink(seat, entry, place),
      h("div", why && h("b", capital(why)), h("p.text", text)),
    );
  const rest = all.length - MOST_LINKS;
  return section(
    title,
    h("ol.entries", all.slice(0, MOST_LINKS).map(item)),
    rest > 0 && h("p.quiet", `And ${counted(rest, "more entry", "more entries")}.`),
  );
}

function actions(seat, entry, sequels, earlier) {
  const undoing = isVoid(entry) ? entry : sequels.find(({ number }) => number === entry.voided_by);
  const redo = redoButton(seat, undoing);
  return [
    forgottenButton(seat, entry),
    gameOf(seat).remedies(seat, entry, earlier),
    amendButton(seat, "Amend it", entry),
    redo || (canVoid(seat, entry) && button("Undo it", () => openVoid(seat, entry))),
    revealEntryButton(seat, "Reveal", entry, sequels),
    !seat.runsTable && entryButton(seat, "Flag it", "flag", entry),
    seat.isFlagged(entry.number) &&
      sendButton(seat, "Close the flag", { type: "close_flag", entry: entry.number }),
    h("a.button", { href: seat.href("replay", { at: entry.number }) }, "Replay from here"),
    forkButton(seat, "Fork from here", () => entry.number),
  ];
}
