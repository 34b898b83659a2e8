// Any command of any game, as a form made from its schema.

import { answer } from "../components/answer.js";
import { changeList } from "../components/changes.js";
import { button, form, problemSlot, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { dice } from "../components/die.js";
import { forecast } from "../components/odds.js";
import { tell } from "../components/toast.js";
import { fill, h } from "../core/dom.js";
import { words } from "../core/words.js";
import { grid, members, readAll, resolved } from "./fields.js";

const FEW_FIELDS = 7;
const ALWAYS_SHOWN = ["player", "circle", "attributes", "dice"];

/** The form of a command. `send` replaces recording it, and `foresee` shows what it would do. */
export function openCommand(seat, type, given = {}, options = {}) {
  const spec = seat.spec(type);
  const { verb = words(type), send = (command) => tell(seat.send(command)) } = options;
  const foresee = options.foresee ?? (spec.rolls && !options.send && odds);
  const { schema } = spec;
  const value = { ...ownCharacter(seat, schema), ...given };
  const fields = members(schema, { required: true, value }, contextOf(seat));
  const read = () => ({ type, ...readAll(fields) });
  const leads = [
    ...spec.positional,
    ...(schema.required ?? []),
    ...Object.keys(value),
    ...ALWAYS_SHOWN,
  ];
  const first = fields.filter(([name]) => fields.length <= FEW_FIELDS || leads.includes(name));
  const rest = fields.filter((field) => !first.includes(field));

  openDialog(words(type), (close) => {
    const outlook = answer(() => foresee && node.checkValidity() && foresee(seat, read()));
    const node = form(
      () => Promise.resolve(send(read())).then(close),
      h("p.quiet", spec.summary),
      grid(first),
      rest.length > 0 && h("details", h("summary", "More options"), grid(rest)),
      outlook.node,
      problemSlot(),
      h("div.actions", submit(verb)),
    );
    node.oninput = outlook.update;
    node.addEventListener(
      "invalid",
      (e) => e.target.closest("details")?.setAttribute("open", ""),
      true,
    );
    outlook.update();
    return node;
  });
}

function contextOf(seat) {
  const players = seat.members.filter((member) => member.role === "player");
  const choices = { character: seat.cast, member: players, thing: seat.things };
  return { choices, known: (field) => onSheets(seat, `${field}s`), reserved: seat.runsTable };
}

/** The names that sheets list under a key: a field `skill` is offered their `skills`. */
function onSheets(seat, key) {
  const names = [...seat.cast, ...seat.things].flatMap(({ [key]: listed = {} }) =>
    Array.isArray(listed) ? listed.map((item) => item.name ?? item) : Object.keys(listed ?? {}),
  );
  return [...new Set(names)];
}

const ownCharacter = (seat, schema) =>
  schema.properties.character && !seat.runsTable ? { character: seat.me.characters[0] } : {};

async function odds(seat, { dice: _typed, ...command }) {
  try {
    const preview = await seat.ask("/preview", command);
    return [dice(preview.pool, null, command.element), forecast(preview)];
  } catch (problem) {
    if (problem.code === "no_odds") return null;
    throw problem;
  }
}

/** What a command would change if it were sent now. Only the Storyteller may ask. */
export async function effects(seat, command) {
  try {
    const supposed = await seat.ask("/what-if", { insert: command, after: seat.state.entry });
    const told = supposed.inserted && h("p", supposed.inserted);
    return h(
      "div.outlook",
      h("h3", "What it will change"),
      told,
      changeList(seat, supposed.changes),
    );
  } catch (problem) {
    if (problem.code !== "typed_dice_only") throw problem;
    return h("p.outlook", "What it changes depends on dice that the server has yet to roll.");
  }
}

/** A button that sends a command at one click, if it is this member's to send. */
export const sendButton = (seat, content, command, options) =>
  seat.can(command.type, command.character) &&
  button(content, () => tell(seat.send(command)), options);

/** A button that opens a command's form, likewise. */
export const formButton = (seat, content, { type, ...given }, { foresee, ...options } = {}) =>
  seat.can(type, given.character) &&
  button(content, () => openCommand(seat, type, given, { foresee }), options);

/** A searchable list of the commands that this member can send and that `fit`. */
export function openPalette(seat, { title = "All commands", fit = () => true, pick } = {}) {
  const specs = seat.system.commands.filter((spec) => seat.can(spec.type) && fit(spec));
  openDialog(title, (close) => {
    const choose = (spec) => {
      close();
      if (pick) pick(spec);
      else openCommand(seat, spec.type);
    };
    const item = (spec) =>
      h(
        "li",
        button([h("b", words(spec.type)), " ", h("small", spec.summary)], () => choose(spec)),
      );
    const list = h("ul.palette", specs.map(item));
    const search = h("input", {
      type: "search",
      "aria-label": "Find a command",
      placeholder: "Find…",
    });
    const has = (text) => text.toLowerCase().includes(search.value.trim().toLowerCase());
    const found = () => [
      ...new Set([
        ...specs.filter((s) => has(words(s.type))),
        ...specs.filter((s) => has(s.summary)),
      ]),
    ];
    search.oninput = () =>
      fill(list, found().length ? found().map(item) : h("li.quiet", "No command matches."));
    return [form(() => found()[0] && choose(found()[0]), search), list];
  });
}

/** The commands that take a character or a thing, with that one filled in. */
export function openActions(seat, kind, { id, name }) {
  const takes = ({ schema }) =>
    Object.entries(schema.properties).find(
      ([, declared]) => resolved(declared)["x-names"] === kind,
    )?.[0];
  const pick = (spec) => openCommand(seat, spec.type, { [takes(spec)]: id });
  openPalette(seat, { title: name, fit: takes, pick });
}
