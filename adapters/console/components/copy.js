import { h } from "../core/dom.js";
import { button, labelled } from "./controls.js";
import { openDialog } from "./dialog.js";

/** Show a link to be copied. It can be selected too: a plain-HTTP page has no clipboard. */
export function openLink(title, url, help) {
  const input = h("input", { readonly: true, value: url, onfocus: () => input.select() });
  const copy = button("Copy", write, { look: "primary" });

  async function write() {
    input.select();
    const copied = await navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    copy.textContent =
      copied || document.execCommand("copy") ? "Copied" : "Selected: copy it by hand";
  }

  openDialog(title, () => [labelled("Link", input, help), h("div.actions", copy)]);
}
