// The Audit's search box and filters. What they hold is kept in the address.

import { Problem } from "../client.js";
import { labelled, numberInput, select } from "../components/controls.js";
import { go, href } from "../core/address.js";
import { h, patch } from "../core/dom.js";
import { byName, inWords, pairs } from "../core/words.js";

const FILTERS = ["q", "character", "by", "type", "outcome", "session", "scene", "since", "until"];
const ANY_ROLL = "any-roll"; // offered among the commands, none of which has a hyphen
const PAUSE = 200; // milliseconds without a key, before a search

export const filtersOf = (place) => Object.fromEntries(FILTERS.map((name) => [name, place[name]]));

/** The filters as the API takes them. A date is a whole day by the reader's clock. */
export function queryOf({ type, since, until, ...others }) {
  const time = (date, hour) => date && (new Date(`${date}T${hour}`).toJSON() ?? date);
  const kind = type === ANY_ROLL ? { rolled: true } : { type };
  return { ...others, ...kind, since: time(since, "00:00:00"), until: time(until, "23:59:59") };
}

/** `redraw` is called with the new address when the search text changes. */
export function filterBar(seat, redraw) {
  let chosen = {};
  let pause = null;
  let everyone = [];
  let askedFor;
  const menus = h("div");
  const box = h("input", {
    type: "search",
    name: "q",
    maxlength: 500,
    autocomplete: "off",
    placeholder: "Search: who did what",
    "aria-label": "Search",
    oninput() {
      clearTimeout(pause);
      pause = setTimeout(search, PAUSE);
    },
  });
  const node = h("search.stack.filter-bar", box, menus);
  const placeWith = (changes) => ({
    campaign: seat.campaign,
    view: "audit",
    ...chosen,
    ...changes,
  });

  /** Typing replaces the address, so that Back does not step through every letter. */
  function search() {
    pause = null;
    if (!box.isConnected) return;
    const place = placeWith({ q: box.value });
    history.replaceState(null, "", href(place));
    redraw(place);
  }

  function draw(place) {
    chosen = filtersOf(place);
    if (!pause && box.value !== (chosen.q ?? "")) box.value = chosen.q ?? "";
    drawMenus();
    learnNames();
  }

  function drawMenus() {
    const { q: _, ...others } = chosen;
    const about = subjects(seat, everyone, chosen.character);
    const show = (changes) => go(placeWith(changes));
    // Dates are left out, since drawing one again would interrupt the typing of it.
    const drawnFrom = [{ ...others, since: null, until: null }, about, byName(seat.members)];
    patch(menus, [[drawnFrom, () => filters(seat, others, about, show)]]);
    for (const input of menus.querySelectorAll("[type=date]:not(:focus)")) {
      input.value = chosen[input.name] ?? "";
    }
  }

  /** Fetch every name that the campaign has had, when someone has come, gone or been renamed. */
  async function learnNames() {
    const was = askedFor;
    askedFor = JSON.stringify(byName([...seat.state.characters, ...seat.things]));
    if (askedFor === was) return;
    try {
      everyone = (await seat.get("/names")).names;
      drawMenus();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      askedFor = null;
    }
  }

  return { node, draw };
}

/** The About menu: characters by id, then foes and former names by name, to match all so named. */
function subjects(seat, everyone, chosen) {
  const characters = byName(seat.state.characters);
  const others = new Set([...seat.things.map(({ name }) => name), ...everyone]);
  for (const [, name] of characters) others.delete(name);
  const options = [...characters, ...pairs([...others])];
  const listed = !chosen || options.some(([value]) => value === chosen);
  return listed ? options : [...options, [chosen, seat.nameOf(chosen)]];
}

function filters(seat, chosen, about, show) {
  const bound = (name) => ({
    name,
    value: chosen[name] ?? "",
    onchange: (event) => show({ [name]: event.target.value }),
  });
  const menu = (name, options) => select([["", "Any"], ...options], bound(name));
  const date = (name) => h("input", { type: "date", max: "9999-12-31", ...bound(name) });
  const open = (event) => event.target.value && show({ entry: event.target.value });
  const commands = inWords(seat.system.commands.map(({ type }) => type).sort());
  const fields = h(
    "div.filters",
    labelled("About", menu("character", about)),
    labelled("Sent by", menu("by", byName(seat.members))),
    labelled("Command", menu("type", [[ANY_ROLL, "Any roll"], ...commands])),
    labelled("Outcome", menu("outcome", inWords(seat.system.outcomes))),
    labelled("Session", numberInput({ min: 0, placeholder: "Any", ...bound("session") })),
    labelled("Scene", numberInput({ min: 0, placeholder: "Any", ...bound("scene") })),
    labelled("Since", date("since")),
    labelled("Until", date("until")),
    labelled(
      "Open entry",
      numberInput({ name: "entry", min: 1, placeholder: "#", onchange: open }),
    ),
  );
  // On a phone the filters would fill half the screen, so there they fold away.
  if (matchMedia("(width >= 56rem)").matches) return fields;
  return h(
    "details",
    { open: Object.values(chosen).some(Boolean) },
    h("summary", "Filters"),
    fields,
  );
}
