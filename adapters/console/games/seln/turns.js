// The Turn tracker: the Round, its three phases, and who has yet to go.

import { formButton, sendButton } from "../../commands/buttons.js";
import { changedOn } from "../../components/changes.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { listed } from "../../core/words.js";
import { latestPlayed } from "../../entries/played.js";
import { figuresOf } from "../../history/figure.js";
import { isInEncounter } from "./queries.js";

const PHASES = ["Bosses", "Party", "Other foes"];
const PARTY = 1;
const SIGNS = { turn: "play", acted: "check" };
const SAID = { turn: "has the Turn", acted: "has had a Turn", waiting: "is waiting" };

/** Everyone in the Encounter, in an order that taking a Turn does not change. */
function actorsIn(state) {
  const { turn, acted } = state.encounter;
  const actor = ({ id, name, hidden, harm, defeated }, phase) => ({
    ...{ id, name, hidden, phase },
    status: id === turn ? "turn" : acted.includes(id) ? "acted" : "waiting",
    down: (harm === "downed" && "Downed") || (defeated && "fallen"),
  });
  return [
    ...state.characters.filter(({ retired }) => !retired).map((one) => actor(one, PARTY)),
    ...state.foes.map((foe) => actor(foe, foe.boss ? 0 : 2)),
  ].filter(({ id }) => isInEncounter(state, id));
}

/** The first phase with someone still to go, or -1. Nobody waits for the Downed. */
const phaseUp = (actors) =>
  PHASES.findIndex((_, n) =>
    actors.some((a) => a.phase === n && a.status === "waiting" && !a.down),
  );

/** A Turn lasts until the next begins, so only the log tells that its Action is over. */
const hasActed = (seat, id) =>
  latestPlayed(seat)
    .flatMap(({ events }) => events.toReversed())
    .find(({ type, who }) => who === id && ["turn_started", "action_taken"].includes(type))
    ?.type === "action_taken";

/** This player's characters who are in mid-Turn, or may begin one. */
function due(seat) {
  if (!seat.state.encounter || !seat.state.running || seat.shared || seat.runsTable) return [];
  const actors = actorsIn(seat.state);
  const isDue = ({ id, status, down }) =>
    status === "turn"
      ? !hasActed(seat, id)
      : status === "waiting" && !down && phaseUp(actors) === PARTY;
  return actors.filter((actor) => seat.me.characters.includes(actor.id) && isDue(actor));
}

export const turnsDue = (seat) => due(seat).length;

export function turns(seat, { live, changes }) {
  const { encounter } = seat.state;
  if (!encounter) return [];
  const shown = {
    round: encounter.round,
    actors: actorsIn(seat.state),
    mine: live ? due(seat) : [],
    outside: seat.cast.some(
      ({ id }) => !isInEncounter(seat.state, id) && seat.can("start_turn", id),
    ),
    isChanged: changedOn(null, changes)("encounter"),
    live,
  };
  return [[shown, () => tracker(seat, shown)]];
}

function tracker(seat, { round, actors, mine, outside, isChanged, live }) {
  const up = phaseUp(actors);
  const phase = (title, n) => {
    const own = actors.filter((actor) => actor.phase === n);
    return h(
      "li",
      { "aria-current": n === up && "step" },
      h("h3", title),
      h(
        "ul.row",
        { "aria-label": title },
        own.length ? own.map((actor) => token(seat, actor, live)) : h("li.quiet", "None"),
      ),
    );
  };
  const quiet = { look: "quiet" };
  const tools = () => [
    sendButton(seat, "Next Round", { type: "next_round" }, { look: up < 0 && "primary" }),
    outside && formButton(seat, "Join", { type: "start_turn" }, { ...quiet, ...JOINING }),
    formButton(
      seat,
      "Leave",
      { type: "leave_encounter" },
      { ...quiet, label: "Leave the Encounter" },
    ),
    formButton(seat, "End the Encounter", { type: "end_encounter" }, quiet),
  ];
  return h(
    "article.card.turns",
    { "aria-label": "Encounter", class: mine.length > 0 && "mine" },
    h(
      "header",
      h("h2", figuresOf(seat, null)("encounter.round", `Round ${round}`)),
      h("div.row", { class: isChanged && "changed" }, news(seat, actors, mine, up)),
    ),
    live && h("div.row.small", tools()),
    h("ol.phases", PHASES.map(phase)),
  );
}

const JOINING = {
  label: "Join the Encounter",
  title: "Join the Encounter",
  summary: "They join by taking a Turn.",
  verb: "Join it",
  schemas: {
    who: {
      offer: {
        only: (id, _values, seat) =>
          seat.character(id)?.hidden === false &&
          seat.can("start_turn", id) &&
          !isInEncounter(seat.state, id),
      },
    },
  },
};

/** What a glance should tell: to a player their own part, and to others whom the Round waits for. */
function news(seat, actors, mine, up) {
  const say = (...text) => h("p", { role: "status" }, text);
  if (!seat.state.running) return say("Paused until the next Session.");
  const isSolo = seat.me.characters.length === 1;
  const whose = ({ name }) => (isSolo ? "your" : `${name}’s`);
  const taking = mine.find(({ status }) => status === "turn");
  if (taking) return say(h("b", `It is ${whose(taking)} Turn:`), " a move and one Action.");
  const take = (actor) =>
    sendButton(
      seat,
      isSolo ? "Take my Turn" : `Take ${actor.name}’s Turn`,
      { type: "start_turn", who: actor.id },
      { look: "primary" },
    );
  if (mine.length) return [say(h("b", "The party is up."), " You may go."), mine.map(take)];
  const now = actors.find(({ status }) => status === "turn");
  const next = actors.filter((a) => a.phase === up && a.status === "waiting" && !a.down);
  return say(
    now && h("b", `${now.name}’s Turn. `),
    up < 0 ? "Nobody else is to go." : `Next: ${listed(next.map(({ name }) => name))}.`,
  );
}

function token(seat, { id, name, hidden, status, down }, live) {
  const content = [
    status in SIGNS && icon(SIGNS[status]),
    name,
    down && h("small", down),
    hidden && h("small", icon("hidden"), "hidden"),
  ];
  const label = `Start ${name}’s Turn`;
  const start =
    live &&
    status === "waiting" &&
    sendButton(seat, content, { type: "start_turn", who: id }, { look: "token", label });
  return h(
    "li",
    { "data-status": status },
    start ||
      h(
        "span.token",
        { title: `${name} ${SAID[status]}` },
        content,
        h("span.sr-only", ` ${SAID[status]}`),
      ),
  );
}
