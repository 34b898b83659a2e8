// The house rules, each changed by a control of its own.

import { formButton } from "../commands/buttons.js";
import { prose } from "../commands/schema.js";
import { h } from "../core/dom.js";
import { spoken, words } from "../core/words.js";
import { fieldOffer } from "../games/offers/index.js";
import { pointButtons } from "../games/plain/points.js";

/** A row for each rule, and one for whatever the rules leave to be done. */
export function ruleRows(seat) {
  const due = seat.things.flatMap((thing) => pointButtons(seat, thing));
  return [
    Object.entries(seat.state.rules).map(([name, value]) => ruleRow(seat, name, value)),
    due.length > 0 && h("li", h("div.row.small", due)),
  ];
}

function ruleRow(seat, name, value) {
  const { default: _usual, description = "", ...schema } = seat.system.rules.properties[name];
  const offer = fieldOffer(seat, "adjust", name);
  const title = `Change ${words(name)}`;
  const change = formButton(
    seat,
    "Change",
    { type: "adjust" },
    {
      label: title,
      title,
      verb: "Change it",
      summary: prose(description),
      fixed: { path: `table.rules.${name}`, character: null },
      schemas: { value: { ...schema, label: words(name), description: "", offer } },
      values: { value },
    },
  );
  const told = new Map(offer.from?.()).get(value) ?? spoken(value);
  const meaning = schema.type === "boolean" && h("small.meaning", prose(description));
  return h("li.small", h("p", h("b", words(name)), " ", h("small", told), meaning), change);
}
