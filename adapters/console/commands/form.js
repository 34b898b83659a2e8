// Any command of any game, as a form made from its schema.

import { answer } from "../components/answer.js";
import { form, problemSlot, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { dice } from "../components/die.js";
import { forecast } from "../components/odds.js";
import { h } from "../core/dom.js";
import { isEmpty, words } from "../core/words.js";
import { grid, members, readAll } from "./fields.js";
import { prose, refersTo } from "./schema.js";
import { sendCommand } from "./sending.js";

// Optional fields that are used too often to lie under "More options".
const OFTEN_USED = [
  ...["player", "circle", "attributes", "skills", "characteristics", "descriptors"],
  ...["hits", "attack", "hidden_defenses", "damage", "purpose", "skill", "action", "targets"],
  ...["equipment", "helping", "hindering", "dice"],
];

// Fields that choose among what a sheet lists: the field that says whose sheet, and the list's key.
const FROM_SHEET = {
  equipment: ["character", "equipment"],
  helping: ["character", "descriptors"],
  hindering: ["character", "descriptors"],
  opposing_helping: ["opponent", "descriptors"],
  opposing_hindering: ["opponent", "descriptors"],
};

/**
 * The form of a command, with the fields `given` filled in. An entry that is given is not asked for.
 *
 * `about` is the entry that it concerns, and `title`, `note` and `verb` are its words. `values` fill
 * in more fields, `schemas` are laid over those of some, and it `needs` some that are optional.
 * `then` is the seat of the time at which it is decided. `send` replaces recording it, `foresee`
 * shows what it would do, and `extra` draws another button.
 */
export function openCommand(seat, { type, ...given }, options = {}) {
  const spec = seat.spec(type);
  const { about, note, values = {}, then = seat, extra } = options;
  const { title = words(type), verb = words(type) } = options;
  const send = options.send ?? ((command) => sendCommand(seat, command));
  const foresee = options.foresee ?? (spec.rolls && !options.send && odds);
  const { fixed, asked } = divided(seat, spec, given, options);
  const filled = { ...unusual(spec, values), ...given };
  const value = { character: seat.runsTable ? undefined : seat.me.characters[0], ...filled };
  const fields = members(asked, { required: true, value }, contextOf(seat, then, about?.names));
  const read = () => ({ type, ...fixed, ...readAll(fields) });

  openDialog(title, (close) => {
    const outlook = answer(() => foresee && node.checkValidity() && foresee(seat, read()));
    const node = form(
      () => Promise.resolve(send(read())).then(close),
      about && h("blockquote", about.text),
      h("p.quiet", prose(spec.summary)),
      arranged(fields, [
        ...spec.positional,
        ...asked.required,
        ...Object.keys(filled),
        ...OFTEN_USED,
      ]),
      note && h("p.outlook", note),
      outlook.node,
      problemSlot(),
      h("div.actions", extra?.(close), submit(verb)),
    );
    node.oninput = () => {
      for (const [, { follow }] of fields) follow?.(read());
      outlook.update();
    };
    node.oninput();
    return node;
  });
}

/** The values that are not their fields' defaults. */
const unusual = ({ schema }, values) =>
  Object.fromEntries(
    Object.entries(values).filter(([name, value]) => {
      const usual = schema.properties[name]?.default;
      return !(isEmpty(value) && isEmpty(usual)) && value !== usual;
    }),
  );

/** What is known already and so is `fixed`, and the schema of what is left to be `asked`. */
function divided(seat, { type, schema }, given, { schemas = {}, needs = [] }) {
  const properties = Object.fromEntries(
    Object.entries(schema.properties).map(([name, own]) => [name, { ...own, ...schemas[name] }]),
  );
  const required = [...schema.required, ...needs];
  const fixed = {};
  for (const [name, value] of Object.entries(given)) {
    if (properties[name] && refersTo(properties[name]) === "entry") fixed[name] = value;
  }
  if (!seat.runsTable) {
    const own = seat.me.characters;
    if (properties.character && own.length === 1) {
      fixed.character = own[0];
      delete properties.characters;
    } else if (properties.character)
      properties.character = { ...properties.character, "x-names": "own" };
    if (type === "create_character") delete properties.player;
  }
  for (const name in fixed) delete properties[name];
  return { fixed, asked: { ...schema, properties, required } };
}

/** The `leading` fields in that order, and the rest folded away unless there is only one. */
function arranged(fields, leading) {
  const first = [...new Set(leading)].flatMap((lead) => fields.filter(([name]) => name === lead));
  const rest = fields.filter((field) => !first.includes(field));
  if (rest.length <= 1) return grid([...first, ...rest]);
  const more = h("details", h("summary", "More options"), grid(rest));
  more.addEventListener("invalid", () => more.toggleAttribute("open", true), true);
  return [grid(first), more];
}

/** Names are those of `then`, and after them today's, as the server reads them. */
function contextOf(seat, then, names = {}) {
  const either = (kind) => [
    ...then[kind],
    ...seat[kind].filter(({ id, name }) => !then[kind].some((o) => o.id === id || o.name === name)),
  ];
  const [cast, things] = [either("cast"), either("things")];
  const players = seat.members.filter((member) => member.role === "player");
  const own = cast.filter(({ id }) => seat.me.characters.includes(id));
  const choices = { character: cast, own, member: players, thing: things };
  const known = (field) => onSheets([...cast, ...things], `${field}s`);
  const nameOf = (id) => (Object.hasOwn(names, id) ? names[id] : then.nameOf(id));
  const held = Object.entries(FROM_SHEET).map(([field, [whose, key]]) => [
    field,
    (command) =>
      onSheets(
        cast.filter(({ id }) => id === command[whose]),
        key,
      ),
  ]);
  return { choices, known, nameOf, held: Object.fromEntries(held), reserved: seat.runsTable };
}

/** The names that sheets list under a key: a field `skill` is offered their `skills`. */
function onSheets(sheets, key) {
  const names = sheets.flatMap(({ [key]: listed }) =>
    Array.isArray(listed) ? listed.map((item) => item.name ?? item) : Object.keys(listed ?? {}),
  );
  return [...new Set(names)];
}

async function odds(seat, { dice: _typed, ...command }) {
  try {
    const preview = await seat.ask("/preview", command);
    return [dice(preview.pool, null, command.element), forecast(preview)];
  } catch (problem) {
    if (problem.code === "no_odds") return null;
    // A form that is half filled in is no mistake yet.
    if (problem.status === 400) return h("p.quiet", problem.message);
    throw problem;
  }
}
