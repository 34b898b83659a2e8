// What this browser remembers: its seats at campaigns, and a few choices.

/** One stored value. Where the browser refuses storage, it lasts as long as the page. */
function storedValue(storage, name, fallback) {
  let held = fallback;
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(`kiledger.${name}`)) ?? held;
      } catch {
        return held;
      }
    },
    set(value) {
      try {
        window[storage].setItem(`kiledger.${name}`, JSON.stringify(value));
      } catch {
        held = value;
      }
    },
  };
}

export const theme = storedValue("localStorage", "theme", null);
export const seats = storedValue("localStorage", "seats", []);
export const adminToken = storedValue("sessionStorage", "admin", "");
export const sharedScreen = storedValue("sessionStorage", "shared", false);

// Each tab has its own token, so a Storyteller can try a player's link and keep their own seat.
const tokens = storedValue("sessionStorage", "tokens", {});

export function setToken(campaign, token) {
  tokens.set({ ...tokens.get(), [campaign]: token });
}

export const tokenFor = (campaign) =>
  tokens.get()[campaign] ?? seats.get().find((seat) => seat.campaign === campaign)?.token;

const isSame = (a, b) => a.campaign === b.campaign && (a.id === b.id || a.token === b.token);

/** Store a seat: `id` and `member` are the member's id and name. Fields left out are kept. */
export function remember(seat) {
  const known = seats.get();
  const index = known.findIndex((other) => isSame(other, seat));
  seats.set(index < 0 ? [...known, seat] : known.with(index, { ...known[index], ...seat }));
}

/** Give each seat that is remembered at a campaign its member's present name. */
export function rename(campaign, members) {
  const nameOf = (seat) =>
    (seat.campaign === campaign && members.find(({ id }) => id === seat.id)?.name) || seat.member;
  if (seats.get().some((seat) => nameOf(seat) !== seat.member)) {
    seats.set(seats.get().map((seat) => ({ ...seat, member: nameOf(seat) })));
  }
}

/** A token that is refused may be a forgotten member's, so its seat keeps no name. */
export function dropName(token) {
  const unnamed = (seat) => (seat.token === token ? { ...seat, member: undefined } : seat);
  seats.set(seats.get().map(unnamed));
}

export const remembered = (token) => seats.get().find((seat) => seat.token === token);

/**
 * A member's unanswered commands, as the store of an `Outbox`. Each is an item of its own, so that
 * two tabs never write over each other's. Where storage is refused, they last as long as the page.
 */
export function unansweredOf(campaign, member) {
  const prefix = () => `kiledger.unanswered.${JSON.stringify([campaign, member()])}.`;
  const held = new Map();
  function stored(work, otherwise) {
    try {
      return work(localStorage);
    } catch {
      return otherwise?.();
    }
  }
  const read = (storage) =>
    Object.entries(storage)
      .filter(([name]) => name.startsWith(prefix()))
      .map(([, text]) => JSON.parse(text))
      .filter(({ key }) => !held.has(key));
  return {
    values: () => [...(stored(read) ?? []), ...held.values()],
    set: (key, item) =>
      stored(
        (storage) => storage.setItem(prefix() + key, JSON.stringify(item)),
        () => held.set(key, item),
      ),
    delete(key) {
      held.delete(key);
      stored((storage) => storage.removeItem(prefix() + key));
    },
  };
}

export function forget({ campaign, token, id }) {
  const unanswered = unansweredOf(campaign, () => id);
  for (const { key } of unanswered.values()) unanswered.delete(key);
  seats.set(seats.get().filter((seat) => seat.token !== token));
  if (tokens.get()[campaign] === token) setToken(campaign, undefined);
}

/** Forget every seat at a campaign, or only that of the member with this `id`. */
export function forgetSeatsAt(campaign, id) {
  const held = seats.get().filter((seat) => seat.campaign === campaign);
  for (const seat of held) if (!id || seat.id === id) forget(seat);
  if (!id) setToken(campaign, undefined);
}
