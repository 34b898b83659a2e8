// Lists and their rows.

import { h } from "../core/dom.js";

/** A row of a `ul.rows`: a name, a few words about it, and its buttons. */
export const namedRow = (name, about, ...buttons) =>
  h("li.small", h("p", h("b", name), " ", h("small", about)), buttons);

/** A heading, and a bullet for each sentence. */
export const sentenceList = (title, sentences) => [
  h("h3", title),
  h(
    "ul.sentences",
    { "aria-label": title },
    sentences.map((sentence) => h("li", sentence)),
  ),
];

/** Where the server says that something forgotten or erased may still be. */
export const remainsList = (remains) => h("section.well", sentenceList("What remains", remains));
