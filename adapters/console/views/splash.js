// Pages that say one thing in place of a campaign: a notice, a farewell, or that it is gone.

import { button } from "../components/controls.js";
import { remainsList } from "../components/lists.js";
import { masthead } from "../components/masthead.js";
import { go } from "../core/address.js";
import { h } from "../core/dom.js";
import { forgetSeatsAt } from "../core/storage.js";

export const noticeView = (title, text) =>
  h(
    "div",
    masthead(),
    h(
      "main.splash",
      h("h1", title),
      text && [h("p", { role: "alert" }, text), h("a", { href: "#" }, "All campaigns")],
    ),
  );

export const farewellView = ({ title, text, remains, action }) =>
  h(
    "div",
    masthead(),
    h(
      "main.splash.farewell",
      h("h1", { tabindex: -1 }, title),
      h("p", text),
      remains && remainsList(remains),
      action,
      h("a", { href: "#" }, "All campaigns"),
    ),
  );

/** The seat stays until the user removes it, since a server on the wrong store answers the same. */
export function goneView({ campaign }) {
  const forget = () => {
    forgetSeatsAt(campaign);
    go({});
  };
  return farewellView({
    title: "This campaign is gone",
    text: "It has been erased, or this server never had it.",
    action: button("Remove it from this browser", forget),
  });
}
