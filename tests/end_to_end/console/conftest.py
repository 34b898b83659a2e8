import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import program

from .pages import DESK, PATIENCE, address

FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Nobody sees these, and they take a third of the time.
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright's event loop would break the async tests that come later."""
    chromium = program("chromium", "chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def spare_pages():
    """Pages that earlier tests have done with. A new one costs more than most tests do."""
    return []


@pytest.fixture
def visit(browser, spare_pages, url):
    """Open a member's link in a browser of their own. Any error on its console fails the test.

    Chromium logs every failed request, so a test that makes one fail says what it `expects`.
    """
    pages, errors, expected = [], [], []

    def logged(message):
        if message.type == "error" and not any(text in message.text for text in expected):
            errors.append(f"{message.text} ({message.location['url']})")

    def thrown(error):
        errors.append(error.stack)

    def visit(table=None, *, viewport=DESK, expects=(), **place):
        page = spare_pages.pop() if spare_pages else _new_page(browser)
        pages.append(page)
        expected.extend(expects)
        page.on("console", logged)
        page.on("pageerror", thrown)
        page.set_viewport_size(viewport)
        page.goto(url + address(table, token=table.token, **place) if table else url)
        return page

    yield visit
    for page in pages:
        page.remove_listener("console", logged)
        page.remove_listener("pageerror", thrown)
        page.context.set_offline(False)
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
        page.goto("about:blank")
        spare_pages.append(page)
    assert errors == []


def _new_page(browser):
    context = browser.new_context(reduced_motion="reduce", ignore_https_errors=True)
    context.set_default_timeout(PATIENCE)
    return context.new_page()
