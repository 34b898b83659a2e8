// Rolls that were made without a Difficulty, and wait for the Storyteller to give one.

import { entryButton } from "../../commands/buttons.js";
import { h } from "../../core/dom.js";
import { moment } from "../../core/words.js";
import { entryLink } from "../../entries/entry.js";
import { arithmetic } from "./arithmetic.js";
import { rollsIn } from "./mistakes.js";

const canBeGraded = (entry) =>
  !entry.voided_by && !entry.rolls[0]?.outcome && rollsIn(entry).some((roll) => !roll.group);

/**
 * Whether a roll of this Scene waits for a grade. Secret rolls are left out, since their outcome
 * may only be hidden. So is a roll that another was made against, which needs no grade.
 */
function awaitsGrade(seat, entry) {
  const ends = (later) =>
    entry.followed_by.includes(later.number) &&
    !later.voided_by &&
    later.events.some(({ type }) => type === "roll_graded" || type === "challenge_rolled");
  return (
    canBeGraded(entry) &&
    rollsIn(entry)[0].secrecy === "open" &&
    moment(entry) === moment(seat.state) &&
    !seat.log.some(ends)
  );
}

/** The Storyteller's button, or for anyone else the news that the roll waits. */
export function grade(seat, entry, options = { label: `Grade entry ${entry.number}` }) {
  if (seat.runsTable)
    return canBeGraded(entry) && entryButton(seat, "Grade", "grade", entry, options);
  return awaitsGrade(seat, entry) && h("span.mark.mended", "Waits for the Storyteller’s grade");
}

/** A card for each roll that waits for a grade, as parts for `patch`. */
export const ungraded = (seat) =>
  seat.log
    .filter((entry) => awaitsGrade(seat, entry))
    .reverse()
    .map((entry) => [["ungraded", entry], () => gradeCard(seat, entry)]);

const gradeCard = (seat, entry) =>
  h(
    "article.card.call",
    { "data-element": rollsIn(entry)[0].element, "aria-label": `Roll ${entry.number}` },
    h("header", h("h2", "A roll to grade"), entryLink(seat, entry.number)),
    h("p", entry.text),
    entry.corrected_by.length
      ? h("p.well", `As corrected, its Result is ${entry.rolls[0].result}.`)
      : arithmetic(seat, entry),
    h("div.row.small", grade(seat, entry, { look: "primary" })),
  );
