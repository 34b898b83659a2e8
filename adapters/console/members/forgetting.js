// Forgetting a member, or oneself.

import { button } from "../components/controls.js";
import { confirmThen, openDialog } from "../components/dialog.js";
import { remainsList } from "../components/lists.js";
import { h } from "../core/dom.js";
import { forgetSeatsAt } from "../core/storage.js";

const FINAL = "This cannot be undone.";

/** `before` is called first, to close a dialog that holds the button. */
export function forgetButton(seat, member, before, look = "danger") {
  const isMe = member.id === seat.me.id;
  const isOtherStoryteller = ({ id, role, active }) =>
    id !== member.id && active && role === "storyteller";
  if (member.role === "storyteller" && !seat.members.some(isOtherStoryteller)) return null;
  const ask = () => {
    before?.();
    (isMe ? leave : forgetOther)(seat, member);
  };
  return button(isMe ? "Leave and be forgotten" : `Forget ${member.name}`, ask, { look });
}

async function forget(seat, { id }) {
  const forgotten = await seat.ask(`/members/${id}/forget`);
  forgetSeatsAt(seat.campaign, id);
  return forgotten;
}

const warning = (whose) => [
  h("p", `${whose} link will stop working, and the name will be removed from the record.`),
  h("p", "Entries and characters stay. ", h("b", FINAL)),
];

function forgetOther(seat, member) {
  async function work() {
    const { name, remains } = await forget(seat, member);
    await seat.refresh().catch(() => {}); // it is done; the stream reports a lost connection
    openDialog("Forgotten", (close) => [
      h("p", `The record now calls them ${name}.`),
      remainsList(remains),
      h("div.actions", button("Done", close, { look: "primary" })),
    ]);
  }
  confirmThen(`Forget ${member.name}`, warning("Their"), "Forget them", work, { look: "danger" });
}

function leave(seat, member) {
  async function work() {
    const { name, remains } = await forget(seat, member);
    const text = `You are signed out, and the record now calls you ${name}. Thank you for playing.`;
    return { title: "You have left the campaign", text, remains };
  }
  confirmThen("Leave and be forgotten", warning("Your"), "Forget me", () => seat.end(work), {
    look: "danger",
  });
}
