// The Table: every sheet, live, with the running log beside it.

import { formButton, freeRollButton } from "../commands/buttons.js";
import { moreButton } from "../commands/palette.js";
import { board } from "../components/board.js";
import { sceneBar } from "../components/scene.js";
import { h, patch } from "../core/dom.js";
import { flagRows } from "../entries/flags.js";
import { runningLog } from "../entries/log.js";
import { gameOf } from "../games/index.js";
import { whispersButton } from "../whispers/dialog.js";
import { unreadCards } from "../whispers/unread.js";

export function tableView(seat) {
  const head = sceneBar(seat, () => [buttons(seat), gameOf(seat).tallies(seat, true)]);
  const flags = h("section.stack", { "aria-label": "Flags" });
  const whispers = h("section.stack", { "aria-label": "New whispers", "aria-live": "polite" });
  const table = board();
  const log = runningLog(seat, () => whispersButton(seat, { look: "wide-only" }));

  function draw() {
    head.draw();
    if (seat.runsTable) {
      patch(flags, flagRows(seat));
      patch(whispers, unreadCards(seat));
    }
    table.draw(seat, { live: true });
    log.draw();
  }

  return {
    node: h("div.with-log", h("div.stack.roomy", head.node, whispers, flags, table.node), log.node),
    draw,
  };
}

function buttons(seat) {
  if (seat.shared || !seat.me.commands.length) return null;
  // On a wide screen it is above the log instead, where it costs the sheets no room.
  const whispers = seat.runsTable && whispersButton(seat, { look: "narrow-only" });
  const all = [whispers, moreButton(seat)];
  if (!seat.state.running) {
    return [
      formButton(seat, "Start a Session", { type: "start_session" }, { look: "primary" }),
      formButton(seat, "New character", { type: "create_character" }),
      gameOf(seat).interlude(seat),
      all,
    ];
  }
  return [
    gameOf(seat).buttons(seat),
    freeRollButton(seat),
    formButton(seat, "End the Scene", { type: "end_scene" }),
    formButton(seat, "End the Session", { type: "end_session" }, { look: "wide-only" }),
    all,
  ];
}
