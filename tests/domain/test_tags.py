"""A command or an event is never left out of its game in silence."""

import re
from dataclasses import replace
from textwrap import dedent
from types import ModuleType

import pytest

from kiledger.domain.common import COMMON
from kiledger.domain.core.commands import Command
from kiledger.domain.core.events import Event, Message
from kiledger.domain.core.tags import tagged
from kiledger.domain.games import SYSTEMS, game_of


def game_with(source):
    module = ModuleType("mine")
    vars(module).update(Command=Command, Event=Event)
    exec(dedent(source), vars(module))
    return replace(game_of("blows"), modules=(module, *COMMON))


def test_a_base_needs_no_tag_and_a_command_may_share_an_events():
    game = game_with("""
        class Base(Event): ...
        class Hit(Base, tag="hit"): ...
        class HardBase(Hit): ...
        class HitHard(HardBase, tag="hit_hard"): ...
        class Strike(Command, tag="hit"): ...
        Alias = Hit
    """)

    own = {tag for tag, kind in game.declared(Event).items() if kind.__module__ == "mine"}
    assert own == {"hit", "hit_hard"}
    assert game.declared(Event)["hit"].__name__ == "Hit"
    assert game.declared(Command)["hit"].__name__ == "Strike"


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("class Hit(Event): ...", "mine.Hit has no tag"),
        ("class A(Event, tag='a'): ...\nclass B(A): ...", "mine.B has no tag"),
        ("class A(Command): example = 'a'\nclass B(A, tag='b'): ...", "mine.A has no tag"),
        ("class A(Event, tag='a'): ...\nclass B(Event, tag='a'): ...", "mine.A and mine.B have"),
        ("class Mine(Command, tag='note'): ...", "have the same tag, note"),
        ("class Mine(Event, tag='sealed'): ...", "have the same tag, sealed"),
        ("class Hit(Event, tag='hit.hard'): ...", "The tag of mine.Hit is 'hit.hard'"),
    ],
)
def test_a_wrong_tag_raises_and_names_the_class(source, told):
    with pytest.raises(TypeError, match=re.escape(told)):
        game_with(source).declared(Event)


def test_what_all_games_share_is_tagged_or_is_a_base_that_some_game_extends():
    used = {base for s in SYSTEMS for k in tagged(game_of(s).modules) for base in k.__mro__}
    classes = {c for module in COMMON for c in vars(module).values() if isinstance(c, type)}

    assert {c for c in classes if issubclass(c, Message) and ".common." in c.__module__} <= used
