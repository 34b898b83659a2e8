// Changing a member's name or external id.

import { form, iconButton, labelled, problemSlot, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { h } from "../core/dom.js";
import { forgetButton } from "./forgetting.js";

export const editButton = (seat, member) =>
  iconButton("edit", `Edit ${member.name}`, () => openMember(seat, member));

/** A player, who can open only their own, is asked only for the name. */
export function openMember(seat, member) {
  const name = h("input", { required: true, maxlength: 80, value: member.name });
  const external = h("input", { maxlength: 80, value: member.external_id });

  // Only what was edited is sent, so that a change made meanwhile to the other stays.
  async function save() {
    const edited = Object.entries({ name: name.value, external_id: external.value.trim() || null });
    const change = edited.filter(([field, value]) => value !== member[field]);
    if (!change.length) return;
    await seat.ask(`/members/${member.id}`, Object.fromEntries(change), "PATCH");
    await seat.refresh();
  }

  openDialog(seat.runsTable ? `Edit ${member.name}` : "Change my name", (close) =>
    form(
      () => save().then(close),
      labelled("Name", name, "Old entries will show the new name too."),
      seat.runsTable &&
        labelled("External id", external, "Such as a chat account, for a bot. Blank for none."),
      problemSlot(),
      h("div.actions", seat.runsTable && forgetButton(seat, member, close), submit("Save")),
    ),
  );
}
