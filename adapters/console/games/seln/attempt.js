// One character's roll: their options, the odds with each, and then the server's dice or their own.

import { answer } from "../../components/answer.js";
import { button, form, problemSlot, submit } from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { dice } from "../../components/die.js";
import { forecast } from "../../components/odds.js";
import { tell } from "../../components/toast.js";
import { h } from "../../core/dom.js";
import { notation } from "../../core/words.js";
import { bonusTerms } from "./arithmetic.js";
import { elementChips } from "./elements.js";
import { faceInputs } from "./faces.js";
import { options } from "./options.js";

export function openAttempt(seat, title, command, elements) {
  openDialog(`${title}: ${seat.nameOf(command.character)}`, (close) =>
    attempt(seat, command, { elements, done: close }),
  );
}

/** `command` lacks only the player's choices. `extra` is another button, such as Decline. */
export function attempt(seat, command, { elements = [command.element], done, extra } = {}) {
  const which = elementChips(command.element, elements);
  const choices = options(seat, command.character, which.read, () => odds.update());
  const chosen = () => ({ ...command, element: which.read(), ...choices.read() });
  const send = (fields) => tell(seat.send({ ...chosen(), ...fields })).then(done);
  const faces = faceInputs();
  const typed = h(
    "details",
    h("summary", "Type my dice"),
    form(
      () => send({ dice: faces.read() }),
      h("div.row", faces.node, submit("Record")),
      problemSlot(),
    ),
  );
  const odds = answer(async () => {
    choices.draw();
    const { element, standard } = chosen();
    const preview = await seat.ask("/preview", chosen());
    typed.hidden = standard || !preview.pool.length;
    faces.draw(preview.pool);
    const pool = h(
      "span.term",
      dice(preview.pool, null, element),
      h("small", notation(preview.pool)),
    );
    return [h("div.sum", pool, bonusTerms(preview.bonuses)), forecast(preview)];
  });
  const roll = button("Roll", send, { look: "primary" });
  // Not a form: Enter in an option must not throw the dice, for there is one try.
  const main = h(
    "div.stack",
    { role: "form", oninput: odds.update },
    elements.length > 1 && which.node,
    odds.node,
    choices.node,
    problemSlot(),
    h("div.actions.roll", extra, roll),
  );
  odds.update();
  return h("div.stack", main, typed);
}
