import re
import shlex

import pytest

from tests.support import processes
from tests.support.shell import Shell
from tests.support.table import ADMIN


def test_a_new_user_starts_a_campaign_and_rolls(tmp_path):
    kiledger = Shell({"KILEDGER_STORE": str(tmp_path / "new.db")})
    assert "boost Mei fire" in kiledger("commands")
    assert "kiledger new" in kiledger.fails("do start session")

    assert "trust_players" in kiledger.fails("new The Salt Road --rule trust=yes")
    kiledger("new The Salt Road --rule trust_players=yes")
    kiledger("do create Mei air 2d8 water 2d10 earth 2d8 fire 2d6")
    kiledger("do start session")

    assert "= 11 against 10. Success." in kiledger("do challenge Mei fire vs 10 dice 6 5")
    assert kiledger.json("sheet")["rules"]["trust_players"] is True
    assert "The Salt Road" in kiledger("campaigns")


def test_a_campaign_started_on_a_server_comes_with_its_link(url):
    started = Shell({"KILEDGER_SERVER": url, "KILEDGER_TOKEN": ADMIN})("new Vault --system blows")
    link = next(word for word in started.split() if word.startswith(url))
    assert Shell({"KILEDGER_SERVER": link}).json("sheet")["system"] == "blows"


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("challenge Mei fire bonus -2 dice 3 3", "= 6"),
        ("-- challenge Mei fire bonus -1 dice 3 3", "= 7"),
        ("challenge Mei fire to 'open gate 3' dice '3 3'", "(open gate 3)"),
        ("'challenge Mei fire to \"open gate 3\" dice 3 3'", "(open gate 3)"),
        ("""'{"type": "note", "text": "[bold]hi"}'""", "[bold]hi"),
        ("-- note use --force", "use --force"),
    ],
)
def test_a_line_survives_the_shell(local, words, told):
    assert told in local(f"do {words}")


def test_a_misspelt_option_is_not_recorded_as_text(local, seln):
    before = seln.last
    assert "--expct" in local.fails("do note hello --expct 3")
    assert seln.last == before


def test_a_refusal_names_its_cause_in_words_or_json(kiledger):
    assert "Did you mean fire?" in kiledger.fails("do boost Mei fier")
    assert "last entry is 4" in kiledger.fails("do boost Mei fire --expect 2")
    assert '"code":"unknown_character"' in kiledger.run("sheet Nobody --json").stdout


@pytest.mark.parametrize("line", ["do group --help", "do help group", "commands group"])
def test_each_command_has_help(local, line):
    shown = local(line)
    assert "group earth vs 12 with Mei dice 4 4, Tao" in shown
    assert "Spend the element's Bonus Ki" in shown


def test_odds_are_shown_and_nothing_is_recorded(kiledger, seln):
    shown = kiledger("odds challenge Mei fire vs 10")
    assert "2d6 against 10" in shown
    assert "41.7%" in shown  # 8 or more on 2d6
    assert "9.0 on average" in kiledger("odds challenge Mei fire")
    assert seln.last == 4


def test_a_sheet_is_shown_now_or_as_it_stood(local):
    local("do break Mei water")
    local("do bookmark Before the lock")
    local("do lock Mei water")
    assert "1d8" in local("sheet mei")
    assert "1 Break, d10 at rest, 1 Ki locked" in local("sheet")
    assert "locked" not in local("sheet Mei --at 'before the lock'")
    assert local.json("sheet Mei --at 4")["elements"]["water"]["strength"] == 10


def test_a_title_that_starts_with_a_date_is_not_taken_for_a_time(local):
    local("do end session")
    local("do start session '2026-12-25 The feast'")
    local("do end session")
    for point in ("'2026-12-25 The feast'", "2026-12-25"):
        assert local.json(f"sheet --at {point}")["session"] == 2
    assert local.json("sheet --at 2026-03-01T19:04Z")["session"] == 1


def test_the_table_and_a_player_see_no_secret(local, ana):
    local("do note private Wen lies")
    local("do foe Warden any 17 hidden defenses")
    for view, secrets in (("", 3), ("--table", 0), ("--as Ana", 0)):
        shown = local(f"log --changes {view}") + local(f"show 7 {view}"), local(f"sheet {view}")
        assert ("Wen lies" in shown[0]) + ("Any 17" in shown[1]) + (
            "note private" in shown[0]
        ) == secrets


