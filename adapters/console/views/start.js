// The Start: the seats that this browser holds, and a way to begin or import a campaign.

import { button, iconButton } from "../components/controls.js";
import { confirmThen } from "../components/dialog.js";
import { dice } from "../components/die.js";
import { masthead } from "../components/masthead.js";
import { enter } from "../core/address.js";
import { fill, h } from "../core/dom.js";
import { forget, seats } from "../core/storage.js";
import { dotted, words } from "../core/words.js";
import { newCampaign } from "./new-campaign.js";

const EMBLEM = { air: 8, water: 10, earth: 6, fire: 12 };

export function startView() {
  const hero = h(
    "header.hero",
    h(
      "div.row",
      { "aria-hidden": "true" },
      Object.entries(EMBLEM).map(([element, sides]) => dice([sides], [sides], element)),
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

function heldSeats() {
  const list = h("ul.rows");
  const row = (seat) => {
    const about = h("small", dotted(seat.member, words(seat.role) !== seat.member && seat.role));
    const leave = () =>
      confirmThen(
        `Forget ${seat.name}`,
        "This browser will need a link to come back.",
        "Forget",
        () => {
          forget(seat);
          draw();
        },
      );
    return h(
      "li",
      button([h("b", seat.name), " ", about], () => enter(seat.campaign, seat.token), {
        look: "seat",
      }),
      iconButton("close", `Forget ${seat.name} as ${seat.member ?? seat.role}`, leave),
    );
  };
  const none = h("li.quiet", "None yet. Open an invite link, or begin a campaign.");
  const draw = () => fill(list, seats.get().length ? seats.get().map(row) : none);
  draw();
  return h("section.card", h("h2", "Your campaigns"), list);
}
