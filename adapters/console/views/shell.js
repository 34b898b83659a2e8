// What surrounds every view: the masthead, the tabs, and the state of the connection.

import { button } from "../components/controls.js";
import { icon } from "../components/icon.js";
import { masthead } from "../components/masthead.js";
import { clearToasts, toast } from "../components/toast.js";
import { unanswered } from "../components/unanswered.js";
import { here } from "../core/address.js";
import { fill, h, patch } from "../core/dom.js";
import { sharedScreen } from "../core/storage.js";
import { gameOf } from "../games/index.js";
import { announceWhispers, unread } from "../whispers/inbox.js";
import { auditView } from "./audit.js";
import { diceView } from "./dice.js";
import { partyView } from "./party.js";
import { playerView } from "./player.js";
import { prepareView } from "./prepare.js";
import { replayView } from "./replay.js";
import { tableView } from "./table.js";

// A view is made once, as `{ node, draw }`, and drawn whenever the address or the campaign moves.
const VIEWS = {
  seat: { title: "My seat", make: playerView, open: (s) => s.me.role === "player" && !s.shared },
  table: { title: "Table", make: tableView },
  prepare: {
    title: "Prepare",
    make: prepareView,
    open: (seat) => seat.runsTable && gameOf(seat).shelves.length > 0,
  },
  audit: { title: "Audit", make: auditView },
  replay: { title: "Replay", make: replayView },
  dice: { title: "Dice", make: diceView },
  party: { title: "Party", make: partyView, open: (seat) => seat.runsTable },
};

const CONNECTION = { connecting: "Connecting", live: "Live", lost: "Offline", revoked: "Shut out" };
const WARNINGS = {
  lost: "The connection is lost, so what you see may be out of date. Reconnecting…",
  revoked: "Your link has been revoked or replaced. Ask the Storyteller for a new one.",
};

/** `reseat` opens the seat again, after a switch to or from the table's view. */
export function shell(seat, reseat) {
  const names = Object.keys(VIEWS).filter((name) => VIEWS[name].open?.(seat) ?? true);
  const tabs = h("nav.tabs", { "aria-label": "Views" });
  const status = h("span.connection");
  const warning = h("p.banner", { role: "alert" });
  const who = h("span.who");
  const main = h("main");
  let name;
  let view;

  function show() {
    const place = here();
    const wanted = names.includes(place.view) ? place.view : names[0];
    if (wanted !== name) {
      name = wanted;
      view = VIEWS[name].make(seat);
      fill(main, view.node);
      document.title = `${VIEWS[name].title} · ${seat.state.name}`;
      window.scrollTo(0, 0);
    }
    const game = gameOf(seat);
    const calls = names.includes("seat") ? game.waiting(seat).length + game.turnsDue(seat) : 0;
    const due = calls + unread(seat).length;
    patch(
      tabs,
      names.map((to) => [[to, name, due], () => tab(to, to === names[0] && due)]),
    );
    fill(who, seat.me.name);
    view.draw(place);
  }

  const tab = (to, calls) =>
    h(
      "a",
      { href: seat.href(to), "aria-current": to === name && "page" },
      icon(to),
      VIEWS[to].title,
      calls > 0 && h("span.count", { role: "img", "aria-label": `${calls} waiting` }, calls),
    );

  function showConnection() {
    status.dataset.state = seat.connection;
    fill(status, CONNECTION[seat.connection]);
    fill(warning, WARNINGS[seat.connection]);
  }

  seat.addEventListener("change", () => main.isConnected && show());
  seat.addEventListener("connection", () => {
    // Whatever a view failed to fetch meanwhile, it fetches now.
    if (status.dataset.state === "lost" && seat.connection === "live") show();
    showConnection();
  });
  seat.outbox.addEventListener("settled", ({ detail }) => toast(`Recorded: ${detail.text}`));
  announceWhispers(seat, () => main.isConnected && VIEWS[names[0]].title);
  showConnection();
  const head = masthead(seat.state.name, tabs, [status, who, shareSwitch(seat, reseat)]);
  const alerts = h("div.alerts", warning, unanswered(seat));
  return { node: h("div", { class: seat.shared && "shared" }, head, alerts, main), show };
}

function shareSwitch(seat, reseat) {
  if (seat.me.role !== "storyteller" && !seat.shared) return null;
  const flip = () => {
    sharedScreen.set(!seat.shared);
    clearToasts();
    return reseat();
  };
  return button([icon("screen"), h("span.wide-only", "Table’s view")], flip, {
    look: "quiet",
    label: "Table’s view",
    "aria-pressed": String(seat.shared),
  });
}
