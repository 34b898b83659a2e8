// The Dice: how they have fallen against how they should, and whether the record verifies.

import { chart, chartKey } from "../components/chart.js";
import {
  checkbox,
  form,
  labelled,
  numberInput,
  select,
  setOptions,
  submit,
} from "../components/controls.js";
import { die } from "../components/die.js";
import { downloadButton } from "../components/download.js";
import { fetched } from "../components/fetched.js";
import { icon } from "../components/icon.js";
import { sentenceList } from "../components/lists.js";
import { fill, h } from "../core/dom.js";
import { byName, counted, dotted, words } from "../core/words.js";

const MOST_SIDES = 100;
const LONG = 5000; // entries; more than this are read from end to end only on request
const FROM = { server: "server", table: "typed" };

export function diceView(seat) {
  const character = select([]);
  const isLong = seat.state.entry > LONG;
  const session = numberInput({ min: 1, placeholder: "All", value: isLong && seat.state.session });
  const head = h("input", { spellcheck: "false" });
  const scope = () => ({ character: character.value, session: session.value });
  const charts = fetched(
    async () => statistics(await seat.get("/statistics", scope())),
    "div.stack.roomy",
  );
  const rules = checkbox();
  let asked = {};
  const proof = fetched(async () => verdict(await seat.get("/verification", asked)));
  const latest = h("p.hash");
  function verify() {
    asked = { head: head.value, rules: rules.checked || null };
    return proof.update();
  }
  const node = h(
    "div.stack.roomy",
    h(
      "header.view-head",
      h("div", h("p.eyebrow", "Observed against expected"), h("h1", "Dice")),
      h(
        "search.filters",
        { onchange: charts.update },
        labelled("Whose", character),
        labelled("Session", session),
      ),
    ),
    h(
      "div.with-log",
      charts.node,
      h(
        "aside.card",
        { "aria-label": "Verification" },
        proof.node,
        latest,
        form(
          verify,
          labelled(
            "A hash noted earlier",
            head,
            "Optional. It shows that nothing up to it was rewritten.",
          ),
          labelled("Check the rules too", rules),
          h("div.actions", downloadButton(seat, "Export", "/export"), submit("Verify")),
        ),
        h(
          "small",
          "To check it without trusting this server, give the export to ",
          h("code", "kiledger verify"),
          ".",
        ),
      ),
    ),
  );
  if (isLong)
    fill(proof.node, h("h2", "Not verified yet"), h("p", "A record this long takes a while."));

  function draw() {
    setOptions(character, [["", "Everyone"], ...byName(seat.state.characters)]);
    fill(latest, "Latest hash ", h("code", seat.state.hash));
    if (!isLong) proof.update();
    if (!isLong || session.value) charts.update();
  }

  return { node, draw };
}

function statistics({ text, fairness, dice, rolls, without_odds, outcomes }) {
  if (!dice.length && !rolls) return h("p.empty", "No dice have been thrown here yet.");
  const columns = outcomes.map((one) => ({ ...one, label: words(one.outcome) }));
  const left = without_odds > 0 && `${without_odds} more have no odds to show`;
  return [
    h(
      "div.row.spread-out",
      h("p", { class: fairness === "suspect" && "refusal" }, text),
      chartKey(),
    ),
    h(
      "div.cards.charts",
      rolls > 0 &&
        h(
          "section.card",
          h("header", h("h2", "Outcomes"), h("span.quiet", dotted(counted(rolls, "roll"), left))),
          chart("Outcomes", columns),
        ),
      dice.map(dieCard),
    ),
  ];
}

function dieCard({ sides, dice_from, count, faces, expected, mean, expected_mean, fairness }) {
  const name = `d${sides}, ${FROM[dice_from]}`;
  const columns = faces.map((observed, index) => ({ label: index + 1, observed, expected }));
  const judged = { too_few: "too few to judge", fair: "looks fair", suspect: "looks uneven" }[
    fairness
  ];
  return h(
    "section.card",
    h(
      "header",
      die(sides),
      h("h2", name),
      h("span.quiet", dotted(counted(count, "throw"), judged)),
    ),
    sides <= MOST_SIDES && chart(name, columns),
    h("small", `A mean of ${mean.toFixed(2)}, against ${expected_mean} expected.`),
  );
}

const finding = ({ entry, text }) => `Entry ${entry}: ${text}`;

function verdict({ ok, text, findings, caveats, rules }) {
  const sentences = (title, all) => all.length > 0 && sentenceList(title, all);
  return [
    h(
      "h2.verdict",
      { class: ok ? "good" : "bad" },
      icon(ok ? "check" : "close"),
      ok ? "The record verifies" : "The record does not verify",
    ),
    h("p", text),
    sentences("Not by the rules", (rules?.broken ?? []).map(finding)),
    sentences("By an earlier release’s ruling", (rules?.earlier ?? []).map(finding)),
    sentences("Checked", findings),
    sentences("Not checked", caveats),
  ];
}
