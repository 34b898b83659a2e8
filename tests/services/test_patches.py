"""`include=patch` keeps a copy of the state current, as an outside library applies it."""

import json

import jsonpatch
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiledger.domain.games import SYSTEMS
from kiledger.projections.patches import patch
from tests.support.moves import Troupe

KEYS = st.sampled_from(["a", "b", "", "~", "/", "~1", "a.b", "0", "-"])
JSON = st.recursive(
    st.none() | st.integers(0, 2) | KEYS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


def exactly(document):
    return json.dumps(document, sort_keys=True)


@settings(max_examples=200)
@given(JSON, JSON)
def test_any_document_is_turned_into_any_other(before, after):
    before, after = {"it": before}, {"it": after}

    assert exactly(jsonpatch.apply_patch(before, [*patch(before, after)])) == exactly(after)


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_entrys_patch_gives_the_next_state_in_both_views(gateway, system):
    troupe = Troupe(gateway, system, 4)
    places = troupe.table, troupe.ana
    copies = [place.state() for place in places]
    for _ in range(80):
        number = troupe.step()["number"]
        for index, place in enumerate(places):
            (entry,) = place.entries(after=number - 1, include="patch")
            copies[index] = jsonpatch.apply_patch(copies[index], entry["patch"])
            assert exactly(copies[index]) == exactly(place.state()), entry["text"]

    for place, copy in zip(places, copies, strict=True):
        whole = [step for entry in place.entries(include="patch") for step in entry["patch"]]
        assert jsonpatch.apply_patch({}, whole) == copy


def test_a_reply_has_its_patch_and_so_has_its_repeat(seln, ana):
    before = ana.state()

    first, again = (ana.call("say", {"text": "flag 2"}, key="k", include="patch") for _ in "12")
    batch = seln.shared.call("send_batch", ["boost Mei air", "secret note Hm"], include="patch")

    steps = [step for entry in (first, *batch["entries"]) for step in entry["patch"]]
    assert first == again
    assert jsonpatch.apply_patch(before, steps) == ana.state()


def test_a_members_new_name_is_patched_in(seln, ana):
    ana.say("flag 2")
    before = seln.state()

    ana.call("change_member", {"name": "Anna"}, path={"member": "Ana"})

    (entry,) = seln.entries(after=before["entry"], include="changes,patch")
    assert jsonpatch.apply_patch(before, entry["patch"]) == seln.state()
