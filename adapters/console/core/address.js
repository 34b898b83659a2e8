// Where the console is, kept in the fragment: `#campaign=ID&view=replay&at=12`.

import { setToken, sharedScreen } from "./storage.js";

/** The place that the address names. A token in it is taken out as soon as it is read. */
export function here() {
  const { token, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (token !== undefined) {
    if (place.campaign) setToken(place.campaign, token);
    history.replaceState(null, "", href(place));
  }
  return place;
}

export function href(place) {
  const given = Object.entries(place).filter(([, value]) => (value ?? "") !== "");
  return `#${new URLSearchParams(given)}`;
}

/** A whole URL, to hand to someone else. */
export const link = (place) => location.origin + location.pathname + href(place);

export function go(place) {
  location.hash = href(place);
}

/** Take a seat in this tab, with all that it may see. */
export function enter(campaign, token, view) {
  setToken(campaign, token);
  sharedScreen.set(false);
  go({ campaign, view });
}
