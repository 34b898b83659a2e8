// Values before and after.

import { h } from "../core/dom.js";
import { counted, spoken, words } from "../core/words.js";
import { gameOf } from "../games/index.js";

const MOST = 40;

/** A list of changes. `names` gives the names, by id, of what has since left the table. */
export function changeList(seat, whole, names = {}) {
  const nameOf = (id) => (Object.hasOwn(names, id) ? names[id] : seat.nameOf(id));
  const changes = gameOf(seat).retold(whole.flatMap(itemised), nameOf);
  if (!changes.length) return h("p.quiet", "No sheet changes.");
  const rest = changes.length - MOST;
  return h(
    "ul.changes",
    changes
      .slice(0, MOST)
      .map((change) => h("li", h("span", subject(change, nameOf)), " ", values(change, nameOf))),
    rest > 0 && h("li.quiet", `And ${counted(rest, "more change")}.`),
  );
}

const isRecord = (value) => value?.constructor === Object;
const isRecords = (value) => Array.isArray(value) && value.every(isRecord);

/** A list of records, by what tells each from the others: whose it is, its name, or its place. */
function keyed(records) {
  const keys = records.map((record) => record.character ?? record.name ?? record.reason);
  const keyOf = (key, index) => (key && keys.indexOf(key) === index ? key : String(index + 1));
  return new Map(records.map((record, index) => [keyOf(keys[index], index), record]));
}

/** The API gives a list of records as one value. This finds what differs within it. */
function itemised({ character, path, steps = path.split("."), before, after }) {
  const whole = { character, steps, before, after };
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const within = (was, now) =>
    [...new Set([...was.keys(), ...now.keys()])].flatMap((key) =>
      itemised({
        character,
        steps: [...steps, key],
        before: was.get(key) ?? null,
        after: now.get(key) ?? null,
      }),
    );
  const both = (test) => test(before) && test(after);
  if (both(isRecord))
    return within(new Map(Object.entries(before)), new Map(Object.entries(after)));
  if (!both(isRecords)) return [whole];
  const [was, now] = [keyed(before), keyed(after)];
  const items = within(was, now);
  return items.length ? items : [{ ...whole, before: [...was.keys()], after: [...now.keys()] }];
}

function subject({ character, steps, before, after }, nameOf) {
  const record = after ?? before;
  const owner = character && (steps[0] ? nameOf(character) : record.name);
  const told = (step, depth) => {
    // What is on the table and has no name goes by the entry that began it.
    if (!character && depth === 1 && /^\d+$/.test(step)) return `#${step}`;
    const name = record?.id === step ? record.name : nameOf(step);
    return name === step ? words(step) : name;
  };
  const shown = steps.filter((step) => step && step !== "elements");
  return [owner && h("b", `${owner} `), shown.map(told).join(" › ")];
}

function values({ steps, before, after }, nameOf) {
  // The path of a synced item or Art does not name it, so the text has to.
  const which = ({ name }) => steps.at(-1) === "synced" && `${name} `;
  if (before === null && isRecord(after)) return h("ins", which(after), "added");
  if (after === null && isRecord(before)) return h("del", which(before), "gone");
  const say = (value) => (value && steps.at(-1) === "roll" ? `#${value}` : spoken(value, nameOf));
  return h("span", h("del", say(before)), " → ", h("ins", say(after)));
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
      "div.well",
      h("h3", "What it will change"),
      inserted && h("p", inserted),
      (changes.length > 0 || !inserted) && changeList(seat, changes),
    );
  } catch (problem) {
    if (problem.code !== "typed_dice_only") throw problem;
    return h("p.well", "What it changes depends on dice that the server has yet to roll.");
  }
}
