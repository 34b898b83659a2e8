// What if something had been recorded just before an entry?

import { openCommand } from "../commands/form.js";
import { openPalette } from "../commands/palette.js";
import { changeList } from "../components/changes.js";
import { button } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { fetched } from "../components/fetched.js";
import { icon } from "../components/icon.js";
import { whileShown } from "../components/live.js";
import { h } from "../core/dom.js";
import { words } from "../core/words.js";
import { gameOf } from "../games/index.js";
import { isPlaceable } from "./amend.js";
import { placeOf, played } from "./played.js";
import { openRemedy } from "./remedies.js";
import { affectedList } from "./what-if.js";

/** The entry that a forgotten one would follow. An amendment counts in the place that it took. */
const preceding = (entry) => placeOf(entry)[0] - 1;

/** A dialog with a button for each thing that is often forgotten, and one for any other command. */
async function openForgotten(seat, entry) {
  const then = await seat.at(preceding(entry));
  let insert;
  const whatIf = fetched(() => supposing(seat, insert, preceding(entry), whatIf.update));
  whileShown(seat, whatIf.node, () => insert && whatIf.update());
  const suppose = (command) => {
    insert = command;
    return whatIf.update();
  };
  const { character, element } = played(entry) ?? {};
  const another = () =>
    openPalette(seat, {
      title: "What else was forgotten?",
      fit: isPlaceable,
      then,
      pick: ({ type }) =>
        openCommand(seat, { type, character, element }, { verb: "What if?", then, send: suppose }),
    });
  const slips = gameOf(seat)
    .slips(entry)
    .map(([text, command]) => button(text, () => suppose(command)));
  openDialog(`What was forgotten before entry ${entry.number}?`, () => [
    h("blockquote", entry.text),
    h(
      "div.row.small",
      slips,
      button(slips.length ? "Something else…" : "Choose a command…", another),
      gameOf(seat).unrecorded(seat),
    ),
    whatIf.node,
  ]);
}

async function supposing(seat, insert, after, redraw) {
  const supposed = await seat.ask("/what-if", { insert, after });
  const { inserted, affected, recorded_by } = supposed;
  return [
    recorded_by
      ? [h("p.row.remedied", icon("check"), `Recorded in entry ${recorded_by}.`), h("p", inserted)]
      : h("p", h("b", "Suppose: "), inserted ?? words(insert.type)),
    affectedList(seat, affected, redraw),
    !recorded_by && recording(seat, supposed, redraw),
  ];
}

/** What the forgotten command would leave on the sheets, and the offer to record it in its place. */
function recording(seat, { changes, record }, redraw) {
  const lasting = (changes) =>
    changes.length > 0 && [h("h3", "It would still show today"), changeList(seat, changes)];
  async function preview({ command: insert, after }) {
    const { inserted, changes } = await seat.ask("/what-if", { insert, after });
    const where = `It will count from just after entry ${after}. Later entries stay as played.`;
    return h("div.well", h("p", inserted), h("p.quiet", where), lasting(changes));
  }
  const open = () => openRemedy(seat, "Record it now", record, preview, redraw);
  return h(
    "section.stack",
    lasting(changes),
    record && h("div.row.small", button("Record it now", open)),
  );
}

export const forgottenButton = (seat, entry, options) =>
  seat.can("void") &&
  preceding(entry) > 0 &&
  button("What was forgotten?", () => openForgotten(seat, entry), options);
