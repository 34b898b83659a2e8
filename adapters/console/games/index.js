// How each game is drawn. One that has no drawing of its own gets the plain one.

import { openTale } from "./open-tale/index.js";
import { plain } from "./plain/index.js";
import { seln } from "./seln/index.js";

export function gameOf({ state }) {
  return { seln, "open-tale": openTale }[state.system] ?? plain;
}
