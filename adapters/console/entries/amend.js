// Recording what was meant, in the place where it belonged.

import { Problem } from "../client.js";
import { openCommand } from "../commands/form.js";
import { openPalette } from "../commands/palette.js";
import { isNesting } from "../commands/schema.js";
import { sendCommand } from "../commands/sending.js";
import {
  button,
  form,
  labelled,
  numberInput,
  problemSlot,
  submit,
} from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { h } from "../core/dom.js";
import { words } from "../core/words.js";
import { flagCloser } from "./flag-closer.js";
import { isVoid, placeOf, played } from "./played.js";
import { canVoid } from "./void.js";

/** Whether a kind of command can be put into the past. */
export const isPlaceable = (spec) => spec.voidable && !isVoid(spec) && !isNesting(spec);

// Sessions and Scenes begin, end and get their titles only in the present.
const isOfTheClock = ({ events }) =>
  events.some(({ type }) => /^(session|scene)_(started|titled|ended)$/.test(type));

// Amending a player's whisper would turn it into the Storyteller's own.
const isPlayersWhisper = ({ events }) =>
  events.some(({ type, to }) => type === "whispered" && !to?.length);

const canAmend = (seat, entry) =>
  seat.can("amend") &&
  canVoid(seat, entry) &&
  ![isVoid, isOfTheClock, isPlayersWhisper].some((test) => test(entry));

export const amendButton = (seat, content, entry, options) =>
  canAmend(seat, entry) && button(content, () => openAmend(seat, entry), options);

/** The entry's own form, filled in. It has no odds, which would be those of today's sheet. */
async function openAmend(seat, entry) {
  const [number, inserted] = placeOf(entry);
  const then = await seat.at(inserted ? number : number - 1);
  const { type, ...values } = played(entry);
  // A player's own `create_character` names no player, and the Storyteller's must.
  values.player ??= entry.events.find((event) => event.type === "character_created")?.sheet.player;
  const flag = flagCloser(seat, entry.number);
  const shared = {
    title: `Amend entry ${entry.number}`,
    about: entry,
    note: facesNote(entry),
    schemas: { dice: { description: "Without them, the old faces are kept if they fit" } },
    verb: "Amend it",
    then,
    send: (command) =>
      sendCommand(seat, { type: "amend", entry: entry.number, command }).then(flag.close),
    extra: () => flag.node,
  };
  const another = (close) =>
    openPalette(seat, {
      title: "What was meant?",
      fit: isPlaceable,
      then,
      pick(spec) {
        close();
        openCommand(
          seat,
          { type: spec.type },
          { ...shared, values: { character: values.character } },
        );
      },
    });
  const extra = (close) => [
    flag.node,
    button("Another command…", () => another(close), { look: "quiet" }),
  ];
  openCommand(seat, { type }, { ...shared, values, extra });
}

/** A note of the faces that nobody typed, since the command, and so the form, lacks them. */
function facesNote({ throws }) {
  const untyped = throws.filter((thrown) => thrown.dice_from === "server" || thrown.of);
  const faces = untyped.map(({ dice }) => dice.join(", ")).join("; ");
  const kept =
    "Leave the dice blank to keep them. If they do not fit the new pool, the server rolls.";
  return untyped.length > 0 && `The faces were ${faces}. ${kept}`;
}

async function amendAt(seat, number) {
  const entry = await seat.get(`/entries/${number}`);
  if (!canAmend(seat, entry))
    throw new Problem({ detail: `Entry ${number} cannot be amended: ${entry.text}` });
  await openAmend(seat, entry);
}

async function insertAt(seat, after) {
  const then = await seat.at(after);
  const title = `Insert after entry ${after}`;
  const send = (command) => sendCommand(seat, { type: "insert", after, command });
  const pick = ({ type }) => openCommand(seat, { type }, { title, verb: "Insert it", then, send });
  openPalette(seat, { title, fit: isPlaceable, then, pick });
}

const PLACINGS = { amend: ["Entry", amendAt], insert: ["After entry", insertAt] };

/** `amend` or `insert` from the palette: first the entry, and then the form of what was meant. */
export function openPlacing(seat, type) {
  const [label, proceed] = PLACINGS[type];
  const number = numberInput({ required: true, min: 1 });
  openDialog(words(type), (close) =>
    form(
      () => proceed(seat, Number(number.value)).then(close),
      labelled(label, number),
      problemSlot(),
      h("div.actions", submit("Next")),
    ),
  );
}
