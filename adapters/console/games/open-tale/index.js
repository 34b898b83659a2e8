// Open Tale is drawn plainly, but for its Combat card.

import { plain } from "../plain/index.js";
import { things, thingsAt } from "../plain/things.js";
import { combat } from "./combat.js";

const withoutCombat = (state) => ({ ...state, combat: null });

/** A player's cards. Combat is among those `waiting` for them only on their turn. */
function atSeat(seat, waiting) {
  const isMyTurn = seat.me.characters.includes(seat.state.combat?.turn);
  return [
    ...(isMyTurn === waiting ? combat(seat, { live: true }) : []),
    ...thingsAt(seat, waiting, withoutCombat(seat.state)),
  ];
}

export const openTale = {
  ...plain,
  things: (seat, options) => [
    ...combat(seat, options),
    ...things(seat, options, withoutCombat(seat.state)),
  ],
  waiting: (seat) => atSeat(seat, true),
  around: (seat) => atSeat(seat, false),
};
