// Whether this tab is seen and on the network, for following a stream.

class Presence extends EventTarget {
  /** A browser allows six connections to a host, so a hidden tab closes its stream. */
  get away() {
    return document.hidden;
  }
}

export const presence = new Presence();

for (const type of ["online", "offline", "visibilitychange"]) {
  window.addEventListener(type, () => presence.dispatchEvent(new Event("change")));
}
