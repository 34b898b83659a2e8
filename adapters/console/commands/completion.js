// What could come next in a line of shorthand, from the commands' own declarations.

import { prose, refersTo, resolved } from "./schema.js";

const spaced = (name) => String(name).replaceAll("_", " ");
const verbsOf = (spec) => [spaced(spec.type), ...spec.aliases.map(spaced)];
const begins = (text, start) => text.toLowerCase().startsWith(start.toLowerCase());

const offered = (seat) => seat.system.commands.filter((spec) => seat.can(spec.type));

/** The command that a line begins with: the one whose verb is longest. */
export function commandOf(seat, line) {
  const said = `${spaced(line).trimStart()} `;
  return offered(seat)
    .flatMap((spec) => verbsOf(spec).map((verb) => ({ spec, verb })))
    .filter(({ verb }) => begins(said, `${verb} `))
    .sort((a, b) => b.verb.length - a.verb.length)[0]?.spec;
}

/** Completions as `{ line, word, hint }`: the completed line, and the word that was added. */
export function completions(seat, line) {
  const typed = spaced(line).trimStart();
  if (!typed) return [];
  const verbs = offered(seat)
    .flatMap((spec) => {
      const word = verbsOf(spec).find((verb) => begins(verb, typed) && verb.length > typed.length);
      return word ? [{ line: `${word} `, word, hint: prose(spec.summary) }] : [];
    })
    .sort((a, b) => a.word.length - b.word.length);
  const spec = commandOf(seat, line);
  const [, before, last] = line.match(/^(.*\s)(\S+)$/) ?? [];
  if (!spec || !last) return verbs;
  const rest = vocabulary(seat, spec)
    .filter(({ word }) => begins(word, last) && word.length > last.length)
    .map(({ word, hint, text = word }) => ({ line: `${before}${text} `, word, hint }));
  return [...verbs, ...new Map(rest.map((option) => [option.line, option])).values()];
}

function vocabulary(seat, { schema }) {
  const { cast, things, members } = seat;
  const named = { character: cast, thing: things, actor: [...cast, ...things], member: members };
  const fields = Object.entries(schema.properties)
    .filter(([name]) => name !== "type")
    .map(([name, declared]) => ({ name, ...resolved(declared) }));
  const values = fields.flatMap((field) => [
    ...(named[refersTo(field.items ?? field)] ?? []).map(({ id, name }) => ({
      word: name,
      text: quoted(name, id),
    })),
    ...(field.enum ?? []).map((value) => ({ word: spaced(value), hint: spaced(field.name) })),
  ]);
  const keywords = fields.map((field) => ({
    word: field["x-word"] ?? spaced(field.name),
    hint: field.description,
  }));
  return [...values, ...keywords];
}

function quoted(name, id) {
  if (/^[\p{L}\p{N}]+$/u.test(name)) return name;
  return name.includes('"') ? id : `"${name}"`;
}
