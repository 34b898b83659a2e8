// The Chains on the table, and taking their links.

import { formButton, sendButton } from "../../commands/buttons.js";
import { stat } from "../../components/card.js";
import { changedOn } from "../../components/changes.js";
import { button, chips } from "../../components/controls.js";
import { confirmThen } from "../../components/dialog.js";
import { toastEntry } from "../../components/toast.js";
import { h } from "../../core/dom.js";
import { byName, signed } from "../../core/words.js";
import { entryLink } from "../../entries/entry.js";
import { figuresOf } from "../../history/figure.js";
import { openAttemptAmong } from "./attempt.js";
import { chainMap } from "./chain-map.js";
import { ELEMENTS } from "./elements.js";
import { atHand, hasKi, linkHeldBy, openLinks, strongest } from "./queries.js";

/** Who at this seat is free to take a link. */
const takers = (seat, { kind }) =>
  seat.state.running
    ? atHand(seat)
        .filter(({ id }) => seat.can("take_link", id) && !linkHeldBy(seat.state, id))
        .filter((character) => kind !== "challenge" || hasKi(character))
    : [];

export const chains = (seat, { live, changes = [] }) =>
  seat.state.chains.map((chain) => {
    const offers = live && openLinks(chain).map((link) => takers(seat, link).length > 0);
    const names = chain.links.map(({ taken_by }) => taken_by && seat.nameOf(taken_by));
    const own = changes.filter(({ path }) => path.startsWith(`chains.${chain.id}.`));
    return [[chain, offers, names, own], () => chainCard(seat, chain, live, own)];
  });

function chainCard(seat, chain, live, changes) {
  const path = `chains.${chain.id}`;
  const was = changes.find((change) => change.path === `${path}.links`)?.before;
  const changed = (link) => was && !was.some((old) => JSON.stringify(old) === JSON.stringify(link));
  const penalty = stat(
    "Penalty on its Challenges",
    signed(chain.penalty),
    changedOn(null, changes)(`${path}.penalty`),
  );
  const tool = (text, type, options) =>
    formButton(seat, text, { type }, { look: "quiet", fixed: { chain: chain.id }, ...options });
  const held = !seat.runsTable && live && chain.links.find((link) => mayLeave(seat, link));
  return h(
    "article.card.chain",
    { "aria-label": chain.name },
    h(
      "header",
      h("h2", chain.name),
      h("span.quiet", "Chain"),
      chain.penalty > 0 && h("span.condition", figuresOf(seat, null)(`${path}.penalty`, penalty)),
      live &&
        h(
          "div.row.small",
          tool("Add links", "add_links", { title: `Add links to ${chain.name}` }),
          tool("Worsen", "worsen_chain", { title: `Worsen ${chain.name}` }),
          tool("End the Chain", "end_chain", { title: `End ${chain.name}` }),
        ),
    ),
    chainMap(chain.links, {
      nameOf: (id) => seat.nameOf(id),
      more: (link) =>
        (live && linkButton(seat, chain, link)) ||
        (link.taken_by && entryLink(seat, link.taken_in)),
      changed,
    }),
    held &&
      h("p.quiet", `${seat.nameOf(held.taken_by)} must leave ${held.name} to take another link.`),
  );
}

const mayLeave = (seat, { kind, taken_by }) =>
  kind === "participation" && taken_by && seat.can("leave_link", taken_by);

function linkButton(seat, chain, link) {
  if (mayLeave(seat, link)) {
    const leave = { type: "leave_link", character: link.taken_by };
    return sendButton(seat, "Leave", leave, { label: `Leave ${link.name}` });
  }
  if (link.state !== "open" || !takers(seat, link).length) return null;
  const [verb, open] = link.kind === "challenge" ? ["Attempt", attemptLink] : ["Fill", fillLink];
  const command = { type: "take_link", chain: chain.id, link: link.name };
  return button(verb, () => open(seat, link, command), {
    look: "take",
    label: `${verb} ${link.name}`,
  });
}

function attemptLink(seat, link, command) {
  const commandFor = (character) => ({
    ...command,
    character: character.id,
    element: link.element ?? strongest(character),
  });
  const elements = link.element ? undefined : ELEMENTS;
  openAttemptAmong(seat, link.name, takers(seat, link), commandFor, { elements });
}

/** Always asks first: a player cannot undo, and a tap anywhere on the link presses its button. */
function fillLink(seat, link, command) {
  const able = takers(seat, link);
  const who = chips("Who", byName(able), able[0].id);
  const meaning =
    link.kind === "time"
      ? "It takes no roll, only time."
      : "It takes no roll. Whoever fills it takes no other link until they leave it.";
  confirmThen(link.name, [h("p", meaning), who.node], "Fill it", () =>
    toastEntry(seat.send({ ...command, character: who.read() })),
  );
}
