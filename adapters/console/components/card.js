// What the sheets of every game share.

import { openActions } from "../commands/palette.js";
import { h } from "../core/dom.js";
import { dotted } from "../core/words.js";
import { openHistory } from "../history/dialog.js";
import { iconButton } from "./controls.js";
import { exportButton } from "./download.js";
import { hiddenMark } from "./icon.js";

/** A character's or a thing's card. If `live`, its menu opens `more`, or else its commands. */
export function card(seat, kind, subject, { live, about, more }, ...body) {
  const { id, name, player, npc, hidden, retired } = subject;
  const isMine = kind === "character" && seat.me.characters.includes(id) && !seat.shared;
  const menu = more ?? ((seat.runsTable || isMine) && (() => openActions(seat, kind, subject)));
  const who = dotted(player, npc && "NPC", retired && "retired");
  return h(
    "article.card.sheet",
    { "aria-label": name, class: kind },
    h(
      "header",
      h("h2", name),
      h("span.quiet", about, about && who && " · ", who),
      hidden && hiddenMark(),
      live && kind === "character" && !seat.shared && exportButton(seat, subject),
      !seat.shared &&
        id &&
        iconButton("history", `History of ${name}`, () => openHistory(seat, id)),
      live && menu && iconButton("more", `More for ${name}`, menu),
    ),
    body,
  );
}

/** A name and its value. One that is `spent` has run out, as Health does. */
export const stat = (name, value, changed, spent) =>
  h(
    spent ? "span.stat.spent" : "span.stat",
    { class: changed && "changed" },
    h("span", name),
    " ",
    h("b", value),
  );
