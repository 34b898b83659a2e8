// Called Challenges: as the table sees them, and as the player who must answer does.

import { formButton, sendButton } from "../../commands/form.js";
import { awaited } from "../../components/answer.js";
import { button } from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { capital, dotted } from "../../core/words.js";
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

function callCard(seat, call, whom, ...body) {
  const difficulty = call.difficulty ? `Difficulty ${call.difficulty}` : "Hidden Difficulty";
  const kind = dotted(call.mandatory && "Mandatory", call.group && "Group", `for ${whom}`);
  const title = call.label ?? (call.assess ? `Assess ${seat.nameOf(call.assess)}` : "A Challenge");
  return h(
    "article.card.call",
    { "data-element": call.elements[0], "aria-label": `Challenge ${call.call}` },
    h("header", h("h2", capital(title)), h("span.quiet", kind)),
    h(
      "div.row",
      call.elements.map(elementName),
      h("b", difficulty),
      call.hint && h("q", call.hint),
      call.difficulty && call.secrecy !== "open" && h("span.mark", icon("hidden"), "hidden"),
    ),
    body,
  );
}

export function calls(seat, state, { live }) {
  return state.calls.map((call) => {
    const characters = awaitedBy(call, state);
    const names = call.characters.length ? characters.map(({ name }) => name).join(", ") : "anyone";
    const draw = () => callCard(seat, call, names, live && callTools(seat, call, characters));
    return [[call, characters, state.running], draw];
  });
}

function callTools(seat, call, characters) {
  const mine = characters.filter(({ id }) => seat.can("answer_challenge", id));
  const odds = (one) => oddsFor(seat, one.name, answerTo(call, one));
  const roll = (one) =>
    button(`Roll for ${one.name}`, () =>
      openAttempt(seat, "Challenge", answerTo(call, one), call.elements),
    );
  const about = (type) => ({ type, call: call.call });
  const foresees = seat.state.running && !call.group && mine.length > 0;
  return [
    foresees && awaited(() => Promise.all(mine.slice(0, MOST_FORECASTS).map(odds))),
    h(
      "div.row.small",
      mine.map(roll),
      Object.keys(call.answers).length > 0 &&
        sendButton(seat, "Grade the group", about("close_group")),
      formButton(seat, "Allow element", about("allow_element"), { look: "quiet" }),
      sendButton(seat, "Withdraw", about("withdraw_challenge"), { look: "quiet" }),
    ),
  ];
}

export function waiting(seat) {
  return seat.state.calls.flatMap((call) =>
    awaitedBy(call, seat.state)
      .filter(({ id }) => seat.can("answer_challenge", id))
      .map((character) => {
        const refusal = { type: "decline_challenge", call: call.call, character: character.id };
        const draw = () => {
          const extra = !call.mandatory && sendButton(seat, "Decline", refusal);
          const roll = attempt(seat, answerTo(call, character), { elements: call.elements, extra });
          return callCard(seat, call, character.name, roll);
        };
        // Only what bears on this roll, so that another's answer does not wipe the dice being typed.
        const ki = call.elements.map((element) => character.elements[element]);
        const { id, boons, compensation_ki } = character;
        return [
          [call.call, call.difficulty, id, ki, boons, compensation_ki, seat.state.running],
          draw,
        ];
      }),
  );
}
