"""Old versions are upcast on read, and an unknown one is an error."""

import sys
from dataclasses import replace
from typing import Literal

import pytest

from kiledger.domain.core.commands import Access, Command
from kiledger.domain.core.events import Open
from kiledger.domain.games import game_of
from kiledger.services.engine.codec import Codec, Unreadable
from kiledger.services.engine.ports import StoredEntry


class BellRung(Open, tag="bell_rung", kw_only=True):
    peals: int
    version: Literal[2] = 2


class RingBell(Command, tag="ring_bell"):
    version = 2
    access = Access.PLAYER

    peals: int


def one_peal(document):
    return document | {"peals": 1}


CODEC = Codec(
    replace(
        game_of("seln"),
        modules=[sys.modules[__name__]],
        upcasters={("bell_rung", 1): one_peal, ("ring_bell", 1): one_peal},
    )
)


def stored(event, command_version=1):
    header = b'"number":1,"type":"ring_bell","time":"","by":"member_1","session":0,"scene":0'
    private = b'{"salt":"","command":{"type":"ring_bell"},"command_version":%d}' % command_version
    return StoredEntry(1, "", b'{%b,"events":[%b]}' % (header, event), private)


def test_an_old_event_and_command_are_upcast_in_the_journal_and_in_a_stream():
    old = b'{"type":"bell_rung","version":1}'

    entry = CODEC.whole(stored(old))

    assert (entry.events, entry.command) == ((BellRung(peals=1),), RingBell(1))
    assert CODEC.event(old) == BellRung(peals=1)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (stored(b'{"type":"bell_rung","peals":1,"version":3}'), "version 3 of bell_rung"),
        (stored(b'{"type":"gong_rung","version":1}'), "gong_rung"),
        (stored(b'{"type":"bell_rung","version":1}', 3), "version 3 of ring_bell"),
    ],
)
def test_what_a_later_release_wrote_is_an_error_and_never_skipped(entry, cause):
    with pytest.raises(Unreadable, match=cause):
        CODEC.whole(entry)
