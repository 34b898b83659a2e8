import { shorthand } from "../commands/shorthand.js";
import { h, patch } from "../core/dom.js";
import { canReveal, entryItem, entryTools } from "./entry.js";

/** The running log, newest first, under the shorthand box. */
export function runningLog(seat) {
  const list = h("ol.entries", { "aria-label": "Log" });
  const node = h(
    "aside.card.log",
    h("header", h("h2", "Log"), h("a", { href: seat.href("audit") }, "Whole history")),
    !seat.shared && seat.me.commands.length > 0 && shorthand(seat),
    list,
  );
  const part = (entry) => [
    [entry, seat.state.flags, seat.state.archived, canReveal(seat, entry, seat.log)],
    () => entryItem(seat, entry, { actions: entryTools(seat, entry) }),
  ];
  return { node, draw: () => patch(list, seat.log.map(part)) };
}
