// Building the page. A string always becomes a text node, so users' text stays text.

const SVG = "http://www.w3.org/2000/svg";
const CONTROLS = "a, button, input, select, summary, textarea";
const drawnFrom = new WeakMap();

const present = (value) => value !== null && value !== undefined && value !== false;
const nodes = (children) => children.flat(Infinity).filter(present);

/** `h("p.quiet", { title }, "text", child)`. The attributes can be left out. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), selector, rest);

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  node.classList.add(...classes);
  node.append(...nodes(rest));
  for (const [name, value] of Object.entries(attributes)) {
    if (present(value)) set(node, name, value);
  }
  return node;
}

function set(node, name, value) {
  if (name.startsWith("on") || name === "value" || name === "checked") node[name] = value;
  else if (name === "class") node.classList.add(value);
  else if (name === "style") {
    for (const [property, to] of Object.entries(value)) node.style.setProperty(property, to);
  } else node.setAttribute(name, value === true ? "" : value);
}

/** Replace a node's children. */
export function fill(parent, ...children) {
  keepingFocus(parent, () => parent.replaceChildren(...nodes(children)));
}

/**
 * Bring a node's children up to date from `[data, draw]` pairs. A child whose data is as it was
 * stays untouched, with whatever has been typed into it. A pair that is false is left out.
 */
export function patch(parent, parts) {
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const children = parts.filter(Boolean).map(([data, draw]) => {
    const key = JSON.stringify(data);
    const child = old.get(key) ?? draw();
    old.delete(key);
    drawnFrom.set(child, key);
    return child;
  });
  keepingFocus(parent, () => {
    for (const child of [...parent.childNodes]) if (!children.includes(child)) child.remove();
    children.forEach((child, index) => {
      if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index]);
    });
  });
}

/** The same parts, which `patch` then also redraws whenever `extra` changes. */
export const dependingOn = (extra, parts) => parts.map(([data, draw]) => [[data, extra], draw]);

/** If the focused control is redrawn, the one of the same name takes the focus. */
function keepingFocus(parent, change) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  change();
  if (!focused || focused.isConnected) return;
  const name = (control) => control.ariaLabel ?? (control.name || control.textContent);
  const twin = [...parent.querySelectorAll(CONTROLS)].find((c) => name(c) === name(focused));
  twin?.focus({ preventScroll: true });
}
