// A player's own seat, made for a phone: what waits for me, how it went, and my sheet.

import { entryButton, formButton, freeRollButton } from "../commands/buttons.js";
import { moreButton } from "../commands/palette.js";
import { sheets } from "../components/board.js";
import { sceneBar } from "../components/scene.js";
import { dependingOn, h, patch } from "../core/dom.js";
import { moment } from "../core/words.js";
import { entryLink, marks } from "../entries/entry.js";
import { runningLog } from "../entries/log.js";
import { latestPlayed, placeOf } from "../entries/played.js";
import { gameOf } from "../games/index.js";
import { ownButtons } from "../members/own-buttons.js";
import { whispersButton } from "../whispers/dialog.js";
import { unreadCards } from "../whispers/unread.js";

export function playerView(seat) {
  const game = gameOf(seat);
  const head = sceneBar(seat, () => [
    seat.state.running && [game.buttons(seat), freeRollButton(seat)],
    whispersButton(seat),
    moreButton(seat),
  ]);
  const whispers = h("section.stack", { "aria-label": "New whispers", "aria-live": "polite" });
  const turns = h("section.stack", { "aria-label": "Turns" });
  const waiting = h("section.stack", { "aria-label": "Waiting for me", "aria-live": "polite" });
  const around = h("section.stack", { "aria-label": "On the table" });
  const latest = h("div.stack");
  const mine = h("section.stack", { "aria-label": "My characters" });
  const log = runningLog(seat);
  const withRights = (parts) => dependingOn(seat.rights, parts);

  function draw() {
    const own = seat.me.characters.map((id) => seat.character(id)).filter(Boolean);
    const roll = latestPlayed(seat).find((entry) => isMyRoll(seat, entry));
    head.draw();
    const arrivals = () => waiting.childElementCount + whispers.childElementCount;
    const waited = arrivals();
    patch(whispers, unreadCards(seat));
    patch(waiting, game.waiting(seat));
    patch(turns, withRights(game.turns(seat, { live: true })));
    patch(around, withRights([...game.maps(seat, { live: true }), ...game.around(seat)]));
    patch(latest, roll ? [[[roll, seat.state.flags], () => lastRoll(seat, roll)]] : []);
    patch(mine, own.length ? sheets(seat, own, { live: true }) : [["none", () => nobody(seat)]]);
    log.draw();
    // Scroll up to a new call or whisper, unless the player is typing.
    if (arrivals() > waited && !document.activeElement.matches("input")) window.scrollTo(0, 0);
  }

  const column = h(
    "div.stack.roomy",
    head.node,
    whispers,
    turns,
    waiting,
    latest,
    around,
    mine,
    ownButtons(seat),
  );
  return { node: h("div.with-log.narrow", column, log.node), draw };
}

/** Only in this Scene: an older one would keep the sheet out of sight for nothing. */
function isMyRoll(seat, entry) {
  const original = seat.log.find(({ number }) => number === placeOf(entry)[0]);
  return (
    original &&
    moment(original) === moment(seat.state) &&
    entry.type !== "reveal" &&
    gameOf(seat)
      .rollers(entry)
      .some((id) => seat.me.characters.includes(id))
  );
}

function lastRoll(seat, entry) {
  const game = gameOf(seat);
  const stands = (later) => entry.followed_by.includes(later.number) && !later.voided_by;
  // A link follows the roll that opened it, but tells nothing more of that roll.
  const sequels = seat.log.filter((later) => stands(later) && later.type !== "take_link").reverse();
  const correction = sequels.findLast(({ number }) => entry.corrected_by.includes(number));
  // Another's outcome is theirs: an opponent's Success must not be shown as mine.
  const rolls = entry.rolls.filter(
    ({ character }) => !character || seat.me.characters.includes(character),
  );
  const flag = entryButton(seat, "Flag it", "flag", entry, { look: "quiet" });
  return h(
    "article.card",
    { "aria-label": "My last roll" },
    h("header", h("h2", "My last roll"), entryLink(seat, entry.number)),
    h("p", entry.text),
    game.arithmetic(seat, correction ?? entry),
    sequels.map(({ text }) => h("p.well", text)),
    h("div.row.small", marks(seat, { ...entry, rolls }), game.remedies(seat, entry), flag),
  );
}

const nobody = (seat) =>
  h(
    "div.empty.stack",
    h("p", "You have no character yet. Make one, or ask the Storyteller to hand you one."),
    formButton(seat, "Make my character", { type: "create_character" }, { look: "primary" }),
  );
