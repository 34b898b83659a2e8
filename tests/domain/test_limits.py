"""The limits on what a sheet or a table holds. Each is lowered here, to be quick to reach."""

import pytest

from tests.support.moves import Troupe

MEI = {"character": "Mei"}


@pytest.mark.parametrize(
    ("limit", "most", "type", "named_by", "fields"),
    [
        ("common.characters.MOST_CHARACTERS", 4, "create_character", "name", {}),
        ("common.notes.MOST_FLAGS", 1, "flag", "reason", {"entry": 1}),
        ("common.calls.MOST_CALLS", 1, "call_challenge", "label", {"attribute": "motion", "dc": 9}),
        ("seln.characters.MOST_BOONS", 1, "grant_boon", "boon", MEI | {"bonus": 1}),
        ("seln.conditions.MOST_CONDITIONS", 1, "inflict_condition", "condition", MEI),
        ("seln.counters.MOST_COUNTERS", 5, "change_counter", "counter", MEI | {"amount": 1}),
        ("seln.foes.MOST_FOES", 1, "create_foe", "name", {"defenses": {"any": 5}}),
        (
            "blows.oppositions.MOST_OPPOSITIONS",
            1,
            "create_opposition",
            "name",
            {"resistances": [{"name": "Traps"}]},
        ),
        ("echelon.characters.MOST_SKILLS", 3, "set_skill", "skill", MEI | {"tier": 1}),
        ("echelon.declarations.MOST_UNROLLED", 1, "declare_challenge", "goal", {}),
        ("open_tale.characters.MOST_ITEMS", 1, "equip", "item", MEI),
        ("open_tale.marks.MOST_MARKS", 1, "inflict_mark", "mark", MEI | {"level": 9}),
    ],
)
def test_the_last_place_is_taken_and_one_more_is_refused(
    gateway, monkeypatch, limit, most, type, named_by, fields
):
    system = limit.partition(".")[0].replace("common", "open_tale").replace("_", "-")
    table = Troupe(gateway, system, 0).table
    monkeypatch.setattr(f"kiledger.domain.{limit}", most)

    table.do(type, **fields, **{named_by: "Last"})
    refusal = table.refused(type, **fields, **{named_by: "One more"})

    assert refusal["code"].startswith("too_many_")
    assert f"has {most} " in refusal["detail"]
