"""What must stay flat as a campaign grows."""

import random
import re
import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.services.engine.codec import encode
from kiledger.services.engine.seats import Caller
from tests.support.processes import KILEDGER, environment

from . import load
from .measure import Row, in_turns, timed
from .play import commands, gateway_on, played, request

# The same distance past a checkpoint, so that both hold as many recent entries in memory.
SHORT, LONG = 1_000, 100_008
PAGE = 25  # which every filter fills in the short campaign too
FILTERS = {
    "character": {"character": "Mei"},
    "member": {"by": "Storyteller"},
    "event": {"event": "boost_applied"},
    "outcome": {"outcome": "flourish"},
    "Session": {"session": "2"},
    "Scene": {"scene": "3"},
}


def read(gateway, campaign, route, path=(), **query):
    parts = {"campaign": campaign.id, **dict(path)}
    return encode(gateway.handle(ROUTES[route], Request(Caller(campaign.token), parts, query)))


def pages(filter, gateway, campaign, _, count=40):
    for _ in range(count):
        read(gateway, campaign, "list_entries", limit=str(PAGE), **filter)
    return count


def _sheets(gateway, campaign, entries):
    for at in random.Random(0).choices(range(10, entries), k=200):
        read(gateway, campaign, "get_sheet", {"character": "Mei"}, at=str(at))
    return 200


def _restarts(_, campaign, __):
    for _ in range(20):
        fresh = gateway_on(campaign.store)
        with closing(fresh.ledger.store):
            read(fresh, campaign, "get_campaign")
    return 20


def _commands(gateway, campaign, _):
    for body in islice(commands(), 128):
        encode(gateway.handle(ROUTES["send_command"], request(campaign, body)))
    return 128


def flatness(folder):
    def copy(entries):
        campaign = played(folder, entries)
        store = shutil.copy(campaign.store, folder / f"copy-{entries}.db")
        return gateway_on(store), campaign, entries

    def milliseconds(work, place):
        counts = []
        return 1000 * timed(lambda: counts.append(work(*place))) / counts[0]

    places = copy(LONG), copy(SHORT)
    works = {f"An audit page by {name}": partial(pages, f) for name, f in FILTERS.items()}
    works |= {"A sheet at a random point": _sheets, "The first read after a restart": _restarts}
    for name, work in (works | {"A command": _commands}).items():
        times = in_turns(*(partial(milliseconds, work, place) for place in places))
        yield Row(f"{name}, at 100,000 entries against 1,000", " ms", *times, most=1.5)
    for gateway, _, _ in places:
        gateway.ledger.store.close()


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def _serving(folder, campaign, entries):
    """A server's peak, once it has given out every entry and a spread of past sheets."""
    paths = [f"/entries?limit=1000&after={after}" for after in range(0, entries, 1000)]
    paths += [f"?at={at}" for at in range(10, entries, entries // 100)]
    script = [load.message("GET", f"/v1/campaigns/{campaign.id}{p}", campaign.token) for p in paths]
    with load.serving(campaign.store, folder) as server:
        load.flood([server.url], [script])
        return peak_megabytes(server.process.pid)


def _running(command, _, campaign, __):
    return peak_of([KILEDGER, command, "--store", campaign.store])


def peak_of(command):
    # From a small parent, because a child's peak starts at that of the process that forked it.
    report = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=-3)"
    )
    report += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    line = [sys.executable, "-c", report, *command]
    return int(subprocess.check_output(line, env=environment())) / 1024


def memory(folder):
    works = {"serving": _serving, "exporting": partial(_running, "export")}
    for name, work in (works | {"verifying": partial(_running, "verify")}).items():
        peaks = in_turns(*(partial(work, folder, played(folder, n), n) for n in (LONG, 10_000)))
        yield Row(f"Memory while {name} 100,000 entries, against 10,000", " MB", *peaks, most=1.5)


def cold_start(folder):
    def milliseconds(*line):
        env = environment(PYTHONDONTWRITEBYTECODE="")  # compiled, as an installed package is
        run = partial(subprocess.run, line, check=True, stdout=subprocess.DEVNULL, env=env)
        return 1000 * timed(run)

    times = in_turns(
        partial(milliseconds, KILEDGER, "sheet", "--store", played(folder, SHORT).store),
        partial(
            milliseconds, sys.executable, "-c", "import eventsourcing.sqlite, typer, rich.table"
        ),
        rounds=15,
    )
    yield Row("`kiledger sheet` from a cold start", " ms", *times, most=2)
