"""The recap and the spreadsheet."""

import csv
import io
import re
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kiledger.domain.core.refusals import Malformed, Missing
from kiledger.projections.recap import text
from tests.support.table import Table

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])
MARKS = [*"\\`*_[](){}<>&#|~!-+=.:;/ \n1a", "&amp;", "<b>", "www.", "http://", "```", "1. ", "---"]
FIRE = {"character": "Mei", "element": "fire", "difficulty": 9}


def test_a_recap_tells_a_session_as_it_stands(seln, ana):
    seln.do("title_scene", title="At the ferry")
    seln.do("void", entry=seln.do("challenge", **FIRE, dice=[1, 1])["number"])
    seln.do("note", text="The ferryman lies", private=True)
    roll = seln.do("challenge", **FIRE, dice=[3, 4])["number"]
    seln.do("end_scene", title="The toll house")
    seln.do("break", character="Mei", element="fire")
    ended = seln.do("end_session", keep_scene=True)
    seln.do("start_session")

    assert ana.call("get_recap", session=1).decode() == (
        "# Session 1\n\nTest · 1 March 2026, 19:04 UTC\n\n"
        "## Scene 1: At the ferry\n\n"
        "- Mei is now played by Ana. *(6)*\n"
        f"- Mei challenges Fire: 2d6 (3, 4) + 2 = 9 against 9. Success. *({roll})*\n\n"
        "## Scene 2: The toll house\n\n"
        "- Mei's Fire is Broken to d4. *(13)*\n\n"
        "## How the rolls went\n\n| Character | Success |\n|---|--:|\n| Mei | 1 |\n\n"
        "## What changed on the sheets\n\n"
        "- **Mei**: fire strength 6 → 4; fire breaks 0 → 1; "
        "fire defense 8 → 6; player none → Ana\n\n"
        "---\n\nEntries 4 to 14. "
        f"Keep the last one's hash to check the record by: `{ended['hash']}`\n"
    )
    his = seln.call("get_recap", session=1).decode()
    assert "The ferryman lies" in his
    assert "secrets included" in his
    assert seln.call("get_recap").startswith(b"# Session 2\n")


def test_a_recap_points_from_a_roll_to_its_correction(seln):
    roll = seln.do("challenge", **FIRE, dice=[3, 4])["number"]
    seln.do("correct_roll", entry=roll, mistake="wrong_bonus", value=0)

    recap = seln.call("get_recap").decode()

    assert f"*({roll}, corrected in {roll + 1})*" in recap
    assert "| Character | Failure |" in recap


def test_a_recap_does_not_credit_a_foes_hit_to_its_target(seln):
    seln.say("foe Eel fire 9 attack 2d6")
    seln.do("challenge", **FIRE, dice=[3, 4])
    seln.do("foe_attack", foe="Eel", character="Mei", element="fire", dice=[6, 6])

    assert (
        "| Character | Success |\n|---|--:|\n| Mei | 1 |\n\n"
        "## Attacks on the characters\n\n| Target | Hit |\n|---|--:|\n| Mei | 1 |\n"
    ) in seln.call("get_recap").decode()


def test_what_a_later_session_voided_is_on_no_recaps_sheets(seln, ana):
    def on_the_sheets(place, session):
        page = place.call("get_recap", session=session).decode()
        return re.findall(r"^- \*\*Tao\*\*: (.*)", page, re.MULTILINE)

    wrong = [seln.say(line)["number"] for line in ("inflict Tao Chill 1", "damage Tao 1")]
    seln.call("send_batch", ["damage Tao 2", "end session keep scene", "start session"])
    seln.call("send_batch", [f"void {number}" for number in wrong])

    for place in (seln, ana):
        assert [on_the_sheets(place, n) for n in (1, 2)] == [["aura 5 → 3"], []]


def test_there_is_no_recap_of_a_session_that_never_was(gateway, seln):
    with pytest.raises(Missing, match="no Session 2"):
        seln.call("get_recap", session=2)
    with pytest.raises(Missing, match="no Session yet"):
        Table.create(gateway).call("get_recap")


