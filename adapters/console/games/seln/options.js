// What a player can choose before a roll.

import {
  button,
  checkbox,
  labelled,
  numberInput,
  select,
  setOptions,
} from "../../components/controls.js";
import { toastEntry } from "../../components/toast.js";
import { h, patch } from "../../core/dom.js";
import { inWords, signed } from "../../core/words.js";
import { chakraName } from "./elements.js";
import { mayTakeStandard } from "./queries.js";

const CATEGORIES = ["circumstantial", "art", "equipment", "boon", "attribute"];

/**
 * What the sheet allows in the chosen element. Call `draw` when either changes. A choice that the
 * sheet no longer allows stays in view, so that the preview can say why it is refused.
 */
export function options(seat, id, element, changed) {
  const [standard, bonusKi] = [checkbox(), checkbox()];
  const count = select([]);
  const bonus = numberInput({ placeholder: 0 });
  const category = select(inWords(CATEGORIES));
  const [offers, effort] = [h("div.row"), h("div.fields")];
  const takeStandard = labelled("Take the Standard Result", standard);
  const without = new Set();
  const ki = () => seat.character(id).elements[element()];

  const send = (command) =>
    toastEntry(seat.send({ ...command, character: id, element: element() }));

  async function convert() {
    await send({ type: "convert_compensation_ki" });
    bonusKi.checked = true;
    await changed();
  }

  /** No roll can be made until a lock has its Chakra. */
  function chakraChoice() {
    const offer = (chakra, index) =>
      !chakra.locked &&
      button(`Lock ${chakraName(chakra, index)}`, () =>
        send({ type: "choose_chakra", chakra: index + 1 }),
      );
    return h("div.row", { role: "group", "aria-label": "Chakra to lock" }, ki().chakra.map(offer));
  }

  function applies({ name, bonus }) {
    const oninput = () => (box.checked ? without.delete(name) : without.add(name));
    const box = checkbox({ checked: !without.has(name), oninput });
    return labelled(`${name} ${signed(bonus)} applies`, box);
  }

  function draw() {
    const converts = !ki().bonus_ki && seat.character(id).compensation_ki > 0;
    patch(offers, [
      ki().chakra_to_choose > 0 && [ki().chakra, chakraChoice],
      (ki().bonus_ki || bonusKi.checked) && ["add", () => labelled("Add my Bonus Ki", bonusKi)],
      converts && ["convert", () => button("Turn a Compensation Ki into a Bonus Ki", convert)],
    ]);
    takeStandard.hidden = !mayTakeStandard(seat) && !standard.checked;
    setOptions(count, efforts(ki(), Number(count.value)));
    patch(effort, [
      ["effort", () => labelled("Effort", count)],
      ...synced(ki()).map((art) => [art, () => applies(art)]),
    ]);
  }

  const read = () => ({
    bonus_ki: bonusKi.checked,
    ki: Number(count.value) || undefined,
    standard: standard.checked,
    without: [...without].filter((name) => synced(ki()).some((art) => art.name === name)),
    bonuses: Number(bonus.value) ? [{ category: category.value, value: Number(bonus.value) }] : [],
  });
  const more = h(
    "details",
    h("summary", "More options"),
    h(
      "div.stack",
      effort,
      h("div.fields", labelled("Another bonus", bonus), labelled("Its category", category)),
      takeStandard,
    ),
  );
  draw();
  return { node: [offers, more], draw, read };
}

const synced = (ki) =>
  ki.chakra.filter((chakra) => chakra.synced && !chakra.locked).map((chakra) => chakra.synced);

function efforts(ki, chosen) {
  const most = Math.max(ki.ki - ki.locked - 1, chosen);
  const fewer = Array.from({ length: most }, (_, index) => most - index);
  return [["", "All my Ki"], ...fewer.map((count) => [count, `Slack off: ${count} Ki`])];
}
