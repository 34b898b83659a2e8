// A field whose value is a character's document, read from a file.

import { labelled } from "../components/controls.js";
import { fill, h } from "../core/dom.js";

const LARGEST = 1024 * 1024; // a batch's body
const WANTED = "Choose the file that Export saves from a character’s sheet.";

async function documentIn(file) {
  if (file.size > LARGEST) return { fault: `That file is over 1 MiB. ${WANTED}` };
  try {
    const value = JSON.parse(await file.text());
    if (value?.format === "kiledger-character") return { value };
    return { fault: `That file is not a character. ${WANTED}` };
  } catch {
    return { fault: `That file is not JSON. ${WANTED}` };
  }
}

/** A file input. When amending, the earlier document stays unless a file is chosen. */
export function documentFile(_schema, slot) {
  let chosen;
  const input = h("input", { type: "file", accept: ".json", required: !slot.value, onchange });
  const problem = h("p.notice", { "aria-live": "assertive" });

  async function onchange() {
    const [file] = input.files;
    input.setCustomValidity("The file is still being read.");
    const { value, fault = "" } = file ? await documentIn(file) : {};
    if (file !== input.files[0]) return;
    chosen = value;
    input.setCustomValidity(fault);
    fill(problem, fault || null);
  }

  const help = slot.value && "Without one, the same character is imported.";
  return {
    node: h("div.stack.long", labelled(slot.label, input, help), problem),
    read: () => chosen ?? slot.value,
  };
}
