// What if something had been recorded just before an entry?

import { openCommand } from "../commands/form.js";
import { openPalette } from "../commands/palette.js";
import { answer } from "../components/answer.js";
import { changeList } from "../components/changes.js";
import { button } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { h } from "../core/dom.js";
import { words } from "../core/words.js";
import { gameOf } from "../games/index.js";
import { affectedList, openRemedy } from "./what-if.js";

const NOT_OF_PLAY = ["void", "undo"];

/** The game's likeliest slips are a click each, and any other command is a form away. */
function openForgotten(seat, entry) {
  let insert;
  const outlook = answer(() => supposing(seat, insert, entry.number - 1, outlook.update));
  const suppose = (command) => {
    insert = command;
    return outlook.update();
  };
  const { character, element } = entry.command ?? {};
  const another = () =>
    openPalette(seat, {
      title: "What else was forgotten?",
      fit: (spec) => spec.voidable && !NOT_OF_PLAY.includes(spec.type),
      pick: ({ type }) =>
        openCommand(seat, { type, character, element }, { verb: "What if?", send: suppose }),
    });
  const slips = gameOf(seat)
    .slips(seat, entry)
    .map(([text, command]) => button(text, () => suppose(command)));
  openDialog(`What was forgotten before entry ${entry.number}?`, () => [
    h("blockquote", entry.text),
    h(
      "div.row.small",
      slips,
      button(slips.length ? "Something else…" : "Choose a command…", another),
    ),
    outlook.node,
  ]);
}

async function supposing(seat, insert, after, mended) {
  const { inserted, affected, changes } = await seat.ask("/what-if", { insert, after });
  const record = () => openRemedy(seat, "Record it now", insert, () => lasting.remove());
  const lasting = h(
    "section.stack",
    h("h3", "It would still show today"),
    changeList(seat, changes),
    h("div.row.small", button("Record it now", record)),
  );
  return [
    h("p", h("b", "Suppose: "), inserted ?? words(insert.type)),
    affectedList(seat, affected, mended),
    changes.length > 0 && lasting,
  ];
}

export const forgottenButton = (seat, entry, options) =>
  seat.can("void") &&
  entry.number > 1 &&
  button("What was forgotten?", () => openForgotten(seat, entry), options);
