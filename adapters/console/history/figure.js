// A figure on a sheet, which opens its history at a click.

import { button } from "../components/controls.js";
import { h } from "../core/dom.js";
import { openHistory } from "./dialog.js";

/**
 * Returns `figure(path, content)`, which makes `content` a button for that value's history. `of`
 * is a character's or a thing's id, or null for the table. `under` is a prefix for every path.
 */
export const figuresOf =
  (seat, of, under = "") =>
  (path, content) =>
    seat.shared
      ? content
      : button(content, () => openHistory(seat, of, under + path), {
          look: "figure",
          title: "Why? See its history",
        });

/** A figure and, if there is one, the small button that changes it. */
export const withTool = (figure, control) => (control ? h("span.tooled", figure, control) : figure);

/** The options of such a button. */
export const tool = (label) => ({ look: "beside", label });
