// The Audit: a page of the history that passes the filters, and one entry opened beside it.

import { answer } from "../components/answer.js";
import { labelled, numberInput, select } from "../components/controls.js";
import { go } from "../core/address.js";
import { h, patch } from "../core/dom.js";
import { byName, counted, inWords } from "../core/words.js";
import { entryItem } from "../entries/entry.js";
import { inspection } from "../entries/inspection.js";

const PAGE = 50;
const FILTERS = ["character", "by", "type", "outcome", "session", "scene"];

export function auditView(seat) {
  let place;
  let shown = {};
  let inspected;
  const bar = h("div.filter-bar");
  const total = h("p.eyebrow");
  const page = answer(() => history(seat, place), "section.card.history");
  const detail = answer(() => place.entry && inspection(seat, place), "section.card.inspection");
  detail.node.ariaLabel = "Opened entry";
  detail.node.tabIndex = -1;
  const node = h(
    "div.stack.roomy.audit",
    h("header.view-head", h("div", total, h("h1", "Audit"))),
    bar,
    h("div.split", page.node, detail.node),
  );

  async function draw(to) {
    place = to;
    const chosen = filtersOf(place);
    const names = [...seat.state.characters, ...seat.things, ...seat.members].map(
      ({ name }) => name,
    );
    total.textContent = counted(seat.state.entry, "entry", "entries");
    node.classList.toggle("opened", Boolean(place.entry));
    patch(bar, [[[chosen, names], () => filterBar(seat, chosen)]]);
    await Promise.all([page.update(), isStale() && detail.update()]);
    arrive(to);
  }

  /** Tracing an entry is costly, so it is read again only when something new concerns it. */
  function isStale() {
    const latest = seat.log.find(({ concerns }) => concerns.includes(Number(place.entry)));
    const was = inspected;
    inspected = JSON.stringify([place, latest?.number]);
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

const filtersOf = (place) => Object.fromEntries(FILTERS.map((name) => [name, place[name]]));

function filterBar(seat, chosen) {
  const show = (changes) => go({ campaign: seat.campaign, view: "audit", ...chosen, ...changes });
  const bound = (name) => ({
    name,
    value: chosen[name] ?? "",
    onchange: (event) => show({ [name]: event.target.value }),
  });
  const menu = (name, options) => select([["", "Any"], ...options], bound(name));
  const open = (event) => event.target.value && show({ entry: event.target.value });
  const filters = h(
    "search.filters",
    labelled("About", menu("character", byName([...seat.state.characters, ...seat.things]))),
    labelled("Sent by", menu("by", byName(seat.members))),
    labelled("Command", menu("type", inWords(seat.system.commands.map(({ type }) => type).sort()))),
    labelled("Outcome", menu("outcome", inWords(seat.system.outcomes))),
    labelled("Session", numberInput({ min: 0, placeholder: "Any", ...bound("session") })),
    labelled("Scene", numberInput({ min: 0, placeholder: "Any", ...bound("scene") })),
    labelled(
      "Open entry",
      numberInput({ name: "entry", min: 1, placeholder: "#", onchange: open }),
    ),
  );
  // On a phone they would fill half the screen.
  if (matchMedia("(width >= 56rem)").matches) return filters;
  return h(
    "details",
    { open: Object.values(chosen).some(Boolean) },
    h("summary", "Filters"),
    filters,
  );
}

/** One page, newest first. Paging replaces it, so the document never grows with the campaign. */
async function history(seat, place) {
  const { before, after } = place;
  const filters = filtersOf(place);
  const query = { ...filters, before, after, order: after ? "asc" : "desc", limit: PAGE };
  const { entries, next } = await seat.get("/entries", query);
  if (after) entries.reverse();
  if (!entries.length) return h("p.empty", "No entry passes these filters.");
  const turn = (text, to) =>
    h("a.button", { href: seat.href("audit", { ...filters, ...to }) }, text);
  const item = (entry) =>
    entryItem(seat, entry, { place, current: `${entry.number}` === place.entry });
  return [
    h("ol.entries", { "aria-label": "History" }, entries.map(item)),
    h(
      "nav.actions",
      { "aria-label": "Pages" },
      (after ? next : before) && turn("Newer", { after: entries[0].number }),
      (after || next) && turn("Older", { before: entries.at(-1).number }),
    ),
  ];
}
