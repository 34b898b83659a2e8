// What if an entry had not happened? Then void it, if that is wanted.

import { CANNOT_KEEP } from "../commands/sending.js";
import { changeList } from "../components/changes.js";
import { button, labelled, problemSlot } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { livePreview } from "../components/live.js";
import { toastEntry } from "../components/toast.js";
import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { flagCloser } from "./flag-closer.js";
import { affectedList } from "./what-if.js";

const MOST_LISTED = 12;

export const canVoid = (seat, entry) =>
  seat.can("void") && !entry.voided_by && seat.spec(entry.type)?.voidable;

/** `command` may give what to send in place of a `void`, such as an `undo` that hits this entry. */
export function openVoid(seat, entry, { verb = "Void it", command } = {}) {
  openDialog(`Without entry ${entry.number}`, (close) => {
    const reason = h("input", { maxlength: 2000 });
    const flag = flagCloser(seat, entry.number);
    const shown = livePreview(seat, () => ({ without: [entry.number] }), choices);

    async function choices(question) {
      const { affected, changes, can_keep } = await seat.ask("/what-if", question);
      const voids = (text, dependents, look = "primary") =>
        button(text, () => shown.guard((expect) => send(dependents, expect)).then(close), { look });
      const kept = changeList(seat, changes);
      if (!affected.length) return choice("What it will change", kept, voids(verb));
      const gone = await cascade(seat, entry.number);
      return [
        affectedList(seat, affected, shown.update),
        h(
          "div.choices",
          can_keep
            ? choice("If they stand", kept, voids(`${verb}, keep them as played`, "keep"))
            : h("p.quiet", CANNOT_KEEP),
          choice("If they go too", gone, voids("Void them too", "void", "danger")),
        ),
      ];
    }

    async function send(dependents, expect) {
      const voiding = command?.() || { type: "void", entry: entry.number };
      const because = reason.value.trim() || undefined;
      await toastEntry(seat.send({ ...voiding, dependents, reason: because }, { expect }));
      await flag.close();
    }

    shown.update();
    return [
      h("blockquote", entry.text),
      labelled("Reason", reason),
      flag.node,
      problemSlot(),
      shown.node,
    ];
  });
}

const choice = (title, told, control) =>
  h("section.stack", { "aria-label": title }, h("h3", title), told, h("div.actions", control));

/** Every entry that goes if dependents are voided too, including the dependents' dependents. */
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
