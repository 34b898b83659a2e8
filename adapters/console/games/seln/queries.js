// Questions about a Seln Alora state, shared by the cards and the offers so that they agree.

import { plays } from "../offers/shared.js";
import { ELEMENTS } from "./elements.js";

/** An NPC who only talks has no Ki. */
export const hasKi = ({ elements }) => ELEMENTS.some((element) => elements[element].ki > 0);

/** The element to suggest where any will do. */
export const strongest = ({ elements }) =>
  ELEMENTS.reduce((a, b) => (elements[b].defense > elements[a].defense ? b : a));

export const isHurt = ({ counters, aura_limit, health_limit }) =>
  counters.aura < aura_limit || counters.health < health_limit;

export const mayTakeStandard = (seat) =>
  seat.runsTable || !seat.state.rules.storyteller_allows_standard;

/** The characters in view whom this member plays, the party first. */
export const atHand = (seat) =>
  seat.cast.filter(({ id, hidden }) => !hidden && plays(seat, id)).sort((a, b) => a.npc - b.npc);

export const isInEncounter = ({ encounter }, id) =>
  Boolean(encounter) && [...encounter.acted, ...encounter.waiting].includes(id);

/** Every Chakra of a character, with its `element` and its number as `chakra`. */
export const chakraOf = ({ elements }) =>
  ELEMENTS.flatMap((element) =>
    elements[element].chakra.map((held, index) => ({ ...held, element, chakra: index + 1 })),
  );

/** The Chakra that an item or an Art is synced to. */
export const homeOf = (character, name) =>
  chakraOf(character).find(({ synced }) => synced?.name === name);

export const syncable = (character) =>
  chakraOf(character).some(({ locked }) => !locked)
    ? Object.keys({ ...character.items, ...character.arts }).filter(
        (name) => !homeOf(character, name)?.locked,
      )
    : [];

export const unsyncable = (character) =>
  chakraOf(character).flatMap(({ synced, locked }) => (synced && !locked ? [synced.name] : []));

export const usableArts = (character) =>
  Object.entries(character.arts)
    .filter(([, { element, cost }]) => character.elements[element].charge >= cost)
    .map(([name]) => name)
    .filter((name) => unsyncable(character).includes(name));

/** As `[name, condition]` pairs. */
export const restraintsOn = ({ conditions }) =>
  Object.entries(conditions).filter(([, { binds }]) => binds);

/** The participation link that keeps a character busy. */
export const linkHeldBy = ({ chains }, id) =>
  chains
    .flatMap(({ links }) => links)
    .find(({ kind, taken_by }) => kind === "participation" && taken_by === id);

export const openLinks = ({ links }) => links.filter(({ state }) => state === "open");

/** The Challenges that a Disaster can still worsen. */
export const linksAhead = ({ links }) =>
  links.filter(({ kind, taken_by }) => kind === "challenge" && !taken_by);

/** Whether an entry has one Result, and one that the table may know, as a Restraint needs. */
export const canRestrain = ({ events, rolls, throws, sealed, voided_by }) =>
  rolls.length === 1 &&
  events.some(({ type }) => type === "challenge_rolled" || type === "foe_attacked") &&
  !(sealed || voided_by || throws.some(({ secret }) => secret));
