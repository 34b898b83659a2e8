// Mending a roll or a foe's attack by the book's table, asking only for what each mistake needs.

import { sendCommand } from "../../commands/sending.js";
import { effects } from "../../components/changes.js";
import {
  button,
  form,
  labelled,
  numberInput,
  numbersIn,
  numbersInput,
  problemSlot,
  select,
  submit,
} from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { livePreview } from "../../components/live.js";
import { fill, h } from "../../core/dom.js";
import { capital } from "../../core/words.js";
import { flagCloser } from "../../entries/flag-closer.js";
import { latestPlayed } from "../../entries/played.js";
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
  missed_bonus: {
    text: "A bonus was forgotten",
    asks: { field: "bonus", label: "How much to add" },
  },
  wrong_difficulty: {
    text: "The Difficulty was wrong",
    asks: { field: "value", label: "The right Difficulty", min: 1 },
  },
};
const ATTACK_MISTAKES = {
  wrong_dice: MISTAKES.wrong_dice,
  missed_break: { text: "A Break in the Defense was missed", asks: STEPS },
  incorrect_break: { text: "The Defense had a Break that was not due", asks: STEPS },
  wrong_bonus: {
    text: "The bonus was wrong",
    asks: { field: "value", label: "All that is added to the dice" },
  },
  missed_bonus: MISTAKES.missed_bonus,
  wrong_difficulty: {
    text: "The Defense was wrong",
    asks: { field: "value", label: "The right Defense", min: 0 },
  },
};
const SLIPS = { break: "A Break", boost: "A Boost", lock_ki: "A locked Ki" };

export const rollsIn = (entry) => entry.events.filter((event) => event.type === "challenge_rolled");

const attacksIn = (entry) => entry.events.filter((event) => event.type === "foe_attacked");

/** What is most often forgotten before a roll, as `[text, command]` pairs. */
export const slips = (entry) =>
  [...rollsIn(entry), ...attacksIn(entry)].flatMap(({ character, element }) =>
    Object.entries(SLIPS).map(([type, text]) => [
      `${text} in ${entry.names[character]}’s ${capital(element)}`,
      { type, character, element },
    ]),
  );

export function correctButtons(seat, entry) {
  const mine = ({ character }) => seat.can("correct_roll", character);
  const rolls = rollsIn(entry).filter(mine);
  const offer = (text, roll, mistakes = MISTAKES) =>
    button(text, () => openCorrection(seat, entry, roll, mistakes));
  if (!seat.runsTable)
    return rolls
      .filter((roll) => canMend(seat, entry, roll))
      .map((roll) => offer("Mend my dice", roll));
  const whose = (roll) => (rolls.length > 1 ? `${seat.nameOf(roll.character)}’s` : "the");
  return [
    rolls.map((roll) => offer(`Correct ${whose(roll)} roll`, roll)),
    attacksIn(entry)
      .filter(mine)
      .map((attack) => offer("Correct the attack", attack, ATTACK_MISTAKES)),
  ];
}

/** A player mends only the typed dice of their latest roll, until a Storyteller has ruled on it. */
function canMend(seat, entry, { character, dice_from }) {
  const isOwn = (event) => event.character === character;
  const latest = latestPlayed(seat).find((one) => rollsIn(one).some(isOwn));
  const isStoryteller = (name) =>
    seat.members.some((m) => m.name === name && m.role === "storyteller");
  const overrules = ({ number, by, events }) =>
    entry.corrected_by.includes(number) && isStoryteller(by) && events.some(isOwn);
  const isPlaced = ["amend", "insert"].includes(entry.type);
  return (
    dice_from === "table" &&
    latest?.number === entry.number &&
    !isPlaced &&
    !seat.log.some(overrules)
  );
}

/** The corrections of a roll that stand, as of the latest entry, and the pool that they leave it. */
async function standing(seat, number, roll) {
  const as_of = seat.state.entry;
  const { corrected_by } = await seat.get(`/entries/${number}`);
  const corrections = await Promise.all(corrected_by.map((n) => seat.get(`/entries/${n}`)));
  const isFigures = (event) => event.mistake && event.character === roll.character;
  const { pool } = corrections.flatMap(({ events }) => events).findLast(isFigures) ?? roll;
  return { as_of, corrections, pool };
}

async function openCorrection(seat, entry, roll, mistakes) {
  let stands = await standing(seat, entry.number, roll);
  const hasFaces = stands.pool.length > 0 && roll.dice_from !== "standard";
  const offered = Object.entries(mistakes).filter(([name]) => name !== "wrong_dice" || hasFaces);
  const mistake = select(offered.map(([name, { text }]) => [name, text]));
  const flag = flagCloser(seat, entry.number);
  const reason = h("input", { maxlength: 2000 });
  const [since, holder] = [h("div.stack"), h("div.stack")];
  let details;

  function look() {
    const told = ({ number, text }) => h("p.well", h("span", h("b", `#${number} `), text));
    fill(since, stands.corrections.map(told));
  }

  function ask() {
    details = detailsOf(mistake.value, mistakes[mistake.value].asks, stands.pool);
    fill(holder, details.node);
  }

  const read = () => ({
    type: "correct_roll",
    entry: entry.number,
    character: roll.character,
    mistake: mistake.value,
    reason: reason.value.trim() || undefined,
    as_of: stands.as_of,
    ...details.read(),
  });
  mistake.oninput = ask;
  look();
  ask();
  openDialog(`Correct entry ${entry.number}`, (close) => {
    const question = () => seat.runsTable && node.checkValidity() && read();
    const shown = livePreview(seat, question, (command) => effects(seat, command));
    const send = (expect) => sendCommand(seat, read(), expect).then(flag.close);
    async function showNewer(problem) {
      if (["already_corrected", "dice_do_not_fit"].includes(problem.code)) {
        await seat.refresh();
        const { pool } = stands;
        stands = await standing(seat, entry.number, roll);
        look();
        if (String(pool) !== String(stands.pool)) ask();
        await shown.update();
      }
      throw problem;
    }
    const node = form(
      () => shown.guard(send).then(close, showNewer),
      h("blockquote", entry.text),
      since,
      seat.runsTable && labelled("What went wrong", mistake),
      holder,
      labelled("Reason", reason),
      shown.node,
      flag.node,
      problemSlot(),
      h("div.actions", submit("Correct it")),
    );
    node.oninput = shown.update;
    shown.update();
    return node;
  });
}

function detailsOf(mistake, asks, pool) {
  if (mistake === "wrong_dice") {
    const faces = faceInputs();
    faces.draw(pool);
    return {
      node: h("fieldset.chips", h("legend", "The right faces"), faces.node),
      read: () => ({ dice: faces.read() }),
    };
  }
  const { field, label, ...limits } = asks;
  const number = numberInput({ required: true, ...limits });
  const thrown = numbersInput({ pattern: "[0-9 ]*" });
  return {
    node: h(
      "div.fields",
      labelled(label, number),
      mistake === "overpaid_penalty" &&
        labelled("Their faces", thrown, "Without them, the server rolls"),
    ),
    read: () => ({ [field]: Number(number.value), dice: numbersIn(thrown) }),
  };
}
