import { Problem } from "../client.js";
import { coalesced } from "../core/coalesced.js";
import { fill, h } from "../core/dom.js";

const RETRY = 3000;

/**
 * A part of the page that shows the server's answer, or its refusal. `update` asks again, and the
 * old answer stays until the new one comes. If none comes, it asks again by itself.
 */
export function fetched(ask, selector = "div.stack") {
  const node = h(selector);

  const update = coalesced(async () => {
    node.ariaBusy = "true";
    try {
      fill(node, await ask());
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.uncertain) setTimeout(() => node.isConnected && update(), RETRY);
      fill(node, h("p.refusal", error.message));
    } finally {
      node.ariaBusy = null;
    }
  });
  return { node, update };
}

/** The node of a `fetched` part that asks now, and needs no updates. */
export function fetchedOnce(ask, selector) {
  const { node, update } = fetched(ask, selector);
  update();
  return node;
}
