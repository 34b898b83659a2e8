// The entries that players have flagged, as the Storyteller sees them.

import { sendButton } from "../commands/buttons.js";
import { fetchedOnce } from "../components/fetched.js";
import { icon } from "../components/icon.js";
import { h } from "../core/dom.js";
import { entryLink } from "./entry.js";
import { forgottenButton } from "./forgotten.js";

/** Each open flag with the entry that it doubts, as parts for `patch`. */
export const flagRows = (seat) =>
  seat.state.flags.map((flag) => [
    [flag, seat.state.archived],
    () => fetchedOnce(() => flagRow(seat, flag), "div.flag"),
  ]);

async function flagRow(seat, { flag, flagged, by, reason }) {
  const entry = await seat.get(`/entries/${flagged}`);
  return [
    icon("flag"),
    h(
      "div",
      h("p", h("b", by), " flags ", entryLink(seat, flagged), reason && [" ", h("q", reason)]),
      h("p.doubted", entry.text),
    ),
    h(
      "div.row.small",
      forgottenButton(seat, entry, { look: "primary" }),
      sendButton(seat, "Close the flag", { type: "close_flag", entry: flag }),
    ),
  ];
}
