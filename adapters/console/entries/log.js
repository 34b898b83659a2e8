import { entryButton } from "../commands/buttons.js";
import { shorthand } from "../commands/shorthand.js";
import { button } from "../components/controls.js";
import { icon } from "../components/icon.js";
import { fill, h, patch } from "../core/dom.js";
import { gameOf } from "../games/index.js";
import { amendButton } from "./amend.js";
import { entryItem } from "./entry.js";
import { dueButtons } from "./remedies.js";
import { canReveal, revealEntryButton } from "./reveal.js";
import { undoButtons } from "./undo.js";
import { canVoid, openVoid } from "./void.js";

/** The running log, newest first, under the shorthand box. `extra` draws a button beside Undo. */
export function runningLog(seat, extra) {
  const list = h("ol.entries", { "aria-label": "Log" });
  const undoing = h("div.row.small");
  const node = h(
    "aside.card.log",
    h("header", h("h2", "Log"), h("a", { href: seat.href("audit") }, "Whole history")),
    !seat.shared && seat.me.commands.length > 0 && shorthand(seat),
    seat.runsTable && undoing,
    list,
  );

  function part(entry) {
    const next = gameOf(seat).followUps(seat, entry).filter(Boolean);
    const footer = () => [dueButtons(seat, entry), h("div.row.small.due", next)];
    const { flags, archived } = seat.state;
    return [
      [entry, flags, archived, canReveal(seat, entry, seat.log), next.map((b) => b.textContent)],
      () => entryItem(seat, entry, { actions: tools(seat, entry), footer: footer() }),
    ];
  }

  function draw() {
    fill(undoing, extra?.(), undoButtons(seat));
    patch(list, seat.log.map(part));
  }

  return { node, draw };
}

/** The small buttons beside an entry. */
function tools(seat, entry) {
  const tool = (verb) => ({ look: "tool", label: `${verb} entry ${entry.number}` });
  return h(
    "div.tools",
    gameOf(seat).entryTools(seat, entry),
    revealEntryButton(seat, icon("eye"), entry, seat.log, tool("Reveal")),
    amendButton(seat, icon("amend"), entry, tool("Amend")),
    canVoid(seat, entry) && button(icon("undo"), () => openVoid(seat, entry), tool("Undo")),
    !seat.runsTable && entryButton(seat, icon("flag"), "flag", entry, tool("Flag")),
  );
}
