// Which whispers are new to this member, and whom they can whisper to.

import { toast } from "../components/toast.js";
import { remember, remembered } from "../core/storage.js";

/** The members whom a Storyteller can whisper to. */
export const recipients = ({ members, me }) =>
  members.filter(
    ({ id, role, active }) => active && id !== me.id && ["player", "storyteller"].includes(role),
  );

const isForMe = ({ me }, { by, to }) => by !== me.name && (to.length === 0 || to.includes(me.name));

/** Unread whispers, newest first. How far a member has read is stored with their seat. */
export function unread(seat) {
  const read = remembered(seat.token)?.read ?? seat.read ?? 0;
  return seat.whispered.whispers.filter(
    (whisper) => whisper.entry > read && !whisper.voided && isForMe(seat, whisper),
  );
}

export function markRead(seat) {
  const [latest] = unread(seat);
  if (!latest) return;
  const held = remembered(seat.token);
  if (held) remember({ ...held, read: latest.entry });
  else seat.read = latest.entry; // another tab has forgotten the seat, which must not come back
  seat.dispatchEvent(new Event("change"));
}

/** Toast each new whisper and `where` to read it, but not its text: others may see the screen. */
export function announceWhispers(seat, where) {
  let announced = seat.state.entry;
  seat.addEventListener("change", () => {
    const [latest] = unread(seat);
    if (!(latest?.entry > announced && where())) return;
    announced = latest.entry;
    toast(`${latest.by} whispers to you. Read it under ${where()}.`);
  });
}
