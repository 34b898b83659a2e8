// Whispering, above every whisper that this member may read.

import { Problem } from "../client.js";
import { revealButton } from "../commands/buttons.js";
import { button, form, labelled, problemSlot, submit, tickChips } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { fetched } from "../components/fetched.js";
import { whileShown } from "../components/live.js";
import { toast } from "../components/toast.js";
import { fill, h } from "../core/dom.js";
import { byName, clock, dotted, listed } from "../core/words.js";
import { openVoid } from "../entries/void.js";
import { markRead, recipients, unread } from "./inbox.js";

export const whispersButton = (seat, options) =>
  seat.me.commands.includes("whisper") && button("Whispers", () => openWhispers(seat), options);

export function whoToWhom({ me }, { by, to }) {
  const whom = listed(to.map((name) => (name === me.name ? "you" : name))) || "the Storyteller";
  return [h("b", by === me.name ? "You" : by), ` to ${whom}`];
}

/** `replyTo` is the name of a member to tick at once. */
export function openWhispers(seat, replyTo) {
  const news = h("p.sr-only", { "aria-live": "polite" }); // a toast is not heard behind a dialog
  const past = pastWhispers(seat);
  let shown = seat.whispered;
  const dialog = openDialog("Whispers", (close) => [
    seat.can("whisper") && composer(seat, replyTo, close),
    news,
    past.node,
  ]);
  past.update();
  markRead(seat);
  whileShown(seat, dialog, () => {
    if (seat.whispered === shown) return;
    shown = seat.whispered;
    const [latest] = unread(seat);
    if (latest) fill(news, `${latest.by} whispers: ${latest.text}`);
    past.update();
  });
}

function composer(seat, replyTo, close) {
  const offered = () => byName(recipients(seat));
  const given = recipients(seat).filter(({ name }, _, all) => name === replyTo || all.length === 1);
  const ticked = given.map(({ id }) => id);
  const to = seat.runsTable ? tickChips("To", offered(), ticked) : null;
  const { maxLength } = seat.spec("whisper").schema.properties.text;
  const text = h("input", { required: true, maxlength: maxLength });

  async function send() {
    if (to && !to.read().length) throw new Problem({ detail: "Tick who it is for." });
    await seat.send({ type: "whisper", to: to?.read(), text: text.value });
    const whom = to ? listed(to.read().map((id) => seat.nameOf(id))) : "the Storyteller";
    close();
    toast(`Whispered to ${whom}.`);
  }

  if (to && !offered().length) return h("p.quiet", "Invite a player under Party to whisper to.");
  const help = to
    ? "The table sees only that you recorded a secret."
    : "Only Storytellers can read it. The table sees that you sent a secret.";
  const node = form(
    send,
    to?.node,
    labelled("Your whisper", text, help),
    problemSlot(),
    h("div.row", submit("Whisper")),
  );
  if (to) whileShown(seat, node, () => to.offer(offered()));
  return node;
}

/** Newest first. Earlier pages are read again with the first, since a void can reach any. */
function pastWhispers(seat) {
  let pages = 1;
  const earlier = () => {
    pages++;
    return view.update();
  };
  const view = fetched(async () => {
    let page = seat.whispered;
    const all = [...page.whispers];
    for (let count = 1; count < pages && page.next; count++) {
      page = await seat.get("/whispers", { order: "desc", before: page.next });
      all.push(...page.whispers);
    }
    const items = all.map((whisper) => item(seat, whisper));
    return [
      items.length > 0 && h("ol.entries", { "aria-label": "Past whispers" }, items),
      page.next && button("Earlier whispers", earlier),
    ];
  });
  return view;
}

function item(seat, whisper) {
  const { entry, time, text, voided, revealed } = whisper;
  const tool = (verb) => ({ look: "quiet", label: `${verb} whisper ${entry}` });
  const withdraw = async () => openVoid(seat, await seat.get(`/entries/${entry}`));
  return h(
    "li.entry.whisper",
    { class: voided && text && "voided" },
    h("span.number.quiet", `#${entry}`),
    h(
      "div",
      !voided &&
        h(
          "div.tools",
          !revealed &&
            revealButton(seat, "Reveal", { type: "reveal", entry }, text, tool("Reveal")),
          seat.can("void") && button("Void", withdraw, tool("Void")),
        ),
      h("p", whoToWhom(seat, whisper)),
      text === null ? h("p.quiet", "It was withdrawn.") : h("p.text", text),
      h("p.mark", dotted(clock(time), voided && "voided", revealed && "revealed to the table")),
    ),
  );
}
