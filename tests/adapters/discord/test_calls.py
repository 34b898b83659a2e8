"""Called Challenges, in each game."""

import pytest

from tests.domain.test_game_pages import NERVE
from tests.support.processes import Server
from tests.support.table import ADMIN, Table

from .guild import guild_of, labels, replies, said

GAMES = {
    "seln": ("create Ida air 8 water 8 earth 8 fire 8", ["call Ida fire vs 11"], "Success 33%"),
    "open-tale": ("create Ida", ["call Ida perception vs 12"], "Success"),
    "alyria": ("create Ida", ["call Ida insight vs 3"], "Success"),
    "echelon": (
        "create Ida skills Brawn 3",
        ['declare Ida "Open the gate" with Brawn stakes "Noise"', "difficulty {} tier 3"],
        "Standard success",
    ),
}


@pytest.mark.parametrize("system", GAMES)
async def test_a_call_has_odds_and_its_roll_works_after_a_restart(guild, gateway, system):
    create, (first, *rest), odds = GAMES[system]
    table, anna, ben = Table.create(gateway, system), guild.user("Ana"), guild.user("Ben")
    await guild.link(table)
    for user in (anna, ben):
        await guild.slash(user, "join")
    await guild.do(anna, create)
    table.say("start session")
    number = table.say(first)["number"]
    for line in rest:
        table.say(line.format(number))
    await guild.posted(table.last)
    call = await guild.posted(number)
    assert odds in call.content
    assert labels(call) == ["Roll", "Decline"][: 2 if system == "seln" else 1]
    assert "**Ida**" in await guild.slash(ben, "sheet")

    await guild.restart()
    before = table.last
    assert said(await ben.click(call, label="Roll"))
    assert table.last == before
    assert not said(await anna.click(call, label="Roll"))

    assert table.entry(before + 1)["rolls"]
    await guild.posted(before + 1)
    assert labels(await guild.posted(number)) == []
    table.say("undo")
    await guild.posted(table.last)
    assert "Roll" in labels(await guild.posted(number))


async def test_a_hidden_difficulty_changes_nothing_that_the_channel_sees(guild, sam, anna, seln):
    """Tao has no player, so his odds are asked for as the Storyteller."""
    calls = [seln.say(f"call air vs {n} hidden difficulty")["number"] for n in (5, 19)]
    await guild.posted(seln.say("boost Mei air")["number"])

    easy, hard = [(await guild.posted(number)).content.partition(" ")[2] for number in calls]

    assert easy == hard
    assert "**Mei**, 2d10: a Result from 2 to 20" in easy
    assert "**Tao**, 3d8: a Result from 13 to 34" in easy
    assert "%" not in str(guild.ever_public())


async def test_whoever_has_a_choice_of_characters_is_asked(guild, sam, anna, seln):
    seln.say("hand over Tao to Ana")
    call = await guild.posted(number := seln.say("call earth vs 9 group")["number"])

    (whom,) = replies(await anna.click(call, label="Decline"))
    assert labels(whom) == ["Mei", "Tao"]
    await anna.click(whom, label="Tao")
    assert "Tao declines" in (await guild.posted(number + 1)).content
    (whom,) = replies(await sam.click(call, label="Roll"))
    await sam.click(whom, label="Mei")

    assert seln.state()["calls"] == []
    assert "no longer open" in said(await sam.click(whom, label="Mei"))
    assert labels(await guild.posted(seln.say("call fire vs 9 mandatory")["number"])) == ["Roll"]


async def test_a_game_with_no_calls_is_played_by_shorthand(guild, gateway):
    table = Table.create(gateway, "blows")
    await guild.link(table)
    await guild.seat(guild.sam, table, "Storyteller")
    examples = {
        c["type"]: c["example"]
        for c in table.call("get_system", path={"system": "blows"})["commands"]
    }

    for type in ("create_character", "start_session", "create_opposition"):
        assert labels(await guild.posted(await guild.do(guild.sam, examples[type]))) == []

    assert "Vault" in await guild.slash(guild.sam, "sheet")


async def test_a_plugin_that_only_the_server_has_is_played_too(tmp_path):
    declared = tmp_path / "nerve-1.dist-info"
    declared.mkdir()
    (declared / "METADATA").write_text("Name: nerve\nVersion: 1\n")
    (declared / "entry_points.txt").write_text("[kiledger.games]\nnerve = nerve:GAME\n")
    with Server(str(tmp_path / "store.db"), tmp_path, PYTHONPATH=f"{tmp_path}:{NERVE}") as server:

        def post(path, token, **body):
            bearer = {"Authorization": f"Bearer {token}"}
            return server.http.post(f"/v1/campaigns{path}", json=body, headers=bearer).json()

        made = server.wait() and post("", ADMIN, name="The Long Dark", system="nerve")
        id, token = made["id"], made["token"]
        herald = post(f"/{id}/members", token, name="Herald", role="bot", trusted=True)
        post(f"/{id}/say", token, text="start session")
        async with guild_of(server.url, tmp_path / "links.json") as guild:
            anna = guild.user("Ana")
            await guild.slash(guild.sam, "link", token=herald["token"], campaign=id)
            await guild.slash(anna, "join")
            await guild.do(anna, "create Ida nerve 4")

            assert "Nerve  4" in await guild.slash(anna, "sheet")
            choices = await anna.autocomplete(guild.channel, "do", "line", "dare I")
            assert choices[-1]["value"] == "dare Ida"
            assert "%" in await guild.slash(anna, "odds", line="dare Ida")
            assert "Ida" in (await guild.posted(await guild.do(anna, "dare Ida"))).content
