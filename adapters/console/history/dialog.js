// Why a value is what it is: the entries that changed it, newest first.

import { button, form, labelled } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { fetched } from "../components/fetched.js";
import { h } from "../core/dom.js";
import { runs } from "../core/runs.js";
import { capital, clock, dotted, moment } from "../core/words.js";
import { entryLink, entryLinks } from "../entries/entry.js";
import { stepChart } from "./step-chart.js";

const PAGE = 60;

/** `of` is a character's or a thing's id, or null for the table. No `path` means every value. */
export function openHistory(seat, of, path) {
  const at = seat.state.entry; // in a replay, that is the point shown
  const ask = (value, before) => seat.get("/history", { of, value, before, at, limit: PAGE });
  let pages = [];
  let asked = path;

  const { node, update } = fetched(async () => {
    const [page, { marks }] = await Promise.all([
      ask(asked, pages.at(-1)?.next),
      seat.get("/timeline"),
    ]);
    pages.push(page);
    const changes = pages.flatMap((each) => each.changes);
    return [
      page.path && h("p.lead", `${page.label}: `, h("b", seat.spoken(page.value))),
      stepChart({ ...page, changes }, marks, at),
      changes.length ? scenes(seat, changes, page.path) : h("p.quiet", "Nothing has changed it."),
      page.next && button("Earlier changes", update),
    ];
  });

  const words = h("input", { type: "search", placeholder: "Its name, or blank for all" });
  const another = () => {
    [pages, asked] = [[], words.value.trim() || null];
    return update();
  };
  const title = of ? `History of ${seat.nameOf(of)}` : "History of the table";
  openDialog(title, (close) => {
    // A link leads to its entry in the Audit, which the dialog would hide.
    node.addEventListener("click", ({ target }) => target.closest("a") && close());
    return [
      node,
      h("details", h("summary", "Another value"), form(another, labelled("Value", words))),
    ];
  });
  // Not the field, which would bring up a phone's keyboard over the answer.
  node.closest("dialog").querySelector("header button").focus();
  return update();
}

function scenes(seat, changes, path) {
  const items = (own) => runs(own, ({ entry }) => entry).map(([, all]) => item(seat, all, path));
  return runs(changes, moment).map(([name, own]) =>
    h("section", h("h3", name), h("ol.entries.history.of-value", items(own))),
  );
}

/** What one entry made of the values, and how. */
function item(seat, changes, path) {
  const [{ entry, kind, text, by, time, voided_by, amended_by, corrected_by }] = changes;
  const mark = (said, numbers) =>
    numbers.length > 0 && h("span.mark.mended", said, entryLinks(seat, numbers));
  return h(
    "li.entry",
    { class: voided_by && "voided" },
    entryLink(seat, entry),
    h(
      "div",
      h(
        "p.moves",
        changes.map((change) => move(seat, change, path)),
        kind !== "play" && h("span.tag", capital(kind)),
      ),
      h("p.text", text),
      h(
        "div.marks",
        h("span.mark", dotted(by, clock(time))),
        voided_by
          ? mark(amended_by ? "amended by" : "voided by", [amended_by ?? voided_by])
          : mark("corrected by", corrected_by),
      ),
    ),
  );
}

function move(seat, { path, label, before, after }, asked) {
  const isWhole = [before, after].includes(null) && (before ?? after).constructor === Object;
  const values = isWhole
    ? h("b", after ? "New" : "Gone")
    : h("b", seat.spoken(before), " → ", seat.spoken(after));
  return h("span", path !== asked && `${label} `, values);
}
