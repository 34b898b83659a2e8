// The Audit: a page of the history that passes the filters, and one entry opened beside it.

import { fetched } from "../components/fetched.js";
import { fill, h } from "../core/dom.js";
import { runs } from "../core/runs.js";
import { byName, counted, dotted, moment } from "../core/words.js";
import { entryItem } from "../entries/entry.js";
import { filterBar, filtersOf, queryOf } from "../entries/filters.js";
import { inspection } from "../entries/inspection.js";

const PAGE = 50;

export function auditView(seat) {
  let place;
  let shown = {};
  let inspected;
  let listedAt = 0; // the list's scroll position, to restore when a phone closes an entry
  const bar = filterBar(seat, draw);
  const total = h("p.eyebrow");
  const showProgress = (step) => fill(page.node, progress(step));
  const page = fetched(() => history(seat, place, showProgress), "section.card.history");
  const detail = fetched(() => place.entry && inspection(seat, place), "section.card.inspection");
  detail.node.ariaLabel = "Opened entry";
  detail.node.tabIndex = -1;
  const node = h(
    "div.stack.roomy.audit",
    h("header.view-head", h("div", total, h("h1", "Audit"))),
    bar.node,
    h("div.split", page.node, detail.node),
  );

  async function draw(to) {
    place = to;
    total.textContent = counted(seat.state.entry, "entry", "entries");
    showOpened(Boolean(place.entry));
    bar.draw(place);
    await Promise.all([page.update(), isStale() && detail.update()]);
    arrive(to);
  }

  function showOpened(opened) {
    const wasListed = page.node.offsetParent;
    if (wasListed) listedAt = window.scrollY;
    node.classList.toggle("opened", opened);
    if (!wasListed && !opened) window.scrollTo(0, listedAt);
  }

  /** Tracing an entry is costly, so it is read again only when something new concerns it. */
  function isStale() {
    const latest = seat.log.find(({ concerns }) => concerns.includes(Number(place.entry)));
    const was = inspected;
    inspected = JSON.stringify([place, latest?.number, byName(seat.members)]);
    return inspected !== was;
  }

  /** Bring into view whatever the address has newly opened, as following a link would. */
  function arrive(now) {
    const was = shown;
    shown = now;
    if (now.entry && now.entry !== was.entry) {
      detail.node.focus({ preventScroll: true });
      detail.node.scrollTo(0, 0);
      if (!page.node.offsetParent) window.scrollTo(0, 0);
    } else if (now.before !== was.before || now.after !== was.after) window.scrollTo(0, 0);
  }

  return { node, draw };
}

/** One page, newest first. Paging replaces it, so the document never grows with the campaign. */
async function history(seat, place, showProgress) {
  const { before, after } = place;
  const filters = filtersOf(place);
  const query = { ...queryOf(filters), before, after, order: after ? "asc" : "desc", limit: PAGE };
  const exact = await indexed(seat, query, showProgress);
  const closest = Boolean(filters.q) && !exact.entries.length;
  const { entries, next } = closest ? await seat.get("/entries", { ...query, closest }) : exact;
  if (after) entries.reverse();
  if (!entries.length) return h("p.empty", nothingFound(filters));
  const turn = (text, to) =>
    h("a.button", { href: seat.href("audit", { ...filters, ...to }) }, text);
  return [
    closest && h("p.empty", `${nothingFound(filters)} The closest:`),
    runs(entries, headingOf).map(([, group]) => headed(seat, group, place)),
    h(
      "nav.actions",
      { "aria-label": "Pages" },
      (after ? next : before) && turn("Newer", { after: entries[0].number }),
      (after || next) && turn("Older", { before: entries.at(-1).number }),
    ),
  ];
}

/** A long campaign's first search has to index it, a step for each request. */
async function indexed(seat, query, showProgress) {
  for (;;) {
    const page = await seat.get("/entries", { ...query, wait: false });
    if (!page.indexing) return page;
    showProgress(page.indexing);
  }
}

const progress = ({ done, total }) =>
  h(
    "label.indexing",
    "Indexing the campaign, this once",
    h("progress", { max: total, value: done }),
  );

function nothingFound({ q, ...others }) {
  if (!q) return "No entry passes these filters.";
  const filtered = Object.values(others).some(Boolean);
  return `No entry${filtered ? " that passes these filters" : ""} has all of those words.`;
}

const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "full" });
const hour = (time) => new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });

/** Entries share a heading while their Scene and their day, by the reader's clock, are the same. */
const headingOf = (entry) => dotted(moment(entry), day(entry.time));

function headed(seat, entries, place) {
  const [when, date] = [moment(entries[0]), day(entries[0].time)];
  const item = (entry) =>
    entryItem(seat, entry, {
      place,
      current: `${entry.number}` === place.entry,
      footer: h(
        "p.byline",
        dotted(entry.via ? `${entry.by} via ${entry.via}` : entry.by, hour(entry.time)),
      ),
    });
  return h(
    "div",
    h("h2.when", h("span", when), " ", h("span.date", date)),
    h("ol.entries", { "aria-label": `History: ${when}` }, entries.map(item)),
  );
}
