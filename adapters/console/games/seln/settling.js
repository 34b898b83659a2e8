// Making amends for a mistake that is left to stand.

import { formButton } from "../../commands/buttons.js";
import { openCommand } from "../../commands/form.js";
import { sendCommand } from "../../commands/sending.js";
import { effects } from "../../components/changes.js";
import { button } from "../../components/controls.js";
import { flagCloser } from "../../entries/flag-closer.js";
import { remedyButton } from "../../entries/remedies.js";

const type = "settle_mistake";

const FORM = {
  foresee: effects,
  needs: ["fault", "size"],
  schemas: { fault: { description: "Whose mistake it was" } },
};

/** A mistake from an `earlier` Session earns only a shrug. */
export function settleButton(seat, entry, earlier) {
  if (!seat.can(type) || entry.settled_by || !seat.spec(entry.type)?.voidable) return null;
  const command = { type, entry: entry.number };
  if (earlier) return remedyButton(seat, command);
  return button("Settle a mistake", () => {
    const flag = flagCloser(seat, entry.number);
    const send = (settlement) => sendCommand(seat, settlement).then(flag.close);
    openCommand(seat, command, { ...FORM, about: entry, send, extra: () => flag.node });
  });
}

/** For something that was never recorded, and so has no entry. */
export const settleUnrecorded = (seat) =>
  formButton(seat, "Just settle it…", { type, entry: null }, { ...FORM, look: "quiet" });
