// Wounds and Restraints, offered where the need for them shows.

import { entryButton, formButton } from "../../commands/buttons.js";
import { stat } from "../../components/card.js";
import { effects } from "../../components/changes.js";
import { button, labelled, numbersInput } from "../../components/controls.js";
import { h } from "../../core/dom.js";
import { byName, moment } from "../../core/words.js";
import { latestPlayed } from "../../entries/played.js";
import { openAttemptAmong } from "./attempt.js";
import { ELEMENTS, elementName } from "./elements.js";
import { atHand, canRestrain, hasKi, restraintsOn } from "./queries.js";

const attackIn = ({ events }) =>
  events.find(({ type }) => type === "foe_attacked" || type === "attack_resolved");

/** A button for each Wound that an entry calls for, until that character has been given one. */
export function woundButtons(seat, entry) {
  const calls = entry.events.filter(
    (event) => event.type === "harm_changed" && event.calls_for_wound,
  );
  if (!calls.length || !seat.runsTable) return [];
  const played = latestPlayed(seat);
  const place = played.findIndex(({ number }) => number === entry.number);
  const since = played.slice(0, place).flatMap(({ events }) => events);
  const isDue = ({ character }) =>
    place >= 0 &&
    seat.cast.some(({ id }) => id === character) &&
    !since.some((event) => event.type === "wound_inflicted" && event.character === character);
  const offer = ({ character }) => {
    const command = { type: "wound", character, element: attackIn(entry)?.element };
    return formButton(seat, `Give ${seat.nameOf(character)} a Wound`, command, { look: "primary" });
  };
  return calls.filter(isDue).map(offer);
}

const isHit = ({ rolls }) => ["hit", "success", "flourish"].includes(rolls[0]?.outcome);

/** An attack that hit has its target already. Any other roll may be set against anyone's Defense. */
export function restrainButton(seat, entry, look) {
  const attack = attackIn(entry);
  if (!canRestrain(entry) || (attack && !isHit(entry))) return null;
  const who = attack && (attack.type === "foe_attacked" ? attack.character : attack.foe);
  if (who && ![...seat.cast, ...seat.things].some((one) => one.id === who && !one.defeated))
    return null;
  const values = {
    who,
    element: entry.events.find(({ pool, element }) => pool && element)?.element,
  };
  const text = who ? `Restrain ${seat.nameOf(who)}` : "Restrain with it";
  return entryButton(seat, text, "restrain", entry, { look, values, foresee: effects });
}

/** Few hits restrain, so the log offers Restrain only on the latest. The Audit offers it on all. */
export function followUps(seat, entry) {
  if (!seat.runsTable) return [];
  const isLatest = () =>
    latestPlayed(seat).find((one) => attackIn(one) && isHit(one)) === entry &&
    moment(entry) === moment(seat.state) &&
    !seat.log.some(
      (one) => entry.followed_by.includes(one.number) && one.type === "restrain" && !one.voided_by,
    );
  return [
    ...woundButtons(seat, entry),
    attackIn(entry) && isLatest() && restrainButton(seat, entry, "quiet"),
  ];
}

/** A card for each Restraint that someone at this seat could try to undo, as parts for `patch`. */
export function restraints(seat) {
  if (!seat.state.running) return [];
  return seat.cast.flatMap((target) => {
    const allies = atHand(seat).filter(
      (one) => one !== target && hasKi(one) && seat.can("free_ally", one.id),
    );
    if (target.hidden || !allies.length) return [];
    return restraintsOn(target).map((held) => [
      [target.id, target.name, held, byName(allies)],
      () => restraintCard(seat, target, held, allies),
    ]);
  });
}

function restraintCard(seat, target, [condition, { binds, difficulty, severity }], allies) {
  const title = `Free ${target.name}`;
  const commandFor = ({ id }) => ({
    type: "free_ally",
    character: id,
    target: target.id,
    condition,
    element: binds,
  });
  const open = () =>
    openAttemptAmong(seat, title, allies, commandFor, { elements: ELEMENTS, more: severityDice() });
  return h(
    "article.card.call",
    { "data-element": binds, "aria-label": `${target.name}’s ${condition}` },
    h("header", h("h2", `${target.name} is restrained`), h("span.quiet", condition)),
    h(
      "div.row",
      elementName(binds),
      h("b", `Difficulty ${difficulty}`),
      stat("Severity", severity),
    ),
    h(
      "p.quiet",
      "An ally’s Success loosens it, a Flourish destroys it, and a Disaster tightens it.",
    ),
    h("div.row.small", button(title, open)),
  );
}

function severityDice() {
  const input = numbersInput({ pattern: "[1-6 ]*" });
  return {
    node: labelled("Severity dice", input, "A d6 for each Circle. Without them, the server rolls"),
    read: () => ({ severity_dice: input.value.match(/\d/g)?.map(Number) }),
  };
}
