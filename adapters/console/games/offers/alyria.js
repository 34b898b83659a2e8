// What can succeed in Alyria.

import { held, otherThan, someone } from "./shared.js";

const trumps = (whose) => ({
  ...held("characteristics", whose),
  when: (values, seat) => !seat.character(values[whose])?.trump_spent,
});

export const alyria = {
  commands: {
    challenge: someone(({ call }, seat) => call || seat.runsTable),
    withdraw_challenge: someone(({ call }) => call),
    trump: someone(({ trump_spent }, { state }) => state.running && !trump_spent),
  },
  fields: {
    helping: held("descriptors"),
    hindering: held("descriptors"),
    opposing_helping: held("descriptors", "opponent"),
    opposing_hindering: held("descriptors", "opponent"),
    opponent: otherThan("character"),
    trump: trumps("character"),
    opposing_trump: trumps("opponent"),
    "trump.characteristic": held("characteristics"),
    "remove_characteristic.characteristic": held("characteristics"),
    "remove_descriptor.descriptor": held("descriptors"),
  },
};
