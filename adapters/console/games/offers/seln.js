// What can succeed in Seln Alora.

import { calls, held, otherThan, thing } from "./shared.js";

export const seln = {
  fields: {
    call: calls,
    "aid.target": otherThan("character"),
    "attack.foe": { only: (id, _values, seat) => !thing(seat, id)?.defeated },
    "remove_boon.boon": held("boons"),
    "end_condition.condition": held("conditions"),
  },
};
