"""The base of every immutable value, and the field types that all games share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar, dataclass_transform

import msgspec
from msgspec import Meta, Struct, field

K = TypeVar("K")
V = TypeVar("V")

# An actor is a character or a thing.
Kind = Literal["character", "member", "thing", "entry", "actor"]
Reading = Literal["after_a_name", "as_a_unit", "like_a_needed_one"]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Immutable, and so never part of a cycle; strict about the fields it is decoded from."""


def doc(
    text: str,
    *,
    word: str | None = None,
    reserved: bool = False,
    names: Kind | None = None,
    counted_by: str | None = None,
    nested: bool = False,
) -> Meta:
    """Describe a field once, for schemas, help, forms and shorthand.

    `word` is a second shorthand keyword for it. Only the Storyteller may fill a `reserved`
    field. A field that `names` something takes a name or an id, and is stored as the id.
    Where its sides are typed as `2d8`, `counted_by` is the sibling field that the 2 states.
    A `nested` field holds another command.
    """
    extra = {"word": word, "reserved": reserved, "names": names, "counted_by": counted_by}
    hints = {f"x-{key}": value for key, value in (*extra.items(), ("nested", nested)) if value}
    return Meta(description=text, extra_json_schema=hints or None)


def spelt(spellings: Mapping[str, str | int]) -> Meta:
    """Other ways to give some of a field's values, such as the rulebook's `d10` for tier 4."""
    return Meta(extra_json_schema={"x-spellings": dict(spellings)})


def after(*choices: str) -> Meta:
    """In shorthand, a field that needs no keyword once another has one of these values."""
    return Meta(extra_json_schema={"x-after": list(choices)})


def read(*ways: Reading) -> Meta:
    """How shorthand reads a field.

    `after_a_name`: its words may be part of a new name, as in `foe Bandit Boss`. So a command that
    has been released can gain the field. `as_a_unit`: its keyword may follow its number, as in
    `for 2 rounds`. `like_a_needed_one`: it is seldom left out, and so goes without its keyword.
    """
    return Meta(extra_json_schema={"x-read": list(ways)})


# Control and text-direction characters would let a name rewrite a terminal or a log.
_UNPRINTABLE = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
LONGEST_NAME = 80
MOST = 10_000  # of any amount
END = r"$(?!\n)"  # Python's $ alone lets a last line break through

Name = Annotated[
    str, Meta(min_length=1, max_length=LONGEST_NAME, pattern=rf"^[^\t\n{_UNPRINTABLE}]*{END}")
]
Text = Annotated[str, Meta(min_length=1, max_length=2000, pattern=rf"^[^{_UNPRINTABLE}]*$")]
Count = Annotated[int, Meta(ge=1, le=100)]
Amount = Annotated[int, Meta(ge=0, le=MOST)]
Signed = Annotated[int, Meta(ge=-MOST, le=MOST)]
Natural = Annotated[int, Meta(ge=0)]

CharacterRef = Annotated[Name, doc("A character, by name or id", names="character")]
MemberRef = Annotated[Name, doc("A member, by name or id", names="member")]
EntryRef = Annotated[int, Meta(ge=1, le=2**31), doc("An entry's number", names="entry")]
Reason = Annotated[Text | None, doc("Why, for the record", word="because")]
Label = Annotated[Name | None, doc("What is being attempted", word="to")]


def typed_as(form: Literal["notation", "face", "trailing_label"]) -> Meta:
    """For a field about dice, which shorthand reads in a way of its own."""
    return Meta(extra_json_schema={"x-typed-as": form})


def plain(value: object) -> Any:
    """A value as the lists and dicts that its JSON would decode to."""
    return msgspec.json.decode(msgspec.json.encode(value))


def without(mapping: Mapping[K, V], *keys: K) -> dict[K, V]:
    return {key: value for key, value in mapping.items() if key not in keys}
