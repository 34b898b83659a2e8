// Recording a command: asking about its dependents first, and offering its remedies afterwards.

import { Problem } from "../client.js";
import { button } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { fetchedOnce } from "../components/fetched.js";
import { toast } from "../components/toast.js";
import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { offerRemedies } from "../entries/remedies.js";

const MOST_DEPENDENTS = 12;
export const CANNOT_KEEP = "They cannot stay as played: something that they need would be gone.";

export const sendCommand = (seat, command, expect) =>
  record(
    seat,
    () => seat.send(command, { expect }),
    () => command,
  );

export const sendLine = (seat, text) =>
  record(
    seat,
    () => seat.say(text),
    async () => (await seat.ask("/parse", { text })).command,
  );

async function record(seat, send, asCommand) {
  const expect = seat.state.entry;
  const entry = await send().catch(async (problem) => {
    if (problem.code !== "has_dependents") throw problem;
    return sendWithChoice(seat, await asCommand(), problem, expect);
  });
  toast(entry.text);
  offerRemedies(seat, entry);
}

/** `expect` makes sure that what is kept or voided is what was listed. */
async function sendWithChoice(seat, command, refusal, expect) {
  const dependents = await choiceAbout(seat, refusal);
  if (!dependents) throw new Problem({ detail: "Nothing was recorded." });
  try {
    return await seat.send({ ...command, dependents }, { expect });
  } catch (problem) {
    if (problem.code === "stale") {
      problem.message = "Play has moved on, so nothing was recorded. Send it again.";
      await seat.refresh();
    }
    throw problem;
  }
}

/** Ask what to do with the dependents: "keep", "void", or "" if the dialog is closed. */
function choiceAbout(seat, { dependents = [], can_keep = true }) {
  const item = ({ entry, text: why }) =>
    fetchedOnce(async () => {
      const { text } = await seat.get(`/entries/${entry}`);
      return [h("p", h("b", `#${entry} `), text), h("p.quiet", why)];
    }, "div.well");
  const rest = dependents.length - MOST_DEPENDENTS;
  const title = `${counted(dependents.length, "entry", "entries")} would have gone otherwise`;
  return new Promise((resolve) => {
    const choice = (text, value, look) => button(text, () => dialog.close(value), { look });
    const dialog = openDialog(title, () => [
      dependents.slice(0, MOST_DEPENDENTS).map(item),
      rest > 0 && h("p.quiet", `And ${rest.toLocaleString("en")} more.`),
      !can_keep && h("p", CANNOT_KEEP),
      h(
        "div.actions",
        choice("Void them too", "void", "danger"),
        can_keep && choice("Keep them as played", "keep", "primary"),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(dialog.returnValue));
  });
}
