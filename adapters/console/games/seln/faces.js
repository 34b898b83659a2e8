// Typing in the dice that were thrown at the table.

import { numberInput } from "../../components/controls.js";
import { h, patch } from "../../core/dom.js";

/** An input for each die of the pool last drawn. What was typed outlasts a change of pool. */
export function faceInputs() {
  const node = h("div.faces");
  const inputs = [];

  function part(sides, index) {
    inputs[index] ??= numberInput({ required: true, inputmode: "numeric" });
    Object.assign(inputs[index], {
      min: sides === 10 ? 0 : 1, // the 0 on a d10 is its 10
      max: sides,
      placeholder: `d${sides}`,
    });
    inputs[index].setAttribute("aria-label", `Die ${index + 1}, a d${sides}`);
    return [index, () => inputs[index]];
  }

  return {
    node,
    draw: (pool) => patch(node, pool.map(part)),
    read: () => [...node.children].map((face) => Number(face.value)),
  };
}
