// Buttons and inputs. Whatever acts does so once, and says why if it could not.

import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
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
    if (slot?.isConnected) {
      fill(slot, error.message);
      slot.scrollIntoView({ block: "nearest" });
    } else toast(error.message, "refused");
    if (!(error instanceof Problem)) throw error;
  } finally {
    control.ariaDisabled = null;
  }
}

// The first click's answer can come, and redraw its button, before the second click does.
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

export const submit = (content, attributes) =>
  h(
    "button.primary",
    { type: "submit", onclick: (click) => !isRepeat(click), ...attributes },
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

export const checkbox = (attributes) => h("input", { type: "checkbox", ...attributes });

export const numberInput = (attributes) => h("input", { type: "number", ...attributes });

/** `[value, content]` pairs as chips. Each is a radio button or a checkbox. */
function chipSet(legend, options, input) {
  const chip = ([value, content]) =>
    h("label.chip", h("input", { value, ...input(value) }), content);
  return h("fieldset.chips", h("legend", legend), options.map(chip));
}

/** Choose one. */
export function chips(legend, options, chosen) {
  const name = freshId();
  const node = chipSet(legend, options, (value) => ({
    type: "radio",
    name,
    checked: value === chosen,
  }));
  return { node, read: () => node.querySelector(":checked")?.value };
}

/** Choose any number. */
export function tickChips(legend, options, chosen = []) {
  const node = chipSet(legend, options, (value) => ({
    type: "checkbox",
    checked: chosen.includes(value),
  }));
  return { node, read: () => [...node.querySelectorAll(":checked")].map((box) => box.value) };
}
