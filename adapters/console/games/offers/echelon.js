// What can succeed in Echelon.

import { words } from "../../core/words.js";
import { held, plays } from "./shared.js";

const TIERS = { simple: 4, moderate: 6, advanced: 8, difficult: 10, intricate: 12, impossible: 20 };
const tiers = (text) => ({
  from: () =>
    Object.entries(TIERS).map((tier, index) => [index + 1, `${index + 1}. ${text(...tier)}`]),
});
const skillTiers = tiers((_rating, sides) => `d${sides}`);

const takesPart = ({ parts }, id) => parts.some(({ character }) => character === id);
const isIn = (seat, parts) => seat.runsTable || parts.some((part) => plays(seat, part.character));
const hasSide = ({ parts }, wanted) => parts.some(({ side }) => side === wanted);
const canJoin = (challenge, seat) =>
  !challenge.roll && seat.cast.some(({ id }) => plays(seat, id) && !takesPart(challenge, id));
const hasPart = ({ roll, parts }, seat) => !roll && isIn(seat, parts);
const isUnrolled = ({ roll }) => !roll;
const isInitiators = ({ roll, initiator }, seat) => !roll && plays(seat, initiator);

// For each command about a Challenge, the test that the Challenge must pass.
const STEPS = {
  assist: canJoin,
  oppose: canJoin,
  choose_skill: hasPart,
  leave_challenge: hasPart,
  change_goal: isInitiators,
  withdraw_challenge: isInitiators,
  set_difficulty: isUnrolled,
  set_stakes: isUnrolled,
  add_circumstance: isUnrolled,
  roll_challenge: (challenge, seat) =>
    hasPart(challenge, seat) &&
    hasSide(challenge, "challengers") &&
    hasSide(challenge, "targets") &&
    (challenge.stakes || seat.runsTable),
  narrate_scene: ({ roll, parts, winner }, seat) =>
    roll &&
    isIn(
      seat,
      parts.filter(({ side }) => side === winner),
    ),
};
const challengesFor = (type, seat) => seat.state.challenges.filter((one) => STEPS[type](one, seat));
const isStepOpen = ({ type, challenge }, seat) =>
  challengesFor(type, seat).some((one) => (challenge ?? one.challenge) === one.challenge);
const takingPart = (wanted) => ({
  only(id, values, { state }) {
    const challenge = state.challenges.find((one) => one.challenge === values.challenge);
    return !challenge || takesPart(challenge, id) === wanted;
  },
});

export const echelon = {
  commands: Object.fromEntries(Object.keys(STEPS).map((type) => [type, isStepOpen])),
  fields: {
    challenge: {
      from: ({ type }, seat) =>
        challengesFor(type, seat).map(({ challenge, goal }) => [
          challenge,
          `#${challenge} ${goal}`,
        ]),
    },
    skill: held("skills"),
    "set_skill.skill": {},
    tier: tiers((rating, sides) => `${words(rating)}, d${sides}`),
    "set_skill.tier": skillTiers,
    "create_character.tier": skillTiers,
    "assist.character": takingPart(false),
    "oppose.character": takingPart(false),
    "choose_skill.character": takingPart(true),
    "leave_challenge.character": takingPart(true),
  },
};
