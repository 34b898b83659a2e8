// The Party: who is at the table, whom they play, and copies of the record.

import { formButton } from "../commands/buttons.js";
import { button, form, labelled, problemSlot, select, submit } from "../components/controls.js";
import { confirmThen } from "../components/dialog.js";
import { downloadButton, exportButton } from "../components/download.js";
import { fetched } from "../components/fetched.js";
import { openLink } from "../components/link-dialog.js";
import { namedRow } from "../components/lists.js";
import { link } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { dotted, inWords } from "../core/words.js";
import { forkButton } from "../entries/fork.js";
import { recapButton } from "../entries/recap.js";
import { editButton } from "../members/editing.js";
import { eraseButton } from "./erasing.js";
import { ruleRows } from "./house-rules.js";

const ROLES = ["player", "spectator", "storyteller", "bot", "trusted_bot"];
const DOWNLOADS = { "/export": "Export", "/entries.csv": "Spreadsheet" };
const NO_LINKS_YET =
  "This campaign is a copy, and links to the original do not open it. Send each member a new link.";
const AWAITS_LINK = "needs a new link";
const NO_LINK_AFTER = {
  reissue_token: AWAITS_LINK,
  revoke_token: "shut out",
  forget_member: "forgotten",
};

export function partyView(seat) {
  const people = fetched(() => memberList(seat));
  const cast = h("div.stack");
  const rules = h("ul.rows", { "aria-label": "House rules" });
  const node = h(
    "div.stack.roomy.party",
    h(
      "header.view-head",
      h("div", h("p.eyebrow", seat.system.title), h("h1", "Party")),
      h("a.button", { href: seat.href("table") }, "To the table"),
    ),
    h(
      "div.cards",
      h(
        "div.stack.roomy",
        h("section.card", h("h2", "People"), people.node, invitation(seat)),
        h("section.card", h("h2", "House rules"), rules),
      ),
      h("div.stack.roomy", h("section.card", h("h2", "Characters"), cast), record(seat)),
    ),
  );

  function draw() {
    const create = formButton(
      seat,
      "New character",
      { type: "create_character" },
      { look: "primary" },
    );
    people.update();
    fill(
      cast,
      h(
        "ul.rows",
        seat.state.characters.map((one) => characterRow(seat, one)),
      ),
      h(
        "div.actions",
        formButton(seat, "Import a character", { type: "import_character" }),
        create,
      ),
    );
    fill(rules, ruleRows(seat));
  }

  return { node, draw };
}

const showLink = (seat, { name, token }) =>
  openLink(
    `${name}’s link`,
    link({ campaign: seat.campaign, token }),
    "Send it to them alone: whoever holds it sits in their seat. It is shown only this once.",
  );

function invitation(seat) {
  const name = h("input", { required: true, maxlength: 80 });
  const role = select(inWords(ROLES));
  const invite = async () => {
    const kind =
      role.value === "trusted_bot" ? { role: "bot", trusted: true } : { role: role.value };
    showLink(seat, await seat.ask("/members", { name: name.value, ...kind }));
    name.value = "";
    await seat.refresh();
  };
  const fields = h("div.fields", labelled("Name", name), labelled("Role", role));
  return form(invite, fields, problemSlot(), h("div.actions", submit("Invite")));
}

async function memberList(seat) {
  const lacking = await whyLinkless(seat);
  const item = (member) => memberRow(seat, member, lacking.get(member.id));
  return [
    [...lacking.values()].includes(AWAITS_LINK) && h("p.well", { role: "note" }, NO_LINKS_YET),
    h("ul.rows", { "aria-label": "Members" }, seat.members.map(item)),
  ];
}

/** Why each member without a link lacks one. If no entry ended it, the campaign is a copy. */
async function whyLinkless(seat) {
  const linkless = seat.members.filter(({ active }) => !active);
  if (!linkless.length) return new Map();
  const pages = await Promise.all(
    Object.keys(NO_LINK_AFTER).map((type) =>
      seat.get("/entries", { type, order: "desc", limit: 1000 }),
    ),
  );
  const entries = pages.flatMap((page) => page.entries).sort((a, b) => b.number - a.number);
  const latest = (id) => entries.find(({ command }) => command.member === id);
  return new Map(linkless.map(({ id }) => [id, NO_LINK_AFTER[latest(id)?.type] ?? AWAITS_LINK]));
}

function memberRow(seat, member, lack) {
  const { id, name, role, active } = member;
  const path = `/members/${id}/token`;
  const about = dotted(role, member.trusted && "trusted", lack);
  const edit = editButton(seat, member);
  const code = active && role !== "bot" && codeButton(seat, member);
  if (id === seat.me.id) {
    const mine = () =>
      openLink(
        "Your link",
        link({ campaign: seat.campaign, token: seat.token }),
        "Keep it safe: it is your way back in from another browser.",
      );
    return namedRow(name, dotted(role, "you"), button("My link", mine), code, edit);
  }
  const reissue = async () => showLink(seat, await seat.ask(path));
  const revoke = () => seat.ask(path, undefined, "DELETE").then(seat.refresh);
  const sure = (verb, work) => () =>
    confirmThen(`${verb}: ${name}`, "The link that they have now will stop working.", verb, work);
  return namedRow(
    name,
    about,
    button("New link", active ? sure("Make a new link", reissue) : reissue, {
      look: lack === AWAITS_LINK && "primary",
      label: `New link for ${name}`,
    }),
    active && button("Revoke", sure("Revoke", revoke), { look: "quiet", label: `Revoke ${name}` }),
    code,
    edit,
  );
}

/** Offered once a trusted bot is there to take the code. */
function codeButton(seat, { id, name }) {
  const show = async () => {
    const { code } = await seat.ask(`/members/${id}/link-codes`);
    const advice = "It is for them alone. They give it to the bot, once and within a day.";
    openLink(`${name}’s code`, code, advice, "Code");
  };
  const offered = seat.members.some(({ trusted, active }) => trusted && active);
  return offered && button("Chat code", show, { look: "quiet", label: `Chat code for ${name}` });
}

function characterRow(seat, { id, name, player, npc, hidden, retired }) {
  const about = dotted(
    player ?? "no player",
    npc && "NPC",
    hidden && "hidden",
    retired && "retired",
  );
  const command = { type: "hand_over", character: id };
  return namedRow(
    name,
    about,
    !retired && formButton(seat, "Hand over", command, { label: `Hand over ${name}` }),
    exportButton(seat, { id, name }),
  );
}

function record(seat) {
  return h(
    "section.card",
    h("h2", "The record"),
    h("p.quiet", "These hold your view, secrets and all. An export can be imported on any server."),
    h(
      "div.row",
      Object.entries(DOWNLOADS).map(([path, text]) => downloadButton(seat, text, path)),
      recapButton(seat),
      forkButton(seat, "Fork", () => seat.state.entry),
    ),
    h("p.quiet", "To fork from an earlier point, find it in the Replay or the Audit."),
    h("div.actions", eraseButton(seat)),
  );
}
