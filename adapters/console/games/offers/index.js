// What can succeed in each game as things stand, so that nothing else is offered.
// The server has the last word: a game or a command that is not listed is offered whole.

import { alyria } from "./alyria.js";
import { blows } from "./blows.js";
import { commonForms } from "./common.js";
import { echelon } from "./echelon.js";
import { openTale } from "./open-tale.js";
import { seln } from "./seln.js";

const OFFERS = { seln, blows, echelon, "open-tale": openTale, alyria };

/** Whether a command, of which some fields may be given, could be accepted at a seat just now. */
export function canSucceed(seat, command) {
  if (seat.spec(command.type).rolls && !seat.state.running) return false;
  const test = OFFERS[seat.state.system]?.commands?.[command.type];
  return !test || Boolean(test(command, seat));
}

/** The options that a command's form has wherever it is opened. `openCommand` lists them. */
export const formOffer = (seat, command) =>
  (OFFERS[seat.state.system]?.forms?.[command.type] ?? commonForms[command.type])?.(
    command,
    seat,
  ) ?? {};

/**
 * A game's limits on a command's field, as functions of the form's values and a seat: `from`
 * lists the options, `only` filters them, and `when` says whether to show the field at all.
 */
export function fieldOffer({ state }, type, field) {
  const { fields = {} } = OFFERS[state.system] ?? {};
  return fields[`${type}.${field}`] ?? fields[field] ?? {};
}
