// Inputs made from a JSON Schema. Each is `{ node, read }`, and reads undefined when left blank.
// One that depends on the table or on other fields can `follow(values, isEdit)` them.

import {
  button,
  checkbox,
  freshId,
  iconButton,
  labelled,
  numberInput,
  numbersIn,
  numbersInput,
} from "../components/controls.js";
import { icon } from "../components/icon.js";
import { h } from "../core/dom.js";
import { byName, inWords, isEmpty, words } from "../core/words.js";
import { choice, several } from "./choices.js";
import { help, resolved } from "./schema.js";

const LONG_TEXT = 200;
const YES_OR_NO = [
  [true, "Yes"],
  [false, "No"],
];

/**
 * The input for a schema. A form may add its own `label`, `offer` or `control` to the schema.
 * `slot` has the field's `name`, `label`, `value` and `required`. `context` has:
 *
 * - `choices`: for each kind of reference, such as "character", a function that lists them
 * - `nameOf`: the name for an id that is not among the choices
 * - `known`: suggestions for a text field, by the field's name
 * - `offer`: the game's limits on a field (see `fieldOffer`), judged at the seat `then`
 * - `reserved`: whether to show the fields that only the Storyteller may set
 */
function field(declared, slot, context) {
  const schema = resolved(declared);
  const offer = schema.offer ?? context.offer?.(slot.name) ?? {};
  const made = (schema.control ?? kindOf(schema, offer, context))(schema, slot, context);
  function follow(values, isEdit) {
    made.follow?.(values, isEdit);
    node.hidden = !offer.when(values, context.then) && made.read() === undefined;
  }
  const node = offer.when && h("div.contents", made.node);
  return offer.when ? { ...made, node, follow } : made;
}

function kindOf(schema, offer, context) {
  if (schema.type === "array") return listKind(resolved(schema.items ?? {}), offer, context);
  const source = sourceOf(schema, offer, context);
  if (source) return choice(source);
  // A checkbox cannot tell "no" from "not said".
  if (schema.type === "boolean") return schema.default === null ? choice(() => YES_OR_NO) : tick;
  if (schema.properties) return group;
  if (schema.type === "object") return keysOf(schema) ? fixedKeys : freeKeys;
  return scalar;
}

function listKind(item, offer, context) {
  const source = !item.enum && sourceOf(item, offer, context);
  if (source) return several(source);
  return item.type === "integer" || item.enum?.every(Number.isInteger) ? numbers : list;
}

/** If a field has options, the function that gives them for the form's values. */
function sourceOf(schema, { from, only = () => true }, { choices, then }) {
  const named = choices[schema["x-names"]];
  const all =
    from ??
    (schema.enum && (() => inWords(schema.enum.filter((value) => value !== null)))) ??
    (named && (() => byName(named())));
  return all && ((values) => all(values, then).filter(([value]) => only(value, values, then)));
}

const keysOf = (schema) => resolved(schema.propertyNames ?? {}).enum;

const fieldset = (slot, schema, ...children) =>
  h("fieldset.group", h("legend", slot.label), help(schema) && h("small", help(schema)), children);

const orBlank = (value, slot) => (isEmpty(value) && !slot.required ? undefined : value);

function tick(schema, slot) {
  const usual = schema.default ?? false;
  const input = checkbox({ checked: slot.value ?? usual });
  return {
    node: labelled(slot.label, input, help(schema)),
    read: () => (input.checked === usual && !slot.required ? undefined : input.checked),
  };
}

function scalar(schema, slot, context) {
  const isAny = !schema.type && !schema.options;
  const value = isAny && typeof slot.value !== "string" ? JSON.stringify(slot.value) : slot.value;
  const shared = { required: slot.required, value, placeholder: schema.default };
  const isNumber = schema.type === "integer";
  const input = isNumber
    ? numberInput({ ...shared, min: schema.minimum, max: schema.maximum })
    : h("input", { ...shared, maxlength: schema.maxLength });
  const node = labelled(slot.label, input, help(schema));
  const names = schema.options?.flatMap((o) => o.enum ?? []) ?? context.known?.(slot.name) ?? [];
  if (names.length) {
    input.setAttribute("list", freshId());
    node.append(
      h(
        "datalist",
        { id: input.getAttribute("list") },
        names.map((value) => h("option", { value })),
      ),
    );
  }
  node.classList.toggle("long", schema.maxLength > LONG_TEXT);
  const parse = schema.type === "string" ? String : guess;
  return { node, read: () => (input.value.trim() ? parse(input.value.trim()) : undefined) };
}

