// Inputs made from a JSON Schema. Each is `{ node, read }`, and reads undefined when left blank.

import {
  button,
  checkbox,
  freshId,
  iconButton,
  labelled,
  numberInput,
  select,
  tickChips,
} from "../components/controls.js";
import { icon } from "../components/icon.js";
import { fill, h } from "../core/dom.js";
import { byName, inWords, isEmpty, words } from "../core/words.js";
import { prose, resolved } from "./schema.js";

const LONG_TEXT = 200;

/**
 * `context` has the `choices` for each kind of name, what is `known` to fit a field, what sheets have
 * `held` for one, and whether to show the Storyteller's `reserved` fields. `slot` has its `name`,
 * `label`, `value` and `required`. A value that is not among the choices is offered too, by its
 * `nameOf`, so that a form never drops what it was given.
 */
function field(declared, slot, context) {
  const schema = resolved(declared);
  const kind = context.held?.[slot.name] ? held : kindOf(schema, context);
  return kind(schema, slot, context);
}

function kindOf(schema, context) {
  if (optionsOf(schema, context)) return choice;
  if (schema.type === "boolean") return tick;
  if (schema.type === "array") return listKind(resolved(schema.items ?? {}), context);
  if (schema.properties) return group;
  if (schema.type === "object") return keysOf(schema) ? fixedKeys : freeKeys;
  return scalar;
}

function listKind(item, context) {
  if (context.choices[item["x-names"]]?.length) return several;
  return item.type === "integer" || item.enum?.every(Number.isInteger) ? numbers : list;
}

function optionsOf(schema, context) {
  if (schema.enum) return inWords(schema.enum.filter((value) => value !== null));
  const named = context.choices[schema["x-names"]];
  return named?.length ? byName(named) : null;
}

const keysOf = (schema) => resolved(schema.propertyNames ?? {}).enum;

// A reference's stock description says only how to type one.
const help = ({ description = "" }) =>
  /by name or id|^An entry's number/.test(description) ? null : prose(description) || null;

const fieldset = (slot, schema, ...children) =>
  h("fieldset.group", h("legend", slot.label), help(schema) && h("small", help(schema)), children);

const orBlank = (value, slot) => (isEmpty(value) && !slot.required ? undefined : value);

function including(options, given, { nameOf = String }) {
  const others = given.filter((value) => !isEmpty(value) && !options.some(([v]) => v === value));
  return [...options, ...others.map((value) => [value, nameOf(value)])];
}

function choice(schema, slot, context) {
  const options = including(optionsOf(schema, context), [slot.value], context);
  const usual = options.find(([value]) => value === schema.default);
  const value =
    slot.value ?? usual?.[0] ?? (slot.required && options.length === 1 ? options[0][0] : "");
  const input = select(usual ? options : [["", "—"], ...options], {
    required: slot.required,
    value,
  });
  const read = () => options.find(([value]) => String(value) === input.value)?.[0];
  return {
    node: labelled(slot.label, input, help(schema)),
    read: () => (read() === schema.default ? undefined : read()),
  };
}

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
  const input = h("input", {
    required: slot.required,
    value: slot.value?.join(" "),
    pattern: "[\\s,]*(-?[0-9]+([\\s,]+|$))*",
    title: "Numbers, with spaces between",
  });
  const read = () => input.value.match(/-?\d+/g)?.map(Number);
  return { node: labelled(slot.label, input, help(schema)), read };
}

/** Those given keep their order, since typed dice may follow it. */
function several(schema, slot, context) {
  const given = slot.value ?? [];
  const options = including(optionsOf(resolved(schema.items), context), given, context);
  const { node, read: ticked } = tickChips(slot.label, options, given);
  const read = () => [...new Set([...given, ...ticked()])].filter((id) => ticked().includes(id));
  if (help(schema)) node.append(h("small", help(schema)));
  return { node, read: () => orBlank(read(), slot) };
}

/** Ticks for what is on someone's sheet. They `follow` the command, which says whose. */
function held(schema, slot, context) {
  const node = h("div.long");
  let [offered, ticks] = [null, { read: () => slot.value }];
  function follow(command) {
    const names = context.held[slot.name](command);
    if (offered === JSON.stringify(names)) return;
    const options = including(
      names.map((name) => [name, name]),
      offered ? [] : (slot.value ?? []),
      context,
    );
    offered = JSON.stringify(names);
    ticks = tickChips(slot.label, options, ticks.read());
    ticks.node.append(h("small", help(schema)));
    fill(node, ticks.node);
    node.hidden = !options.length;
  }
  return { node, read: () => orBlank(ticks.read(), slot), follow };
}

/** The fields of an object, by name. Those of an optional one may all be left blank. */
export function members(schema, slot, context) {
  const shown = Object.entries(schema.properties).filter(([name, declared]) => {
    const { "x-reserved": reserved, enum: values, const: fixed } = resolved(declared);
    const isTag = name === "type" && (fixed || values?.length === 1);
    return !isTag && (context.reserved || !reserved);
  });
  return shown.map(([name, declared]) => {
    const required = slot.required && schema.required?.includes(name);
    return [
      name,
      field(declared, { name, label: words(name), value: slot.value?.[name], required }, context),
    ];
  });
}

export const readAll = (fields) =>
  Object.fromEntries(
    fields.map(([name, { read }]) => [name, read()]).filter(([, value]) => value !== undefined),
  );

export const grid = (fields) =>
  h(
    "div.fields",
    fields.map(([, { node }]) => node),
  );

function group(schema, slot, context) {
  const fields = members(schema, slot, context);
  return { node: fieldset(slot, schema, grid(fields)), read: () => orBlank(readAll(fields), slot) };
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
  return { node: rows.node, read: () => orBlank(Object.fromEntries(pairs()), slot) };
}

function list(schema, slot, context) {
  const rows = new Set();
  const holder = h("div.stack");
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
      holder.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const node = h(
      "div.item",
      row.node,
      iconButton("close", `Remove ${slot.label} ${made}`, remove),
    );
    rows.add(row);
    holder.append(node);
    return node;
  }

  const more = button([icon("plus"), "Add"], () => add().querySelector("input, select")?.focus(), {
    look: "quiet",
    label: `Add to ${slot.label}`,
  });
  for (const value of slot.value?.length ? slot.value : Array(slot.required ? 1 : 0)) add(value);
  const values = () => [...rows].map((row) => row.read());
  return { node: fieldset(slot, schema, holder, more), read: () => orBlank(values(), slot) };
}
