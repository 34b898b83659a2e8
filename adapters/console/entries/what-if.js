// The answer to a what-if: the entries that would have gone otherwise, and their remedies.

import { awaited } from "../components/answer.js";
import { effects } from "../components/changes.js";
import { button, checkbox, labelled } from "../components/controls.js";
import { confirmThen } from "../components/dialog.js";
import { icon } from "../components/icon.js";
import { tell } from "../components/toast.js";
import { h } from "../core/dom.js";
import { counted, dotted, notation, words } from "../core/words.js";

const MOST_AFFECTED = 30;

/** `mended` is called once a remedy has been applied. */
export function affectedList(seat, affected, mended) {
  if (!affected.length) return h("p.outlook", "No later entry would have gone otherwise.");
  const rest = affected.length - MOST_AFFECTED;
  const rolls = Map.groupBy(affected, ({ entry }) => entry);
  // A group has a card for each of its parts, and one for them all.
  const lead = (one) => {
    const [first, second] = rolls.get(one.entry);
    const whose = one.was.character ? seat.nameOf(one.was.character) : "Together";
    return [one === first && h("p", h("b", `#${one.entry} `), one.text), second && h("h3", whose)];
  };
  return [
    h("h3", `${counted(rolls.size, "entry", "entries")} would have gone otherwise`),
    affected.slice(0, MOST_AFFECTED).map((one) => affectedCard(seat, one, lead(one), mended)),
    rest > 0 && h("p.quiet", `And ${rest.toLocaleString("en")} more.`),
  ];
}

function affectedCard(seat, { entry, why, was, would_be, remedies, mended_by }, lead, mended) {
  const figures = (title, roll) => [h("dt", title), h("dd", verdict(roll))];
  const row = (commands, look) =>
    h(
      "div.row.small",
      commands.map((command) =>
        button(remedyName(command), () => openRemedy(seat, remedyName(command), command, mended), {
          look,
        }),
      ),
    );
  const settlements = remedies.filter(({ type }) => type === "settle_mistake");
  const fixes = remedies.filter((command) => !settlements.includes(command));
  const settle = h(
    "details",
    { open: !fixes.length && !mended_by.length },
    h("summary", "Let it stand, and settle"),
    row(settlements),
  );
  return h(
    "section.outlook",
    { "aria-label": `Entry ${entry}` },
    lead,
    verdict(was) && verdict(would_be) && verdict(was) !== verdict(would_be)
      ? h("dl.facts", figures("Was", was), figures("Would be", would_be))
      : h("p.quiet", why),
    mended_by.length > 0 &&
      h("p.row.remedied", icon("check"), `Mended in entry ${mended_by.join(", ")}.`),
    row(fixes, !mended_by.length && "primary"),
    settlements.length > 0 && settle,
  );
}

function verdict({ pool, result, range, outcome, outcomes = [] }) {
  const figure = range ? range.join(" to ") : String(result ?? "");
  const grades = (outcome ? [outcome] : outcomes).map(words).join(" or ");
  return dotted(pool && notation(pool), figure, grades);
}

function remedyName({ type, mistake, count, fault, size, entry }) {
  if (mistake) return `Correct: ${words(mistake)}${count > 1 ? ` ×${count}` : ""}`;
  if (fault) return `${fault === "player" ? "A player" : "The Storyteller"}’s ${size} mistake`;
  return `${words(type)} #${entry}`;
}

/** Show what a command will change, and then send it. */
export function openRemedy(seat, title, command, mended) {
  const closes = checkbox({ checked: true });
  const apply = async () => {
    await tell(seat.send(command));
    // If this fails the flag stays in view, and the remedy must not be offered again.
    if (closes.isConnected && closes.checked) {
      await seat.send({ type: "close_flag", entry: command.entry }).catch(() => {});
    }
    await mended();
  };
  const outlook = [
    awaited(() => effects(seat, command)),
    seat.isFlagged(command.entry) && labelled("Close its flag too", closes),
  ];
  confirmThen(title, outlook, "Apply", apply);
}
