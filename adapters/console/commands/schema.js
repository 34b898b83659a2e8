// Reading JSON Schemas.

/** A schema without its `null` option, and without enum values that are only other spellings. */
export function resolved(schema) {
  const one = merged(schema);
  const isOwn = (value) => !Object.hasOwn(one["x-spellings"] ?? {}, value);
  return one.enum ? { ...one, enum: one.enum.filter(isOwn) } : one;
}

function merged(schema) {
  const { anyOf, oneOf, ...own } = schema;
  const options = (anyOf ?? oneOf)?.filter((o) => o.type !== "null").map(resolved);
  if (!options) return own;
  if (options.length === 1) return { ...options[0], ...own };
  if (options.every((option) => option.enum))
    return { enum: options.flatMap((o) => o.enum), ...own };
  return { options, ...own };
}

/** What a field refers to, if anything: "character", "thing", "actor" (either), "member" or "entry". */
export const refersTo = (declared) => resolved(declared)["x-names"];

/** Whether an optional field is nearly always given, as Ki is for anyone but an NPC. */
export const isNearlyNeeded = (declared) => declared["x-read"]?.includes("like_a_needed_one");

/** Whether a kind of command holds another, as `amend` and `insert` do. */
export const isNesting = ({ schema }) =>
  Object.values(schema.properties).some((declared) => declared["x-nested"]);

/** What to say under a field. A reference's stock description says only how to type one. */
export const help = ({ description = "" }) =>
  /by name or id|^An entry's number/.test(description) ? null : prose(description) || null;

/** A description with its `backticks` turned into quotation marks. */
export const prose = (text) => text.replaceAll(/`([^`]*)`/g, "“$1”");
