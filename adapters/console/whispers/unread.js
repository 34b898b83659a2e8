// New whispers, at the top of a member's own view until they are read.

import { button } from "../components/controls.js";
import { icon } from "../components/icon.js";
import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { openWhispers, whoToWhom } from "./dialog.js";
import { markRead, unread } from "./inbox.js";

const MOST_SHOWN = 4;

/** As parts for `patch`, oldest first. */
export function unreadCards(seat) {
  const all = unread(seat);
  const shown = all.slice(0, MOST_SHOWN).reverse();
  const rest = all.length - shown.length;
  const earlier = () =>
    button(counted(rest, "earlier whisper"), () => openWhispers(seat), { look: "quiet" });
  return [
    rest > 0 && [rest, earlier],
    ...shown.map((whisper) => {
      const isLatest = whisper === all[0];
      return [[whisper, isLatest, seat.can("whisper")], () => card(seat, whisper, isLatest)];
    }),
  ];
}

const card = (seat, whisper, isLatest) =>
  h(
    "article.flag.whisper",
    { "aria-label": `Whisper from ${whisper.by}` },
    icon("whisper"),
    h("div", h("p", whoToWhom(seat, whisper)), h("blockquote", whisper.text)),
    h(
      "div.row.small",
      seat.can("whisper") &&
        button("Whisper back", () => openWhispers(seat, whisper.by), { look: "primary" }),
      isLatest && button("Mark as read", () => markRead(seat)),
    ),
  );
