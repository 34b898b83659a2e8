import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.services.shorthand import grammar_of
from kiledger.services.shorthand.roster_csv import read_party

NOTES = """\
# the ferry
create Zoë air 8 water 10 earth 8 fire 6
call Zoë fire vs 9 to “light the lamp” => lamp
answer $lamp Zoë dice 6 5
"""
PARTY = """\
Name,Player,Air,Water,Earth,Fire,Fire attribute,NPC
Zoë,Ana,8,10,8,6,2,
"Wen, the Elder",,3d6,3d8,3d10,3d8,-1,x
"""
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "title and blank rows": lambda text: f"The Salt Road\n\n{text}".replace("\n", "\n\n").encode(),
}


def saved(folder, data):
    (folder / "typed").write_bytes(data)
    return str(folder / "typed")


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(local, seln, ana, tmp_path, save):
    local(["roster", saved(tmp_path, save(PARTY.replace("Zoë", "Zoé")))])
    played = local(["play", saved(tmp_path, save(NOTES))])

    zoe, wen = seln.sheet("Zoé"), seln.sheet("Wen, the Elder")
    assert (zoe["player"], zoe["circle"], zoe["elements"]["fire"]["attribute"]) == ("Ana", 2, 2)
    assert (wen["npc"], wen["circle"], wen["elements"]["earth"]["base"]) == (True, 3, 10)
    assert "Zoë challenges Fire (light the lamp): 2d6 (6, 5) = 11 against 9" in played


def test_notes_may_be_a_list_or_come_from_a_spreadsheet(local):
    typed = '- boost Mei fire\n;;\n2. boost Tao air;;\n"note He said ""no"", twice",\n'
    played = local("play -", input=typed)
    assert 'He said "no", twice' in played
    assert "Recorded 3 entries." in played


@pytest.mark.parametrize(
    ("command", "typed", "cause"),
    [
        ("play", "boost Mei fire\n\nspend Tao air 5", "Line 3: Tao has"),
        ("roster", "name,ki\n\nLin,air 8 water 8 earth 8 fire 8\nMei,air 8", "Line 4: "),
    ],
)
def test_a_fault_names_its_line_and_nothing_is_recorded(
    kiledger, seln, tmp_path, command, typed, cause
):
    assert cause in kiledger.fails([command, saved(tmp_path, typed.encode())])
    assert seln.last == 4


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"bost Tao fire\nboost Mei fire", "Line 1: Seln Alora has no command"),
        (b"Mei gets a Boost\nboost Mei fire", "Line 1: "),
        (b"challenge Mei fire vs 10", "Line 1: The server does not roll here"),
        (b"PK\x03\x04", "not plain text"),
        (b"", "No line"),
    ],
)
def test_notes_that_cannot_be_played_say_why(local, tmp_path, data, cause):
    assert cause in local.fails(["play", saved(tmp_path, data)])


def party(text, system="seln", **options):
    return list(read_party(text, grammar_of(system), **options).commands.values())


@pytest.mark.parametrize(
    "text",
    [
        "Character;Ki: Air;water ki;EARTH;fire\n;;;;\nLin;2d8;D10;8,0;6",
        "My party\t\nfire\tearth\twater\tair\tname\tNotes\n6\t8\t10\t8\t Lin \tage 30",
        'sep=,\n,name,ki\n1,Lin,"air 8, water 10, earth 8, fire 6"',
    ],
)
def test_a_roster_may_be_laid_out_in_many_ways(text):
    assert party(text) == party("name,air,water,earth,fire\nLin,8,10,8,6")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,air,Luck\nLin,8,2", 'Line 1: There is no column "Luck"'),
        ("name,air,Playr\nLin,8,Ana", "Did you mean player?"),
        ("name,air,ki air\nLin,8,8", "Two columns give ki air"),
        ("name,air\nLin,8,10", 'Line 2: "10" is in a column that has no header'),
        ("name,air,circle\nLin,3d8,2", "Line 2: The number of dice is the circle"),
        ("name,air\nLin,8 or 10", "Line 2: Ki air takes one of 6, 8, 10"),
        ('name,air\n"Lin,8\nWen,8\nJo,8', "Line 2: That is not CSV: a quote is not closed"),
        ("name,air", "no characters"),
        ("Lin,8,8,8,8", "No row is a header"),
    ],
)
def test_a_roster_in_doubt_is_refused(text, cause):
    with pytest.raises(Refusal) as refusal:
        party(text)
    assert cause in refusal.value.detail


def test_a_column_can_be_passed_over():
    assert party("name,air,Age\nLin,8,30", ignore=["age"])[0].ki == {"air": 8}


def test_every_game_has_columns_of_its_own():
    assert party("name,hold\nAsh,4", "blows")[0].hold == 4
    assert party("name,strength\nBram,4", "open-tale")[0].attributes == {"strength": 4}
    assert party('name,skills\nIra,"Brawn 3 +1, Wits 2"', "echelon")[0].skills["Wits"].tier == 2
    assert party('name,descriptors\nVane,"Armed, Very Lame"', "alyria")[0].descriptors == (
        "Armed",
        "Very Lame",
    )


@pytest.mark.parametrize("notes", [NOTES, "boost Mei fire\nboost Tao air\nnote Rain\n"])
def test_notes_are_played_twice_only_on_purpose(kiledger, seln, tmp_path, notes):
    kiledger(["play", saved(tmp_path, notes.encode())])

    for later in (notes, f"{notes}end scene\n"):
        assert "played before" in kiledger.fails(["play", saved(tmp_path, later.encode())])
    assert seln.last == 7
    kiledger(["play", "--again", saved(tmp_path, notes.replace("Zoë", "Lin").encode())])
    assert seln.last == 10


BESTIARY = """\
Foe,Any,Earth,Hits,Attack,Boss,Notes
Bandit,9,,,2d6,,From the hills
Salt Warden,,13,3,2d8+2,no,
"""


def test_a_bestiary_is_read_in_secret_and_reading_it_again_updates(kiledger, seln, ana, tmp_path):
    kiledger("bestiary -", input=BESTIARY)
    kiledger("bestiary -", input=BESTIARY.replace("Bandit,9", "Bandit,11"))

    foes = [(f["name"], f["defenses"], f["hits"], f["boss"]) for f in seln.state()["bestiary"]]
    assert foes == [("Bandit", {"any": 11}, 1, None), ("Salt Warden", {"earth": 13}, 3, False)]
    assert ana.state()["bestiary"] == []
    assert "Bandit: Any 11 · 1 hit · 2d6" in kiledger("sheet")
    twice = kiledger.fails(["bestiary", saved(tmp_path, f"{BESTIARY}bandit,5\n".encode())])
    assert "Line 4: bandit is on line 2 already." in twice


def test_a_column_that_is_only_like_a_later_one_is_still_passed_over(local, seln):
    local("roster -", input="Name,Race,Clan,Air,Water,Earth,Fire\nLin,Elf,Heron,8,8,8,8\n")

    assert (seln.sheet("Lin")["grace"], seln.sheet("Lin")["clan"]) == (None, "Heron")
