// What can succeed in Seln Alora.

import { byName, dotted, pairs } from "../../core/words.js";
import { chakraName } from "../seln/elements.js";
import { forms } from "../seln/forms.js";
import {
  atHand,
  canRestrain,
  chakraOf,
  hasKi,
  isHurt,
  isInEncounter,
  linkHeldBy,
  linksAhead,
  mayTakeStandard,
  openLinks,
  restraintsOn,
  syncable,
  unsyncable,
  usableArts,
} from "../seln/queries.js";
import { calls, held, otherThan, plays, someone, thing } from "./shared.js";

const MOST_LETTERS = 60;
const PLANS = { foe: "bestiary", chain: "prepared_chains", call: "prepared_calls" };

const named = (all) => pairs(all.map(({ name }) => name));
const keysOf = (key) => (one) => Object.keys(one[key]);
const standingFoe = { only: (id, _values, seat) => !thing(seat, id)?.defeated };
const chainsWith = (links) => ({
  from: (_values, { state }) => byName(state.chains.filter((c) => links(c).length)),
});
const chainsMeant = ({ chain }, { state }) =>
  state.chains.filter(({ id, name }) => [id, name].includes(chain ?? id));
const linksMeant = (links) => ({
  from: (values, seat) => named(chainsMeant(values, seat).flatMap(links)),
});
const isRolled = (values, seat) =>
  chainsMeant(values, seat)
    .flatMap(openLinks)
    .some(({ name, kind }) => name === values.link && kind === "challenge");
const plans = (kind) => ({ from: (_values, { state }) => named(state[PLANS[kind]]) });
const hasPlans =
  (kind) =>
  (_command, { state }) =>
    state[PLANS[kind]].length;
const inSession = (test) => (command, seat) => seat.state.running && test(command, seat);
const inEncounter = (_command, { state }) => state.encounter;

const mayStartTurn = (id, _values, seat) =>
  seat.character(id)
    ? plays(seat, id) && !seat.character(id).hidden
    : seat.runsTable && !thing(seat, id)?.defeated;
const othersRestrained = ({ id }, seat) =>
  seat.cast.filter((other) => other.id !== id && !other.hidden && restraintsOn(other).length);

// Commands that only some characters can be named in, with the test of one.
const ABLE = {
  leave_encounter: ({ id }, { state }) => isInEncounter(state, id),
  take_link: ({ id, hidden }, { state }) =>
    !hidden && !linkHeldBy(state, id) && state.chains.some((chain) => openLinks(chain).length),
  leave_link: ({ id }, { state }) => linkHeldBy(state, id),
  free_ally: (one, seat) => !one.hidden && hasKi(one) && othersRestrained(one, seat).length,
  learn_art: ({ counters }, seat) => seat.runsTable || counters.essence > 0,
  heal: isHurt,
};

// Commands that name something on a sheet: the field that does, and what it can name.
const OF_A_SHEET = {
  sync_owned: ["name", syncable],
  unsync: ["name", unsyncable],
  use_art: ["art", usableArts],
  pass_item: ["item", (one, seat) => (seat.cast.length > 1 ? Object.keys(one.items) : [])],
  remove_item: ["item", keysOf("items")],
  treat: ["condition", keysOf("conditions")],
};

const [commands, fields] = [{}, {}];

function onlyFor(type, test) {
  const only = (id, _values, seat) => seat.character(id) && test(seat.character(id), seat);
  commands[type] = someone(test);
  fields[`${type}.character`] = { only };
  fields[`${type}.characters`] = { only };
}

for (const [type, test] of Object.entries(ABLE)) onlyFor(type, test);
for (const [type, [field, names]] of Object.entries(OF_A_SHEET)) {
  onlyFor(type, (one, seat) => names(one, seat).length);
  commands[type] = (command, seat) =>
    someone((one) => names(one, seat).some((name) => (command[field] ?? name) === name))(
      command,
      seat,
    );
  fields[`${type}.${field}`] = {
    from({ character, characters = [] }, seat) {
      const sheets = [character, ...characters].map((id) => seat.character(id)).filter(Boolean);
      return pairs([...new Set(sheets.flatMap((one) => names(one, seat)))]);
    },
  };
}

const someFoe =
  (test) =>
  ({ foe }, { state }) =>
    state.foes.some((one) => (foe ?? one.id) === one.id && test(one));
const hasConditions = (foe) => Object.keys(foe.conditions).length;
const ifRolled = { when: isRolled };

