// The dice of a roll's form: one box, or a box for each of several who throw.

import { labelled, numbersIn, numbersInput } from "../components/controls.js";
import { h, patch } from "../core/dom.js";
import { counted, notation } from "../core/words.js";
import { help } from "./schema.js";

/** A preview's pool as `{ owner, name, pool }` for each who throws, in the order dealt. */
export function hands(seat, { pool, owners }) {
  const all = [];
  for (const [index, owner] of owners.entries()) {
    // A die with no owner is one side's environment, so two in a row are not one hand.
    if (!owner || all.at(-1)?.owner !== owner) {
      all.push({ owner, name: owner ? seat.nameOf(owner) : "The environment", pool: [] });
    }
    all.at(-1).pool.push(pool[index]);
  }
  return all;
}

/**
 * The dice field. `deal` gives it the latest preview's hands. Faces stay with their owner when
 * the order or the pool changes. Faces typed before any owner was known stay in the single box.
 */
export function typedDice(schema, slot) {
  const whole = numbersInput({
    value: slot.value?.join(" "),
    pattern: "[\\s,]*([0-9]+([\\s,]+|$))*",
  });
  const boxes = new Map();
  const node = h("div.contents");
  let dealt = [];

  const isSplit = () => dealt.length > 1 && !whole.value;
  const typed = () => (isSplit() ? dealt.map(({ input }) => input) : [whole]);

  function draw() {
    const isBegun = typed().some((input) => input.value.trim());
    const part = ({ name, pool, input }) => {
      const count = counted(pool.length, "face");
      Object.assign(input, {
        required: isBegun,
        placeholder: notation(pool),
        pattern: `[\\s,]*([0-9]+([\\s,]+|$)){${pool.length}}`,
        title: `${count}, for ${notation(pool)}`,
      });
      return [[name, input.dataset.key], () => labelled(`${name}’s dice`, input)];
    };
    const one = ["whole", () => labelled(slot.label, whole, help(schema))];
    const hint = [
      "hint",
      () => h("small.long", "Type everyone’s dice, or none for the server to roll."),
    ];
    patch(node, isSplit() ? [...dealt.map(part), hint] : [one]);
  }

  function deal(hands) {
    let unowned = 0;
    dealt = hands.map((hand) => {
      const key = hand.owner ?? ++unowned;
      if (!boxes.has(key)) boxes.set(key, numbersInput());
      boxes.get(key).dataset.key = key;
      return { ...hand, input: boxes.get(key) };
    });
    draw();
  }

  function read() {
    const faces = typed().flatMap((input) => numbersIn(input) ?? []);
    return faces.length ? faces : undefined;
  }

  draw();
  return { node, read, follow: draw, deal };
}
