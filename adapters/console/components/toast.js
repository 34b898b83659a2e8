import { h } from "../core/dom.js";

const SHOWN_FOR = { done: 4000, refused: 9000 };

/** Say something briefly, in place of whatever was last said. */
export function toast(text, kind = "done") {
  const node = h("p.toast", { class: kind }, text);
  document.getElementById("toasts").replaceChildren(node);
  setTimeout(() => node.remove(), SHOWN_FOR[kind]);
}

export const clearToasts = () => document.getElementById("toasts").replaceChildren();

/** Say what a command did, once it is recorded. */
export async function toastEntry(sending) {
  const { text, notice } = await sending;
  toast(notice ? `${text} ${notice}` : text);
}
