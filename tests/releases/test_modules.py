"""Every module, class, function and method of a release is still where a program looks for it."""

import subprocess
import sys
from importlib import import_module

import pytest

from kiledger import _moved
from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.services.engine.seats import Caller

from . import modules


@pytest.mark.parametrize("path", modules.RELEASED, ids=lambda path: path.stem)
def test_every_released_name_is_found_by_its_released_path(path):
    listing = path.read_text().splitlines()

    assert listing
    assert list(modules.lost(listing)) == []


def test_a_lost_module_name_or_argument_is_noticed():
    listing = ["kiledger.gone", "kiledger gone", "kiledger.domain.core.words listed(0:gone!)"]

    assert list(modules.lost(listing)) == [
        "kiledger.gone:__name__ is gone",
        "kiledger:gone is gone",
        "kiledger.domain.core.words:listed has lost 0:gone!",
        "kiledger.domain.core.words:listed now needs 0:items!",
    ]


@pytest.mark.parametrize("old", _moved.MODULES)
def test_an_old_path_is_the_very_module_of_today(old):
    assert import_module(f"kiledger.{old}") is import_module(f"kiledger.{_moved.MODULES[old]}")


def test_a_script_written_against_release_1_0_runs(tmp_path):
    script = """
from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.services import members, play, replay
from kiledger.services.book import Book
from kiledger.services.seats import Caller, seat

ledger = open_gateway(Settings("old.db")).ledger
id = ledger.write(lambda draft: members.create_campaign(draft, members.NewCampaign("Old"))).id

def start(draft):
    place = seat(book=draft.book(id), caller=Caller(operator=True))
    command = place.book.codec.command({"type": "start_session"})
    return play.execute(draft, place, command, play.Terms())

print(ledger.write(start).text, isinstance(ledger.book(id), Book))
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )

    assert run.stdout == "Session 1 begins. True\n", run.stderr


def test_renamed_arguments_are_still_taken_by_keyword(seln):
    from kiledger.adapters.cli import desk, points
    from kiledger.services import ledger, seats

    place = desk.Place(seln.id, None, False)
    local = desk.LocalDesk("", place=place, gateway=seln.gateway)
    book = ledger.Draft(seln.gateway.ledger, shared=True).book(seln.id)
    member = seats.seat(book=book, caller=Caller(seln.token)).member

    assert points.end_of(desk=local, text="2")["entry"] == 2
    assert seats.Seat(book=book, member=member, sees_all=True).book is book


def test_jobs_can_still_be_written_together(seln):
    def job(body, key=None):
        request = Request(Caller(seln.token), {"campaign": seln.id}, body=body, key=key)
        run = seln.gateway.job(ROUTES["send_command"], request)
        return lambda draft: draft.take_time() or run(draft)

    spend = b'{"type": "spend_charge", "character": "Mei", "element": "fire"}'
    note = b'{"type": "note", "text": "Hello"}'
    jobs = [job(spend), job(spend), job(b"{"), job(note, "k"), job(note, "k")]

    spent, refused, broken, noted, again = seln.gateway.ledger.write_together(jobs)

    assert (spent.number, noted.number, again.number, seln.last) == (5, 6, 6, 6)
    assert (refused.code, broken.code) == ("no_charge", "malformed")
