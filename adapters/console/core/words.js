// Turning the API's names and numbers into words.

const TERMS =
  /\b(ki|boost|break|charge|chakra|challenge|scene|session|dissonance|chains?|encounter|art)\b/g;
const ACRONYMS = /\b(npc|dc|gm)\b/g;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `grant_bonus_ki` is "Grant bonus Ki". */
export function words(name) {
  const spaced = String(name).replaceAll("_", " ");
  return capital(spaced.replace(TERMS, capital).replace(ACRONYMS, (word) => word.toUpperCase()));
}

export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** "Mei, Tao and Ox". */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** A chance such as `3/8`, as a number. */
export function chance(fraction) {
  const [ways, outOf = 1] = String(fraction).split("/");
  return Number(ways) / Number(outOf);
}

/** Only the impossible reads 0%, and only the certain 100%. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** `[8, 8, 6]` is "2d8 + 1d6". */
export function notation(pool) {
  const count = (sides) => pool.filter((other) => other === sides).length;
  return [...new Set(pool)].map((sides) => `${count(sides)}d${sides}`).join(" + ") || "no dice";
}

export const isEmpty = (value) =>
  value === null ||
  value === undefined ||
  (typeof value === "object" && !Object.keys(value).length);

/** Any value from a sheet, on one line. `named` spells out the ids in it. */
export function spoken(value, named = String) {
  const say = (part) => spoken(part, named);
  if (isEmpty(value)) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(named(value));
  if (Array.isArray(value)) return value.map(say).join(", ");
  return Object.entries(value)
    .filter(([key, part]) => key !== "id" && part !== false && !isEmpty(part))
    .map(([key, part]) => {
      if (key === "name") return part;
      return part === true ? words(key) : `${words(key)} ${say(part)}`;
    })
    .join(" · ");
}

export function moment({ session, scene }) {
  if (!session) return "Before play";
  return scene ? `Session ${session} · Scene ${scene}` : `After Session ${session}`;
}

export const clock = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Characters, members or things, as the `[value, text]` pairs of a menu. */
export const byName = (things) => things.map(({ id, name }) => [id, name]);

/** The API's names, as `[value, text]` pairs. */
export const inWords = (names) => names.map((name) => [name, words(name)]);

/** Names as `[value, text]` pairs in which both are the name. */
export const pairs = (names) => names.map((name) => [name, name]);
