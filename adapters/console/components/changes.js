// Values before and after.

import { h } from "../core/dom.js";
import { counted, spoken, words } from "../core/words.js";

const MOST = 40;

/** `names` are those of the time, for what has since left the table. */
export function changeList(seat, changes, names = {}) {
  if (!changes.length) return h("p.quiet", "No sheet changes.");
  const rest = changes.length - MOST;
  return h(
    "ul.changes",
    changes
      .slice(0, MOST)
      .map((change) => h("li", h("span", subject(seat, change, names)), " ", values(change))),
    rest > 0 && h("li.quiet", `And ${counted(rest, "more change")}.`),
  );
}

function subject(seat, { character, path, before, after }, names) {
  const owner = character && (path ? seat.nameOf(character) : (after ?? before).name);
  const steps = path.split(".").filter((step) => step && step !== "elements");
  const named = (step) =>
    (after ?? before)?.id === step
      ? (after ?? before).name
      : Object.hasOwn(names, step)
        ? names[step]
        : seat.nameOf(step);
  const told = steps.map((step) => (named(step) === step ? words(step) : named(step)));
  return [owner && h("b", `${owner} `), told.join(" › ")];
}

function values({ before, after }) {
  const isWhole = (value) => value?.constructor === Object;
  if (before === null && isWhole(after)) return h("ins", "added");
  if (after === null && isWhole(before)) return h("del", "gone");
  return h("span", h("del", spoken(before)), " → ", h("ins", spoken(after)));
}

/** For drawing a sheet: a function that says whether anything at or under a path has changed. */
export function changedOn(character, changes = []) {
  const paths = changes.filter((change) => change.character === character).map(({ path }) => path);
  const within = (inner, outer) => inner === outer || inner.startsWith(`${outer}.`);
  const changed = (path) => paths.some((other) => within(other, path) || within(path, other));
  // So that `patch` redraws a sheet whose marks have moved.
  return Object.assign(changed, { toJSON: () => paths });
}

/** What a command would change if it were sent now. Only the Storyteller may ask. */
export async function effects(seat, command) {
  const question =
    command.type === "void"
      ? { without: [command.entry] }
      : { insert: command, after: seat.state.entry };
  try {
    const { inserted, changes } = await seat.ask("/what-if", question);
    return h(
      "div.outlook",
      h("h3", "What it will change"),
      inserted && h("p", inserted),
      (changes.length > 0 || !inserted) && changeList(seat, changes),
    );
  } catch (problem) {
    if (problem.code !== "typed_dice_only") throw problem;
    return h("p.outlook", "What it changes depends on dice that the server has yet to roll.");
  }
}
