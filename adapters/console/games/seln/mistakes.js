// Mending a roll by the book's table, asking only for what each mistake needs.

import { answer } from "../../components/answer.js";
import { effects } from "../../components/changes.js";
import {
  button,
  form,
  labelled,
  numberInput,
  problemSlot,
  select,
  submit,
} from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { tell } from "../../components/toast.js";
import { fill, h } from "../../core/dom.js";
import { capital } from "../../core/words.js";
import { faceInputs } from "./faces.js";

const STEPS = { field: "count", label: "By how many steps", value: 1, min: 1 };
const MISTAKES = {
  wrong_dice: { text: "The faces were typed wrongly" },
  missed_break: { text: "A Break was missed", asks: STEPS },
  missed_boost: { text: "A Boost was missed", asks: STEPS },
  incorrect_boost: { text: "It had a Boost that was not due", asks: STEPS },
  incorrect_break: { text: "It had a Break that was not due", asks: STEPS },
  too_many_dice: {
    text: "Too many dice were thrown",
    asks: { ...STEPS, label: "How many too many" },
  },
  overpaid_penalty: {
    text: "Too few dice were thrown",
    asks: { ...STEPS, label: "How many too few" },
  },
  wrong_bonus: { text: "The bonus was wrong", asks: { field: "value", label: "The right bonus" } },
  wrong_difficulty: {
    text: "The Difficulty was wrong",
    asks: { field: "value", label: "The right Difficulty", min: 1 },
  },
};
const SLIPS = { break: "A Break", boost: "A Boost", lock_ki: "A locked Ki" };

export const rollsIn = (entry) => entry.events.filter((event) => event.type === "challenge_rolled");

/** What is most often forgotten before a roll, as `[text, command]` pairs. */
export const slips = (seat, entry) =>
  rollsIn(entry).flatMap(({ character, element }) =>
    Object.entries(SLIPS).map(([type, text]) => [
      `${text} in ${seat.nameOf(character)}’s ${capital(element)}`,
      { type, character, element },
    ]),
  );

/** A player can mend only the typed dice of their latest roll. */
export function correctButtons(seat, entry) {
  const rolls = rollsIn(entry).filter(({ character }) => seat.can("correct_roll", character));
  const offer = (text, roll) => button(text, () => openCorrection(seat, entry, roll));
  if (seat.runsTable) {
    const whose = (roll) => (rolls.length > 1 ? `${seat.nameOf(roll.character)}’s` : "the");
    return rolls.map((roll) => offer(`Correct ${whose(roll)} roll`, roll));
  }
  const latest = ({ character }) =>
    seat.log.find(
      (one) => !one.voided_by && rollsIn(one).some((roll) => roll.character === character),
    );
  return rolls
    .filter((roll) => roll.dice_from === "table" && latest(roll)?.number === entry.number)
    .map((roll) => offer("Mend my dice", roll));
}

function openCorrection(seat, entry, { character, pool }) {
  const mistake = select(Object.entries(MISTAKES).map(([name, { text }]) => [name, text]));
  const reason = h("input", { maxlength: 2000 });
  const holder = h("div.stack");
  let details;

  function ask() {
    details = detailsOf(mistake.value, pool);
    fill(holder, details.node);
  }

  const read = () => ({
    type: "correct_roll",
    entry: entry.number,
    character,
    mistake: mistake.value,
    reason: reason.value.trim() || undefined,
    ...details.read(),
  });
  mistake.oninput = ask;
  ask();
  openDialog(`Correct entry ${entry.number}`, (close) => {
    const outlook = answer(() => seat.runsTable && node.checkValidity() && effects(seat, read()));
    const node = form(
      () => tell(seat.send(read())).then(close),
      h("blockquote", entry.text),
      seat.runsTable && labelled("What went wrong", mistake),
      holder,
      labelled("Reason", reason),
      outlook.node,
      problemSlot(),
      h("div.actions", submit("Correct it")),
    );
    node.oninput = outlook.update;
    return node;
  });
}

function detailsOf(mistake, pool) {
  if (mistake === "wrong_dice") {
    const faces = faceInputs();
    faces.draw(pool);
    return {
      node: h("fieldset.chips", h("legend", "The right faces"), faces.node),
      read: () => ({ dice: faces.read() }),
    };
  }
  const { field, label, ...limits } = MISTAKES[mistake].asks;
  const number = numberInput({ required: true, ...limits });
  const thrown = h("input", { pattern: "[0-9 ]*", title: "Numbers, with spaces between" });
  return {
    node: h(
      "div.fields",
      labelled(label, number),
      mistake === "overpaid_penalty" &&
        labelled("Their faces", thrown, "Without them, the server rolls"),
    ),
    read: () => ({ [field]: Number(number.value), dice: thrown.value.match(/\d+/g)?.map(Number) }),
  };
}
