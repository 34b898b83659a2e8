// Typing in the dice that were thrown at the table.

import { numberInput } from "../../components/controls.js";
import { h, patch } from "../../core/dom.js";

/** An input for each die of the pool last drawn. */
export function faceInputs() {
  const node = h("div.faces");
  return {
    node,
    draw: (pool) =>
      patch(
        node,
        pool.map((sides, index) => [[sides, index], () => faceInput(sides, index)]),
      ),
    read: () => [...node.children].map((face) => Number(face.value)),
  };
}

/** The 0 on a d10 is its 10. */
const faceInput = (sides, index) =>
  numberInput({
    min: sides === 10 ? 0 : 1,
    max: sides,
    required: true,
    inputmode: "numeric",
    placeholder: `d${sides}`,
    "aria-label": `Die ${index + 1}, a d${sides}`,
  });
