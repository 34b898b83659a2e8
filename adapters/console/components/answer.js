import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { coalesced } from "../core/pace.js";

/**
 * A part of the page that shows the server's answer, or its refusal. `update` asks again, and the
 * old answer stays until the new one comes.
 */
export function answer(ask, selector = "div.stack") {
  const node = h(selector);
  let failed = false;
  const update = coalesced(async () => {
    node.ariaBusy = "true";
    failed = false;
    try {
      fill(node, await ask());
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      failed = true;
      fill(node, h("p.refusal", error.message));
    } finally {
      node.ariaBusy = null;
    }
  });
  return { node, update, failed: () => failed };
}

/** The same, asked once and at once. */
export function awaited(ask) {
  const { node, update } = answer(ask);
  update();
  return node;
}
