// The sum of a Challenge or a foe's attack, term by term, and where its Result falls among the outcomes.

import { dice } from "../../components/die.js";
import { outcomeBadge } from "../../components/odds.js";
import { h } from "../../core/dom.js";
import { dotted, notation, signed, words } from "../../core/words.js";
import { plain } from "../plain/index.js";

const FROM = { server: "server dice", table: "typed in", standard: "Standard Result" };
const ATTACKS = ["foe_attacked", "foe_attack_corrected"];
const FIGURES = ["challenge_rolled", "roll_corrected", "roll_graded", ...ATTACKS];

export const term = (figure, caption, look) =>
  h("span.term", { class: look }, h("b", figure), " ", h("small", caption), " ");

/** A bonus that is beaten by another of its category is shown, and struck out. */
export const bonusTerms = (bonuses) =>
  bonuses
    .filter(({ value }) => value)
    .map(({ value, source, counts }) =>
      counts ? term(signed(value), source) : term(signed(value), `${source}: not counted`, "idle"),
    );

export function arithmetic(seat, entry) {
  const rolls = entry.events.filter((event) => FIGURES.includes(event.type));
  if (!rolls.length) return plain.arithmetic(seat, entry);
  return rolls.map((roll) => {
    const whose = dotted(entry.names[roll.character], roll.mistake && "as corrected");
    return h(
      "div.stack",
      (rolls.length > 1 || roll.mistake) && h("b", whose),
      ATTACKS.includes(roll.type) ? attackSum(roll) : sum(roll),
      bands(entry, roll),
    );
  });
}

function sum(roll) {
  const faces = roll.dice?.length ? roll.dice : null;
  const about = dotted(notation(roll.pool), FROM[roll.dice_from], !faces && `${roll.total} in all`);
  const bonuses = roll.bonuses ?? [{ value: roll.bonus, source: "Bonuses", counts: true }];
  const others = [
    { value: roll.aid, source: "Aid", counts: true },
    { value: roll.shift, source: "Correction", counts: true },
  ];
  const penalty = roll.penalty ? `, with Penalty ${roll.penalty}` : "";
  return h(
    "div.sum",
    h("span.term", dice(roll.pool, faces, roll.element), h("small", about)),
    roll.pool.length > 0 && bonusTerms([...bonuses, ...others]),
    term(`= ${roll.result}`, "Result", "total"),
    roll.difficulty && term(`vs ${roll.difficulty}`, `Difficulty${penalty}`),
    !roll.difficulty && roll.outcome && outcomeBadge(roll.outcome),
  );
}

/** A corrected attack records only its dice and its Result, so all that is added is one term. */
function attackSum({ pool, dice: faces, dice_from, expression, fury = 0, ...attack }) {
  const added = faces.reduce((left, face) => left - face, attack.result - fury);
  const about = dotted(expression ?? notation(pool), FROM[dice_from]);
  return h(
    "div.sum",
    pool.length > 0 && h("span.term", dice(pool, faces, attack.element), h("small", about)),
    bonusTerms([
      { value: added, source: "Added", counts: true },
      { value: fury, source: "Fury", counts: true },
    ]),
    term(`= ${attack.result}`, "Result", "total"),
    term(`vs ${attack.defense}`, "Defense"),
    outcomeBadge(attack.outcome),
  );
}

function bands(entry, roll) {
  const scale = entry.scales.find(({ event }) => entry.events[event] === roll);
  const band = ({ outcome, least, most }) =>
    h(
      "li",
      { "data-outcome": outcome, "aria-current": outcome === roll.outcome && "true" },
      h("b", words(outcome)),
      " ",
      span(least, most),
    );
  return scale && h("ol.bands", { "aria-label": "Outcomes" }, scale.bands.map(band));
}

function span(least, most) {
  if (most === null) return `${least}+`;
  return least === most ? `${least}` : `${least}–${most}`;
}
