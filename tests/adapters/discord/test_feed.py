"""Each entry once and in order, whatever goes wrong."""

from contextlib import closing
from dataclasses import replace

import pytest

from kiledger.adapters.wiring import open_gateway
from tests.support.servers import serving
from tests.support.shell import Shell
from tests.support.table import Table

from .guild import labels, said, until


def posts_of(guild, entry):
    sent = (r.json for r in guild.env.http_requests if r.method == "POST" and r.json)
    return [body for body in sent if str(body.get("content")).startswith(f"`{entry}` ")]


async def kill_before_saving(guild, file, play):
    """The bot posts what is played, and then starts again from the file as it was before."""
    before = file.read_bytes()
    await guild.posted(number := play()["number"])
    await guild.stop_feeds()
    file.write_bytes(before)
    await guild.restart()
    return number


async def test_a_kill_between_posting_and_saving_repeats_nothing(guild, sam, seln, tmp_path):
    await guild.posted(first := seln.last)
    file = tmp_path / "links.json"

    roll = await kill_before_saving(guild, file, lambda: seln.say("challenge Mei fire vs 9"))
    await guild.posted(seln.say(f"void {roll}")["number"])

    assert guild.numbers() == [first, roll, roll + 1]
    assert "Voided" in (await guild.posted(roll)).content

    # Where the bot may not read the history, Discord drops the repeat by its nonce.
    guild.env.inject_error("GET", "/channels/*/messages", status=403, code=50001, times=None)
    note = await kill_before_saving(guild, file, lambda: seln.say("note Rain"))
    await until(lambda: len(posts_of(guild, note)) == 2, "the repeat")
    once, again = posts_of(guild, note)
    assert once["nonce"] == again["nonce"] != posts_of(guild, roll)[0]["nonce"]
    assert again["enforce_nonce"]
    assert len(again["nonce"]) <= 25


async def test_a_failing_channel_holds_up_no_other_and_catches_up(guild, sam, seln):
    shut, gone = (guild.server.create_text_channel(name) for name in ("shut", "gone"))
    other = Table.create(seln.gateway)
    await guild.link(seln, shut, "Crier")
    await guild.link(other, gone)
    await guild.env.bot.get_channel(gone.id).delete()
    guild.env.inject_error(
        "POST", f"/channels/{shut.id}/messages", status=403, code=50013, times=None
    )

    other.say("note Nobody hears this")
    first, second = (seln.say(f"note {text}")["number"] for text in ("Rain", "Hail"))

    await guild.posted(second)
    await until(lambda: gone.id not in guild.links, "the deleted channel to be unlinked")
    await until(lambda: guild.env.bot.campaigns.muted, "the refusal")
    assert "may not post in this channel" in await guild.slash(sam, "do", shut, line="note Snow")
    guild.env.backend.faults.clear()
    await guild.posted(second + 1, shut)
    assert guild.numbers(shut) == [first, second, second + 1]


@pytest.mark.parametrize(("status", "shown"), [(500, "Rain"), (400, "would not take")])
async def test_a_refused_or_a_deleted_message_blocks_nothing(guild, sam, seln, status, shown):
    await guild.posted(first := seln.last)
    guild.env.inject_error("POST", "/channels/*/messages", status=status)

    note = await guild.posted(seln.say("note Rain")["number"])
    assert shown in note.content
    await note.delete()

    await guild.posted(seln.say("undo")["number"])
    assert guild.numbers() == [first, first + 2]


async def test_an_erased_campaign_is_unlinked_and_that_is_said_once(guild, sam, seln):
    seln.call("erase_campaign", confirm=seln.id)

    await until(lambda: not guild.links, "the channel to be unlinked")
    await guild.restart()

    assert not guild.links
    assert sum("erased" in message.content for message in guild.public()) == 1


async def test_after_a_restore_it_goes_on_from_the_last_shared_entry(
    guild, sam, anna, seln, settings, tmp_path
):
    backup, restored = str(tmp_path / "backup"), str(tmp_path / "restored.db")
    kept = seln.say("call Mei fire vs 9")["number"]
    Shell({"KILEDGER_STORE": settings.store})(["backup", backup])
    lost = await guild.posted(seln.say("call Mei air vs 9")["number"])
    Shell({"KILEDGER_STORE": restored})(["restore", backup])
    gateway = open_gateway(replace(settings, store=restored))
    with closing(gateway.ledger.store), serving(gateway, settings) as guild.url:
        since = replace(seln, gateway=gateway)
        last = [since.say(f"note {text}") for text in ("Rain", "Hail")][-1]["number"]

        await guild.restart()

        await guild.posted(last)
        notice = next(m.content for m in guild.public() if m.content.startswith("**"))
        assert f"entries after {kept} no longer count" in notice
        assert guild.numbers()[-(last - kept) - 2 :] == [kept, kept + 1, *range(kept + 1, last + 1)]
        assert "from before" in said(await anna.click(lost, label="Roll"))
        call = await guild.posted(kept)
        assert labels(call) == ["Roll", "Decline"]
        assert not said(await anna.click(call, label="Roll"))
        await guild.stop_feeds()
