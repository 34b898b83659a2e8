"""A value's history and a roll's trace, in a long campaign against a short one."""

import shutil
from functools import partial

import msgspec

from .growth import LONG, SHORT, read
from .measure import Row, in_turns, timed
from .play import gateway_on, played

PAGE = "10"  # which a busy value fills in the short campaign too
ROLLS = 10


def _history(value, gateway, campaign):
    read(gateway, campaign, "get_character_history", {"character": "Mei"}, value=value, limit=PAGE)


def _last_rolls(gateway, campaign):
    query = {"type": "challenge", "order": "newest", "limit": str(ROLLS)}
    page = msgspec.json.decode(read(gateway, campaign, "list_entries", **query))
    return [str(entry["number"]) for entry in page["entries"]]


def _traces(rolls, gateway, campaign):
    for number in rolls[campaign]:
        read(gateway, campaign, "trace_entry", {"entry": number})


def histories(folder):
    def copy(entries):
        campaign = played(folder, entries)
        return gateway_on(shutil.copy(campaign.store, folder / f"asked-{entries}.db")), campaign

    places = copy(LONG), copy(SHORT)
    busy, still = partial(_history, "fire strength"), partial(_history, "circle")
    traces = partial(_traces, {place[1]: _last_rolls(*place) for place in places})
    first, again = timed(busy, *places[0]), timed(busy, *places[0])
    yield Row(
        "A character's first history in 100,000 entries, against the next", " s", first, again
    )
    works = (
        ("The first page of a busy value's history", busy, 1),
        ("The history of a value that never changed", still, 1),
        ("A recent roll's trace", traces, ROLLS),
    )
    for name, work, count in works:
        times = in_turns(*(partial(timed, work, *place) for place in places), rounds=15)
        each = (1000 * time / count for time in times)
        yield Row(f"{name}, at 100,000 entries against 1,000", " ms", *each, most=2)
    for gateway, _ in places:
        gateway.ledger.store.close()
