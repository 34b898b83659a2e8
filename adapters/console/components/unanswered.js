// The commands that got no answer, until each is known to be recorded or has been dismissed.

import { h, patch } from "../core/dom.js";
import { button } from "./controls.js";

export function unanswered(seat) {
  const list = h("ul.rows");
  const node = h("section.card.unanswered", { "aria-label": "Unanswered commands" }, list);

  function draw() {
    const items = seat.shared ? [] : seat.outbox.list;
    node.hidden = !items.length;
    patch(
      list,
      items.map((item) => [[item, Boolean(seat.state)], () => row(seat, item)]),
    );
  }

  seat.outbox.addEventListener("change", draw);
  draw();
  return node;
}

function row(seat, item) {
  const { label, refusal, query } = item;
  const isLate = refusal?.code === "stale";
  const fate = refusal
    ? `Not recorded. ${isLate ? "Play has moved on since." : refusal.detail}`
    : "No answer yet. It will be settled by itself, so do not send it again.";
  // One that was sent with `expect` rested on a preview, which has to be seen afresh.
  const canResend = isLate && !query.expect && seat.state;
  return h(
    "li.small",
    h("p", h("b", label), " ", h("small", { class: refusal && "refusal" }, fate)),
    canResend && button("Send it now", () => seat.outbox.resend(item, seat.state.entry)),
    refusal && button("Dismiss", () => seat.outbox.dismiss(item), { look: "quiet" }),
  );
}
