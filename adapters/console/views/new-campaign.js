// Beginning a campaign, or importing one. Both take the admin token.

import { json } from "../client.js";
import { fieldsOf, grid, readAll } from "../commands/fields.js";
import { button, chips, form, labelled, problemSlot, submit } from "../components/controls.js";
import { fetched, fetchedOnce } from "../components/fetched.js";
import { enter } from "../core/address.js";
import { h } from "../core/dom.js";
import { adminToken } from "../core/storage.js";

export const newCampaign = () =>
  fetchedOnce(async () => {
    const { systems } = await json("/systems");
    return [h("h2", "Begin a campaign"), campaignForm(systems)];
  }, "section.card");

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
  const houseRules = fetched(async () => {
    rules = [];
    const { rules: schema } = await json(`/systems/${game.read()}`);
    rules = fieldsOf(schema, {}, { choices: {}, reserved: true });
    return grid(rules);
  });

  async function open(path, body, query) {
    const opened = await json(path, { method: "POST", token: token.value, body, query });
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
    if (chosen) await open("/imports", chosen, { name: name.value.trim() });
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
