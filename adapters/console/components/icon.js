import { h, svg } from "../core/dom.js";

const PATHS = {
  air: "M3 9h10a3 3 0 1 0-3-3M3 13h15a3 3 0 1 1-3 3M3 17h6",
  water: "M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 8 12 3z",
  earth: "M2 19 9 6l4.5 8L16 10l6 9z",
  fire: "M13 2c0 5 6 7 6 13a7 6.5 0 0 1-14 0c0-2 1-4 2.5-5.5C8 11 9 12 10 12c-1-4 0-8 3-10z",
  boost: "m6 12 6-6 6 6M6 18l6-6 6 6",
  break: "m6 6 6 6 6-6M6 12l6 6 6-6",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  bonus: "m12 3 2.4 6.6L21 12l-6.6 2.4L12 21l-2.4-6.6L3 12l6.6-2.4z",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  amend: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  flag: "M6 21V4h12l-3 4 3 4H6",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
  hidden: "M3 9c5 7 13 7 18 0M12 14.5V18M6.5 13 4.5 16M17.5 13l2 3",
  more: "M4.5 12h1M11.5 12h1M18.5 12h1",
  close: "m6 6 12 12M18 6 6 18",
  check: "m5 13 4.5 4.5L19 7",
  plus: "M12 5v14M5 12h14",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  whisper: "M4 5h16v11h-9l-4 4v-4H4zM8.5 10.5h.01M12 10.5h.01M15.5 10.5h.01",
  theme: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16v16M12 8l6 1M12 12l8 1M12 16l5 1",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  first: "M6 5v14M18 6l-7 6 7 6",
  back: "m15 6-7 6 7 6",
  forward: "m9 6 7 6-7 6",
  last: "M18 5v14M6 6l7 6-7 6",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  seat: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 21c1-8 15-8 16 0",
  table: "M4 4h7v7H4zM13 4h7v7h-7zM4 13h7v7H4zM13 13h7v7h-7z",
  audit: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 21 21",
  history: "M3 7h5v10h6v-6h7",
  edit: "m4 20 1-4L16 5l3 3L8 19z",
  replay: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13M12 8v4.5l3 2",
  dice: "m12 2 9 5v10l-9 5-9-5V7zM12 7l5 9H7z",
  prepare: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  boss: "M4 18 3 7l5 4 4-6 4 6 5-4-1 11z",
  time: "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18",
  open: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14",
  party:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2 20c1-7 13-7 14 0M16 5c4 1 4 6 0 7M19 15c2 1 3 3 3 5",
};

/** Decoration only: whatever shows one also says what it means. */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));

/** The label on something that the table cannot see. */
export const hiddenMark = (text = "hidden") => h("span.mark", icon("hidden"), text);
