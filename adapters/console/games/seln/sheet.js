// A character's sheet: Ki as dice, and one click for each thing that happens to them.

import { formButton, sendButton } from "../../commands/buttons.js";
import { card } from "../../components/card.js";
import { button } from "../../components/controls.js";
import { die } from "../../components/die.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { capital, signed } from "../../core/words.js";
import { figuresOf, withTool } from "../../history/figure.js";
import { openAttempt } from "./attempt.js";
import { belongings } from "./belongings.js";
import { openChallenge } from "./challenge.js";
import { counters } from "./counters.js";
import { ATTRIBUTES, chakraName, ELEMENTS, elementName } from "./elements.js";
import { hasKi } from "./queries.js";

const MOST_PIPS = 6;
const HEADINGS = ["path", "grace", "lineage", "clan"];
const TOOLS = [
  { type: "boost", sign: "boost", heading: "Boost", verb: "Boost" },
  { type: "break", sign: "break", heading: "Break", verb: "Break" },
  { type: "lock_ki", sign: "lock", heading: "Lock", verb: "Lock a Ki of" },
  { type: "grant_bonus_ki", sign: "bonus", heading: "Bonus", verb: "Grant a Bonus Ki to" },
];

export function sheet(seat, character, { live, changed }) {
  const words = background(seat, character, changed);
  const rest = [
    counters(seat, character, live, changed),
    belongings(seat, character, live, changed),
  ];
  if (!hasKi(character)) {
    const node = card(seat, "character", character, { live }, words, rest);
    node.classList.add("minor");
    return node;
  }
  const tools = live && seat.can("boost", character.id) ? TOOLS : [];
  const headings = h(
    "div.ki.headings",
    { "aria-hidden": "true" },
    h("span.charge", "Charge"),
    h(
      "span.tools",
      tools.map((each) => h("span", each.heading)),
    ),
  );
  return card(
    seat,
    "character",
    character,
    { live, about: figuresOf(seat, character.id)("circle", `Circle ${character.circle}`) },
    words,
    headings,
    ELEMENTS.map((element) => kiRow({ seat, character, element, live, changed, tools })),
    rest,
  );
}

function background(seat, character, changed) {
  const figure = figuresOf(seat, character.id);
  const told = (heading) =>
    character[heading] && figure(heading, [h("small", capital(heading)), " ", character[heading]]);
  return h(
    "div.row.background",
    { class: [...HEADINGS, "description"].some(changed) && "changed" },
    HEADINGS.map((heading) => character[heading] && h("span", told(heading))),
    character.description && h("p.quiet", character.description),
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
  const figure = figuresOf(seat, character.id, `elements.${element}.`);
  const toolButton = ({ type, sign, verb }) => act(icon(sign), type, verb, { look: "tool" });
  return h(
    "div.ki",
    {
      role: "group",
      "aria-label": capital(element),
      "data-element": element,
      class: changed(`elements.${element}`) && "changed",
    },
    heading(row, ki, whose, figure),
    pool(ki, act, figure),
    charge(ki, act, figure),
    h("span.tools", row.tools.map(toolButton)),
    states(ki, element, act, figure),
  );
}

function heading({ seat, character, element, live }, ki, whose, figure) {
  const roll = () =>
    seat.runsTable
      ? openChallenge(seat, character.id, element)
      : openAttempt(seat, "Challenge", { type: "challenge", character: character.id, element });
  const name = elementName(element);
  const title = ki.bonus === ki.attribute ? ATTRIBUTES[element] : "All that is added to a roll";
  const bonus = h("span", { title }, signed(ki.bonus));
  return h(
    "span.name",
    live && seat.can("challenge", character.id)
      ? button(name, roll, { look: "bare", label: `Challenge ${whose}` })
      : name,
    h(
      "small",
      figure("defense", `Def ${ki.defense}`),
      ki.bonus !== 0 && [" · ", figure("bonus", bonus)],
    ),
  );
}

function pool(ki, act, figure) {
  const locked = () => die(ki.strength, { kind: "locked" });
  return h(
    "span.dice",
    Array.from({ length: ki.ki - ki.locked }, () => figure("strength", die(ki.strength))),
    Array.from(
      { length: ki.locked },
      () => act(locked(), "unlock_ki", "Unlock a Ki of") || figure("locked", locked()),
    ),
    ki.bonus_ki && figure("bonus_ki", die(ki.strength, { kind: "bonus" })),
  );
}

function states(ki, element, act, figure) {
  const tag = (kind, ...content) => h("span.tag", { class: kind }, content);
  const times = (count) => (count > 1 ? ` ×${count}` : "");
  const chakra = ({ synced, locked }, index) => {
    const name = chakraName({ synced }, index);
    if (locked) return figure(`chakra.${index + 1}`, tag("off", icon("lock"), name));
    const choose = tag("bad", `Lock ${name}?`);
    const verb = `Lock ${name} in`;
    if (ki.chakra_to_choose)
      return act(choose, "choose_chakra", verb, { chakra: index + 1 }) || choose;
    return synced && figure(`chakra.${index + 1}`, tag(null, name));
  };
  return h(
    "span.tags",
    ki.boosts > 0 && figure("boosts", tag("good", icon("boost"), `Boost${times(ki.boosts)}`)),
    ki.breaks > 0 &&
      withTool(
        figure("breaks", tag("bad", icon("break"), `Break${times(ki.breaks)}`)),
        act(icon("close"), "heal_break", "Heal a Break of", { look: "beside" }),
      ),
    ki.aid > 0 && figure("aid", tag("good", `Aid ${signed(ki.aid)}`)),
    ki.aspect && figure("aspect", tag(null, capital(ki.aspect))),
    // An Attribute that is the whole bonus is shown under the element's name already.
    ![0, ki.bonus].includes(ki.attribute) &&
      figure("attribute", tag(null, `${ATTRIBUTES[element]} ${signed(ki.attribute)}`)),
    ki.chakra.map(chakra),
  );
}

function charge(ki, act, figure) {
  const spend = (content) => act(content, "spend_charge", "Spend a Charge of") || content;
  const grant = (content) => act(content, "grant_charge", "Restore a Charge of") || content;
  const pips = Array.from({ length: Math.min(ki.charge_limit, MOST_PIPS) }, (_, index) =>
    index < ki.charge ? spend(h("span.pip.full")) : grant(h("span.pip")),
  );
  const label = `Charge ${ki.charge} of ${ki.charge_limit}`;
  return h(
    "span.charge",
    { role: "group", "aria-label": label, title: label },
    ki.charge_limit > MOST_PIPS ? spend(h("span.pip", { class: ki.charge > 0 && "full" })) : pips,
    h("small", figure("charge", `${ki.charge}/${ki.charge_limit}`)),
  );
}
