// What the Storyteller has prepared: the bestiary, Chains and calls.

import { formButton, sendButton } from "../../commands/buttons.js";
import { button } from "../../components/controls.js";
import { confirmThen, openDialog } from "../../components/dialog.js";
import { hiddenMark, icon } from "../../components/icon.js";
import { namedRow } from "../../components/lists.js";
import { liveParts } from "../../components/live.js";
import { toastEntry } from "../../components/toast.js";
import { h } from "../../core/dom.js";
import { capital, counted, dotted } from "../../core/words.js";
import { chainMap } from "./chain-map.js";
import { elementName } from "./elements.js";
import { defenseStat, tactics } from "./foes.js";

const FOES = {
  kind: "foe",
  title: "Bestiary",
  listedIn: "bestiary",
  adding: "Prepare a foe",
  none: "State a foe once, and summon as many as you like, on any night.",
  about: (_seat, { boss, hits, attack }) =>
    dotted((boss ?? hits > 1) && "Boss", counted(hits, "hit"), attack && `attacks ${attack}`),
  body: ({ defenses, swaps, order, enrage, hidden, hidden_defenses }) => [
    h(
      "div.stats",
      Object.entries(defenses).map(defenseStat),
      hidden && hiddenMark(),
      hidden_defenses && hiddenMark("Defenses hidden"),
    ),
    swaps.length + order.length + enrage > 0 &&
      tactics({
        taken: 0,
        tactics: { stances: swaps.length ? [defenses, ...swaps] : [], order, enrage },
      }),
  ],
  use: (seat, { name }) =>
    formButton(
      seat,
      "Summon",
      { type: "summon_foe" },
      {
        label: `Summon ${name}`,
        title: `Summon ${name}`,
        verb: "Summon",
        fixed: { foe: name },
      },
    ),
};

const CHAINS = {
  kind: "chain",
  title: "Chains",
  listedIn: "prepared_chains",
  adding: "Prepare a Chain",
  none: "Lay out an infiltration or a chase, and start it when the party gets there.",
  about: (_seat, { links }) => counted(links.length, "link"),
  body: ({ links }) => chainMap(links),
  use: (seat, { name }) =>
    sendButton(seat, "Start", { type: "start_chain", chain: name }, { label: `Start ${name}` }),
};

const CALLS = {
  kind: "call",
  title: "Calls",
  listedIn: "prepared_calls",
  adding: "Prepare a call",
  none: "Set a Challenge’s terms now, and post it when its moment comes.",
  about(seat, { characters, group, mandatory }) {
    const whom =
      characters.map((id) => seat.nameOf(id)).join(", ") || (group ? "the party" : "anyone");
    return dotted(mandatory && "Mandatory", group && "Group", `for ${whom}`);
  },
  body: ({ element, difficulty, penalty, hint, secrecy }) =>
    h(
      "div.row",
      elementName(element),
      h("b", `Difficulty ${difficulty + penalty}`),
      hint && h("q", hint),
      secrecy !== "open" && hiddenMark(),
    ),
  use: (seat, { name }) =>
    sendButton(seat, "Post", { type: "post_call", call: name }, { label: `Post ${name}` }),
  valuesOf: ({ name, ...terms }) => ({ label: name, ...terms }),
};

const KINDS = [FOES, CHAINS, CALLS];

/** For the Prepare view. `cards` are parts for `patch`. */
export const SHELVES = KINDS.map((shelf) => ({
  title: shelf.title,
  none: shelf.none,
  add: (seat) => prepareButton(seat, shelf, [icon("plus"), shelf.adding]),
  cards: (seat) =>
    seat.state[shelf.listedIn].map((plan) => [
      [plan, shelf.about(seat, plan)],
      () => planCard(seat, shelf, plan),
    ]),
}));

/** The button that prepares a new plan or, given a `plan`, edits it. */
function prepareButton(seat, { kind, adding, listedIn, valuesOf = (same) => same }, content, plan) {
  const isAlike = (a, b) => a.toLowerCase() === b.toLowerCase();
  function caution({ label, name = label }) {
    if (!name || (plan && isAlike(name, plan.name))) return null;
    const taken = seat.state[listedIn].find((other) => isAlike(other.name, name));
    if (taken) return `This will take the place of ${taken.name}, which is prepared already.`;
    return plan && `Under another name it is a copy, and ${plan.name} stays.`;
  }
  const editing = plan && {
    look: "quiet",
    label: `Edit ${plan.name}`,
    title: `Edit ${plan.name}`,
    values: valuesOf(plan),
  };
  return formButton(
    seat,
    content,
    { type: `prepare_${kind}` },
    { title: adding, verb: "Save", caution, ...editing },
  );
}

function planCard(seat, shelf, plan) {
  const { name } = plan;
  const discard = () =>
    confirmThen(`Discard ${name}`, h("p", "What is on the table stays there."), "Discard", () =>
      toastEntry(seat.send({ type: "discard", kind: shelf.kind, name })),
    );
  return h(
    "article.card.plan",
    { "aria-label": name, class: shelf === CHAINS && "chain" },
    h("header", h("h2", capital(name)), h("span.quiet", shelf.about(seat, plan))),
    shelf.body(plan),
    h(
      "div.row.small",
      shelf.use(seat, plan),
      prepareButton(seat, shelf, "Edit", plan),
      seat.can("discard") &&
        button("Discard", discard, { look: "quiet", label: `Discard ${name}` }),
    ),
  );
}

/** On the Table, once there is anything to bring out. */
export const preparedButton = (seat) =>
  seat.can("summon_foe") &&
  KINDS.some(({ listedIn }) => seat.state[listedIn].length) &&
  button("Prepared", () => openPrepared(seat));

function openPrepared(seat) {
  const row = (shelf, plan) =>
    namedRow(capital(plan.name), shelf.about(seat, plan), shelf.use(seat, plan));
  const shelves = () =>
    KINDS.map((shelf) => {
      const plans = seat.state[shelf.listedIn];
      const draw = () =>
        h(
          "section",
          h("h3", shelf.title),
          h(
            "ul.rows",
            plans.map((plan) => row(shelf, plan)),
          ),
        );
      return plans.length > 0 && [[shelf.kind, plans, seat.rights], draw];
    });
  openDialog("Put on the table", (close) => {
    const node = liveParts(seat, shelves, "div.stack");
    // Any button closes this dialog first, so a refusal is shown as a toast.
    node.addEventListener("click", ({ target }) => target.closest("button") && close(), true);
    return [node, h("div.actions", h("a.button", { href: seat.href("prepare") }, "Prepare more"))];
  });
}
