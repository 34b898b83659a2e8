// The tests and the lists that several games' offers are made of.

import { pairs } from "../../core/words.js";

const namesIn = (held) => (Array.isArray(held) ? held : Object.keys(held ?? {}));

/** What is listed under `key` on the sheet of whoever another field names. */
export const held = (key, whose = "character") => ({
  from(values, seat) {
    const ids = [values[whose], ...(values.characters ?? [])];
    return pairs([...new Set(ids.flatMap((id) => namesIn(seat.character(id)?.[key])))]);
  },
});
export const otherThan = (field) => ({
  only: (id, values) => ![values[field]].flat().includes(id),
});
export const thing = (seat, id) => seat.things.find((one) => one.id === id);
export const plays = (seat, id) => seat.runsTable || seat.me.characters.includes(id);

/** Whether the character that a command names, or else any of this member's, passes a test. */
export const someone = (test) => (command, seat) =>
  seat.cast.some(
    (one) => (command.character ?? one.id) === one.id && plays(seat, one.id) && test(one, seat),
  );

export const calls = {
  from: (_values, { state }) =>
    state.calls.map(({ call, label }) => [call, `#${call} ${label ?? ""}`.trim()]),
};
