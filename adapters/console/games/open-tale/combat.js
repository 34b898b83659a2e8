// A combat, from its ambush to its recovery: the order, its ties, and what can be done just now.

import { formButton, sendButton } from "../../commands/buttons.js";
import { changedOn } from "../../components/changes.js";
import { h } from "../../core/dom.js";
import { dotted, isEmpty, words } from "../../core/words.js";
import { figuresOf } from "../../history/figure.js";

const plays = (seat, id) => seat.can("move", id);
const hasMarks = ({ marks }) => !isEmpty(marks);
const mayRecover = (one) => one.may_recover && !one.npc && one.health < one.max_health;

/** The card, if there is anything for it to show, as parts for `patch`. */
export function combat(seat, { live, changes }) {
  const { combat: fight, running } = seat.state;
  const changed = changedOn(null, changes);
  const data = [fight, seat.cast, changed, running];
  if (fight) return [[data, () => fightCard(seat, fight, live, changed)]];
  const ambushers = seat.cast.filter(({ ambush }) => ambush !== null);
  const hurt = seat.cast.filter((one) => mayRecover(one) && plays(seat, one.id));
  if (ambushers.length) return [[data, () => ambushCard(seat, ambushers, live)]];
  return live && running && hurt.length ? [[data, () => recoveryCard(seat, hurt)]] : [];
}

const combatCard = (about, ...body) =>
  h(
    "article.card.combat",
    { "aria-label": "Combat" },
    h("header", h("h2", "Combat"), h("span.quiet", about)),
    body,
  );

function fightCard(seat, { order, round, turn }, live, changed) {
  const isTied = (one) =>
    order.filter(({ score, surprised }) => score === one.score && surprised === one.surprised)
      .length > 1;
  const place = (one) => {
    const { name, health, max_health } = seat.character(one.character);
    return h(
      "li.row",
      {
        "aria-current": one.character === turn && "true",
        class: changed("combat.order") && "changed",
      },
      h("b.score", one.score),
      h("b", name),
      isTied(one) && h("span.tag", "tied"),
      one.surprised && h("span.tag", "surprised"),
      h("span.tag", { class: !health && "bad" }, `Health ${health} / ${max_health}`),
    );
  };
  const about = turn
    ? figuresOf(seat, null)("combat.turn", dotted(`Round ${round}`, `${seat.nameOf(turn)}’s turn`))
    : "No turn has begun";
  return combatCard(
    about,
    h("ol.order", { "aria-label": "Order" }, order.map(place)),
    live && h("div.row.small", actions(seat, turn)),
    live && h("div.row.small", combatButtons(seat, order, turn, order.some(isTied))),
  );
}

/** The buttons of whoever has the turn. A player always gets theirs: they may act out of turn. */
function actions(seat, turn) {
  const own = seat.cast.filter(({ id }) => plays(seat, id));
  const actor = own.find(({ id }) => id === turn) ?? (own.length === 1 ? own[0] : null);
  const offer = (type) => formButton(seat, words(type), { type, character: actor?.id });
  return (
    own.length > 0 && [
      ["attack", "use_skill", "move", "drink_potion"].map(offer),
      (actor ? [actor] : own).some(hasMarks) && offer("overcome_mark"),
      formButton(seat, "Inflict mark", { type: "inflict_mark" }),
      own.some(hasMarks) && formButton(seat, "Remove mark", { type: "remove_mark" }),
    ]
  );
}

function combatButtons(seat, order, turn, hasTie) {
  const isOut = ({ id }) => plays(seat, id) && !order.some(({ character }) => character === id);
  const mayPass = order.length > 0 && (seat.runsTable || seat.me.characters.includes(turn));
  return [
    mayPass && sendButton(seat, "Next turn", { type: "next_turn" }, { look: "primary" }),
    hasTie && formButton(seat, "Break tie", { type: "break_tie" }),
    seat.cast.some(isOut) && formButton(seat, "Roll initiative", { type: "roll_initiative" }),
    formButton(seat, "End combat", { type: "end_combat" }, { look: "quiet" }),
  ];
}

function ambushCard(seat, ambushers, live) {
  const start = { type: "start_combat", characters: ambushers.map(({ id }) => id) };
  const scores = ambushers.map(({ name, ambush }) => `${name} ${ambush}`).join(", ");
  return combatCard(
    "An ambush is sprung",
    h("p", `Kept as initiative: ${scores}.`),
    live &&
      h(
        "div.row.small",
        formButton(seat, "Start combat", start, { look: "primary" }),
        formButton(seat, "Surprise", { type: "surprise" }),
      ),
  );
}

function recoveryCard(seat, hurt) {
  const recover = ({ id, name }) =>
    formButton(seat, `Recover: ${name}`, { type: "recover", character: id }, { look: "primary" });
  return combatCard(
    "Time to recover",
    h(
      "div.row.small",
      hurt.map(recover),
      formButton(seat, "Drink potion", { type: "drink_potion" }),
    ),
  );
}