def test_a_void_with_dependents_offers_both_choices(kiledger, seln):
    kiledger("do boost Mei fire")
    kiledger("do challenge Mei fire vs 10 dice 8 7")

    *told, void_too, _, keep = kiledger.fails("do void 5 because a slip").splitlines()

    assert told[1].split()[0] == "6"
    assert void_too.strip() == "kiledger do void 5 dependents void because a slip"
    assert "Entry 6 stays as played" in kiledger(shlex.split(keep)[1:])
    assert "[voided by 7]" in kiledger("log")


def test_a_remedy_can_be_sent_as_it_is_printed(kiledger):
    kiledger("do challenge Mei water vs 10 dice 7 6")
    kiledger("do flag 5 was it not Broken?")
    assert "was it not Broken?" in kiledger("flags")

    shown = kiledger("what-if --after 4 break Mei water")
    remedy = shown.partition("remedies")[2].splitlines()[0]

    assert "2d8, 14, success" in shown
    assert "= 14 against 10" in kiledger(shlex.split(remedy)[1:])
    assert "[corrected by 7]" in kiledger("log --outcome success")
    assert "Mei 14 success" in kiledger("show 5")


def test_a_trace_names_causes_and_dependents(local):
    local("do boost Mei fire")
    local("do challenge Mei fire vs 10 dice 8 7")
    assert "1 Boost" in local("trace 6")
    assert "Mei challenges Fire" in local("trace 5").partition("Depend on it")[2]
    assert local.json("what-if --without 5")["affected"][0]["entry"] == 6


def test_members_are_invited_revoked_and_reissued(remote, seln, url):
    def as_holder_of(invitation):
        return Shell(remote.where | {"KILEDGER_TOKEN": invitation["token"]})

    ana = as_holder_of(remote.json("invite Ana"))
    ana("do create Lin air 8 water 8 earth 8 fire 8")
    remote("revoke ana")
    assert "token" in ana.fails("sheet")
    assert "player, revoked   Lin" in remote("members")
    assert "Lin advances" in as_holder_of(remote.json("reissue Ana"))("do advance")


def test_a_player_is_listed_only_the_commands_that_are_theirs(local, ana):
    theirs = {command["type"] for command in local.json("commands --as Ana")["commands"]}
    assert theirs == set(ana.call("who_am_i")["commands"])
    assert "boost Mei fire" not in local("commands --as Ana")


def test_commands_are_listed_under_headings_and_each_by_a_name_of_its_own(local):
    names = [line.split("  ")[0] for line in local("commands").splitlines()]
    expected = ["Boosts", "heal break", "Harm", "heal", "In every game", "void"]
    assert [name for name in names if name in expected] == expected
    assert "Remove a Break" in local("commands heal break")


def test_help_with_no_campaign_says_whose_it_is(local):
    result = local.run("commands -c nowhere")
    assert "no campaign called nowhere" in result.stderr
    assert result.stdout.startswith("Seln Alora")


def test_show_gives_the_latest_entry_unless_told(local, seln):
    assert local.json("show")["number"] == seln.last


def test_an_invitation_to_a_store_holds_the_end_of_a_link(local, url):
    end = local("invite Ana").split()[-1]
    assert Shell({"KILEDGER_SERVER": url + end}).json("do note hello")["by"] == "Ana"


@pytest.mark.parametrize("name", [".", "..", "/", "Mei/..", "?"])
def test_a_name_is_never_read_as_part_of_a_url(remote, name):
    assert "There is no character" in remote.fails(["sheet", name])


def test_a_what_if_says_whose_each_part_of_a_group_is(local):
    local("do group earth vs 9 with Mei dice 5 5, Tao dice 4 4 3")
    shown = local("what-if --after 4 break Mei, Tao earth")

    assert re.findall(r"^ +(\w+)\n +was", shown, re.MULTILINE) == ["Mei", "Tao", "Together"]


def test_a_narrow_sheet_keeps_each_element_on_its_line(local, settings):
    local("do boost Mei fire")
    shown = processes.kiledger("sheet", "Mei", "--store", settings.store, COLUMNS="44").stdout

    assert "For now" not in shown
    assert re.search(r"Fire +1 Boost, d6 at rest", shown)


def test_a_sheets_bonus_adds_up_to_its_defense_and_brief_gives_a_line_each(kiledger, seln):
    seln.call("send_batch", ["give Mei Fan +1", "sync Mei fire Fan", "wound Tao air 10"])

    assert ["Fire", "2d6", "+3", "9"] in [
        row.split()[1:5] for row in kiledger("sheet Mei").split("\n")
    ]
    mei, tao = kiledger("sheet --brief").splitlines()
    assert mei.endswith("Fire 2d6+3 ● · Aura 5 of 5 · Health 2 of 2 (Healthy)")
    assert tao.startswith("Tao   Air 3d6+5 ●")
    assert tao.endswith("Air Wound")
