"""Whatever msgspec refuses is explained in plain words."""

import random
from enum import Enum
from typing import Annotated, Literal

import msgspec
import pytest
from msgspec import Meta, inspect

from kiledger.adapters.api.registry import ROUTES
from kiledger.domain.core.fields import shape_of
from kiledger.domain.core.refusals import Malformed
from kiledger.domain.core.validation_messages import MOST_CHECKED, find_fault
from kiledger.domain.core.values import Count, Name, Value
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import codec_of
from kiledger.services.engine.decoding import read

JUNK = [None, True, 0, -1, 7, 2**70, -(10**6), 1.5, "", "x", "5", "null", "\x1b[2J", "a\n"]
JUNK += ["x" * 3000, [], [None], [1] * 300, {}, {"nonsense": 1}]
SCHEMA_WORDS = ("`", "[0]", "$", "enum", "regex", "Expected", "array", "not allowed")


def nearly(declared, rng):
    """A value of the type, but for junk here and there at any depth."""
    if rng.random() < 0.08:
        return rng.choice(JUNK)
    match shape_of(declared).type:
        case inspect.StructType(fields=fields):
            given = [f for f in fields if rng.random() < (0.97 if f.required else 0.4)]
            return {f.encode_name: nearly(f.type, rng) for f in given}
        case inspect.UnionType(types=options):
            return nearly(rng.choice(options), rng)
        case inspect.CollectionType(item_type=item):
            return [nearly(item, rng) for _ in range(rng.randrange(4))]
        case inspect.DictType(key_type=key, value_type=item):
            return {str(nearly(key, rng)): nearly(item, rng) for _ in range(rng.randrange(3))}
        case inspect.LiteralType(values=values):
            return rng.choice(values)
        case inspect.IntType(ge=least, le=most):
            return rng.choice([least or 0, most or 1])
        case inspect.BoolType():
            return True
        case _:
            return "3"


def refusals_of(kind, tries, *, strict=True):
    """The walk must agree with msgspec both ways, or it could blame a sound value."""
    rng, declared = random.Random(kind.__name__), inspect.type_info(kind)
    refusals = []
    for _ in range(tries):
        value = nearly(declared, rng)
        try:
            read(value, kind, strict=strict)
        except Malformed as refusal:
            refusals.append(refusal.detail)
        else:
            assert "not allowed" in find_fault(value, kind, strict=strict).problem, (kind, value)
    for detail in refusals:
        assert not any(word in detail for word in SCHEMA_WORDS), kind
        assert detail.isprintable()
        assert len(detail) < 600
    return refusals


@pytest.mark.parametrize("system", SYSTEMS)
def test_whatever_is_refused_of_any_command_gets_a_named_cause(system):
    for command in codec_of(system).commands.values():
        assert refusals_of(command, 80)


def test_whatever_is_refused_of_any_query_gets_a_named_cause():
    for query in {route.query for route in ROUTES.values()}:
        assert refusals_of(query, 150, strict=False)


class Suit(Enum):
    CUPS = "cups"


class Coin(Value, tag="coin"):
    worth: Count


class Card(Value, tag="card"):
    suit: Suit


class Bet(Value):
    coins: tuple[Coin, ...] = ()
    stake: Coin | Card | None = None
    shares: dict[Name, Count] = {}
    rounds: Count | Literal["all"] = 1
    pair: tuple[int, int] = (0, 0)
    chance: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    step: Annotated[int, Meta(multiple_of=5)] = 5

    def __post_init__(self):
        if self.pair[0] > self.pair[1]:
            raise ValueError("The pair is out of order.")


@pytest.mark.parametrize(
    ("value", "detail"),
    [
        ([], "The body must be an object, not a list."),
        ({"coins": [{"worth": 1}, {"worth": 0}]}, "worth in item 2 of coins must be at least 1."),
        ({"coins": [{}]}, "worth in item 1 of coins is missing."),
        ({"stake": {}}, "type in stake is missing."),
        ({"stake": {"type": "dog"}}, "type in stake cannot be dog: it is one of coin, card."),
        ({"stake": {"type": "card", "suit": ""}}, "suit in stake cannot be '': it is one of cups."),
        ({"shares": {"Mei": 101}}, "Mei in shares must be at most 100."),
        ({"shares": {"": 1}}, "a key in shares cannot be empty."),
        ({"rounds": "x"}, "rounds cannot be x: it is a whole number or one of all."),
        ({"pair": [1]}, "pair must have 2 items."),
        ({"pair": [2, 1]}, "The pair is out of order."),
        ({"chance": 1}, "chance must be less than 1."),
        ({"step": 7}, "step must be a multiple of 5."),
        ({"\x1b[2J": 1}, r"There is no field '\x1b[2J'."),
        ({"stake`": 1}, "There is no field stake`. Did you mean stake?"),
    ],
)
def test_a_refusal_says_where_and_why(value, detail):
    with pytest.raises(Malformed) as refused:
        read(value, Bet)

    assert refused.value.detail == detail


def test_the_search_for_a_fault_gives_up_on_a_huge_value():
    with pytest.raises(Malformed, match="too many values"):
        read({"coins": [{"worth": 1}] * MOST_CHECKED + [None]}, Bet)


def test_the_released_demand_still_rewords_a_message():
    from kiledger.domain.demands import demand

    with pytest.raises(msgspec.ValidationError) as refused:
        msgspec.convert(0, Count)

    assert demand(str(refused.value)) == "must be at least 1"
