// Calling a Challenge, with its odds in view before the Storyteller commits.

import { answer } from "../../components/answer.js";
import {
  button,
  checkbox,
  chips,
  form,
  labelled,
  numberInput,
  problemSlot,
  select,
  submit,
} from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { dice } from "../../components/die.js";
import { forecast } from "../../components/odds.js";
import { tell } from "../../components/toast.js";
import { h } from "../../core/dom.js";
import { openAttempt } from "./attempt.js";
import { elementChips } from "./elements.js";

const ANYONE = "*anyone";
const TOGETHER = "*together";
const MOST_FORECASTS = 6;
const SECRECY = [
  ["open", "Everything"],
  ["hidden_difficulty", "The outcome only"],
  ["hidden_outcome", "The dice only"],
];

export function openChallenge(seat, character, element = "air") {
  const party = seat.cast.filter(({ npc, hidden }) => !npc && !hidden).map(({ id }) => id);
  const everyone =
    party.length > 1
      ? [
          [ANYONE, "Anyone"],
          [TOGETHER, "Together"],
        ]
      : [];
  const cast = seat.cast.map(({ id, name }) => [id, name]);
  const who = chips("Who", [...cast, ...everyone], character ?? cast[0][0]);
  const which = elementChips(element);
  const difficulty = numberInput({ min: 1, max: 10_000, value: 10, required: true });
  const slider = h("input", {
    type: "range",
    min: 1,
    max: 40,
    value: 10,
    "aria-hidden": "true",
    tabindex: -1,
  });
  const penalty = numberInput({ min: 0, placeholder: 0 });
  const secrecy = select(SECRECY);
  const [label, hint] = [h("input", { maxlength: 80 }), h("input", { maxlength: 80 })];
  const mandatory = checkbox();
  slider.oninput = () => Object.assign(difficulty, { value: slider.value });
  difficulty.oninput = () => Object.assign(slider, { value: difficulty.value });

  const isOne = () => ![ANYONE, TOGETHER].includes(who.read());
  const terms = () => ({
    element: which.read(),
    difficulty: Number(difficulty.value),
    penalty: Number(penalty.value),
    secrecy: secrecy.value,
    label: label.value.trim() || undefined,
    hint: hint.value.trim() || undefined,
  });
  const solo = (character) => ({ type: "challenge", character, ...terms() });

  const odds = answer(() => {
    if (!difficulty.validity.valid) return null;
    if (who.read() === TOGETHER) {
      const participants = party.map((character) => ({ character }));
      return oddsFor(seat, "Together", { type: "group_challenge", participants, ...terms() });
    }
    const ids = isOne() ? [who.read()] : party.slice(0, MOST_FORECASTS);
    return Promise.all(ids.map((id) => oddsFor(seat, seat.nameOf(id), solo(id))));
  }, "div.outlook");

  openDialog("Call a Challenge", (close) => {
    const call = () => {
      const whom = isOne() ? { character: who.read() } : { group: who.read() === TOGETHER };
      const command = { type: "call_challenge", ...whom, ...terms(), mandatory: mandatory.checked };
      return tell(seat.send(command)).then(close);
    };
    const rollNow = button("Roll it now", () => {
      if (!node.reportValidity()) return;
      close();
      openAttempt(seat, "Challenge", solo(who.read()));
    });
    const node = form(
      call,
      who.node,
      which.node,
      h("div.difficulty", labelled("Difficulty", difficulty), slider, labelled("Penalty", penalty)),
      odds.node,
      h(
        "div.fields",
        labelled("To do what", label),
        labelled("The table sees", secrecy),
        labelled("Hint", hint),
      ),
      labelled("Mandatory", mandatory),
      problemSlot(),
      h("div.actions", rollNow, submit("Call it")),
    );
    node.oninput = () => {
      rollNow.disabled = !isOne();
      odds.update();
    };
    odds.update();
    return node;
  });
}

/** A name, its pool and its odds. */
export async function oddsFor(seat, name, command) {
  const preview = await seat.ask("/preview", command);
  const pool = dice(preview.pool, null, command.element);
  return h("div.forecast", h("div.row", h("b", name), pool), forecast(preview));
}
