import { formButton, revealButton, sendButton } from "../../commands/buttons.js";
import { card, stat } from "../../components/card.js";
import { changedOn } from "../../components/changes.js";
import { button } from "../../components/controls.js";
import { hiddenMark, icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { byName, capital, signed } from "../../core/words.js";
import { figuresOf } from "../../history/figure.js";
import { openAttempt } from "./attempt.js";
import { conditionTiles } from "./conditions.js";
import { ELEMENTS, elementName } from "./elements.js";
import { strongest } from "./queries.js";

export function foes(seat, { live, changes }) {
  const { state } = seat;
  const changed = changedOn(null, changes);
  const attackers = live
    ? seat.cast.filter(({ id, npc }) => !npc && seat.can("attack", id) && state.running)
    : [];
  return state.foes.map((foe) => {
    const isChanged = changed(`foes.${foe.id}`);
    const data = [foe, isChanged, byName(attackers)];
    return [data, () => foeCard(seat, foe, { live, isChanged, attackers })];
  });
}

function foeCard(seat, foe, { live, isChanged, attackers }) {
  const about = foe.boss ? h("span.boss", icon("boss"), "Boss") : "Foe";
  const figure = figuresOf(seat, foe.id);
  const defense = (pair) => figure(`defenses.${pair[0]}`, defenseStat(pair));
  const left = foe.hits - foe.taken;
  const node = card(
    seat,
    "thing",
    foe,
    { live, about },
    h(
      "div.row",
      { class: isChanged && "changed" },
      h("span.hits", {
        "aria-hidden": "true",
        style: { "--left": left / foe.hits, "--hits": foe.hits },
      }),
      figure("taken", h("b", foe.defeated ? "Fallen" : `${left} of ${foe.hits} to go`)),
    ),
    h(
      "div.stats",
      Object.entries(foe.defenses ?? {}).map(defense),
      foe.attack && figure("attack", stat("Attack", foe.attack)),
      foe.needs && figure("needs", h("span.stat", "Needs ", elementName(foe.needs))),
      foe.fury > 0 && figure("fury", stat("Fury", signed(foe.fury))),
      foe.hidden_defenses && hiddenMark("Defenses hidden"),
      conditionTiles(seat, foe, { live, command: { type: "cure_foe", foe: foe.id } }),
    ),
    foe.tactics && tactics(foe),
    live && h("div.row.small", foeTools(seat, foe, attackers)),
  );
  node.classList.toggle("fallen", foe.defeated);
  return node;
}

export const defenseStat = ([element, value]) =>
  h("span.stat", elementName(element), " ", h("b", value));

/** What a boss will do, which only the Storyteller is told. */
export function tactics({ tactics: { stances, order, enrage }, taken }) {
  const told = (stance) =>
    Object.entries(stance)
      .map(([element, value]) => `${capital(element)} ${value}`)
      .join(", ");
  const cycle = (title, steps) =>
    steps.length > 0 && [
      h("dt", title),
      h(
        "dd",
        steps.map((step, n) => [n > 0 && " → ", n === taken % steps.length ? h("b", step) : step]),
      ),
    ];
  return h(
    "dl.facts.tactics",
    cycle("Swaps", stances.map(told)),
    cycle("Order", order.map(capital)),
    enrage > 0 && [h("dt", "Enrage"), h("dd", `${signed(enrage)} Fury for each wrong element`)],
  );
}

function foeTools(seat, foe, attackers) {
  const about = (type) => ({ type, foe: foe.id });
  if (foe.defeated) return sendButton(seat, "Dismiss", about("dismiss_foe"));
  const attack = ({ id, name }) => {
    const element = () =>
      foe.needs ?? ELEMENTS.find((one) => foe.defenses?.[one]) ?? strongest(seat.character(id));
    const command = () => ({ ...about("attack"), character: id, element: element() });
    return button(`${name} attacks`, () =>
      openAttempt(seat, `Attack ${foe.name}`, command(), ELEMENTS),
    );
  };
  const quiet = { look: "quiet" };
  return [
    attackers.map(attack),
    formButton(seat, "It attacks", about("foe_attack"), quiet),
    formButton(seat, "Inflict", about("inflict_on_foe"), {
      ...quiet,
      label: `Inflict a Condition on ${foe.name}`,
    }),
    foe.hidden_defenses && formButton(seat, "Assess", about("assess"), quiet),
    (foe.hidden || foe.hidden_defenses) &&
      revealButton(
        seat,
        "Reveal",
        about("reveal_foe"),
        foe.hidden ? foe.name : `The Defenses of ${foe.name}`,
        quiet,
      ),
  ];
}
