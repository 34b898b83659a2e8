"""Files that are not Unicode, and what people write around their notes and rosters."""

import os
import subprocess

import pytest

from kiledger.services.shorthand import grammar_of
from kiledger.services.shorthand.notes import read_notes
from tests.support.processes import KILEDGER, environment

HEADER = "name,air,water,earth,fire\n"


@pytest.fixture
def roster(tmp_path):
    def roster(name, encoding, more=""):
        (tmp_path / "party.csv").write_bytes(f"{HEADER}{name},8,8,8,8\n{more}".encode(encoding))
        return ["roster", str(tmp_path / "party.csv")]

    return roster


def cast(table):
    return [sheet["name"] for sheet in table.state()["characters"][2:]]


@pytest.mark.parametrize(
    ("name", "saved", "given"),
    [
        ("Вера", "cp1251", "windows-1251"),
        ("Łucja", "iso8859-2", "ISO-8859-2"),
        ("さくら", "shift-jis", "shift-jis"),
        ("Zoë", "mac-roman", "macroman"),
        ("Вера", "utf-8-sig", "utf-8"),
        ("Вера", "utf-8", None),
        ("Вера", "utf-16", None),
        ("Вера", "utf-32", None),
    ],
)
def test_unicode_or_a_named_encoding_is_read_without_a_notice(
    local, seln, roster, name, saved, given
):
    result = local.run(roster(name, saved) + ["--encoding", given] * bool(given))

    assert (cast(seln), result.stderr) == ([name], "")


def test_two_files_may_be_joined_end_to_end(local):
    notes = "# Monday\nnote Rain\n".encode("utf-8-sig")

    assert "Recorded 2 entries." in local("play -", input=notes * 2)


def test_notes_take_an_encoding_too(local):
    played = local("play - --encoding koi8-r", input="note Вера ушла".encode("koi8-r"))

    assert "Вера ушла" in played


@pytest.mark.parametrize(
    ("name", "saved", "read"), [("Zoë", "cp1252", "Zoë"), ("Вера", "cp1251", "Âåðà")]
)
def test_a_guess_is_told_with_its_accented_words(local, seln, roster, name, saved, read):
    notice = " ".join(local.run(roster(name, saved)).stderr.split())

    assert all(part in notice for part in ("read as Windows-1252", read, "--encoding"))
    assert cast(seln) == [read]


@pytest.mark.parametrize(
    ("name", "saved", "options", "cause"),
    [
        ("Вера", "cp1251", ["--encoding", "utf-8"], "cannot be read as utf-8"),
        ("Вера", "cp1251", ["--encoding", "klingon"], "cannot be read as klingon"),
        ("Ќара", "cp1251", [], "--encoding"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(local, seln, roster, name, saved, options, cause):
    assert cause in " ".join(local.fails(roster(name, saved) + options).split())
    assert cast(seln) == []


@pytest.mark.parametrize(("answer", "recorded"), [(b"y\n", ["Zoë"]), (b"\n", [])])
def test_on_a_terminal_a_guess_is_recorded_only_if_it_is_agreed(
    local, seln, roster, answer, recorded
):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    command = [KILEDGER, *roster("Zoë", "cp1252")]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    done = subprocess.run(
        command, env=environment(**local.where), timeout=60, check=False, **streams
    )
    shown = os.read(keyboard, 10_000).decode()
    os.close(keyboard)
    os.close(terminal)

    assert "Are they right?" in shown
    assert (cast(seln), done.returncode) == (recorded, 0 if recorded else 1)


@pytest.mark.parametrize("total", ["Total,8,8,8,8", "TOTALS:,16,16,16,16", "Party total,,,,32"])
def test_a_row_of_totals_is_named_as_the_cause(local, seln, roster, total):
    cause = local.fails(roster("Lin", "utf-8", total))

    assert "Line 3" in cause
    assert "row of totals" in cause
    assert cast(seln) == []


def notes(text):
    return read_notes(text, grammar_of("seln"), ["Mei"], 5)


@pytest.mark.parametrize(
    ("typed", "played"),
    [
        ("boost Mei fire  # she's earned it", "boost Mei fire"),
        ("damage Mei 2 because trap\t# 2 was generous", "damage Mei 2 because trap"),
        ("boost Mei fire => lift # for later", "boost Mei fire"),
        ('note "Rain # heavy" # weather', 'note "Rain # heavy"'),
        ("void #12", "void #12"),
        ("note In room # 3", "note In room # 3"),
        ("note She sings in C# minor", "note She sings in C# minor"),
    ],
)
def test_a_comment_at_the_end_of_a_line_is_skipped(typed, played):
    assert notes(typed).lines == {1: played}


@pytest.mark.parametrize("title", ["Session 4", "session #12: Mei's revenge", "Scene 2"])
def test_a_numbered_heading_is_a_title(title):
    assert notes(f"{title}\nboost Mei fire") == ([title], {2: "boost Mei fire"})
