// Seln Alora's own drawing. `../plain/index.js` says what each part is for.

import { effects, formButton } from "../../commands/form.js";
import { stat } from "../../components/card.js";
import { button } from "../../components/controls.js";
import { arithmetic } from "./arithmetic.js";
import { calls, waiting } from "./calls.js";
import { openChallenge } from "./challenge.js";
import { foes } from "./foes.js";
import { sheet } from "./sheet.js";

const rollsIn = (entry) => entry.events.filter((event) => event.type === "challenge_rolled");
const isVeiled = (roll) => roll.secrecy !== "open";

function buttons(seat) {
  const { dissonance } = seat.state;
  return [
    seat.can("call_challenge") &&
      seat.cast.length > 0 &&
      button("Call a Challenge", () => openChallenge(seat), { look: "primary" }),
    formButton(seat, "Add a foe", { type: "create_foe" }),
    dissonance > 0 &&
      formButton(seat, stat("Dissonance", dissonance), { type: "spend_dissonance" }),
  ];
}

function grade(seat, entry) {
  const waits = rollsIn(entry).some((roll) => !roll.group) && !entry.rolls[0]?.outcome;
  const command = { type: "grade", entry: entry.number };
  const label = `Grade entry ${entry.number}`;
  return waits && !entry.voided_by && formButton(seat, "Grade", command, { label });
}

function remedies(seat, entry) {
  if (entry.voided_by) return null;
  const offer = (text, type, given) =>
    formButton(
      seat,
      text,
      { type, entry: entry.number, ...given },
      { foresee: seat.runsTable && effects },
    );
  const rolls = rollsIn(entry);
  if (!seat.runsTable) {
    const typed = (roll) => roll.dice_from === "table" && seat.can("correct_roll", roll.character);
    return rolls.some(typed) && offer("Mend my dice", "correct_roll", { mistake: "wrong_dice" });
  }
  return [
    grade(seat, entry),
    rolls.length > 0 && offer("Correct the roll", "correct_roll"),
    entry.rolls.some((roll) => roll.outcome === "disaster") && offer("Complicate", "complicate"),
    seat.spec(entry.type)?.voidable && offer("Settle a mistake", "settle_mistake"),
  ];
}

export const seln = {
  sheet,
  things: (seat, state, options) => [...calls(seat, state, options), ...foes(seat, state, options)],
  buttons,
  waiting,
  arithmetic,
  hides: (entry) => rollsIn(entry).some(isVeiled),
  entryTools: grade,
  remedies,
};
