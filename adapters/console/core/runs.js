/** Runs of neighbours with the same key, as `[key, items]` pairs. */
export function runs(items, keyOf) {
  const found = [];
  for (const item of items) {
    if (found.at(-1)?.[0] !== keyOf(item)) found.push([keyOf(item), []]);
    found.at(-1)[1].push(item);
  }
  return found;
}
