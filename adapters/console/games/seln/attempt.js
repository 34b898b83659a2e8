// One character's roll: their options, the odds with each, and then the server's dice or their own.

import { answer } from "../../components/answer.js";
import {
  button,
  checkbox,
  form,
  labelled,
  numberInput,
  problemSlot,
  select,
  submit,
} from "../../components/controls.js";
import { openDialog } from "../../components/dialog.js";
import { dice } from "../../components/die.js";
import { forecast } from "../../components/odds.js";
import { tell } from "../../components/toast.js";
import { fill, h, patch } from "../../core/dom.js";
import { notation, signed, words } from "../../core/words.js";
import { bonusTerms } from "./arithmetic.js";
import { elementChips } from "./elements.js";

const CATEGORIES = ["circumstantial", "art", "equipment", "boon", "attribute"];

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
  const faces = h("div.faces");
  const typed = h(
    "details",
    h("summary", "Type my dice"),
    form(
      () => send({ dice: [...faces.querySelectorAll("input")].map((face) => Number(face.value)) }),
      h("div.row", faces, submit("Record")),
      problemSlot(),
    ),
  );
  const odds = answer(async () => {
    choices.draw();
    const { element, standard } = chosen();
    const preview = await seat.ask("/preview", chosen());
    typed.hidden = standard || !preview.pool.length;
    patch(
      faces,
      preview.pool.map((sides, index) => [[sides, index], () => faceInput(sides, index)]),
    );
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

/** The 0 on a d10 is its 10. */
const faceInput = (sides, index) =>
  numberInput({
    min: sides === 10 ? 0 : 1,
    max: sides,
    required: true,
    inputmode: "numeric",
    placeholder: `d${sides}`,
    "aria-label": `Die ${index + 1}, a d${sides}`,
  });

/** What the sheet allows in the chosen element. `draw` follows a change of either. */
function options(seat, id, element, changed) {
  const standard = checkbox();
  const bonus = numberInput({ placeholder: 0 });
  const category = select(CATEGORIES.map((name) => [name, words(name)]));
  const [offers, effort] = [h("div.row"), h("div.fields")];
  let own;

  function draw() {
    const character = seat.character(id);
    const ki = character.elements[element()];
    const key = [element(), ki, character.compensation_ki];
    if (JSON.stringify(key) === own?.key) return;
    own = { key: JSON.stringify(key), ...kiOptions(ki) };
    const convert = { type: "convert_compensation_ki", character: id, element: element() };
    const converts = !ki.bonus_ki && character.compensation_ki > 0;
    const offer = () => tell(seat.send(convert)).then(changed);
    fill(
      offers,
      ki.bonus_ki && labelled("Add my Bonus Ki", own.bonusKi),
      converts && button("Turn a Compensation Ki into a Bonus Ki", offer),
    );
    fill(
      effort,
      labelled("Effort", own.count),
      own.synced.map(({ node }) => node),
    );
  }

  const read = () => ({
    bonus_ki: own.bonusKi.checked,
    ki: Number(own.count.value) || undefined,
    standard: standard.checked,
    without: own.synced.filter(({ box }) => !box.checked).map(({ name }) => name),
    bonuses: Number(bonus.value) ? [{ category: category.value, value: Number(bonus.value) }] : [],
  });
  const more = h(
    "details",
    h("summary", "More options"),
    h(
      "div.stack",
      effort,
      h("div.fields", labelled("Another bonus", bonus), labelled("Its category", category)),
      labelled("Take the Standard Result", standard),
    ),
  );
  draw();
  return { node: [offers, more], draw, read };
}

function kiOptions(ki) {
  const unlocked = ki.ki - ki.locked;
  const fewer = Array.from(
    { length: Math.max(0, unlocked - 1) },
    (_, index) => unlocked - 1 - index,
  );
  const slack = fewer.map((count) => [count, `Slack off: ${count} Ki`]);
  const synced = ki.chakra
    .filter((chakra) => chakra.synced && !chakra.locked)
    .map(({ synced: { name, bonus } }) => {
      const box = checkbox({ checked: true });
      return { name, box, node: labelled(`${name} ${signed(bonus)} applies`, box) };
    });
  return { bonusKi: checkbox(), count: select([["", "All my Ki"], ...slack]), synced };
}
