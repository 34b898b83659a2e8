// Making amends for a mistake that is left to stand.

import { formButton } from "../../commands/buttons.js";
import { effects } from "../../components/changes.js";
import { remedyButton } from "../../entries/remedies.js";

const type = "settle_mistake";

const FORM = {
  foresee: effects,
  needs: ["fault", "size"],
  schemas: {
    fault: { description: "Whose mistake it was" },
    size: { enum: ["small", "large"], description: "" },
  },
};

/** A mistake from an `earlier` Session earns only a shrug. */
export function settleButton(seat, entry, earlier) {
  if (!seat.can(type) || entry.settled_by || !seat.spec(entry.type)?.voidable) return null;
  const command = { type, entry: entry.number };
  if (earlier) return remedyButton(seat, command);
  return formButton(seat, "Settle a mistake", command, { ...FORM, about: entry });
}

/** For something that was never recorded, and so has no entry. */
export const settleUnrecorded = (seat) =>
  formButton(seat, "Just settle it…", { type, entry: null }, { ...FORM, look: "quiet" });
