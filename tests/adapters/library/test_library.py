import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pytest

import kiledger
from kiledger.domain.common.notes import Note
from kiledger.services.engine.errors import Unavailable
from tests.support import postgres

from .conftest import MEI, refusal

ROOT = Path(__file__).parents[3]
location = postgres.location


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    exec("".join(blocks), {})

    with kiledger.open("salt.db", create=False) as ledger:
        assert ledger.campaign().sheet("Mei").name == "Mei"


def test_importing_the_package_loads_nothing_else_and_every_name_is_there():
    script = "import sys, kiledger; print(*sorted(m for m in sys.modules if 'kiledger.' in m))"

    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"kiledger._moved"]
    assert [getattr(kiledger, name).__name__ for name in kiledger.__all__] == kiledger.__all__
    assert set(kiledger.__all__) <= set(dir(kiledger))
    assert not hasattr(kiledger, "opne")


def test_a_member_has_their_own_rights_and_view_and_cannot_take_anothers(ledger, campaign):
    secret = campaign.send(Note("The ferryman lies", private=True))
    ana = ledger.campaign("the salt road", member="ana")

    assert (ana.send("challenge fire").by, ana.token) == ("Ana", None)
    assert ana.entry(secret.number) == campaign.table_view().entry(secret.number) != secret
    assert refusal(ana.send, "boost Mei fire").code == "forbidden"
    assert refusal(ana.on_behalf_of("Storyteller").state).code == "forbidden"


def test_a_bot_and_the_storyteller_act_for_a_player(ledger, campaign):
    campaign.admit("Herald", "bot")
    places = ledger.campaign(member="Herald"), campaign

    rolls = [place.on_behalf_of("Ana").send("challenge fire") for place in places]

    assert [(roll.by, roll.via) for roll in rolls] == [("Ana", "Herald"), ("Ana", None)]


def test_only_a_whole_name_opens_a_campaign_or_seats_a_member(ledger, campaign):
    assert "Did you mean The Salt Road?" in refusal(ledger.campaign, "The Salt").detail
    assert refusal(ledger.campaign, "").code == "unknown_campaign"
    for member in ("An", ""):
        assert refusal(ledger.campaign, member=member).code == "unknown_member"

    twin = ledger.create_campaign("The Salt Road", system="blows")

    assert refusal(ledger.campaign, "The Salt Road").code == "ambiguous_name"
    assert campaign.id in refusal(ledger.campaign).detail
    assert ledger.campaign(twin.id).system == "blows"


def test_a_fork_and_an_import_are_campaigns_at_once(ledger, campaign, tmp_path):
    file = tmp_path / "salt.jsonl"
    file.write_bytes(b"".join(campaign.export()))
    with file.open("rb") as export:
        sources = export, file.read_bytes(), campaign.export()
        copies = [ledger.import_campaign(source, name="Copy") for source in sources]
    copies.append(campaign.fork(at=5, name="Copy"))

    for copy in copies:
        assert (copy.name, copy.sheet("Mei")) == ("Copy", campaign.sheet("Mei"))
        assert copy.token.startswith("kil_")
        assert copy.token not in repr(copy)
    for mistaken in (file, str(file)):
        assert '"rb"' in refusal(ledger.import_campaign, mistaken).detail


def test_changing_a_reply_changes_nothing_in_the_ledger(campaign):
    campaign.sheet("Mei").counters["aura"] = 0
    campaign.entry(3).names.clear()

    assert campaign.sheet("Mei").counters["aura"] == 5
    assert [*campaign.entry(3).names.values()] == ["Mei"]


def test_a_key_records_a_command_once(campaign):
    assert campaign.send("note once", key="k") == campaign.send("note once", key="k")
    assert campaign.state().entry == 6


def test_a_mistaken_argument_is_named_and_records_nothing(campaign):
    mistakes = {
        "charcter": lambda: list(campaign.entries(charcter="Mei")),
        "limit": lambda: list(campaign.entries(limit=-1)),
        "not a point": lambda: campaign.state(at=-1),
        "which character": lambda: campaign.sheet(None),
        "JSON": lambda: campaign.send({"type": "note", "text": object()}),
        "not text": lambda: campaign.send("note \ud800"),
        "role": lambda: campaign.admit("Bo", "wizard"),
        "after": lambda: next(campaign.follow(after="start")),
    }
    for words, mistake in mistakes.items():
        assert words in refusal(mistake).detail
    with pytest.raises(TypeError, match="not None"):
        campaign.send(None)
    with pytest.raises(TypeError, match="use send"):
        campaign.batch("note one")
    assert campaign.state().entry == 5


def test_what_is_no_store_is_refused_and_left_alone(tmp_path, monkeypatch, closed, caplog):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "notes.txt").write_text("Not a database at all, " * 20)

    for wrong in (notes, tmp_path, ":memory:", f"http://{closed}", tmp_path / "no" / "salt.db"):
        assert refusal(kiledger.open, wrong).code == "wrong_store"
    assert refusal(kiledger.open, "salt.db", create=False).code == "wrong_store"
    assert refusal(kiledger.open, f"postgresql://{closed}/salt").code == "unavailable"
    assert (list(tmp_path.iterdir()), caplog.records) == ([notes], [])


def test_a_closed_ledger_says_so(ledger, campaign):
    download = campaign.export()
    ledger.close()
    ledger.close()

    uses = campaign.state, ledger.campaigns, ledger.campaign, campaign.follow, download.__next__
    assert {refusal(use).code for use in uses} == {"closed"}


def test_a_problem_can_cross_from_one_process_to_another(campaign):
    problem = refusal(campaign.sheet, "Nobody")

    assert pickle.loads(pickle.dumps(problem)).body == problem.body


def test_threads_and_another_process_write_at_once_and_a_follower_has_each_entry(location):
    script = """import sys, kiledger
campaign = kiledger.open(sys.argv[1]).campaign()
for n in range(10): campaign.send(f"note there {n}")"""
    with ThreadPoolExecutor(5) as pool, kiledger.open(location) as ledger:
        campaign = ledger.create_campaign("Busy")
        news = campaign.follow()
        with subprocess.Popen([sys.executable, "-c", script, location]) as other:
            heard = [next(news)]  # so that the threads start while the process is writing
            sent = pool.map(campaign.send, [f"note here {n}" for n in range(20)])
            heard += islice(news, 29)
        rest = pool.submit(list, news)

        assert other.returncode == 0
        assert {entry.hash for entry in sent} < {entry.hash for entry in heard}
        assert [entry.number for entry in heard] == list(range(2, 32))
        assert campaign.verify().ok
        ledger.close()
        assert rest.result(timeout=30) == []


def test_following_outlasts_an_outage_and_refuses_to_start_beyond_the_end(gateway, monkeypatch):
    campaign = kiledger.Ledger(gateway).create_campaign("Outage")
    store, outages = gateway.ledger.store, [Unavailable("It is away.")]
    news, last = campaign.follow(), store.last
    campaign.send(MEI)

    def flaky(*arguments):
        if outages:
            raise outages.pop()
        return last(*arguments)

    monkeypatch.setattr(store, "last", flaky)

    assert (next(news).number, outages) == (2, [])
    assert refusal(next, campaign.follow(after=3)).body["entry"] == 2
