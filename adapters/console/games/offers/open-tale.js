// What can succeed in Open Tale.

import { calls, held, otherThan, plays, someone } from "./shared.js";

const placeOf = ({ state }, id) => state.combat?.order.find(({ character }) => character === id);
const areTied = (a, b) => a && b && a.score === b.score && a.surprised === b.surprised;
const isTied = (seat, id) =>
  seat.state.combat?.order.some((one) => one.character !== id && areTied(one, placeOf(seat, id)));
const inCombat = (_command, { state }) => state.combat;
const hasCall = (_command, { state }) => state.calls.length;
const isCalled = ({ state }, id, number) =>
  state.calls.some(
    ({ call, characters, answered }) =>
      (number ?? call) === call &&
      (!characters.length || characters.includes(id)) &&
      !answered.includes(id),
  );

export const openTale = {
  commands: {
    start_combat: (_command, { state }) => !state.combat,
    end_combat: inCombat,
    leave_combat: inCombat,
    next_turn: (_command, seat) => seat.state.combat && plays(seat, seat.state.combat.turn),
    roll_initiative: someone(({ id }, seat) => seat.state.combat && !placeOf(seat, id)),
    break_tie: (_command, seat) => seat.cast.some(({ id }) => isTied(seat, id)),
    answer_challenge: (command, seat) =>
      someone(({ id }) => isCalled(seat, id, command.call))(command, seat),
    withdraw_challenge: hasCall,
  },
  fields: {
    call: calls,
    equipment: held("equipment"),
    badge: { when: ({ character }, seat) => seat.character(character)?.badge },
    "unequip.item": held("equipment"),
    "remove_mark.mark": held("marks"),
    "overcome_mark.mark": held("marks"),
    "drink_potion.mark": held("marks"),
    "answer_challenge.character": { only: (id, { call }, seat) => isCalled(seat, id, call) },
    "attack.targets": otherThan("character"),
    "surprise.unaware": otherThan("ambushers"),
    "roll_initiative.character": { only: (id, _values, seat) => !placeOf(seat, id) },
    "leave_combat.character": { only: (id, _values, seat) => placeOf(seat, id) },
    "break_tie.characters": { only: (id, _values, seat) => isTied(seat, id) },
  },
};
