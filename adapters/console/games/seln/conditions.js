// Conditions, as tiles on a character's card or a foe's.

import { formButton } from "../../commands/buttons.js";
import { stat } from "../../components/card.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { capital, counted, dotted } from "../../core/words.js";
import { figuresOf, tool, withTool } from "../../history/figure.js";
import { ATTRIBUTES } from "./elements.js";

const UNTIL = { next_turn: "until next Turn", scene_end: "this Scene" };

/** How long a Condition or a Boon has left, if it ends by itself. */
export const lasting = ({ rounds, until }) => (rounds ? counted(rounds, "Round") : UNTIL[until]);

/** `command` is the one that ends a Condition, lacking only the Condition's name. */
export function conditionTiles(seat, bearer, { live, changed = () => false, command }) {
  const figure = figuresOf(seat, bearer.id);
  return Object.entries(bearer.conditions).map(([condition, held]) => {
    const { severity, halves, binds, difficulty } = held;
    const path = `conditions.${condition}`;
    const told = dotted(
      severity > 0 && `Severity ${severity}`,
      halves && `${ATTRIBUTES[halves]} halved`,
      binds && `binds ${capital(binds)}`,
      difficulty && `Difficulty ${difficulty}`,
      lasting(held),
    );
    const control = (content, verb, given) =>
      formButton(
        seat,
        content,
        { ...given, condition },
        tool(`${verb} ${bearer.name}’s ${condition}`),
      );
    const treat = command.character && severity > 0 && { ...command, type: "treat" };
    const controls = live
      ? [treat && control("Treat", "Treat", treat), control(icon("close"), "End", command)]
      : [];
    return h(
      "span.condition",
      withTool(
        figure(path, stat(condition, told, changed(path))),
        controls.some(Boolean) && controls,
      ),
    );
  });
}
