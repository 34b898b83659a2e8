// Fields that choose among options. The options follow the table and the rest of the form.

import { labelled, select, setOptions, tickChips } from "../components/controls.js";
import { fill, h } from "../core/dom.js";
import { isEmpty } from "../core/words.js";
import { help } from "./schema.js";

/**
 * The options of a field, as `[value, text]` pairs, with whatever is chosen among them.
 *
 * A prefilled value always stays. A choice that play has since made impossible stays too, and
 * `note` warns of it. A choice that the user rules out, by editing another field, is dropped.
 */
function optionTracker(source, { nameOf = String }) {
  const note = h("p.notice.long", { "aria-live": "assertive" });
  const texts = new Map();
  const lost = new Set();
  let offered = [];

  function options(chosen, values, isEdit) {
    const before = offered;
    offered = values ? source(values) : [];
    for (const [value, text] of offered) texts.set(value, text);
    const isIn = (list, value) => list.some(([other]) => other === value);
    const strays = chosen.filter((v) => !isIn(offered, v) && !(isEdit && isIn(before, v)));
    for (const value of strays) if (isIn(before, value)) lost.add(value);
    const text = (value) => texts.get(value) ?? nameOf(value);
    const gone = strays.filter((value) => lost.has(value)).map(text);
    fill(note, gone.length > 0 && `No longer on offer: ${gone.join(", ")}.`);
    return [...offered, ...strays.map((value) => [value, text(value)])];
  }

  return { note, options };
}

/** A menu of the options that `source` gives for the form's values. */
export const choice = (source) => (schema, slot, context) => {
  const { note, options } = optionTracker(source, context);
  const input = select([], { required: slot.required });
  const node = labelled(slot.label, input, help(schema));
  const hasUsual = !isEmpty(schema.default);
  let all = [];
  const chosen = () => all.find(([value]) => String(value) === input.value)?.[0];

  function draw(value, values, isEdit) {
    all = options(isEmpty(value) ? [] : [value], values, isEdit);
    const only = slot.required && all.length === 1 ? all[0][0] : "";
    const stays = all.some(([other]) => other === value);
    setOptions(input, hasUsual ? all : [["", "—"], ...all], stays ? value : only);
    node.hidden = !all.length && !slot.required;
  }

  draw(slot.value ?? schema.default);
  return {
    node: h("div.contents", node, note),
    read: () => (chosen() === schema.default ? undefined : chosen()),
    follow: (values, isEdit) => draw(chosen(), values, isEdit),
  };
};

/** Checkboxes for those options. The order ticked breaks ties and assigns typed dice. */
export const several = (source) => (schema, slot, context) => {
  const { note, options } = optionTracker(source, context);
  const given = slot.value ?? [];
  const ticks = tickChips(slot.label, options(given), given, { numbered: true });
  const node = h("div.field.long", ticks.node, help(schema) && h("small", help(schema)), note);

  function follow(values, isEdit) {
    const all = options(ticks.read(), values, isEdit);
    ticks.offer(all);
    const isShort = slot.required && ticks.read().length < schema.minItems;
    for (const box of ticks.node.elements) {
      box.setCustomValidity(isShort ? `Tick ${schema.minItems} or more.` : "");
    }
    node.hidden = !all.length && !slot.required;
  }

  return {
    node,
    read: () => (ticks.read().length || slot.required ? ticks.read() : undefined),
    follow,
  };
};
