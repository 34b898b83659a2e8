// Any command of any game, as a form made from its schema.

import { form, problemSlot, submit } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { dice } from "../components/die.js";
import { liveParts, livePreview, whileShown } from "../components/live.js";
import { forecast, gist } from "../components/odds.js";
import { fill, h } from "../core/dom.js";
import { isEmpty, words } from "../core/words.js";
import { canSucceed, fieldOffer, formOffer } from "../games/offers/index.js";
import { fieldsOf, followAll, grid, readAll } from "./fields.js";
import { isNearlyNeeded, prose, refersTo } from "./schema.js";
import { sendCommand } from "./sending.js";
import { hands, typedDice } from "./typed-dice.js";

// Optional fields that are used too often to lie under "More options".
const OFTEN_USED = [
  ...["player", "circle", "attributes", "skills", "characteristics", "descriptors"],
  ...["hits", "attack", "hidden_defenses", "damage", "purpose", "skill", "action", "targets"],
  ...["equipment", "helping", "hindering", "dice"],
];

const TOO_LATE = ["late", () => h("p.notice", "This cannot be done as things now stand.")];

/**
 * Open a command's form, with the `given` fields filled in. A given entry number is not asked for.
 * The options are:
 *
 * - `title`, `summary`, `note`, `verb`: the form's texts
 * - `about`: the entry that the command concerns, quoted at the top
 * - `values`: more fields to fill in
 * - `fixed`: fields that are sent but not shown
 * - `schemas`: overrides for the schemas of some fields
 * - `needs`: optional fields to require
 * - `leads`: the fields to show first
 * - `then`: the seat at the point where the command counts, if that is in the past
 * - `send`: called in place of recording the command
 * - `foresee`: draws a preview of the command
 * - `caution`: gives a warning about the command as filled in, if there is one
 * - `extra`: draws more buttons
 */
export function openCommand(seat, { type, ...given }, own = {}) {
  const usual = formOffer(own.then ?? seat, { type, ...given });
  const options = { ...usual, ...own, schemas: { ...usual.schemas, ...own.schemas } };
  const spec = seat.spec(type);
  const { about, note, values = {}, then = seat, extra, leads = [], caution } = options;
  const { title = words(type), verb = words(type), summary = prose(spec.summary) } = options;
  const send = options.send ?? ((command, expect) => sendCommand(seat, command, expect));
  const hasOdds = spec.rolls && !options.send && !options.foresee;
  const foresee = hasOdds ? (_seat, command) => odds(seat, command, faces) : options.foresee;
  const schemas = { ...(hasOdds && { dice: { control: typedDice } }), ...options.schemas };
  const { fixed, asked } = splitFields(seat, spec, given, { ...options, schemas });
  const filled = { ...withoutDefaults(spec, values), ...given };
  const value = { character: seat.runsTable ? undefined : seat.me.characters[0], ...filled };
  const context = contextOf(seat, type, then, about?.names);
  const fields = fieldsOf(asked, { required: true, value }, context);
  const faces = hasOdds ? Object.fromEntries(fields).dice : null;
  const read = () => ({ type, ...fixed, ...readAll(fields) });

  function follow(isEdit) {
    // Twice, since a field that picks its only option may change an earlier field's options.
    for (const _pass of [1, 2]) followAll(fields, isEdit, { type, ...fixed });
  }

  openDialog(title, (close) => {
    // The odds ignore invalid dice, since the boxes for the dice are drawn from the preview.
    const isReady = (input) => input.validity.valid || faces?.node.contains(input);
    const question = () =>
      [...node.elements].every(isReady) && { ...read(), ...(hasOdds && { dice: undefined }) };
    const shown = foresee && livePreview(seat, question, (command) => foresee(seat, command));
    const record = (expect) => Promise.resolve(send(read(), expect));
    const warning = h("p.notice", { "aria-live": "polite" });
    const node = form(
      () => (shown ? shown.guard(record) : record()).then(close),
      about && h("blockquote", about.text),
      summary && h("p.quiet", summary),
      arranged(fields, [
        ...leads,
        ...spec.positional,
        ...asked.required,
        ...Object.keys(asked.properties).filter((name) => isNearlyNeeded(asked.properties[name])),
        ...Object.keys(filled),
        ...OFTEN_USED,
      ]),
      note && h("p.well", note),
      warning,
      then === seat && liveParts(seat, () => [!canSucceed(seat, { type, ...fixed }) && TOO_LATE]),
      shown?.node,
      problemSlot(),
      h("div.actions", extra?.(close), submit(verb)),
    );
    node.oninput = () => {
      follow(true);
      fill(warning, caution?.(read()));
      shown?.update();
    };
    whileShown(seat, node, () => follow(false));
    node.oninput();
    return node;
  });
}

const withoutDefaults = ({ schema }, values) =>
  Object.fromEntries(
    Object.entries(values).filter(([name, value]) => {
      const usual = schema.properties[name]?.default;
      return !(isEmpty(value) && isEmpty(usual)) && value !== usual;
    }),
  );

/** The `fixed` values, which need no input, and the schema of the fields to be `asked`. */
function splitFields(seat, { type, schema }, given, { schemas, needs = [], ...options }) {
  const properties = Object.fromEntries(
    Object.entries(schema.properties).map(([name, own]) => [name, { ...own, ...schemas[name] }]),
  );
  const required = [...schema.required, ...needs];
  const fixed = { ...options.fixed };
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

/** The fields' context. Like the server, it looks names up at `then` first, and then today. */
function contextOf(seat, type, then, names = {}) {
  const either = (kind) => () => [
    ...then[kind],
    ...seat[kind].filter(({ id, name }) => !then[kind].some((o) => o.id === id || o.name === name)),
  ];
  const [cast, things] = [either("cast"), either("things")];
  return {
    choices: {
      character: cast,
      own: () => cast().filter(({ id }) => seat.me.characters.includes(id)),
      member: () => seat.members.filter((member) => member.role === "player"),
      thing: things,
      actor: () => [...cast(), ...things()],
    },
    known: (field) => onSheets([...cast(), ...things()], `${field}s`),
    nameOf: (id) => (Object.hasOwn(names, id) ? names[id] : then.nameOf(id)),
    offer: (field) => fieldOffer(seat, type, field),
    then,
    reserved: seat.runsTable,
  };
}

/** The names that sheets list under a key: a field `mark` suggests their `marks`. */
function onSheets(sheets, key) {
  const names = sheets.flatMap(({ [key]: listed }) =>
    Array.isArray(listed) ? listed.map((item) => item.name ?? item) : Object.keys(listed ?? {}),
  );
  return [...new Set(names)];
}

/** A roll's dice, under their owners' names if it has several, and its odds. */
async function odds(seat, command, faces) {
  try {
    const preview = await seat.ask("/preview", command);
    const dealt = hands(seat, preview);
    faces?.deal(dealt);
    const hand = ({ name, pool }) =>
      h("span.term", dice(pool, null, command.element), h("small", name));
    const pool = dealt.length ? dealt.map(hand) : dice(preview.pool, null, command.element);
    return [h("div.sum", { "data-gist": gist(preview) }, pool), forecast(preview)];
  } catch (problem) {
    if (problem.code === "no_odds") return null;
    throw problem;
  }
}
