// What a player can choose before a roll.

import { button, checkbox, labelled, numberInput, select } from "../../components/controls.js";
import { tell } from "../../components/toast.js";
import { fill, h } from "../../core/dom.js";
import { inWords, signed } from "../../core/words.js";

const CATEGORIES = ["circumstantial", "art", "equipment", "boon", "attribute"];

/** What the sheet allows in the chosen element. `draw` follows a change of either. */
export function options(seat, id, element, changed) {
  const standard = checkbox();
  const bonus = numberInput({ placeholder: 0 });
  const category = select(inWords(CATEGORIES));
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
