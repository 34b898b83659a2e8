// Keeping an open card or dialog current as play moves on, without losing what the user typed.
// If a command's preview changes, the user is told before the command can be sent.

import { Problem } from "../client.js";
import { fill, h, patch } from "../core/dom.js";
import { fetched } from "./fetched.js";

const MOST_TRIES = 5;

/** Do `work` each time that the campaign moves on, for as long as `node` is on the page. */
export function whileShown(seat, node, work) {
  const follow = () => (node.isConnected ? work() : seat.removeEventListener("change", follow));
  seat.addEventListener("change", follow);
}

/** A node that is patched from `parts()` at every change, inside a card that is not redrawn. */
export function liveParts(seat, parts, selector = "div.contents") {
  const node = h(selector);
  const draw = () => patch(node, parts());
  whileShown(seat, node, draw);
  draw();
  return node;
}

/**
 * What a command would do, kept up to date. `read` gives the question, or nothing while a form is
 * incomplete, and `show` draws the server's answer. A `data-gist` attribute in the drawing is the
 * summary that is quoted when the roll changes.
 *
 * Call `update` when the user has changed something, and send through `guard`.
 */
export function livePreview(seat, read, show, selector) {
  const notice = h("p.notice", { "aria-live": "assertive" });
  let shown = {};
  let changes = 0;
  let isEdited = false;
  let isSending = false;

  const asked = () => JSON.stringify(read() || null);
  const isFresh = () => shown.asked === asked() && shown.entry === seat.state.entry;

  const view = fetched(async () => {
    const now = { asked: asked(), entry: seat.state.entry };
    const isOwn = isEdited && now.asked !== shown.asked;
    isEdited = false;
    const node = h("div.contents");
    try {
      fill(node, read() && (await show(read())));
    } catch (problem) {
      if (!(problem instanceof Problem) || problem.uncertain) throw problem;
      // A 400 usually means that the form is not filled in yet, so it is not shown as an error.
      fill(node, h("p", { class: problem.status === 400 ? "quiet" : "refusal" }, problem.message));
      now.isRefused = true;
    }
    const gist = node.querySelector("[data-gist]")?.dataset.gist;
    compare({ ...now, text: node.textContent, gist }, isOwn);
    return node.hasChildNodes() && node;
  }, selector);

  function compare(now, isOwn) {
    if (isOwn) fill(notice);
    else if (shown.text && (now.text !== shown.text || now.gist !== shown.gist)) {
      changes++;
      const told = shown.gist && now.gist && shown.gist !== now.gist;
      fill(
        notice,
        told
          ? `The roll has changed. It was ${shown.gist}. It is now ${now.gist}.`
          : "Play has moved on, and this has changed with it.",
      );
      if (notice.closest("dialog")) notice.scrollIntoView({ block: "nearest" });
    }
    shown = now;
  }

  function update() {
    isEdited = true;
    return isFresh() || view.update();
  }

  /** Call `send` with the entry to `expect`, and again if play moves on but changes nothing here. */
  async function guard(send) {
    const seen = changes;
    isSending = true;
    try {
      for (let tries = 1; ; tries++) {
        if (!isFresh()) await view.update();
        if (changes !== seen && !shown.isRefused) {
          throw new Problem({ detail: "Nothing was recorded. See what has changed first." });
        }
        try {
          return await send(shown.entry ?? seat.state.entry);
        } catch (problem) {
          if (problem.code !== "stale" || tries === MOST_TRIES) throw problem;
          await seat.refresh();
        }
      }
    } finally {
      isSending = false;
    }
  }

  const node = h("div.contents", notice, view.node);
  whileShown(seat, node, () => isSending || view.update());
  return { node, update, guard };
}
