import { h } from "../core/dom.js";
import { form, freshId, iconButton, problemSlot, submit } from "./controls.js";

/** Open a modal dialog, and return it. `draw` is given the function that closes it. */
export function openDialog(title, draw) {
  const id = freshId();
  const dialog = h("dialog", { "aria-labelledby": id, onclose: () => dialog.remove() });
  const close = () => dialog.close();
  const body = h("div.stack", draw(close));
  dialog.append(h("header", h("h2", { id }, title), iconButton("close", "Close", close)), body);
  document.body.append(dialog);
  dialog.showModal();
  const first = (selector) => body.querySelector(selector);
  (
    first(":is(input, select):invalid:not(details *)") ??
    first("input:not([type=radio]), input:checked, select")
  )?.focus();
  return dialog;
}

/** Say what will happen, and do the `work` only if that is wanted. `attributes` are its button's. */
export function confirmThen(title, warning, verb, work, attributes) {
  const agree = (close) => Promise.resolve(work()).then(close);
  openDialog(title, (close) =>
    form(
      () => agree(close),
      h("div.stack", warning),
      problemSlot(),
      h("div.actions", submit(verb, attributes)),
    ),
  );
}
