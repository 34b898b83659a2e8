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


@pytest.fixture
def visit(browser, url):
    """Open a member's link in a browser of their own. Any error on its console fails the test.

    Chromium logs every failed request, so a test that makes one fail says what it `expects`.
    """
    contexts, errors = [], []

    def visit(table=None, *, viewport=DESK, expects=(), **place):
        def logged(message):
            if message.type == "error" and not any(text in message.text for text in expects):
                errors.append(f"{message.text} ({message.location['url']})")

        context = browser.new_context(viewport=viewport, base_url=url, reduced_motion="reduce")
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", logged)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        page = context.new_page()
        page.goto(address(table, token=table.token, **place) if table else "/")
        return page

    yield visit
    found = list(errors)
    for context in contexts:
        context.close()
    assert found == []
