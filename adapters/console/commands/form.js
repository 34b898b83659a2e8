// Any command of any game, as a form made from its schema.

import { answer } from "../components/answer.js";
import { form, problemSlot, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { dice } from "../components/die.js";
import { forecast } from "../components/odds.js";
import { tell } from "../components/toast.js";
import { h } from "../core/dom.js";
import { words } from "../core/words.js";
import { grid, members, readAll } from "./fields.js";
import { prose, refersTo } from "./schema.js";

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
 * The form of a command, with the fields `given` filled in. `about` is the entry that it concerns,
 * `send` replaces recording it, and `foresee` shows what it would do.
 */
export function openCommand(seat, { type, ...given }, options = {}) {
  const spec = seat.spec(type);
  const { about, verb = words(type), send = (command) => tell(seat.send(command)) } = options;
  const foresee = options.foresee ?? (spec.rolls && !options.send && odds);
  const { fixed, asked } = divided(seat, spec, given);
  const value = { character: seat.runsTable ? undefined : seat.me.characters[0], ...given };
  const fields = members(asked, { required: true, value }, contextOf(seat));
  const read = () => ({ type, ...fixed, ...readAll(fields) });

  openDialog(words(type), (close) => {
    const outlook = answer(() => foresee && node.checkValidity() && foresee(seat, read()));
    const node = form(
      () => Promise.resolve(send(read())).then(close),
      about && h("blockquote", about.text),
      h("p.quiet", prose(spec.summary)),
      arranged(fields, [
        ...spec.positional,
        ...spec.schema.required,
        ...Object.keys(given),
        ...OFTEN_USED,
      ]),
      outlook.node,
      problemSlot(),
      h("div.actions", submit(verb)),
    );
    node.oninput = () => {
      for (const [, { follow }] of fields) follow?.(read());
      outlook.update();
    };
    node.oninput();
    return node;
  });
}

/** What is known already and so is `fixed`, and the schema of what is left to be `asked`. */
function divided(seat, { type, schema }, given) {
  const properties = { ...schema.properties };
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
  return { fixed, asked: { ...schema, properties } };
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

function contextOf(seat) {
  const players = seat.members.filter((member) => member.role === "player");
  const own = seat.cast.filter(({ id }) => seat.me.characters.includes(id));
  const choices = { character: seat.cast, own, member: players, thing: seat.things };
  const known = (field) => onSheets([...seat.cast, ...seat.things], `${field}s`);
  const held = Object.entries(FROM_SHEET).map(([field, [whose, key]]) => [
    field,
    (command) =>
      onSheets(
        seat.cast.filter(({ id }) => id === command[whose]),
        key,
      ),
  ]);
  return { choices, known, held: Object.fromEntries(held), reserved: seat.runsTable };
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
