// The foot of a sheet: its counters, its harm, its Boons and its Conditions.

import { formButton } from "../../commands/buttons.js";
import { stat } from "../../components/card.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { capital, dotted, signed, words } from "../../core/words.js";
import { figuresOf, tool, withTool } from "../../history/figure.js";
import { conditionTiles, lasting } from "./conditions.js";
import { hasKi, isHurt } from "./queries.js";

export function counters(seat, character, live, changed) {
  const { id, harm, compensation_ki: owed } = character;
  const figure = figuresOf(seat, id);
  /** A value, and beside it the button for the form that changes it. */
  const tile = (name, value, path, verb, command) => {
    const look = tool(`${verb} ${character.name}’s ${name}`);
    const isSpent = path === "counters.health" && !character.counters.health;
    return withTool(
      figure(path, stat(name, value, changed(path), isSpent)),
      live && command && formButton(seat, icon("edit"), { ...command, character: id }, look),
    );
  };
  const counter = ([name, value]) => {
    const isVital = name === "aura" || name === "health";
    const shown = isVital ? `${value}/${character[`${name}_limit`]}` : value;
    const command = { type: "change_counter", counter: name };
    const path = `counters.${name}`;
    const isShown = (isVital ? hasKi(character) || isHurt(character) : value > 0) || changed(path);
    return isShown && tile(words(name), shown, path, "Change", command);
  };
  const boon = ([name, held]) => {
    const told = dotted(signed(held.bonus), held.element && capital(held.element), lasting(held));
    return tile(name, told, `boons.${name}`, "Remove", { type: "remove_boon", boon: name });
  };
  const convert = owed > 0 && { type: "convert_compensation_ki" };
  const end = { type: "end_condition", character: id };
  return h(
    "footer.stats",
    Object.entries(character.counters).map(counter),
    harm !== "healthy" &&
      h(
        "span.condition",
        figure("harm", stat("", capital(harm), changed("harm"), harm === "downed")),
      ),
    // Shown at 0 too, since that is when a player asks where it went.
    (owed > 0 || !character.npc) &&
      tile("Compensation Ki", owed, "compensation_ki", "Convert", convert),
    Object.entries(character.boons).map(boon),
    conditionTiles(seat, character, { live, changed, command: end }),
    live && hasKi(character) && sheetButtons(seat, character),
  );
}

/** What is most often done to a sheet, besides its Ki. */
function sheetButtons(seat, character) {
  const { id, name, counters, health_limit, harm } = character;
  const offer = (text, label, type, fields) =>
    formButton(seat, text, { type, character: id, ...fields }, { look: "quiet", label });
  const counter = counters.health < health_limit ? "health" : "aura";
  return h(
    "div.row.small.usual",
    offer("Damage", `Damage ${name}`, "damage"),
    offer("Heal", `Heal ${name}`, "heal", { counter }),
    harm !== "healthy" && offer("Wound", `Wound ${name}`, "wound"),
    offer("Give", `Give ${name} an item`, "give_item"),
    counters.essence > 0 && offer("Learn an Art", `Learn an Art: ${name}`, "learn_art"),
  );
}
