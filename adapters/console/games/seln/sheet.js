// A character's sheet: Ki as dice, and one click for each thing that happens to them.

import { formButton, sendButton } from "../../commands/buttons.js";
import { card, stat } from "../../components/card.js";
import { button } from "../../components/controls.js";
import { die } from "../../components/die.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { capital, dotted, signed, words } from "../../core/words.js";
import { openAttempt } from "./attempt.js";
import { openChallenge } from "./challenge.js";
import { ATTRIBUTES, ELEMENTS, elementName } from "./elements.js";

const MOST_PIPS = 6;
const TOOLS = [
  { type: "boost", sign: "boost", heading: "Boost", verb: "Boost" },
  { type: "break", sign: "break", heading: "Break", verb: "Break" },
  { type: "lock_ki", sign: "lock", heading: "Lock", verb: "Lock a Ki of" },
  { type: "grant_bonus_ki", sign: "bonus", heading: "Bonus", verb: "Grant a Bonus Ki to" },
];

export function sheet(seat, character, { live, changed }) {
  const tools = live && seat.can("boost", character.id) ? TOOLS : [];
  const headings = h(
    "div.ki.headings",
    { "aria-hidden": "true" },
    h("span.charge", "Charge"),
    h(
      "span.tools",
      tools.map((tool) => h("span", tool.heading)),
    ),
  );
  return card(
    seat,
    "character",
    character,
    { live, about: `Circle ${character.circle}` },
    headings,
    ELEMENTS.map((element) => kiRow({ seat, character, element, live, changed, tools })),
    counters(seat, character, live, changed),
  );
}

function kiRow(row) {
  const { seat, character, element, live, changed } = row;
  const ki = character.elements[element];
  const whose = `${character.name}’s ${capital(element)}`;
  /** `content` as a button that sends a command about this element, where it may be sent. */
  const act = (content, type, verb, { look = "bare", ...fields } = {}) => {
    const command = { type, character: character.id, element, ...fields };
    // A player cannot undo, and a Charge is a small thing to hit by mistake.
    const control = type === "spend_charge" && !seat.runsTable ? formButton : sendButton;
    return live && control(seat, content, command, { look, label: `${verb} ${whose}` });
  };
  const tool = ({ type, sign, verb }) => act(icon(sign), type, verb, { look: "tool" });
  return h(
    "div.ki",
    {
      role: "group",
      "aria-label": capital(element),
      "data-element": element,
      class: changed(`elements.${element}`) && "changed",
    },
    heading(row, ki, whose),
    pool(ki, act),
    charge(ki, act),
    h("span.tools", row.tools.map(tool)),
    states(ki, act),
  );
}

function heading({ seat, character, element, live }, ki, whose) {
  const title = `Defense ${ki.defense}, ${ATTRIBUTES[element]} ${signed(ki.attribute)}`;
  const content = [
    elementName(element),
    h("small", { title }, dotted(`Def ${ki.defense}`, ki.attribute && signed(ki.attribute))),
  ];
  if (!live || !seat.can("challenge", character.id)) return h("span.name", content);
  const roll = () =>
    seat.runsTable
      ? openChallenge(seat, character.id, element)
      : openAttempt(seat, "Challenge", { type: "challenge", character: character.id, element });
  return button(content, roll, { look: "name", label: `Challenge ${whose}` });
}

function pool(ki, act) {
  const locked = () => die(ki.strength, { kind: "locked" });
  return h(
    "span.dice",
    Array.from({ length: ki.ki - ki.locked }, () => die(ki.strength)),
    Array.from(
      { length: ki.locked },
      () => act(locked(), "unlock_ki", "Unlock a Ki of") || locked(),
    ),
    ki.bonus_ki && die(ki.strength, { kind: "bonus" }),
  );
}

function states(ki, act) {
  const tag = (kind, ...content) => h("span.tag", { class: kind }, content);
  const times = (count) => (count > 1 ? ` ×${count}` : "");
  const broken = () => tag("bad", icon("break"), `Break${times(ki.breaks)}`);
  const chakra = ({ synced, locked }, index) => {
    const name = synced ? `${synced.name} ${signed(synced.bonus)}` : `Chakra ${index + 1}`;
    if (locked) return tag("off", icon("lock"), name);
    const choose = tag("bad", `Lock ${name}?`);
    const verb = `Lock ${name} in`;
    if (ki.chakra_to_choose)
      return act(choose, "choose_chakra", verb, { chakra: index + 1 }) || choose;
    return synced && tag(null, name);
  };
  return h(
    "span.tags",
    ki.boosts > 0 && tag("good", icon("boost"), `Boost${times(ki.boosts)}`),
    ki.breaks > 0 && (act(broken(), "heal_break", "Heal a Break of") || broken()),
    ki.aid > 0 && tag("good", `Aid ${signed(ki.aid)}`),
    ki.aspect && tag(null, capital(ki.aspect)),
    ki.chakra.map(chakra),
  );
}

function charge(ki, act) {
  const spend = (content) => act(content, "spend_charge", "Spend a Charge of") || content;
  const grant = (content) => act(content, "grant_charge", "Restore a Charge of") || content;
  const pips = Array.from({ length: Math.min(ki.charge_limit, MOST_PIPS) }, (_, index) =>
    index < ki.charge ? spend(h("span.pip.full")) : grant(h("span.pip")),
  );
  const label = `Charge ${ki.charge} of ${ki.charge_limit}`;
  const content = ki.charge_limit > MOST_PIPS ? spend(`${ki.charge}/${ki.charge_limit}`) : pips;
  return h("span.charge", { role: "group", "aria-label": label, title: label }, content);
}

function counters(seat, character, live, changed) {
  /** A value that opens the form which changes it. */
  const tile = (name, value, path, command) => {
    const content = stat(name, value, changed(path));
    const given = { ...command, character: character.id };
    return (live && formButton(seat, content, given, { look: "bare" })) || content;
  };
  const counter = ([name, value]) => {
    const shown = name === "aura" ? `${value}/${character.aura_limit}` : value;
    const isVital = name === "aura" || name === "health";
    const command = { type: "change_counter", counter: name };
    const path = `counters.${name}`;
    return (isVital || value > 0 || changed(path)) && tile(words(name), shown, path, command);
  };
  const boon = ([name, { bonus, element }]) =>
    tile(name, dotted(signed(bonus), element && capital(element)), `boons.${name}`, {
      type: "remove_boon",
      boon: name,
    });
  const condition = ([name, { severity }]) =>
    h(
      "span.condition",
      tile(name, `Severity ${severity}`, `conditions.${name}`, {
        type: "end_condition",
        condition: name,
      }),
    );
  const { compensation_ki: owed } = character;
  return h(
    "footer.stats",
    Object.entries(character.counters).map(counter),
    owed > 0 &&
      tile("Compensation Ki", owed, "compensation_ki", { type: "convert_compensation_ki" }),
    Object.entries(character.boons).map(boon),
    Object.entries(character.conditions).map(condition),
  );
}
