// Where a Chain's links lie on its map, and the lines between them.

/**
 * The links in `levels`, each beyond all that it comes after. A line that skips a level gets a stop
 * with no `link` there, so that it passes beside other links and not behind them. Each of `lines`
 * is the stops from one link to another.
 */
export function layout(links) {
  const named = new Map(links.map((link) => [link.name, link]));
  const stops = new Map();
  const levels = [];
  const lines = [];

  function add(stop) {
    levels[stop.depth] ??= [];
    levels[stop.depth].push(stop);
    return stop;
  }

  function place(link) {
    if (stops.has(link)) return stops.get(link);
    stops.set(link, null); // so that a cycle, which the server will refuse, ends here
    const before = link.after
      .map((name) => named.has(name) && place(named.get(name)))
      .filter(Boolean);
    const depth = Math.max(-1, ...before.map((stop) => stop.depth)) + 1;
    const ways = before.map((start) => {
      const way = [start];
      while (way.at(-1).depth < depth - 1) {
        const last = way.at(-1);
        last.onward ??= add({ depth: last.depth + 1, from: [last] });
        way.push(last.onward);
      }
      return way;
    });
    const stop = add({ link, depth, from: ways.map((way) => way.at(-1)) });
    stops.set(link, stop);
    lines.push(...ways.map((way) => [...way, stop]));
    return stop;
  }

  links.forEach(place);
  // Sort each level by the mean position of its predecessors, so that few lines cross.
  const across = ({ from }) => from.reduce((sum, { at }) => sum + at, 0) / (from.length || 1);
  for (const level of levels) {
    level.sort((a, b) => across(a) - across(b));
    for (const [at, stop] of level.entries()) stop.at = at;
  }
  return { levels, lines };
}

/** An SVG path through boxes, which lie left to right if `isWide`, and else top to bottom. */
export function pathThrough(boxes, frame, isWide) {
  const ends = boxes.map(({ left, top, width, height }) => {
    const [x, y] = [left - frame.left, top - frame.top];
    return isWide
      ? { start: x, end: x + width, middle: y + height / 2 }
      : { start: y, end: y + height, middle: x + width / 2 };
  });
  const point = (along, across) => (isWide ? `${along} ${across}` : `${across} ${along}`);
  const legs = ends.slice(1).map((to, n) => {
    const from = ends[n];
    const half = (from.end + to.start) / 2;
    const curve = [point(half, from.middle), point(half, to.middle), point(to.start, to.middle)];
    return `${n ? "L" : "M"}${point(from.end, from.middle)}C${curve.join(" ")}`;
  });
  return legs.join("");
}
