import { h } from "../core/dom.js";
import { button, labelled } from "./controls.js";
import { openDialog } from "./dialog.js";

const THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const LOCAL_ONLY =
  "This link opens only on this computer. For phones, start the server with --host 0.0.0.0 " +
  "and open the console at this computer’s address on the network.";

/** Show a link to be copied. It is selectable, since a plain-HTTP page has no clipboard API. */
export function openLink(title, url, help, label = "Link") {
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

  openDialog(title, () => [
    labelled(label, input, help),
    label === "Link" && THIS_MACHINE.test(location.hostname) && h("p.well", LOCAL_ONLY),
    h("div.actions", copy),
  ]);
}
