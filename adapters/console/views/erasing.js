// Erasing the campaign, after the offer of an export.

import { button, labelled } from "../components/controls.js";
import { confirmThen } from "../components/dialog.js";
import { downloadButton } from "../components/download.js";
import { h } from "../core/dom.js";
import { forgetSeatsAt } from "../core/storage.js";

export const eraseButton = (seat) =>
  button("Erase the campaign", () => openErase(seat), { look: "danger" });

function openErase(seat) {
  const { campaign } = seat;
  const id = h("input", { required: true, autocapitalize: "none", spellcheck: "false" });
  id.oninput = () => id.setCustomValidity(id.value.trim() === campaign ? "" : `Type ${campaign}.`);

  async function erase() {
    const { remains } = await seat.ask("", undefined, "DELETE", { confirm: id.value.trim() });
    forgetSeatsAt(campaign);
    return { title: "The campaign is erased", text: "No link opens it now.", remains };
  }

  const warning = [
    h(
      "p",
      "Every entry, character and member goes, for everyone. ",
      h("b", "This cannot be undone."),
    ),
    h("p", "An export is the only way to bring the campaign back, so save one first."),
    h("div.row", downloadButton(seat, "Export first", "/export")),
    labelled("Campaign id", id, ["To confirm, type ", h("code", campaign)]),
  ];
  confirmThen(`Erase ${seat.state.name}`, warning, "Erase it for good", () => seat.end(erase), {
    look: "danger",
  });
}
