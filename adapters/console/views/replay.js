// The Replay: drag or step through the campaign, and the sheets follow.
// It shows only what was known at the point, unless later knowledge is switched on.

import { board } from "../components/board.js";
import { changeList } from "../components/changes.js";
import { button, checkbox, labelled, problemSlot } from "../components/controls.js";
import { fetched } from "../components/fetched.js";
import { icon } from "../components/icon.js";
import { openLink } from "../components/link-dialog.js";
import { sceneHeading } from "../components/scene.js";
import { timeline } from "../components/timeline.js";
import { link } from "../core/address.js";
import { coalesced } from "../core/coalesced.js";
import { fill, h } from "../core/dom.js";
import { entryItem, entryLinks, marks } from "../entries/entry.js";
import { forkButton } from "../entries/fork.js";
import { recapButton } from "../entries/recap.js";
import { gameOf } from "../games/index.js";

const RECENT = 6;
const STEP_INTERVAL = 1600;
const MOST_SEQUELS = 6;

/** How an entry stands today, if any entry after the point is about it. */
function laterMarks(seat, entry, point) {
  const sequels = entry.followed_by.filter((number) => number > point).slice(-MOST_SEQUELS);
  const label = h("b", "Later, after", entryLinks(seat, sequels));
  return sequels.length > 0 && h("div.marks.later", label, marks(seat, entry));
}

export function replayView(seat) {
  let wanted; // an entry's number, or any point that the API can name
  let at; // the entry that it comes to
  let from; // where the last jump began
  let rested; // where it ended
  let session; // the Session at that point
  let playing = null;

  const heading = h("div");
  const position = h("output.position");
  const missing = problemSlot();
  const tallies = h("div.row");
  const table = board();
  const track = timeline({ drag: seek, jump });
  const story = fetched(showPoint, "aside.card.log.story");
  const later = checkbox({ onchange: () => story.update() });

  // The shell reports a lost connection, and draws again when it is back.
  const refreshMarks = coalesced(() => seat.get("/timeline").then(track.mark, () => {}));

  /** A link may name a point that is not there. The latest then stands in for it. */
  function stateAt(point) {
    return seat.get("", { at: point }).catch((problem) => {
      if (![400, 404, 422].includes(problem.status)) throw problem;
      fill(missing, `${problem.message} This is the latest entry instead.`);
      return seat.get("");
    });
  }

  async function showPoint() {
    const [asked, start] = [wanted, from];
    const state = await stateAt(asked);
    const number = state.entry;
    session = state.session;
    // The changes that a backward jump undoes come after the point, so they need `later`.
    const jumped = number - start > 1 || (later.checked && start - number > 1);
    const since = jumped ? start : number - 1;
    const recent = { before: number + 1, order: "desc", limit: RECENT };
    const [{ entries }, { changes }, today] = await Promise.all([
      seat.get("/entries", { ...recent, at: number }),
      since ? seat.get("/difference", { from: since, to: number }) : { changes: [] },
      later.checked && seat.get("/entries", recent),
    ]);
    if (asked === wanted) moveTo(number);
    const then = seat.asOf(state);
    fill(heading, sceneHeading(state));
    fill(tallies, gameOf(seat).tallies(then, false));
    table.draw(then, { changes });
    const names = Object.assign({}, ...entries.toReversed().map((entry) => entry.names));
    const item = (entry, index) =>
      entryItem(then, entry, {
        current: entry.number === number,
        footer: today && laterMarks(seat, today.entries[index], number),
      });
    return [
      h(
        "h2",
        since === number - 1 ? `What entry ${number} changed` : `From entry ${since} to ${number}`,
      ),
      changeList(then, changes, names),
      h("ol.entries", { "aria-label": "Leading up to it" }, entries.map(item)),
    ];
  }

  function moveTo(number) {
    at = number;
    track.move(at, seat.state.entry);
    fill(position, `Entry ${at.toLocaleString("en")} of ${seat.state.entry.toLocaleString("en")}`);
  }

  function seek(number) {
    fill(missing);
    from = rested;
    wanted = Math.max(1, Math.min(seat.state.entry, number));
    moveTo(wanted);
    story.update();
  }

  function jump(number) {
    seek(number);
    rested = wanted;
    history.replaceState(null, "", seat.href("replay", { at: wanted }));
  }

  function play(on = !playing) {
    clearInterval(playing);
    playing = on ? setInterval(advance, STEP_INTERVAL) : null;
    playButton.ariaLabel = on ? "Pause" : "Play";
    fill(playButton, icon(on ? "pause" : "play"));
    if (on && at === seat.state.entry) jump(1);
  }

  const advance = () => (node.isConnected && at < seat.state.entry ? jump(at + 1) : play(false));

  // Plain buttons: stepping records nothing, and every quick click should count.
  const control = (sign, label, onclick) =>
    h(
      "button",
      { type: "button", "aria-label": label, onclick: () => at && onclick() },
      icon(sign),
    );
  const playButton = control("play", "Play", play);
  const share = () =>
    openLink(
      `Entry ${at}`,
      link({ campaign: seat.campaign, view: "replay", at }),
      "It holds no token. Each member who opens it sees this point in their own view.",
    );
  const steps = h(
    "div.row.transport",
    control("first", "To the beginning", () => jump(1)),
    control("back", "Step back", () => jump(at - 1)),
    playButton,
    control("forward", "Step forward", () => jump(at + 1)),
    control("last", "To the latest", () => jump(seat.state.entry)),
  );
  const quiet = { look: "quiet" };
  const tools = h(
    "div.row.small",
    labelled("Show what came later", later),
    button("Link to this point", share, quiet),
    recapButton(seat, () => session, quiet),
    forkButton(seat, "Fork from here", () => at, quiet),
  );
  const node = h(
    "div.stack.roomy",
    h(
      "section.card.timeline",
      { "aria-label": "Timeline" },
      h("header.view-head", heading, h("div.row", position, steps)),
      missing,
      track.node,
      tools,
    ),
    h("div.with-log", h("div.stack", tallies, table.node), story.node),
  );

  async function draw(place) {
    // A new entry also calls `draw`, and must not move a slider that is being dragged.
    if (!wanted || (place.at && place.at !== String(rested))) {
      fill(missing);
      [wanted, from] = [place.at ?? seat.state.entry, undefined];
      await story.update();
      rested = at;
    } else await story.update();
    await refreshMarks();
    if (at) moveTo(at);
  }

  return { node, draw };
}
