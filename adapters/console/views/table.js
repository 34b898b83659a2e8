// The Table: every sheet, live, with the running log beside it.

import { formButton, openPalette, sendButton } from "../commands/form.js";
import { board, sceneBar } from "../components/board.js";
import { button } from "../components/controls.js";
import { icon } from "../components/icon.js";
import { fill, h } from "../core/dom.js";
import { entryLink } from "../entries/entry.js";
import { runningLog } from "../entries/log.js";
import { gameOf } from "../games/index.js";

export function tableView(seat) {
  const head = sceneBar(seat, () => buttons(seat));
  const flags = h("div.stack");
  const table = board(seat);
  const log = runningLog(seat);

  function draw() {
    head.draw();
    fill(flags, seat.runsTable && seat.state.flags.map((flag) => flagRow(seat, flag)));
    table.draw(seat.state, { live: true });
    log.draw();
  }

  return {
    node: h("div.with-log", h("div.stack.roomy", head.node, flags, table.node), log.node),
    draw,
  };
}

function buttons(seat) {
  if (seat.shared || !seat.me.commands.length) return null;
  const all = button("More", () => openPalette(seat), { label: "More commands" });
  if (!seat.state.running) {
    return [
      formButton(seat, "Start a Session", { type: "start_session" }, { look: "primary" }),
      formButton(seat, "New character", { type: "create_character" }),
      all,
    ];
  }
  return [
    gameOf(seat).buttons(seat),
    formButton(seat, "End the Scene", { type: "end_scene" }),
    formButton(seat, "End the Session", { type: "end_session" }, { look: "wide-only" }),
    all,
  ];
}

const flagRow = (seat, { flag, flagged, by, reason }) =>
  h(
    "div.flag.row.small",
    icon("flag"),
    h("p", h("b", by), " flags ", entryLink(seat, flagged), reason && [" ", h("q", reason)]),
    sendButton(seat, "Close the flag", { type: "close_flag", entry: flag }),
  );
