// What is done most in each game: in a `scene`, and about each kind of thing on the table.
// Every other command is under More, so a game that is not listed can be played all the same.

import { entryButton, formButton } from "../../commands/buttons.js";
import { words } from "../../core/words.js";

export const USUAL = {
  blows: {
    scene: () => ["strike", "suffer_blow", "create_opposition"],
    oppositions: ({ overcome }) => (overcome ? ["dismiss_opposition"] : ["strike", "suffer_blow"]),
  },
  echelon: {
    scene: () => ["declare_challenge", "challenge"],
    challenges: ({ roll }) =>
      roll
        ? ["narrate_scene"]
        : ["roll_challenge", "set_difficulty", "set_stakes", "assist", "oppose"],
  },
  "open-tale": {
    scene: () => ["challenge", "attack", "use_skill", "call_challenge", "surprise", "start_combat"],
    calls: () => ["answer_challenge", "withdraw_challenge"],
  },
  alyria: {
    scene: () => ["challenge", "call_challenge", "trump"],
    call: () => ["challenge", "withdraw_challenge"],
  },
};

// An event that does nothing until a command takes it up.
const SEQUELS = { skill_used: "apply_skill" };

export function sequelButton(seat, entry, options) {
  const type = entry.events.map((event) => SEQUELS[event.type]).find(Boolean);
  return type && !entry.voided_by && entryButton(seat, words(type), type, entry, options);
}

/** A button for each usual command, whose form begins with as much of `given` as it takes. */
export function usualButtons(seat, kind, thing, given) {
  const types = USUAL[seat.state.system]?.[kind]?.(thing) ?? [];
  return types.map((type, index) =>
    formButton(seat, words(type), { type, ...given }, { look: !index && "primary" }),
  );
}
