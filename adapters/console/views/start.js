// The Start: the seats that this browser holds, and a way to begin or import a campaign.

import { grid, members, readAll } from "../commands/fields.js";
import { answer } from "../components/answer.js";
import {
  button,
  chips,
  form,
  iconButton,
  labelled,
  problemSlot,
  submit,
} from "../components/controls.js";
import { dice } from "../components/die.js";
import { masthead } from "../components/masthead.js";
import { go } from "../core/address.js";
import { json } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { adminToken, forget, seats, sharedScreen, sit } from "../core/memory.js";
import { dotted, words } from "../core/words.js";

const EMBLEM = { air: 8, water: 10, earth: 6, fire: 12 };

export function startView() {
  const hero = h(
    "header.hero",
    h(
      "div.row",
      { "aria-hidden": "true" },
      Object.entries(EMBLEM).map(([element, sides]) => dice([sides], null, element)),
    ),
    h("h1", "Every roll, remembered."),
    h(
      "p",
      "Run the table, see why each number is what it is, and mend a mistake without erasing it.",
    ),
  );
  return h(
    "div",
    masthead(),
    h("main.start", h("div.stack.roomy", hero, heldSeats()), newCampaign()),
  );
}

function enter(campaign, token, view) {
  sit(campaign, token);
  sharedScreen.set(false);
  go({ campaign, view });
}

function heldSeats() {
  const list = h("ul.rows");
  const row = (seat) => {
    const about = h("small", dotted(seat.member, words(seat.role) !== seat.member && seat.role));
    const leave = () => {
      if (!confirm(`Forget ${seat.name} in this browser? You will need a link to come back.`))
        return;
      forget(seat);
      draw();
    };
    return h(
      "li",
      button([h("b", seat.name), " ", about], () => enter(seat.campaign, seat.token), {
        look: "seat",
      }),
      iconButton("close", `Forget ${seat.name} as ${seat.member}`, leave),
    );
  };
  const none = h("li.quiet", "None yet. Open an invite link, or begin a campaign.");
  const draw = () => fill(list, seats.get().length ? seats.get().map(row) : none);
  draw();
  return h("section.card", h("h2", "Your campaigns"), list);
}

function newCampaign() {
  const { node, update } = answer(async () => {
    const { systems } = await json("/systems");
    return [h("h2", "Begin a campaign"), campaignForm(systems)];
  }, "section.card");
  update();
  return node;
}

function campaignForm(systems) {
  const name = h("input", { required: true, maxlength: 80 });
  const storyteller = h("input", { maxlength: 80, placeholder: "Storyteller" });
  const token = h("input", {
    type: "password",
    required: true,
    value: adminToken.get(),
    autocomplete: "off",
  });
  const game = chips(
    "Game",
    systems.map(({ system, title }) => [system, title]),
    systems[0].system,
  );
  let rules = [];
  const houseRules = answer(async () => {
    rules = [];
    const { rules: schema } = await json(`/systems/${game.read()}`);
    rules = members(schema, {}, { choices: {}, reserved: true });
    return grid(rules);
  });

  async function open(path, body) {
    const opened = await json(path, { method: "POST", token: token.value, body });
    adminToken.set(token.value);
    enter(opened.id, opened.token, "party");
  }

  const create = () =>
    open("/campaigns", {
      name: name.value,
      system: game.read(),
      rules: readAll(rules),
      storyteller: storyteller.value.trim() || undefined,
    });
  const file = h("input", { type: "file", hidden: true, accept: ".jsonl,.json,.txt" });
  const upload = async () => {
    if (!token.reportValidity()) return;
    const chosen = await pick(file);
    if (chosen) await open("/imports", chosen);
  };
  game.node.onchange = houseRules.update;
  houseRules.update();
  return form(
    create,
    h("div.fields", labelled("Campaign name", name), labelled("Your name", storyteller)),
    game.node,
    h("details", h("summary", "House rules"), houseRules.node),
    labelled("Admin token", token, "The server printed it when it first started."),
    problemSlot(),
    h("div.actions", file, button("Import an export", upload, { look: "quiet" }), submit("Begin")),
  );
}

const pick = (input) =>
  new Promise((resolve) => {
    input.value = "";
    input.onchange = () => resolve(input.files[0]);
    input.oncancel = () => resolve(null);
    input.click();
  });
