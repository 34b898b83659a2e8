// A figure on a sheet, which opens its history at a click.

import { button } from "../components/controls.js";
import { h } from "../core/dom.js";
import { openHistory } from "./dialog.js";

/**
 * A function from a value's path and its drawing to the figure. The value is `of` a character or
 * a thing, by id, or else of the table. Every path starts with `under`.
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
