// The last page of a seat: its member has left, or its campaign is no more.

import { button } from "../components/controls.js";
import { masthead } from "../components/masthead.js";
import { remainsList } from "../components/remains.js";
import { go } from "../core/address.js";
import { h } from "../core/dom.js";
import { forgetAt } from "../core/memory.js";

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

/** The seat is not forgotten unasked: a server started on the wrong store answers the same. */
export function goneView({ campaign }) {
  const forget = () => {
    forgetAt(campaign);
    go({});
  };
  return farewellView({
    title: "This campaign is gone",
    text: "It has been erased, or this server never had it.",
    action: button("Remove it from this browser", forget),
  });
}
