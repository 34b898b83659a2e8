// How each game is drawn. One that has no drawing of its own gets the plain one.

import { plain } from "./plain/index.js";
import { seln } from "./seln/index.js";

export const gameOf = (seat) => (seat.state.system === "seln" ? seln : plain);
