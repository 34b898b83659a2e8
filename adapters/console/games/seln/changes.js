// Changes to Encounters, Chains and durations, as a list of them should read.

import { words } from "../../core/words.js";

// Fields of a link that add nothing to its state and its taker.
const BOOKKEEPING = ["ending", "taken_in", "worsened_in"];
const ENUM_FIELDS = ["until", "secrecy", "harm", "state"];

const isAt = ({ character, steps }, path) => !character && steps.join(".") === path;
const isOfALink = ({ character, steps }) =>
  !character && steps[0].endsWith("chains") && steps[2] === "links";

export function retold(changes, nameOf) {
  const hasActed = changes.some((change) => isAt(change, "encounter.acted"));
  return changes
    .filter((change) => !(hasActed && isAt(change, "encounter.waiting")))
    .filter((change) => !(isOfALink(change) && BOOKKEEPING.includes(change.steps[4])))
    .map((change) => withEnumsInWords({ ...change, steps: shortened(change, nameOf) }));
}

function shortened(change, nameOf) {
  const steps = isOfALink(change) ? change.steps.toSpliced(2, 1) : change.steps;
  const [top, id, ...rest] = steps;
  if (change.character || top !== "chains" || !rest.length) return steps;
  // An entry does not name its Chain, so one that has ended goes by the words in its id.
  return [nameOf(id) === id ? id.replace(/_\d+$/, "").replaceAll("-", " ") : id, ...rest];
}

function withEnumsInWords(change) {
  const say = (value) => (typeof value === "string" ? words(value) : value);
  return ENUM_FIELDS.includes(change.steps.at(-1))
    ? { ...change, before: say(change.before), after: say(change.after) }
    : change;
}