/** A value of no stated type: a number, yes, no or none if it looks like one, and else text. */
function guess(text) {
  if (/^[+-]?\d+$/.test(text)) return Number(text);
  if (/^none$/i.test(text)) return null;
  if (/^(yes|no)$/i.test(text)) return text.toLowerCase() === "yes";
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function numbers(schema, slot) {
  const input = numbersInput({
    required: slot.required,
    value: slot.value?.join(" "),
    pattern: "[\\s,]*(-?[0-9]+([\\s,]+|$))*",
  });
  return { node: labelled(slot.label, input, help(schema)), read: () => numbersIn(input) };
}

/** An object's fields, as `[name, field]` pairs. If the object is optional, all may be blank. */
export function fieldsOf(schema, slot, context) {
  const shown = Object.entries(schema.properties).filter(([name, declared]) => {
    const { "x-reserved": reserved, enum: values, const: fixed } = resolved(declared);
    const isTag = name === "type" && (fixed || values?.length === 1);
    return !isTag && (context.reserved || !reserved);
  });
  return shown.map(([name, declared]) => {
    const required = slot.required && schema.required?.includes(name);
    return [
      name,
      field(
        declared,
        { name, label: declared.label ?? words(name), value: slot.value?.[name], required },
        context,
      ),
    ];
  });
}

export const readAll = (fields) =>
  Object.fromEntries(
    fields.map(([name, { read }]) => [name, read()]).filter(([, value]) => value !== undefined),
  );

/** Bring fields up to date with each other, and with the values that are `fixed` beside them. */
export function followAll(fields, isEdit, fixed) {
  for (const [, { follow }] of fields) follow?.({ ...fixed, ...readAll(fields) }, isEdit);
}

export const grid = (fields) =>
  h(
    "div.fields",
    fields.map(([, { node }]) => node),
  );

function group(schema, slot, context) {
  const fields = fieldsOf(schema, slot, context);
  return {
    node: fieldset(slot, schema, grid(fields)),
    read: () => orBlank(readAll(fields), slot),
    follow: (_values, isEdit) => followAll(fields, isEdit),
  };
}

function fixedKeys(schema, slot, context) {
  const keys = keysOf(schema);
  const properties = Object.fromEntries(keys.map((key) => [key, schema.additionalProperties]));
  return group({ description: schema.description, properties }, slot, context);
}

function freeKeys(schema, slot, context) {
  const name = { type: "string", ...schema.propertyNames };
  const value = schema.additionalProperties ?? {};
  const items = { properties: { name, value }, required: ["name", "value"] };
  const given = Object.entries(slot.value ?? {}).map(([name, value]) => ({ name, value }));
  const rows = list({ ...schema, items }, { ...slot, value: given }, context);
  const pairs = () => (rows.read() ?? []).map((row) => [row.name, row.value]);
  return { ...rows, read: () => orBlank(Object.fromEntries(pairs()), slot) };
}

function list(schema, slot, context) {
  const rows = new Set();
  const holder = h("div.stack");
  const edited = () => holder.dispatchEvent(new Event("input", { bubbles: true }));
  let made = 0;

  function add(value) {
    const row = field(
      schema.items ?? {},
      { label: `${slot.label} ${++made}`, value, required: true },
      context,
    );
    const remove = () => {
      rows.delete(row);
      node.remove();
      more.focus();
      edited();
    };
    const node = h(
      "div.item",
      row.node,
      iconButton("close", `Remove ${slot.label} ${made}`, remove),
    );
    rows.add(row);
    holder.append(node);
    edited();
    return node;
  }

  const more = button([icon("plus"), "Add"], () => add().querySelector("input, select")?.focus(), {
    look: "quiet",
    label: `Add to ${slot.label}`,
  });
  for (const value of slot.value?.length ? slot.value : Array(slot.required ? 1 : 0)) add(value);
  const values = () => [...rows].map((row) => row.read());
  function follow(around, isEdit) {
    for (const row of rows) row.follow?.(around, isEdit);
  }
  return {
    node: fieldset(slot, schema, holder, more),
    read: () => orBlank(values(), slot),
    follow,
  };
}
