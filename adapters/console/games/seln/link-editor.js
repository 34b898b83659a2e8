// A form's field for a Chain's links, with the map that they make.

import {
  button,
  checkbox,
  iconButton,
  labelled,
  numberInput,
  select,
  tickChips,
} from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { h, patch } from "../../core/dom.js";
import { inWords, pairs } from "../../core/words.js";
import { chainMap } from "./chain-map.js";
import { ELEMENTS, SECRECY } from "./elements.js";

const KINDS = {
  challenge: "One character rolls, once. With no Difficulty, you grade the roll afterwards.",
  time: "It takes no roll, only time.",
  participation: "It takes no roll. While it is empty, its Penalty falls on every Challenge.",
};

const asPlanned = ({ state = "waiting", ending: _ending, ...link }) => ({
  ...link,
  hidden: link.hidden && state === "waiting",
});

/** `earlierOf` gives the links that the Chain has already, for the form's values and a seat. */
export const linkEditor =
  (earlierOf = () => []) =>
  (schema, slot, { then: seat }) => {
    const rows = [];
    const [holder, preview] = [
      h("div.stack"),
      h("div.preview", { role: "group", "aria-label": "Preview" }),
    ];
    const edited = () => holder.dispatchEvent(new Event("input", { bubbles: true }));
    let earlier = [];
    let made = 0;

    // New links refer to each other by key, so that renaming one breaks no reference.
    const rowAt = (key) => rows.find((row) => row.key === key);
    const nameAt = (key) => (rowAt(key) ? rowAt(key).name() : key);
    const linkOf = (row) => ({ ...row.read(), after: row.after().map(nameAt) });

    function add(plan = {}) {
      const remove = () => {
        rows.splice(rows.indexOf(row), 1);
        row.node.remove();
        more.focus();
        edited();
      };
      // No name can hold a tab, so no key is taken for an earlier link's name.
      const row = linkRow(`\t${++made}`, `Link ${made}`, plan, remove);
      rows.push(row);
      holder.append(row.node);
      return row;
    }

    /** A row and all that wait for it: it cannot come after any of those. */
    function beyond(row) {
      const found = new Set([row]);
      for (const { key } of found) {
        for (const other of rows) if (other.after().includes(key)) found.add(other);
      }
      return found;
    }

    function follow(values) {
      earlier = earlierOf(values, seat);
      const names = new Set(earlier.map(({ name }) => name.toLowerCase()));
      for (const row of rows) {
        const barred = beyond(row);
        const others = rows.filter((other) => !barred.has(other));
        const options = [
          ...earlier.map(({ name }) => [name, name]),
          ...others.map((o) => [o.key, o.name()]),
        ];
        row.follow(options, {
          isTaken: names.has(row.name().toLowerCase()),
          isOnly: rows.length === 1,
        });
        names.add(row.name().toLowerCase());
      }
      more.hidden = earlier.length + rows.length >= schema.maxItems;
      const links = [...earlier.map(asPlanned), ...rows.map(linkOf)];
      // Two links of one name could look like a cycle, so until they differ the last map stays.
      if (names.size === links.length) patch(preview, [[links, () => chainMap(links)]]);
    }

    function another() {
      add().node.querySelector("input").focus();
      edited();
    }

    const more = button([icon("plus"), "Add a link"], another);
    const plans = slot.value?.length ? slot.value : [{}];
    const keyOf = (name) =>
      rows.find((row) => row.name().toLowerCase() === name.toLowerCase())?.key ?? name;
    for (const plan of plans) add(plan);
    for (const [n, { after = [] }] of plans.entries()) rows[n].begin(after.map(keyOf));
    return {
      node: h("div.long.link-editor", h("div.stack", holder, more), preview),
      read: () => rows.map(linkOf),
      follow,
    };
  };

/** One link's fields. Those that its kind lacks are hidden, and are not read. */
function linkRow(key, title, plan, remove) {
  const name = h("input", { required: true, maxlength: 80, value: plan.name });
  const kind = select(inWords(Object.keys(KINDS)), { value: plan.kind });
  const element = select([["", "Any"], ...inWords(ELEMENTS)], { value: plan.element });
  const difficulty = numberInput({
    min: 1,
    max: 10_000,
    value: plan.difficulty,
    placeholder: "Later",
  });
  const penalty = numberInput({ min: 0, max: 10_000, value: plan.penalty || null, placeholder: 0 });
  const secrecy = select(SECRECY, { value: plan.secrecy });
  const hint = h("input", { maxlength: 80, value: plan.hint });
  const hidden = checkbox({ checked: plan.hidden });
  const [meaning, place] = [h("small"), h("div.contents")];
  const bin = iconButton("close", `Remove ${title}`, remove);
  const isChallenge = () => kind.value === "challenge";
  const isSet = () => isChallenge() && difficulty.value !== "";
  let after;
  let strays = [];
  const asked = new Map([
    [element, isChallenge],
    [difficulty, isChallenge],
    [penalty, () => kind.value !== "time"],
    [secrecy, isSet],
    [hint, () => isSet() && secrecy.value !== "open"],
    [hidden, () => after.read().length > 0], // any other is open at once
  ]);
  const given = (input) => (asked.get(input)() && input.value.trim()) || undefined;
  const node = h(
    "fieldset.link-row",
    { "aria-label": title },
    h(
      "div.row.figures",
      labelled("Link name", name),
      labelled("Kind", kind),
      labelled("Element", element),
      labelled("Difficulty", difficulty),
      labelled("Penalty", penalty),
    ),
    bin,
    meaning,
    place,
    h(
      "div.row.secrets",
      labelled("The table sees", secrecy),
      labelled("Hint", hint),
      labelled("Hidden until it opens", hidden),
    ),
  );

  /** An amended command may name a link by a part of its name, which only the server can match. */
  function begin(keys) {
    strays = pairs(keys.filter((one) => !one.startsWith("\t")));
    after = tickChips("Opens after any of", pairs(keys), keys);
    place.replaceChildren(after.node);
  }

  function follow(options, { isTaken, isOnly }) {
    const all = [...new Map([...options, ...strays])];
    after.offer(all);
    after.node.hidden = !all.length;
    bin.hidden = isOnly;
    meaning.textContent = KINDS[kind.value];
    name.setCustomValidity(isTaken ? "Another link has this name." : "");
    for (const [input, isAsked] of asked) {
      input.disabled = !isAsked();
      input.parentNode.hidden = input.disabled;
    }
  }

  const called = () => name.value.trim() || title;
  const read = () => ({
    name: called(),
    kind: kind.value,
    element: given(element),
    difficulty: Number(given(difficulty)) || undefined,
    penalty: Number(given(penalty)) || undefined,
    secrecy: given(secrecy),
    hint: given(hint),
    hidden: hidden.checked && after.read().length > 0,
  });
  begin([]);
  return { key, node, name: called, after: () => after.read(), read, begin, follow };
}
