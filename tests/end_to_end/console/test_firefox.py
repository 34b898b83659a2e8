"""Every view, and a roll from call to replay, in the system's Firefox.

Playwright needs a newer Firefox than Debian's, so Mozilla's own driver is used.
"""

import pytest

from tests.faults.load import SOAK
from tests.support.servers import free_port, program, wait_until

from .pages import address

pytestmark = pytest.mark.skipif(not SOAK, reason="Firefox is slow to start: run `make soak`")

# The driver turns off updates and reports. With no names to look up, nothing else can leave.
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
}


class Window:
    """One member's window. Each step waits for what it needs."""

    def __init__(self, firefox, url):
        self._firefox, self._handle = firefox, firefox.open("window")["handle"]
        self._driver().navigate(url)

    def _driver(self):
        self._firefox.switch_to_window(self._handle)
        return self._firefox

    def find(self, name):
        path = f'//*[@aria-label="{name}" or normalize-space(text())="{name}"]'
        return wait_until(lambda: self._driver().find_elements("xpath", path), name)[0]

    def press(self, *names):
        for name in names:
            self.find(name).click()

    def shows(self, text):
        script = "return document.body.innerText"
        return wait_until(lambda: text in self._driver().execute_script(script), text)


@pytest.fixture
def visit(url, tmp_path):
    from marionette_driver.marionette import Marionette  # slow to import

    firefox = Marionette(
        app="fxdesktop",
        bin=program("firefox-esr", "firefox-esr"),
        port=free_port(),
        headless=True,
        prefs=OFFLINE,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "gecko.log"),
    )
    try:
        firefox.start_session()
        yield lambda table: Window(firefox, url + address(table, token=table.token))
    finally:
        firefox.cleanup()


def test_a_challenge_is_called_rolled_audited_and_replayed(visit, seln, ana):
    storyteller, player = visit(seln), visit(ana)

    storyteller.press("Call a Challenge")
    assert storyteller.shows("Success 39%")  # 25 of the 64 throws of 2d8 come to 10 to 14
    storyteller.press("Call it")
    assert player.shows("Success 39%")
    player.press("Type my dice")
    player.find("Die 1, a d8").send_keys("7")
    player.find("Die 2, a d8").send_keys("5")
    player.press("Record")
    assert player.shows("My last roll")
    assert storyteller.shows("2d8 (7, 5) = 12 against 10. Success.")

    storyteller.press(f"#{seln.last}", "Replay from here")
    assert storyteller.shows(f"What entry {seln.last} changed")
    storyteller.press("Step back")
    assert storyteller.shows(f"What entry {seln.last - 1} changed")
    storyteller.press("Dice")
    assert storyteller.shows("The record verifies")
    storyteller.press("Party", "My link")
    assert storyteller.shows("Keep it safe")
