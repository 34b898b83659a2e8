// What a player can do about their own membership.

import { button } from "../components/controls.js";
import { h } from "../core/dom.js";
import { openMember } from "./editing.js";
import { forgetButton } from "./forgetting.js";

export const ownButtons = (seat) =>
  h(
    "div.row.small.spread-out",
    button("Change my name", () => openMember(seat, seat.me), { look: "quiet" }),
    forgetButton(seat, seat.me, null, "quiet"),
  );
