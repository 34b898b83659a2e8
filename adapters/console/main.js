// Reads the address, takes the seat that it names, and shows the view.

import { applyTheme } from "./components/masthead.js";
import { clearToasts } from "./components/toast.js";
import { unanswered } from "./components/unanswered.js";
import { here, href } from "./core/address.js";
import { fill } from "./core/dom.js";
import { Seat } from "./core/seat.js";
import { dropName, remember, rename, sharedScreen, tokenFor } from "./core/storage.js";
import { shell } from "./views/shell.js";
import { farewellView, goneView, noticeView } from "./views/splash.js";
import { startView } from "./views/start.js";

const RETRY = 3000;
const root = document.getElementById("console");
let current = null;

async function show() {
  const place = here();
  const token = place.campaign && tokenFor(place.campaign);
  const shared = sharedScreen.get();
  closeDialogs();
  const held = current?.seat;
  if (held && held.campaign === place.campaign && held.token === token && held.shared === shared) {
    current.frame?.show();
    return;
  }
  held?.leave();
  current = null;
  document.title = "kiledger";
  if (!place.campaign) fill(root, startView());
  else if (token) await openSeat(new Seat(place.campaign, token, shared));
  else
    fill(root, noticeView("No seat here yet", "Open your invite link first, then this one again."));
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

async function openSeat(seat) {
  const taking = { seat };
  current = taking;
  // At once, so that no secret stays on a screen that has just been shared.
  fill(root, noticeView("Opening the campaign…"));
  const problem = await seat.open().catch((error) => error);
  if (current !== taking) seat.leave();
  else if (problem) showFailure(seat, problem);
  else {
    const { campaign, token, state, me } = seat;
    remember({ campaign, token, name: state.name, id: me.id, member: me.name, role: me.role });
    watch(seat);
    taking.frame = shell(seat, show);
    fill(root, taking.frame.node);
    taking.frame.show();
  }
}

function watch(seat) {
  const keepNames = () =>
    seat.connection === "revoked" ? dropName(seat.token) : rename(seat.campaign, seat.members);
  keepNames();
  seat.addEventListener("change", keepNames);
  seat.addEventListener("connection", () => {
    if (seat.connection === "revoked") dropName(seat.token);
    if (seat.connection === "gone") end(goneView(seat));
  });
  seat.addEventListener("end", ({ detail }) => {
    history.replaceState(null, "", href({ view: "farewell" })); // a reload then shows the Start
    end(farewellView(detail));
  });
}

/** Take all of the campaign off the screen, and show a last page. */
function end(page) {
  current?.seat.leave();
  current = null;
  closeDialogs();
  clearToasts();
  document.title = "kiledger";
  fill(root, page);
  root.querySelector("h1").focus();
}

function showFailure(seat, problem) {
  current = null;
  if (problem.gone) end(goneView(seat));
  else if (problem.uncertain) {
    fill(root, noticeView("No connection", `${problem.message} Trying again…`), unanswered(seat));
    setTimeout(() => here().campaign && !current && show(), RETRY);
  } else {
    if (problem.status === 401) dropName(seat.token);
    fill(
      root,
      noticeView("That link does not work", `${problem.message} Ask for a new invite link.`),
    );
  }
}

applyTheme();
window.addEventListener("hashchange", show);
show();
