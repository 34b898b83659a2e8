// Buttons and inputs. A button ignores a second press while it works, and shows any refusal.

import { Problem } from "../client.js";
import { fill, h, patch } from "../core/dom.js";
import { icon } from "./icon.js";
import { toast } from "./toast.js";

/** Run `work` with a control disabled. It is `aria-disabled`, so that it keeps the focus. */
async function busy(control, work) {
  if (control.ariaDisabled === "true") return;
  const slot = control.closest("form, [role=form], dialog")?.querySelector(".problem");
  control.ariaDisabled = "true";
  slot?.replaceChildren();
  try {
    await work();
  } catch (error) {
    // An unanswered command is retried by itself, so its form closes lest it be sent twice.
    const isKept = error.code === "unanswered";
    if (isKept) control.closest("dialog")?.close();
    if (slot?.isConnected && !isKept) {
      fill(slot, error.message);
      slot.scrollIntoView({ block: "nearest" });
    } else toast(error.message, "refused");
    if (!(error instanceof Problem)) throw error;
  } finally {
    control.ariaDisabled = null;
  }
}

// `busy` cannot stop a double click if the first click's answer has redrawn the button.
const isRepeat = (click) => click.detail > 1;

/** `look` is a class: primary, quiet, danger. `label` is the name that a screen reader says. */
export function button(content, work, { look, label, ...attributes } = {}) {
  const onclick = (click) => isRepeat(click) || busy(node, work);
  const named = { "aria-label": label, title: label };
  const node = h(
    "button",
    { type: "button", class: look, onclick, ...named, ...attributes },
    content,
  );
  return node;
}

export const iconButton = (name, label, work) => button(icon(name), work, { look: "tool", label });

export const submit = (content, { look = "primary", ...attributes } = {}) =>
  h(
    "button",
    { type: "submit", class: look, onclick: (click) => !isRepeat(click), ...attributes },
    content,
  );

export function form(work, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    busy(event.submitter ?? node, work);
  };
  const node = h("form.stack", { onsubmit, autocomplete: "off" }, children);
  return node;
}

/** Where a form or a dialog shows a refusal. */
export const problemSlot = () => h("p.problem", { role: "alert" });

let ids = 0;
export const freshId = () => `id-${++ids}`;

export function labelled(text, control, help) {
  control.id ||= freshId();
  const note = help && h("small", { id: freshId() }, help);
  if (note) control.setAttribute("aria-describedby", note.id);
  const label = h("label", { for: control.id }, text);
  if (control.type === "checkbox") return h("div.field.tick", control, label, note);
  return h("div.field", label, control, note);
}

/** `options` are `[value, text]` pairs. */
export const select = (options, attributes = {}) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value }, text)),
  );

/** Give a `select` other options. Its choice stays, if that is among them. */
export function setOptions(input, options, value = input.value) {
  const option = ([value, text]) => [
    [value, text],
    () => h("option", { value: String(value) }, text),
  ];
  patch(input, options.map(option));
  input.value = value;
  if (input.selectedIndex < 0) input.selectedIndex = 0;
}

export const checkbox = (attributes) => h("input", { type: "checkbox", ...attributes });

export const numberInput = (attributes) => h("input", { type: "number", ...attributes });

/** A box for several numbers, such as the faces of dice. `numbersIn` reads it. */
export const numbersInput = (attributes) =>
  h("input", { title: "Numbers, with spaces between", ...attributes });

export const numbersIn = (input) => input.value.match(/-?\d+/g)?.map(Number);

/** `[value, content]` pairs as chips, each a radio button or a checkbox. `offer` gives it others. */
function chipSet(legend, options, input) {
  const node = h("fieldset.chips");
  const chip = ([value, content]) => [
    [value, content.textContent ?? content],
    () => h("label.chip", h("input", { value, ...input(value) }), content),
  ];
  const offer = (options) =>
    patch(node, [["legend", () => h("legend", legend)], ...options.map(chip)]);
  offer(options);
  return { node, offer };
}

/** Chips of which one is chosen. */
export function chips(legend, options, chosen) {
  const name = freshId();
  const oninput = ({ target }) => {
    chosen = target.value;
  };
  const input = (value) => ({ type: "radio", name, checked: value === chosen, oninput });
  return { ...chipSet(legend, options, input), read: () => chosen };
}

/** Chips to tick. They are read in the order ticked, which `numbered` chips show. */
export function tickChips(legend, options, given = [], { numbered } = {}) {
  let chosen = [...given];
  function number() {
    for (const box of numbered ? set.node.querySelectorAll("input") : []) {
      box.parentNode.dataset.place = chosen.indexOf(box.value) + 1;
    }
  }
  function oninput({ target: { value, checked } }) {
    chosen = checked ? [...chosen, value] : chosen.filter((other) => other !== value);
    number();
  }
  function offer(options) {
    chosen = chosen.filter((value) => options.some(([other]) => other === value));
    set.offer(options);
    number();
  }
  const input = (value) => ({ type: "checkbox", checked: chosen.includes(value), oninput });
  const set = chipSet(legend, [], input);
  offer(options);
  return { node: set.node, offer, read: () => chosen };
}
