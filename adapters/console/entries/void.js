// What if an entry had not happened? Then void it, if that is wanted.

import { answer, awaited } from "../components/answer.js";
import { changeList } from "../components/changes.js";
import { button, labelled, problemSlot } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { tell } from "../components/toast.js";
import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { flagCloser } from "./flag-closer.js";
import { affectedList } from "./what-if.js";

const MOST_LISTED = 12;

export const canVoid = (seat, entry) =>
  seat.can("void") && !entry.voided_by && seat.spec(entry.type)?.voidable;

/** `command` may give another that voids this very entry just now, such as an `undo`. */
export function openVoid(seat, entry, { verb = "Void it", command } = {}) {
  openDialog(`Without entry ${entry.number}`, (close) => {
    const reason = h("input", { maxlength: 2000 });
    const flag = flagCloser(seat, entry.number);
    const outlook = answer(async () => {
      const expect = seat.state.entry;
      const voiding = command?.() || { type: "void", entry: entry.number };
      const { affected, changes } = await seat.ask("/what-if", { without: [entry.number] });
      const voids = (text, dependents, look = "primary") =>
        button(text, () => send({ ...voiding, dependents }, expect), { look });
      const kept = changeList(seat, changes);
      if (!affected.length) return choice("What it will change", kept, voids(verb));
      const gone = awaited(() => cascade(seat, entry.number));
      return [
        affectedList(seat, affected, outlook.update),
        h(
          "div.choices",
          choice("If they stand", kept, voids(`${verb}, keep them as played`, "keep")),
          choice("If they go too", gone, voids("Void them too", "void", "danger")),
        ),
      ];
    });

    // `expect` makes sure that what is voided is what was shown.
    async function send(voiding, expect) {
      try {
        await tell(seat.send({ ...voiding, reason: reason.value.trim() || undefined }, { expect }));
        await flag.close();
        close();
      } catch (problem) {
        if (problem.code === "stale") {
          problem.message = "Play has moved on. Here is what it would change now.";
          await seat.refresh().then(outlook.update);
        }
        throw problem;
      }
    }

    outlook.update();
    return [
      h("blockquote", entry.text),
      labelled("Reason", reason),
      flag.node,
      problemSlot(),
      outlook.node,
    ];
  });
}

const choice = (title, told, control) =>
  h("section.stack", { "aria-label": title }, h("h3", title), told, h("div.actions", control));

/** All that goes with a void, which is more than it touches: each that goes can take later ones. */
async function cascade(seat, number) {
  const { affected, changes } = await seat.ask("/what-if", {
    without: [number],
    dependents: "void",
  });
  const texts = new Map(affected.map(({ entry, text }) => [entry, text]));
  const item = ([entry, text]) => h("li", h("b", `#${entry} `), text);
  const rest = texts.size - MOST_LISTED;
  return [
    h(
      "p",
      h("b", `${counted(texts.size + 1, "entry goes", "entries go")} in all:`),
      ` #${number}, and`,
    ),
    h("ul.stack.going", [...texts].slice(0, MOST_LISTED).map(item)),
    rest > 0 && h("p.quiet", `And ${counted(rest, "more entry", "more entries")}.`),
    changes.length > 0 && changeList(seat, changes),
  ];
}
