// Seln Alora's own drawing. `../plain/index.js` says what each part is for.

import { entryButton, formButton } from "../../commands/buttons.js";
import { stat } from "../../components/card.js";
import { effects } from "../../components/changes.js";
import { button } from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { figuresOf, tool, withTool } from "../../history/figure.js";
import { arithmetic } from "./arithmetic.js";
import { calls, othersCalls, waiting } from "./calls.js";
import { chains } from "./chains.js";
import { openChallenge } from "./challenge.js";
import { retold } from "./changes.js";
import { foes } from "./foes.js";
import { grade, ungraded } from "./grades.js";
import { followUps, restrainButton, restraints, woundButtons } from "./harm.js";
import { correctButtons, rollsIn, slips } from "./mistakes.js";
import { preparedButton, SHELVES } from "./preparation.js";
import { settleButton, settleUnrecorded } from "./settling.js";
import { sheet } from "./sheet.js";
import { turns, turnsDue } from "./turns.js";

const isVeiled = (roll) => roll.secrecy !== "open";

function buttons(seat) {
  return [
    seat.can("call_challenge") &&
      seat.cast.length > 0 &&
      button("Call a Challenge", () => openChallenge(seat), { look: "primary" }),
    formButton(seat, "Add a foe", { type: "create_foe" }),
    preparedButton(seat),
    formButton(seat, "Start an Encounter", { type: "start_encounter" }),
  ];
}

function tallies(seat, live) {
  const { dissonance } = seat.state;
  const spend = { type: "spend_dissonance" };
  return (
    dissonance !== null &&
    withTool(
      figuresOf(seat, null)("dissonance", stat("Dissonance", dissonance)),
      live && dissonance > 0 && formButton(seat, icon("edit"), spend, tool("Spend Dissonance")),
    )
  );
}

function remedies(seat, entry, earlier) {
  if (entry.voided_by) return null;
  const isDisaster = entry.rolls.some((roll) => roll.outcome === "disaster");
  return [
    grade(seat, entry),
    !earlier && correctButtons(seat, entry),
    isDisaster && entryButton(seat, "Complicate", "complicate", entry, { foresee: effects }),
    woundButtons(seat, entry),
    restrainButton(seat, entry),
    settleButton(seat, entry, earlier),
  ];
}

export const seln = {
  sheet,
  things: (seat, options) => [
    ...calls(seat, options),
    ...ungraded(seat),
    ...foes(seat, options),
    ...(options.live ? restraints(seat) : []),
  ],
  turns,
  turnsDue,
  maps: chains,
  shelves: SHELVES,
  interlude: (seat) => formButton(seat, "Downtime", { type: "downtime" }),
  buttons,
  tallies,
  waiting,
  around: (seat) => [...othersCalls(seat), ...restraints(seat), ...foes(seat, { live: true })],
  arithmetic,
  rollers: ({ rolls, events }) =>
    events.some(({ type }) => type === "foe_attacked") ? [] : rolls.map((roll) => roll.character),
  hides: (entry) => rollsIn(entry).some(isVeiled),
  entryTools: (seat, entry) => seat.runsTable && grade(seat, entry),
  followUps,
  remedies,
  retold,
  slips,
  unrecorded: settleUnrecorded,
};
