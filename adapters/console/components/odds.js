// Outcomes, and the chances of them.

import { h } from "../core/dom.js";
import { chance, notation, percent, signed, words } from "../core/words.js";

export const outcomeBadge = (outcome, prefix) =>
  h("span.outcome", { "data-outcome": outcome }, prefix, words(outcome));

/** A bar in the same order as its legend, which gives every figure in words. */
function oddsBar(odds) {
  const shares = Object.entries(odds).map(([outcome, odds]) => [outcome, chance(odds), odds]);
  const segment = ([outcome, share]) =>
    h("span", { "data-outcome": outcome, hidden: !share, style: { "flex-grow": share * 100 } });
  const key = ([outcome, share, exact]) =>
    h(
      "li",
      { "data-outcome": outcome, title: exact },
      `${words(outcome)} `,
      h("b", percent(share)),
    );
  return h(
    "div.odds",
    h("div.bar", { "aria-hidden": "true" }, shares.map(segment)),
    h("ul.legend", { "aria-label": "Odds" }, shares.map(key)),
  );
}

/** How likely each Result is: all there is to show when the Difficulty is a secret. */
function spread(results) {
  const chances = Object.entries(results)
    .map(([result, odds]) => [Number(result), chance(odds)])
    .sort(([a], [b]) => a - b);
  const tallest = Math.max(...chances.map(([, share]) => share));
  const mean = chances.reduce((sum, [result, share]) => sum + result * share, 0);
  const [least, most] = [chances[0][0], chances.at(-1)[0]];
  if (least === most) return h("p.quiet", `The Result will be ${least}.`);
  const column = ([result, share]) =>
    h("span", {
      title: `${result}: ${percent(share)}`,
      style: { height: `${(100 * share) / tallest}%` },
    });
  return h(
    "div.odds",
    h("div.spread", { "aria-hidden": "true" }, chances.map(column)),
    h("p.quiet", `A Result from ${least} to ${most}, and ${Number(mean.toFixed(1))} on average.`),
  );
}

/** A roll in a few words: "2d8 +3 (Success 40%, Failure 60%)", without what cannot happen. */
export function gist({ pool, bonuses, odds }) {
  const bonus = bonuses.reduce((sum, { value, counts }) => sum + (counts ? value : 0), 0);
  const chances = Object.entries(odds ?? {})
    .filter(([, odds]) => chance(odds))
    .map(([outcome, odds]) => `${words(outcome)} ${percent(chance(odds))}`);
  const roll = bonus ? `${notation(pool)} ${signed(bonus)}` : notation(pool);
  return chances.length ? `${roll} (${chances.join(", ")})` : roll;
}

/** A preview's odds or, if those are secret, the spread of its Results. */
export function forecast(preview) {
  const besides = Object.entries(preview.besides ?? {});
  return [
    preview.odds ? oddsBar(preview.odds) : preview.results && spread(preview.results),
    besides.map(([name, odds]) => [h("h3", words(name)), oddsBar(odds)]),
  ];
}
