import { h } from "../core/dom.js";
import { theme } from "../core/storage.js";
import { iconButton } from "./controls.js";

export function applyTheme() {
  document.documentElement.style.colorScheme = theme.get() ?? "";
}

/** Choosing the device's own theme goes back to following the device. */
function flipTheme() {
  const device = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (theme.get() ?? device) === "dark" ? "light" : "dark";
  theme.set(wanted === device ? null : wanted);
  applyTheme();
}

export const masthead = (title = "kiledger", tabs = null, tools = null) =>
  h(
    "header.masthead",
    h("a.home", { href: "#" }, h("img", { src: "console/icon.svg", alt: "All campaigns" })),
    h("span.campaign", title),
    tabs,
    h("div.row", tools, iconButton("theme", "Switch between light and dark", flipTheme)),
  );
