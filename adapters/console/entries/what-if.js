// Seeing what would change before mending the past.

import { effects, openCommand, openPalette } from "../commands/form.js";
import { answer, awaited } from "../components/answer.js";
import { changeList } from "../components/changes.js";
import { button, labelled, problemSlot } from "../components/controls.js";
import { openDialog } from "../components/dialog.js";
import { tell } from "../components/toast.js";
import { h } from "../core/dom.js";
import { counted, dotted, notation, words } from "../core/words.js";

const MOST_AFFECTED = 30;
const NOT_OF_PLAY = ["void", "undo"];

/** What if an entry had not happened? Then void it, if that is wanted. */
export function openVoid(seat, entry) {
  openDialog(`Without entry ${entry.number}`, (close) => {
    const reason = h("input", { maxlength: 2000 });
    const outlook = answer(async () => {
      const expect = seat.state.entry;
      const supposed = await seat.ask("/what-if", { without: [entry.number] });
      const choice = (text, dependents, look) =>
        button(text, () => send(dependents, expect), { look });
      const choices = supposed.affected.length
        ? [
            choice("Void them too", "void", "danger"),
            choice("Void it, keep them as played", "keep", "primary"),
          ]
        : choice("Void it", undefined, "primary");
      return [report(seat, supposed), h("div.actions", choices)];
    });

    // `expect` makes sure that what is voided is what was shown.
    async function send(dependents, expect) {
      const command = { type: "void", entry: entry.number, dependents };
      try {
        await tell(seat.send({ ...command, reason: reason.value.trim() || undefined }, { expect }));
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
    return [h("blockquote", entry.text), labelled("Reason", reason), problemSlot(), outlook.node];
  });
}

/** What if something had been recorded just before an entry? */
export function openForgotten(seat, entry) {
  const send = async (insert) => {
    const supposed = await seat.ask("/what-if", { insert, after: entry.number - 1 });
    openDialog(`Had it come before entry ${entry.number}`, () => [
      h("blockquote", supposed.inserted ?? words(insert.type)),
      report(seat, supposed),
    ]);
  };
  const { character, element } = entry.command ?? {};
  openPalette(seat, {
    title: `What was forgotten before entry ${entry.number}?`,
    fit: (spec) => spec.voidable && !NOT_OF_PLAY.includes(spec.type),
    pick: (spec) =>
      openCommand(seat, spec.type, { character, element }, { verb: "What if?", send }),
  });
}

function report(seat, { affected, changes }) {
  const rest = affected.length - MOST_AFFECTED;
  return [
    h("h3", affected.length ? "Would have gone otherwise" : "No later entry would differ"),
    affected.slice(0, MOST_AFFECTED).map((one) => affectedCard(seat, one)),
    rest > 0 && h("p.quiet", `And ${counted(rest, "more entry", "more entries")}.`),
    h("h3", affected.length ? "The sheets now, with those kept as played" : "The sheets now"),
    changeList(seat, changes),
  ];
}

function affectedCard(seat, { entry, text, why, was, would_be, remedies, mended_by }) {
  const figures = (title, roll) => [h("dt", title), h("dd", verdict(roll))];
  const remedy = (command) => button(remedyName(command), () => openRemedy(seat, command));
  return h(
    "div.outlook",
    h("p", h("b", `#${entry} `), text),
    verdict(was) && verdict(would_be)
      ? h("dl.facts", figures("Was", was), figures("Would be", would_be))
      : h("p.quiet", why),
    mended_by.length > 0 && h("p.quiet", `Mended already, in entry ${mended_by.join(", ")}.`),
    h("div.row.small", remedies.map(remedy)),
  );
}

function verdict({ pool, result, range, outcome, outcomes = [] }) {
  const figure = range ? range.join(" to ") : String(result ?? "");
  const grades = (outcome ? [outcome] : outcomes).map(words).join(" or ");
  return dotted(pool && notation(pool), figure, grades);
}

function remedyName({ type, mistake, count, fault, size, entry }) {
  if (mistake) return `Correct: ${words(mistake)}${count > 1 ? ` ×${count}` : ""}`;
  if (fault) return `Settle: ${fault === "player" ? "player" : "Storyteller"}’s, ${size}`;
  return `${words(type)} #${entry}`;
}

function openRemedy(seat, command) {
  openDialog(remedyName(command), () => {
    const apply = async () => {
      await tell(seat.send(command));
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    };
    const { entry } = command;
    const outlook = async () => {
      if (command.type !== "void") return effects(seat, command);
      return changeList(seat, (await seat.ask("/what-if", { without: [entry] })).changes);
    };
    return [
      awaited(outlook),
      problemSlot(),
      h("div.actions", button("Apply", apply, { look: "primary" })),
    ];
  });
}
