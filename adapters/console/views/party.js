// The Party: who is at the table, whom they play, and copies of the record.

import { formButton } from "../commands/buttons.js";
import { button, form, labelled, problemSlot, select, submit } from "../components/controls.js";
import { openLink } from "../components/copy.js";
import { confirmThen } from "../components/dialog.js";
import { downloadButton } from "../components/download.js";
import { enter, link } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { dotted, inWords, spoken, words } from "../core/words.js";

const ROLES = ["player", "spectator", "storyteller", "bot"];
const DOWNLOADS = { "/export": "Export", "/entries.csv": "Spreadsheet", "/recap": "Recap" };

export function partyView(seat) {
  const people = h("ul.rows", { "aria-label": "Members" });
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
        h("section.card", h("h2", "People"), people, invitation(seat)),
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
    fill(
      people,
      seat.members.map((member) => memberRow(seat, member)),
    );
    fill(
      cast,
      h(
        "ul.rows",
        seat.state.characters.map((one) => characterRow(seat, one)),
      ),
      h("div.actions", create),
    );
    fill(
      rules,
      Object.entries(seat.state.rules).map((rule) => ruleRow(seat, rule)),
    );
  }

  return { node, draw };
}

const row = (name, about, ...tools) =>
  h("li.small", h("p", h("b", name), " ", h("small", about)), tools);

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
    showLink(seat, await seat.ask("/members", { name: name.value, role: role.value }));
    name.value = "";
    await seat.refresh();
  };
  const fields = h("div.fields", labelled("Name", name), labelled("Role", role));
  return form(invite, fields, problemSlot(), h("div.actions", submit("Invite")));
}

function memberRow(seat, { id, name, role, active }) {
  const path = `/members/${id}/token`;
  const about = dotted(role, !active && "shut out");
  if (id === seat.me.id) {
    const mine = () =>
      openLink(
        "Your link",
        link({ campaign: seat.campaign, token: seat.token }),
        "Keep it safe: it is your way back in from another browser.",
      );
    return row(name, dotted(role, "you"), button("My link", mine));
  }
  const reissue = async () => showLink(seat, await seat.ask(path));
  const revoke = () => seat.ask(path, undefined, "DELETE").then(seat.refresh);
  const sure = (verb, work) => () =>
    confirmThen(`${verb}: ${name}`, "The link that they have now will stop working.", verb, work);
  return row(
    name,
    about,
    button("New link", sure("Make a new link", reissue), { label: `New link for ${name}` }),
    active && button("Revoke", sure("Revoke", revoke), { look: "quiet", label: `Revoke ${name}` }),
  );
}

function characterRow(seat, { id, name, player, npc, hidden, retired }) {
  const about = dotted(
    player ?? "no player",
    npc && "NPC",
    hidden && "hidden",
    retired && "retired",
  );
  const command = { type: "hand_over", character: id };
  return row(
    name,
    about,
    !retired && formButton(seat, "Hand over", command, { label: `Hand over ${name}` }),
  );
}

function ruleRow(seat, [name, value]) {
  const command = { type: "adjust", path: name, value: spoken(value) };
  const change = formButton(seat, "Change", command, { label: `Change ${words(name)}` });
  return row(words(name), spoken(value), change);
}

function record(seat) {
  const fork = async () => {
    const { id, token } = await seat.ask("/forks", {});
    enter(id, token, "party");
  };
  const warning = "A copy of the campaign as it stands, with you as its Storyteller.";
  return h(
    "section.card",
    h("h2", "The record"),
    h("p.quiet", "These hold your view, secrets and all. An export can be imported on any server."),
    h(
      "div.row",
      Object.entries(DOWNLOADS).map(([path, text]) => downloadButton(seat, text, path)),
      button("Fork", () => confirmThen("Fork the campaign", warning, "Fork", fork)),
    ),
  );
}
