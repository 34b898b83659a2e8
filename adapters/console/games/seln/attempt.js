// One character's roll: their options, the odds with each, and then the server's dice or their own.

import { button, chips, form, problemSlot, submit } from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { dice } from "../../components/die.js";
import { livePreview, whileShown } from "../../components/live.js";
import { forecast, gist } from "../../components/odds.js";
import { toastEntry } from "../../components/toast.js";
import { fill, h } from "../../core/dom.js";
import { byName, notation } from "../../core/words.js";
import { bonusTerms, term } from "./arithmetic.js";
import { elementChips, elementOptions } from "./elements.js";
import { faceInputs } from "./faces.js";
import { options } from "./options.js";

export function openAttempt(seat, title, command, elements) {
  openDialog(`${title}: ${seat.nameOf(command.character)}`, (close) =>
    attempt(seat, command, { elements: () => elements ?? [command.element], done: close }),
  );
}

/** Open a roll by one of several `characters`. `commandFor` gives the roll of the one chosen. */
export function openAttemptAmong(seat, title, characters, commandFor, { elements, more } = {}) {
  const who = chips("Who", byName(characters), characters[0].id);
  const holder = h("div.contents");
  who.node.hidden = characters.length < 2;
  openDialog(who.node.hidden ? `${title}: ${characters[0].name}` : title, (done) => {
    function draw() {
      const command = commandFor(seat.character(who.read()));
      const choice = () => elements ?? [command.element];
      fill(holder, attempt(seat, command, { elements: choice, done, more, versus: true }));
    }
    who.node.onchange = draw;
    draw();
    return [who.node, holder];
  });
}

/**
 * `command` lacks only the player's choices, and `elements` gives those to choose from just now.
 * `extra` is another button, such as Decline. `more` is `{ node, read }`, for other dice to type.
 * `versus` adds the Difficulty, where nothing else in view gives it with its Penalties.
 */
export function attempt(seat, command, { elements, done, extra, more, versus }) {
  const which = elementChips(command.element, elements());
  const choices = options(seat, command.character, which.read, () => odds.update());
  const chosen = () => ({ ...command, element: which.read(), ...choices.read() });
  const send = (fields) =>
    odds
      .guard((expect) => toastEntry(seat.send({ ...chosen(), ...fields }, { expect })))
      .then(done);
  const faces = faceInputs();
  const typed = h(
    "details",
    h("summary", "Type my dice"),
    form(
      () => send({ dice: faces.read(), ...more?.read() }),
      more?.node,
      h("div.row", faces.node, submit("Record")),
      problemSlot(),
    ),
  );
  const odds = livePreview(seat, chosen, async (asked) => {
    const { element, standard } = asked;
    const preview = await seat.ask("/preview", asked);
    typed.hidden = standard || !preview.pool.length;
    faces.draw(preview.pool);
    const pool = h(
      "span.term",
      dice(preview.pool, null, element),
      h("small", notation(preview.pool)),
    );
    return [
      h(
        "div.sum",
        { "data-gist": gist(preview) },
        pool,
        bonusTerms(preview.bonuses),
        versus && preview.difficulty && term(`vs ${preview.difficulty}`, "Difficulty"),
      ),
      forecast(preview),
    ];
  });
  function draw() {
    which.offer(elementOptions([...new Set([...elements(), which.read()])]));
    which.node.hidden = which.node.elements.length < 2;
    choices.draw();
  }
  function oninput() {
    draw();
    odds.update();
  }
  const roll = button("Roll", send, { look: "primary" });
  // Not a form: Enter in an option must not throw the dice, for there is one try.
  const main = h(
    "div.stack",
    { role: "form", oninput },
    which.node,
    odds.node,
    choices.node,
    problemSlot(),
    h("div.actions.roll", extra, roll),
  );
  whileShown(seat, main, draw);
  oninput();
  return h("div.stack", main, typed);
}