export const seln = {
  forms,
  commands: {
    ...commands,
    start_encounter: inSession((_command, { state }) => !state.encounter),
    next_round: inSession(inEncounter),
    end_encounter: inEncounter,
    start_turn: inSession(
      ({ who }, seat) =>
        seat.state.encounter &&
        (who ? mayStartTurn(who, {}, seat) : seat.runsTable || atHand(seat).length),
    ),
    worsen_chain: (command, seat) => chainsMeant(command, seat).flatMap(linksAhead).length,
    end_chain: (command, seat) => chainsMeant(command, seat).length,
    add_links: (_command, { state }) => state.chains.length + state.prepared_chains.length,
    restrain: ({ who }, seat) => !thing(seat, who)?.defeated,
    inflict_on_foe: someFoe((foe) => !foe.defeated),
    cure_foe: someFoe(hasConditions),
    summon_foe: hasPlans("foe"),
    start_chain: inSession(hasPlans("chain")),
    post_call: inSession(hasPlans("call")),
    discard: (_command, { state }) => Object.values(PLANS).some((key) => state[key].length),
  },
  fields: {
    ...fields,
    call: calls,
    standard: { when: (_values, seat) => mayTakeStandard(seat) },
    rounds: { when: ({ until }) => !until },
    until: { when: ({ rounds }) => !rounds },
    "aid.target": otherThan("character"),
    "attack.foe": standingFoe,
    "foe_attack.foe": standingFoe,
    "remove_boon.boon": held("boons"),
    "end_condition.condition": held("conditions"),

    "start_encounter.characters": { only: (id, _values, seat) => !seat.character(id)?.hidden },
    "start_turn.who": { only: mayStartTurn },

    "take_link.chain": chainsWith(openLinks),
    "take_link.link": linksMeant(openLinks),
    "take_link.dice": ifRolled,
    "take_link.element": {
      ...ifRolled,
      only: (element, values, seat) =>
        seat.runsTable ||
        chainsMeant(values, seat)
          .flatMap(openLinks)
          .some((link) => link.name === values.link && (link.element ?? element) === element),
    },
    "worsen_chain.chain": chainsWith(linksAhead),
    "worsen_chain.links": linksMeant(linksAhead),
    "end_chain.chain": { from: (_values, { state }) => byName(state.chains) },
    "add_links.chain": {
      from: (_values, { state }) => [
        ...byName(state.chains),
        ...state.prepared_chains.map(({ name }) => [name, `${name} (prepared)`]),
      ],
    },

    "pass_item.target": otherThan("character"),
    "sync_owned.chakra": {
      from: ({ character, element }, seat) =>
        (seat.character(character) ? chakraOf(seat.character(character)) : [])
          .filter((one) => one.element === element && !one.locked)
          .map((one) => [one.chakra, chakraName(one, one.chakra - 1)]),
    },

    "wound.dice": { when: ({ severity }, { state }) => severity === undefined && state.running },
    "restrain.who": standingFoe,
    "restrain.result": { when: ({ entry }) => !entry },
    "restrain.entry": {
      when: ({ result }) => !result,
      from: (_values, { log }) =>
        log
          .filter(canRestrain)
          .map(({ number, text, rolls }) => [
            number,
            dotted(`#${number}`, `Result ${rolls[0].result}`, text.slice(0, MOST_LETTERS)),
          ]),
    },
    "free_ally.target": {
      from: ({ character }, seat) => byName(othersRestrained({ id: character }, seat)),
    },
    "free_ally.condition": {
      from: ({ target }, seat) =>
        pairs(restraintsOn(seat.character(target) ?? { conditions: {} }).map(([name]) => name)),
    },
    "inflict_on_foe.foe": standingFoe,
    "cure_foe.foe": { from: (_values, { state }) => byName(state.foes.filter(hasConditions)) },
    "cure_foe.condition": {
      from: ({ foe }, seat) => pairs(Object.keys(thing(seat, foe)?.conditions ?? {})),
    },

    "summon_foe.foe": plans("foe"),
    "start_chain.chain": plans("chain"),
    "post_call.call": plans("call"),
    "prepare_call.character": { when: () => false }, // `characters` says the same, and more
    "discard.kind": { only: (kind, _values, { state }) => state[PLANS[kind]].length },
    "discard.name": { from: ({ kind }, seat) => (kind ? plans(kind).from({}, seat) : []) },
  },
};