@given(st.lists(st.sampled_from(MARKS)).map("".join).filter(str.strip))
def test_any_text_is_rendered_as_it_was_typed(typed):
    shown = escape(" ".join(typed.split()))

    assert MARKDOWN.render(text(typed)) == f"<p>{shown}</p>\n"
    assert MARKDOWN.render(f"# {text(typed)}") == f"<h1>{shown}</h1>\n"
    assert f"<th>{shown}</th>" in MARKDOWN.render(f"| {text(typed)} |\n|---|")


def test_markup_in_any_name_or_title_stays_text(gateway):
    markup = "<img src=x> [a](b) `c` ~~d~~ |"
    table = Table.create(gateway, name=markup)
    table.do("create_character", name=markup, ki={"air": 8, "water": 10, "earth": 8, "fire": 6})
    table.do("start_session", title=markup, scene=markup)
    table.do("challenge", **FIRE | {"character": markup}, label=markup)
    table.do("break", character=markup, element="fire")
    table.do("note", text=f"\n\n> {markup}")

    page = MARKDOWN.render(table.call("get_recap").decode())

    assert page.count("&lt;img") == page.count(escape(markup)) >= 9
    assert not any(tag in page for tag in ("<img", "<a", "<s>", "<blockquote"))


def read(data, **dialect):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def test_the_spreadsheet_has_a_row_for_each_entry_that_passes_the_filters(seln):
    seln.do("rename_character", character="Tao", name="Táo")
    seln.do("challenge", **FIRE, dice=[1, 2])
    roll = seln.do("challenge", **FIRE | {"character": "Táo"}, dice=[3, 3, 4])
    void = seln.do("void", entry=roll["number"])

    data = seln.call("export_csv", character="Táo", type="challenge")

    assert data.startswith(b"\xef\xbb\xbfentry,")
    assert dict(zip(*read(data), strict=True)) == {
        **{name: str(roll[name]) for name in ("time", "session", "scene", "by", "type", "text")},
        **{"entry": "7", "via": "", "characters": "Táo", "dice": "3d8 (3, 3, 4)"},
        **{"dice_from": "table", "result": "10", "outcome": "success", "hash": roll["hash"]},
        **dict.fromkeys(("mended_by", "voided_by"), str(void["number"])),
        **dict.fromkeys(("corrected_by", "settled_by"), ""),
    }
    with pytest.raises(Malformed):
        seln.call("export_csv", outcome="triumph")


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", '"=1', "a;=1", "a; @b"])
def test_no_cell_can_run_as_a_formula(seln, formula):
    seln.do("rename_character", character="Mei", name=formula)
    seln.admit(formula).do("note", text=f"a\n{formula}\t{formula}")

    data = seln.call("export_csv")

    for delimiter in ",;\t":
        cells = [cell for row in read(data, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]
    assert read(data)[-1][4].replace("'", "") == formula


def test_play_that_is_kept_without_its_sessions_start_still_has_a_recap(seln):
    seln.say("challenge Mei fire dice 1 2")

    seln.say("void 4 dependents keep")

    assert b"Mei challenges Fire" in seln.call("get_recap", session=1)


def test_a_recap_tells_the_effects_that_a_void_has_left(seln, ana):
    slip = seln.say("damage Mei 5")["number"]
    assert "Downed" in seln.say("damage Mei 2")["text"]
    seln.say("boost Mei fire because she is angry")
    seln.say(f"void {slip}")

    for view in (seln, ana):
        recap = view.call("get_recap").decode()
        assert f"- Mei takes 2 damage: 2 from Aura. *({slip + 1})*" in recap
        assert "she is angry" in recap


def test_a_mended_recap_keeps_the_secrets_of_what_it_retells(seln, ana):
    seln.say("create Spy hidden air 8 water 8 earth 8 fire 8")
    slip = seln.say("spend charge Mei fire")["number"]
    seln.say("challenge Mei fire vs 7 hidden difficulty dice 6 6")
    seln.do("damage", characters=["Spy", "Mei"], amount=1)
    seln.say(f"amend {slip} damage Mei 5")

    his, hers = (view.call("get_recap").decode() for view in (seln, ana))

    assert ("Spy" in his, "hidden 7" in his) == (True, True)
    assert ("Spy" in hers, "hidden 7" in hers) == (False, False)
    assert "Mei takes 1 damage: 1 from Health" in hers
