// Calling a Challenge, with its odds in view before the Storyteller commits.

import { Problem } from "../../client.js";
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
  tickChips,
} from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { dice } from "../../components/die.js";
import { livePreview, whileShown } from "../../components/live.js";
import { forecast } from "../../components/odds.js";
import { toastEntry } from "../../components/toast.js";
import { h } from "../../core/dom.js";
import { byName } from "../../core/words.js";
import { openAttempt } from "./attempt.js";
import { elementChips, SECRECY } from "./elements.js";

const ANYONE = "*anyone";
const TOGETHER = "*together";
const SEVERAL = [
  [ANYONE, "Anyone"],
  [TOGETHER, "Together"],
];
const MOST_FORECASTS = 6;
const TOO_FEW = "A group takes two or more.";

export function openChallenge(seat, character, element = "air") {
  const party = () => seat.cast.filter(({ npc, hidden }) => !npc && !hidden);
  const callable = () => [...byName(seat.cast), ...(party().length > 1 ? SEVERAL : [])];
  const who = chips("Who", callable(), character ?? seat.cast[0].id);
  const group = tickChips(
    "In the group",
    byName(party()),
    party().map(({ id }) => id),
  );
  group.node.hidden = true;
  const which = elementChips(element);
  const [difficulty, slider] = difficultyInputs();
  const penalty = numberInput({ min: 0, placeholder: 0 });
  const secrecy = select(SECRECY);
  const [label, hint] = [h("input", { maxlength: 80 }), h("input", { maxlength: 80 })];
  const mandatory = checkbox();

  const isOne = () => ![ANYONE, TOGETHER].includes(who.read());
  const whom = () => {
    if (who.read() !== TOGETHER) return isOne() ? { character: who.read() } : {};
    // With nobody named, the server would call everybody.
    if (group.read().length < 2) throw new Problem({ detail: TOO_FEW });
    return { group: true, characters: group.read() };
  };
  const terms = () => ({
    element: which.read(),
    difficulty: Number(difficulty.value),
    penalty: Number(penalty.value),
    secrecy: secrecy.value,
    label: label.value.trim() || undefined,
    hint: hint.value.trim() || undefined,
  });
  const solo = (character) => ({ type: "challenge", character, ...terms() });

  const asked = () => difficulty.validity.valid && [who.read(), group.read(), terms()];
  const odds = livePreview(
    seat,
    asked,
    () => {
      if (who.read() === TOGETHER) {
        const participants = group.read().map((character) => ({ character }));
        if (participants.length < 2) return h("p.quiet", TOO_FEW);
        return oddsFor(seat, "Together", { type: "group_challenge", participants, ...terms() });
      }
      const ids = isOne()
        ? [who.read()]
        : party()
            .slice(0, MOST_FORECASTS)
            .map(({ id }) => id);
      return Promise.all(ids.map((id) => oddsFor(seat, seat.nameOf(id), solo(id))));
    },
    "div.well",
  );

  openDialog("Call a Challenge", (close) => {
    const call = () => {
      const command = {
        type: "call_challenge",
        ...whom(),
        ...terms(),
        mandatory: mandatory.checked,
      };
      return odds.guard((expect) => toastEntry(seat.send(command, { expect }))).then(close);
    };
    const rollNow = button("Roll it now", () => {
      if (!node.reportValidity()) return;
      close();
      openAttempt(seat, "Challenge", solo(who.read()));
    });
    const node = form(
      call,
      who.node,
      group.node,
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
      group.node.hidden = who.read() !== TOGETHER;
      odds.update();
    };
    whileShown(seat, node, () => {
      who.offer(callable());
      group.offer(byName(party()));
    });
    odds.update();
    return node;
  });
}

/** A number, and a slider that follows it for those who would rather drag. */
function difficultyInputs() {
  const number = numberInput({ min: 1, max: 10_000, value: 10, required: true });
  const slider = h("input", {
    type: "range",
    min: 1,
    max: 40,
    value: 10,
    "aria-hidden": "true",
    tabindex: -1,
  });
  slider.oninput = () => Object.assign(number, { value: slider.value });
  number.oninput = () => Object.assign(slider, { value: number.value });
  return [number, slider];
}

/** A name, its pool and its odds. */
export async function oddsFor(seat, name, command) {
  const preview = await seat.ask("/preview", command);
  const pool = dice(preview.pool, null, command.element);
  return h("div.forecast", h("div.row", h("b", name), pool), forecast(preview));
}
