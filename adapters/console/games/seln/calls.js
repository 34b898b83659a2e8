// Called Challenges: as the table sees them, and as the player who must answer does.

import { formButton, sendButton } from "../../commands/buttons.js";
import { stat } from "../../components/card.js";
import { button } from "../../components/controls.js";
import { fetchedOnce } from "../../components/fetched.js";
import { hiddenMark } from "../../components/icon.js";
import { liveParts } from "../../components/live.js";
import { h } from "../../core/dom.js";
import { capital, dotted, signed } from "../../core/words.js";
import { attempt, openAttempt } from "./attempt.js";
import { oddsFor } from "./challenge.js";
import { elementName } from "./elements.js";

const MOST_FORECASTS = 3;

/** The characters who can still answer a call. */
function awaitedBy(call, state) {
  const isCalled = ({ id, npc, hidden, retired }) =>
    call.characters.length ? call.characters.includes(id) : !(npc || hidden || retired);
  const hasActed = ({ id }) => call.declined.includes(id) || Object.hasOwn(call.answers, id);
  return state.characters.filter((character) => isCalled(character) && !hasActed(character));
}

const answerTo = (call, character) => ({
  type: "answer_challenge",
  call: call.call,
  character: character.id,
  element: call.elements[0],
});

const callCard = (call, ...body) =>
  h(
    "article.card.call",
    { "data-element": call.elements[0], "aria-label": `Challenge ${call.call}` },
    body,
  );

function callTerms(seat, call, whom) {
  const difficulty = call.difficulty ? `Difficulty ${call.difficulty}` : "Hidden Difficulty";
  const kind = dotted(call.mandatory && "Mandatory", call.group && "Group", `for ${whom}`);
  const title = call.label ?? (call.assess ? `Assess ${seat.nameOf(call.assess)}` : "A Challenge");
  return [
    h("header", h("h2", capital(title)), h("span.quiet", kind)),
    h(
      "div.row",
      call.elements.map(elementName),
      h("b", difficulty),
      call.hint && h("q", call.hint),
      call.difficulty && call.secrecy !== "open" && hiddenMark(),
    ),
  ];
}

export const calls = (seat, { live }) => seat.state.calls.map((call) => callPart(seat, call, live));

/** The calls that wait only for others, whom a player may want to Aid. */
export const othersCalls = (seat) =>
  seat.state.calls
    .filter((call) => !answerable(seat, call).length)
    .map((call) => callPart(seat, call, true));

const answerable = (seat, call) =>
  awaitedBy(call, seat.state).filter(({ id }) => seat.can("answer_challenge", id));

function callPart(seat, call, live) {
  const characters = awaitedBy(call, seat.state);
  const names = call.characters.length ? characters.map(({ name }) => name).join(", ") : "anyone";
  const allDeclined = !characters.length && call.declined.length > 0;
  const aids = live ? possibleAid(seat, call, characters) : [];
  const draw = () =>
    callCard(
      call,
      callTerms(seat, call, names),
      progress(seat, call),
      allDeclined && h("p.well", "Everyone has declined."),
      live && callTools(seat, call, aids),
    );
  return [[call, characters, aids, seat.state.running], draw];
}

/** Who has rolled or declined already. */
const progress = (seat, call) =>
  h(
    "div.stats",
    Object.keys(call.answers).map((id) => stat(seat.nameOf(id), "rolled")),
    call.declined.map((id) => stat(seat.nameOf(id), "declined")),
  );

/** The Aid that this member could give: a stronger ally's, who has a Charge to pay for it. */
function possibleAid(seat, call, characters) {
  if (!call.characters.length) return [];
  const [element] = call.elements;
  const helpers = seat.cast.filter(
    ({ id, npc, elements }) => !npc && elements[element].charge && seat.can("aid", id),
  );
  return characters.flatMap(({ id: target, elements: { [element]: weaker } }) =>
    helpers
      .filter(({ elements }) => !weaker.aid && elements[element].defense > weaker.defense)
      .map(({ id }) => ({ type: "aid", character: id, target, element })),
  );
}

function aidButton(seat, aid) {
  const [helper, target] = [seat.character(aid.character), seat.nameOf(aid.target)];
  const price = `${signed(helper.circle)} for a Charge`;
  return sendButton(
    seat,
    seat.runsTable ? `${helper.name} Aids ${target}` : `Aid ${target}: ${price}`,
    aid,
  );
}

function callTools(seat, call, aids) {
  const mine = answerable(seat, call);
  const odds = (one) => oddsFor(seat, one.name, answerTo(call, one));
  const roll = (one) =>
    button(`Roll for ${one.name}`, () =>
      openAttempt(seat, "Challenge", answerTo(call, one), call.elements),
    );
  const about = (type) => ({ type, call: call.call });
  const foresees = seat.state.running && !call.group && mine.length > 0;
  return [
    foresees && fetchedOnce(() => Promise.all(mine.slice(0, MOST_FORECASTS).map(odds))),
    h(
      "div.row.small",
      mine.map(roll),
      // A group has too many pairs to list for the Storyteller, who has each sheet's menu.
      !(call.group && seat.runsTable) && aids.map((aid) => aidButton(seat, aid)),
      Object.keys(call.answers).length > 0 &&
        sendButton(seat, "Grade the group", about("close_group")),
      formButton(seat, "Allow element", about("allow_element"), { look: "quiet" }),
      sendButton(seat, "Withdraw", about("withdraw_challenge"), { look: "quiet" }),
    ),
  ];
}

/** Each card is drawn once, so that nothing entered is lost, and its parts follow the table. */
export const waiting = (seat) =>
  seat.state.calls.flatMap((call) =>
    answerable(seat, call).map((character) => [
      [call.call, character.id],
      () => waitingCard(seat, call, character),
    ]),
  );

function waitingCard(seat, first, character) {
  const call = () => seat.state.calls.find((one) => one.call === first.call) ?? first;
  const whom = () => seat.nameOf(character.id);
  const terms = liveParts(seat, () => [
    [[call(), whom()], () => h("div.contents", callTerms(seat, call(), whom()))],
  ]);
  const refusal = { type: "decline_challenge", call: first.call, character: character.id };
  const extra = !first.mandatory && sendButton(seat, "Decline", refusal);
  const elements = () => call().elements;
  const roll = attempt(seat, answerTo(first, character), { elements, extra });
  const allies = liveParts(seat, () => {
    const others = awaitedBy(call(), seat.state).filter(({ id }) => id !== character.id);
    const aids = possibleAid(seat, call(), others).filter((aid) => aid.character === character.id);
    const offer = () =>
      h(
        "div.row.small",
        aids.map((aid) => aidButton(seat, aid)),
      );
    return [
      [[call().answers, call().declined], () => progress(seat, call())],
      [aids, offer],
    ];
  });
  return callCard(first, terms, allies, roll);
}
