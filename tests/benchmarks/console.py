"""The console in Chromium, from following a link to seeing what it leads to."""

from contextlib import closing
from functools import partial

from playwright.sync_api import sync_playwright

from tests.end_to_end.console.conftest import FLAGS
from tests.end_to_end.console.pages import address, opened
from tests.support.servers import program
from tests.support.table import Table

from . import load
from .growth import LONG, SHORT
from .measure import Row, in_turns, timed
from .play import gateway_on, played


def _go(page, campaign, **place):
    page.goto(page.url.partition("/#")[0] + address(campaign, **place))


def _audit(page, campaign, entry):
    _go(page, campaign, view="audit", before=entry + 1)
    page.get_by_role("list", name="History").get_by_text(f"#{entry}", exact=True).wait_for()


def _replay(page, campaign, entry):
    _go(page, campaign, view="replay", at=entry)
    page.get_by_role("list", name="Leading up to it").get_by_text(f"#{entry}").wait_for()


def _trace(page, campaign, entry):
    with page.expect_response(f"**/entries/{entry}/trace"):
        _go(page, campaign, view="audit", entry=entry)
    opened(page).get_by_role("heading", name=f"Entry {entry}").wait_for()


WORKS = {
    "a page of the Audit": _audit,
    "a jump in the Replay": _replay,
    "a roll's causes and dependents": _trace,
}


def _recent_rolls(campaign):
    gateway = gateway_on(campaign.store)
    with closing(gateway.ledger.store):
        table = Table(gateway, campaign.id, campaign.token)
        table.call("list_names")  # or else the Audit's first visit would index the campaign
        return [e["number"] for e in table.entries(type="challenge", order="desc", limit=300)[::10]]


def console(folder):
    long, short = played(folder, LONG), played(folder, SHORT)

    def milliseconds(work, page, campaign, rolls):
        return 1000 * timed(work, page, campaign, rolls.pop())

    with (
        load.serving(long.store, folder) as one,
        load.serving(short.store, folder) as other,
        sync_playwright() as playwright,
    ):
        chromium = program("chromium", "chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        places = [(browser.new_page(), c, _recent_rolls(c)) for c in (long, short)]
        for (page, campaign, _), server in zip(places, (one, other), strict=True):
            page.goto(server.url + address(campaign, token=campaign.token))
            page.get_by_role("list", name="Log").wait_for()
        for name, work in WORKS.items():
            times = in_turns(*(partial(milliseconds, work, *place) for place in places), rounds=9)
            yield Row(f"In the console, {name}, at 100,000 entries against 1,000", " ms", *times)
