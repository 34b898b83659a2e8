import { chips } from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { h } from "../../core/dom.js";
import { capital, signed } from "../../core/words.js";

export const ATTRIBUTES = { air: "Insight", water: "Charm", earth: "Prowess", fire: "Drive" };
export const ELEMENTS = Object.keys(ATTRIBUTES);

/** What the table sees of a roll. */
export const SECRECY = [
  ["open", "Everything"],
  ["hidden_difficulty", "All but the Difficulty"],
  ["hidden_outcome", "Only the dice"],
];

/** An element by its sign and its name, as well as its colour. */
export const elementName = (element) =>
  h(
    "span.element",
    { "data-element": element },
    element in ATTRIBUTES && icon(element),
    capital(element),
  );

/** A Chakra goes by what is synced to it, or else by its place. */
export const chakraName = ({ synced }, index) =>
  synced ? `${synced.name} ${signed(synced.bonus)}` : `Chakra ${index + 1}`;

export const elementOptions = (elements) =>
  elements.map((element) => [element, elementName(element)]);

export const elementChips = (chosen, elements = ELEMENTS) =>
  chips("Element", elementOptions(elements), chosen);
