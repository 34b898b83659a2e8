// Blows: a Resistance that was made under a method without points cannot be struck until it has some.

import { formButton } from "../../commands/buttons.js";

const WITH_POINTS = ["established", "feelings"];
const POINTS = { type: "integer", minimum: 1, maximum: 100, label: "Points", description: "" };

/** A button for each Resistance of an Opposition that needs points under today's method. */
export function pointButtons(seat, { id, name, resistances = [] }) {
  if (!WITH_POINTS.includes(seat.state.rules.method)) return [];
  const offer = (resistance) => {
    const title = `Give points to ${name}’s ${resistance.name}`;
    return formButton(
      seat,
      title,
      { type: "adjust" },
      {
        look: "primary",
        title,
        verb: "Give them",
        summary: "Under this method, a Resistance cannot be struck until it has points.",
        fixed: {
          path: `table.oppositions.${id}.resistances.${resistance.name}.points`,
          character: null,
        },
        schemas: { value: POINTS },
      },
    );
  };
  return resistances
    .filter(({ status, points }) => status === "standing" && points === null)
    .map(offer);
}
