import pytest

KI = {"air": 8, "water": 8, "earth": 8, "fire": 8}


@pytest.fixture
def create(seln):
    def create(name, **fields):
        return seln.do("create_character", name=name, ki=KI, **fields)["events"][0]["character"]

    return create


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("O'Rin", "o’rin"),
        ("Zoë Li", "ZOE\u0308  LI"),
        ("Jin-Ho", "jin–ho"),
        ("Straße", "STRASSE"),
        ("美", "美"),
    ],
)
def test_a_name_matches_whatever_its_case_spacing_apostrophe_or_form(seln, create, name, typed):
    id = create(name)

    assert seln.sheet(typed)["id"] == id
    assert seln.refused("create_character", name=typed, ki=KI)["code"] == "name_taken"


def test_an_exact_name_beats_a_prefix_and_an_ambiguous_one_lists_the_candidates(seln, create):
    create("Daniel")
    create("Dan")

    assert (seln.sheet("DAN")["name"], seln.sheet("dani")["name"]) == ("Dan", "Daniel")
    refusal = seln.refused("advance", character="Da")
    assert [candidate["name"] for candidate in refusal["candidates"]] == ["Daniel", "Dan"]


@pytest.mark.parametrize("name", ["*", "a.b > c", "美", "<img src=x>", "member_1", "_"])
def test_an_id_is_safe_in_a_subject_whatever_the_name(create, name):
    id = create(name)

    assert id.isascii()
    assert id.replace("-", "").replace("_", "").isalnum()
    assert id != "member_1"


def test_a_blank_name_is_refused(seln):
    assert (
        seln.refused("create_character", name=" \u200b ", ki=KI)["detail"]
        == "A name cannot be blank."
    )


def test_an_id_is_never_used_twice(seln, create):
    first = create("Lin")
    seln.do("undo")

    second = create("Lin")
    seln.do("void", entry=3)

    assert (first, second) == ("lin", "lin_7")
    assert [sheet["id"] for sheet in seln.state()["characters"]] == ["mei", "lin_7"]


def test_a_renamed_character_keeps_its_id_and_old_entries_keep_the_old_name(seln):
    boost = seln.do("boost", character="Mei", element="fire")

    seln.do("rename_character", character="Mei", name="Ember")

    assert seln.sheet("Ember")["id"] == seln.sheet("Ember", at=boost["number"])["id"] == "mei"
    assert seln.entry(boost["number"])["text"].startswith("Mei's Fire")


def test_a_hidden_character_has_an_opaque_id_and_clashes_with_no_name(seln, ana, create):
    hidden = create("Shade", hidden=True)

    ana.do("create_character", name="Shade", ki=KI)

    assert (hidden, ana.sheet("Shade")["id"]) == ("unseen_7", "shade")
    assert seln.refused("reveal", character=hidden)["code"] == "name_taken"


def test_a_retired_character_keeps_a_sheet_and_takes_no_part(seln):
    seln.do("retire_character", character="Tao")

    assert seln.sheet("Tao")["retired"]
    assert seln.refused("boost", character="Tao", element="air")["code"] == "retired"


def test_a_name_that_normalising_makes_too_long_is_refused(seln):
    assert "80 characters" in seln.refused("create_character", name="\u095b" * 80, ki=KI)["detail"]


def test_an_entry_that_could_not_be_read_back_is_never_stored(seln, monkeypatch):
    monkeypatch.setattr("kiledger.domain.seln.chakra.tidy", lambda name: name * 2)
    sync = {"character": "Mei", "element": "air", "category": "art", "name": "a" * 80}

    assert seln.refused("sync", **sync)["code"] == "bad_value"
