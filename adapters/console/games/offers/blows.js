// What can succeed in Blows.

import { pairs } from "../../core/words.js";
import { otherThan, someone, thing } from "./shared.js";

const resistances = (seat, id, wanted = "standing") =>
  (thing(seat, id)?.resistances ?? []).filter(({ status }) => status === wanted).map((r) => r.name);
const isUnder = ({ state }, ...methods) => methods.includes(state.rules.method);
const actsAsGm = (seat) => seat.runsTable || seat.state.rules.trust_players;
const standing = { only: (id, _values, seat) => !thing(seat, id)?.overcome };

export const blows = {
  commands: {
    strike: (_command, { state }) => state.oppositions.some(({ overcome }) => !overcome),
    suffer_blow: (_command, seat) =>
      isUnder(seat, "resist") || (isUnder(seat, "active", "established") && actsAsGm(seat)),
    spill: someone(({ spill }) => spill),
  },
  fields: {
    method: {
      from: () => [
        ["resist", "1. Resist Blows"],
        ["active", "2. Active Rolls"],
        ["established", "3. Damage as Established"],
        ["feelings", "4. Fantasy & Feelings"],
        ["deodatus", "Deodatus’s suggestion"],
      ],
    },
    "strike.opposition": standing,
    "suffer_blow.opposition": standing,
    "strike.resistance": { from: ({ opposition }, seat) => pairs(resistances(seat, opposition)) },
    "strike.spill": {
      from: ({ opposition }, seat) => pairs(resistances(seat, opposition)),
      ...otherThan("resistance"),
      when: (_values, seat) => isUnder(seat, "feelings") && seat.state.rules.doubles,
    },
    "strike.opening": {
      when: ({ character }, seat) =>
        isUnder(seat, "feelings") && seat.character(character)?.opening,
    },
    "strike.dice": {
      when: (_values, seat) =>
        !isUnder(seat, "established") && (!isUnder(seat, "resist") || actsAsGm(seat)),
    },
    "suffer_blow.dice": { when: (_values, seat) => !isUnder(seat, "established") },
    "heal_resistance.resistance": {
      from: ({ opposition }, seat) => pairs(resistances(seat, opposition, "beaten")),
    },
    "spill.resistance": {
      from: ({ character }, seat) =>
        pairs(resistances(seat, seat.character(character)?.spill?.opposition)),
    },
  },
};
