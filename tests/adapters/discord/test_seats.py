"""Linking a channel, and taking a seat."""

import stat

from tests.support.table import Table

from .guild import until


async def test_only_a_trusted_bots_token_links_and_no_token_is_repeated(
    guild, seln, tmp_path, closed
):
    plain, herald = seln.admit("Plain", "bot"), seln.admit("Herald", "bot", trusted=True)

    async def link(token, **more):
        return await guild.slash(guild.sam, "link", token=token, **more)

    assert "a storyteller's own token" in await link(seln.token, campaign=seln.id)
    assert "an ordinary bot's token" in await link(plain.token, campaign=seln.id)
    assert "opens no campaign" in await link(seln.id, campaign=herald.token)
    assert "whole link" in await link(herald.token)
    assert not guild.links

    # Were the host in a link used, this would go to a port that refuses it.
    address = f"http://{closed}/#campaign={seln.id}&token={herald.token}"
    assert (await link(address)).startswith("Linked.")
    assert "kil_" not in str([request.json for request in guild.env.http_requests])
    file = tmp_path / "links.json"
    assert herald.token in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    other = Table.create(seln.gateway)
    token = other.admit("Herald", "bot", trusted=True).token
    assert "`/unlink` it first" in await link(token, campaign=other.id)
    assert (await guild.slash(guild.sam, "unlink")).startswith("Unlinked")
    assert herald.token not in file.read_text()
    assert "has no campaign" in await guild.slash(guild.sam, "sheet")


async def test_linking_takes_a_manager_even_if_the_command_is_opened_to_all(guild, sam, seln):
    ben = guild.user("ben")
    assert not {"link", "unlink"} & {*ben.available_commands(guild.channel)}
    for command in await guild.env.bot.tree.fetch_commands():
        guild.server.set_command_permissions(command, {guild.server.default_role: True})

    assert "Manage Channels" in await guild.slash(ben, "unlink")
    assert "Manage Channels" in await guild.slash(ben, "link", token="x", campaign=seln.id)
    assert guild.channel.id in guild.links


async def test_a_user_joins_once_or_claims_a_seat_with_a_code(guild, sam, seln, ana):
    ben, anna = guild.user("Ben"), guild.user("anna")
    assert "`/join` first" in await guild.slash(ben, "do", line="note hello")
    assert "ask the Storyteller for a `/code`" in await guild.slash(anna, "join", name="Ana")
    assert "You are **Ben**, a player" in await guild.slash(ben, "join")
    assert "joined already" in await guild.slash(ben, "join", name="Benedict")
    assert "for the Storyteller" in await guild.slash(ben, "code", player="Ana")

    code = (await guild.slash(sam, "code", player="Ana")).rpartition("code:")[2].rstrip("`")
    await guild.slash(anna, "join")  # by mistake, before she has the code
    assert "wrong, used or" in await guild.slash(anna, "join", code=f"{code}x")
    assert "You are **Ana**" in await guild.slash(anna, "join", code=code)
    assert "wrong, used or" in await guild.slash(ben, "join", code=code)

    entry = seln.entry(await guild.do(anna, "note hello"))
    assert (entry["by"], entry["via"]) == ("Ana", "Herald")
    await guild.posted(entry["number"])
    assert code not in str(guild.ever_public())

    seln.call("revoke_token", path={"member": "Ana"})
    assert "revoked" in await guild.slash(anna, "do", line="note hello again")


async def test_a_name_that_looks_like_an_account_is_no_seat(guild, sam):
    ben, cat = guild.user("ben"), guild.user("cat")
    await guild.slash(ben, "join", name=f"discord:{cat.id}")
    assert "`/join` first" in await guild.slash(cat, "do", line="note hello")


async def test_a_new_token_goes_on_from_where_the_revoked_one_stopped(guild, sam, seln):
    seln.call("revoke_token", path={"member": "Herald"})
    await until(lambda: guild.links[guild.channel.id].revoked, "the bot to notice")
    missed = seln.say("note Rain")["number"]
    await guild.restart()
    assert "`/link` takes a new one" in await guild.slash(sam, "sheet")

    token = seln.call("reissue_token", path={"member": "Herald"})["token"]
    assert "goes on where it was" in await guild.slash(sam, "link", token=token, campaign=seln.id)

    await guild.posted(seln.last)
    assert guild.numbers() == [*range(missed - 2, seln.last + 1)]
    assert sum("no longer works" in message.content for message in guild.public()) == 1
