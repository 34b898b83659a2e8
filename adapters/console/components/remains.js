import { h } from "../core/dom.js";

/** Where the server says that something forgotten or erased may still be. */
export const remainsList = (remains) =>
  h(
    "section.outlook",
    h("h3", "What remains"),
    h(
      "ul.sentences",
      { "aria-label": "What remains" },
      remains.map((sentence) => h("li", sentence)),
    ),
  );
