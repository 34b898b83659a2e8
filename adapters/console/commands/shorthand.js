// The shorthand box: a combobox that completes verbs, names and keywords, and recalls past lines.

import { form, freshId, problemSlot, submit } from "../components/controls.js";
import { fill, h } from "../core/dom.js";
import { commandOf, completions } from "./completion.js";
import { sendLine } from "./sending.js";

const MOST_OPTIONS = 7;

export function shorthand(seat) {
  const list = h("ul.completions", { id: freshId(), role: "listbox", "aria-label": "Completions" });
  const example = h("small.example");
  const problem = problemSlot();
  const input = h("input", {
    role: "combobox",
    "aria-label": "Shorthand",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
    "aria-keyshortcuts": "/",
    placeholder: "Type a command…",
    autocapitalize: "none",
    spellcheck: "false",
    required: true,
    oninput: () => type(input.value),
    onblur: () => offer([]),
    onkeydown,
  });
  const said = [];
  let recalled = 0;
  let options = [];
  let active = -1;

  function type(line, { complete = true } = {}) {
    if (input.value !== line) input.value = line;
    const spec = commandOf(seat, line);
    fill(example, spec && ["Such as ", h("code", spec.example)]);
    fill(problem);
    offer(complete ? completions(seat, line).slice(0, MOST_OPTIONS) : []);
  }

  function offer(offered, chosen = -1) {
    [options, active] = [offered, chosen];
    fill(list, options.map(option));
    input.ariaExpanded = String(options.length > 0);
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function option({ line, word, hint }, index) {
    const onpointerdown = (event) => {
      event.preventDefault(); // the box keeps the focus
      type(line);
    };
    const state = { id: freshId(), role: "option", "aria-selected": String(index === active) };
    return h("li", { ...state, onpointerdown }, h("b", word), " ", h("small", hint));
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const accepts = event.key === "Tab" ? !event.shiftKey : event.key === "Enter" && active >= 0;
    if (step && options.length) {
      offer(options, (Math.max(active, -step) + step + options.length) % options.length);
    } else if (step && said.length) {
      recalled = Math.max(0, Math.min(said.length, recalled + step));
      type(said[recalled] ?? "", { complete: false });
    } else if (accepts && options.length) type(options[Math.max(active, 0)].line);
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  }

  async function say() {
    const line = input.value;
    offer([]);
    const sent = () => {
      recalled = said.push(line);
      if (input.value === line) type("");
    };
    await sendLine(seat, line).then(sent, (problem) => {
      if (problem.code === "unanswered") sent();
      throw problem;
    });
  }

  const node = form(say, h("div.line", input, submit("Send"), list), example, problem);
  node.classList.add("shorthand");
  return node;
}

document.addEventListener("keydown", (event) => {
  const box = document.querySelector(".shorthand input");
  if (event.key !== "/" || !box || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  box.focus();
});
