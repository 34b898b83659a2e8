"""Searching a long campaign against a short one, and indexing one for the first time."""

import shutil
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import httpx

from tests.support.processes import KILEDGER, environment

from . import load
from .growth import LONG, SHORT, pages, peak_of
from .measure import Row, in_turns, timed
from .play import commands, gateway_on, new_campaign, played

SEARCHES = {
    "a rare word": "campaign",
    "a common word": "challenged",
    "a pair that never meets": "boosted flourish",
}


def _copy(folder, entries):
    """A store that has never been searched."""
    store = shutil.copy(played(folder, entries).store, folder / f"searched-{entries}.db")
    with closing(gateway_on(store).ledger.store) as opened:
        opened.forget_search_rows(played(folder, entries).id)
    return store


def _first_pages(filter, gateway, campaign, _):
    """Each as if it were the first since a checkpoint, with no bitmap kept from the last."""
    loaded = gateway.ledger.load(campaign.id)
    for _ in range(40):
        loaded.sets_read.clear()
        pages(filter, gateway, campaign, _, count=1)
    return 40


def searches(folder):
    places = [(gateway_on(_copy(folder, n)), played(folder, n), n) for n in (LONG, SHORT)]

    def row(name, work, most=None):
        def milliseconds(place):
            return 1000 * timed(work, *place) / 40

        times = in_turns(*(partial(milliseconds, place) for place in places), rounds=15)
        return Row(f"{name}, at 100,000 entries against 1,000", " ms", *times, most=most)

    for place in places:
        pages({"q": "index"}, *place)
    for name, words in SEARCHES.items():
        yield row(f"A page of search for {name}", partial(pages, {"q": words}), most=2)
    nothing = {"event": "boost_applied", "outcome": "success"}
    yield row("An audit page by a pair that matches nothing", partial(pages, nothing), most=1.5)
    yield row("That pair, the first time since a checkpoint", partial(_first_pages, nothing))
    words = {"q": SEARCHES["a pair that never meets"]}
    yield row("The pair of words, the first time since a checkpoint", partial(_first_pages, words))
    for gateway, _, _ in places:
        gateway.ledger.store.close()


def first_indexing(folder):
    def search():
        return [KILEDGER, "log", "--search", SEARCHES["a rare word"], "--store", store]

    store = _copy(folder, LONG)
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, env=environment())
    first, again = timed(run, search()), timed(run, search())
    yield Row("The first search of 100,000 old entries, against the next", " s", first, again)
    store = _copy(folder, LONG)
    yield Row("Its memory", " MB", peak_of(search()), peak_of(search()))
    yield Row("Meanwhile, in a server, another campaign's command", " ms", *_meanwhile(folder))


def _meanwhile(folder):
    long, store, bodies = played(folder, LONG), _copy(folder, LONG), commands()
    gateway = gateway_on(store)
    with closing(gateway.ledger.store):
        other = new_campaign(gateway)

    def ask(campaign, method, path, **more):
        url = f"{server.url}/v1/campaigns/{campaign.id}/{path}"
        headers = {"Authorization": f"Bearer {campaign.token}"}
        http.request(method, url, headers=headers, **more).raise_for_status()

    def command():
        return 1000 * timed(partial(ask, other, "POST", "commands", content=next(bodies)))

    with (
        load.serving(store, folder) as server,
        httpx.Client(trust_env=False, timeout=300) as http,
        ThreadPoolExecutor() as threads,
    ):
        alone, during = [command() for _ in range(200)], []
        searching = threads.submit(ask, long, "GET", "entries?q=campaign")
        while not searching.done():
            during.append(command())
        searching.result()
    return statistics.median(during), statistics.median(alone)
