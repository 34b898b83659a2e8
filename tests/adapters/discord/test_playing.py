"""Playing and reading by slash commands."""

import re

from .guild import labels, replies, said


async def test_a_line_is_posted_once_and_only_its_sender_learns_more(guild, sam, anna, seln):
    result = await sam.slash(guild.channel, "do", line="note private The ferryman lies")
    number = seln.last
    assert "In your view: Private note: The ferryman lies" in said(result)
    assert "That note is sealed" in said(result)
    assert "Did you mean fire?" in await guild.slash(sam, "do", line="boost Mei fier")

    assert await guild.slash(anna, "do", line="note Rain") == f"Recorded as entry {number + 1}."

    await guild.posted(number + 1)
    assert guild.numbers()[-2:] == [number, number + 1]
    assert not re.search("ferryman|fier", str(guild.ever_public()))
    (callback,) = [r for r in guild.env.http_requests if r.path.endswith("/callback")][-1:]
    holder = next(id for id, name in seln.loaded.directory.names.items() if name == "Herald")
    key = f"discord:{callback.path.split('/')[2]}"
    assert seln.gateway.ledger.store.receipt(seln.id, holder, key).first == number + 1


async def test_a_void_with_dependents_offers_a_choice_that_is_taken_once(guild, sam, seln):
    boost, roll = (seln.say(line)["number"] for line in ("boost Mei fire", "challenge Mei fire 9"))
    (stale,) = replies(await sam.slash(guild.channel, "do", line=f"void {boost}"))
    seln.say("note Rain")
    assert "Play has moved on" in said(await sam.click(stale, label="Void them too"))

    (choice,) = replies(await sam.slash(guild.channel, "do", line=f"void {boost} because no Ki"))
    assert f"`{roll}` Mei challenges Fire" in choice.content
    assert labels(choice) == ["Void them too", "Keep them as played"]
    await sam.click(choice, label="Keep them as played")

    assert "has been made" in said(await sam.click(choice, label="Void them too"))
    void = await guild.posted(seln.last)
    assert "(no Ki)" in void.content
    assert re.match(rf"`{boost}` ~~.*~~.*\n> \*\*Voided", (await guild.posted(boost)).content)
    assert "Voided" not in (await guild.posted(roll)).content


async def test_a_flag_gives_the_storyteller_remedies_and_the_roll_is_marked(guild, sam, anna, seln):
    roll = seln.say("challenge Mei water vs 14 dice 7 5")["number"]
    await guild.slash(anna, "flag", entry=roll, reason="I was Broken")
    flag = await guild.posted(roll + 1)
    assert "the Storyteller's to choose" in said(await anna.click(flag, label="Remedies"))

    (remedies,) = replies(await sam.click(flag, label="Remedies"))
    assert {"Void", "Amend", "Correct: missed break", "Settle"} <= {*labels(remedies)}
    form = await sam.click(remedies, label="Correct: missed break")
    line = form.modal["components"][0]["component"]["value"]
    (corrected,) = replies(await sam.submit_modal(form, {"line": line}))
    await sam.click(corrected, label=f"Close the flag on {roll}")

    await guild.posted(roll + 3)
    mark = f"**Corrected** by entry {roll + 2}: now 13, Failure."
    assert (await guild.posted(roll)).content.endswith(mark)
    assert labels(await guild.posted(roll + 1)) == []

    await guild.posted(await guild.do(sam, f"void {roll + 2}"))
    assert "Corrected" not in (await guild.posted(roll)).content


async def test_a_correction_offers_what_hung_on_the_old_outcome(guild, sam, seln):
    roll = seln.say("challenge Mei fire vs 12 dice 1 1")["number"]
    brought = seln.say(f'complicate {roll} "It snaps" condition Sprained 2')["number"]

    line = f"correct {roll} wrong dice dice 6 6"
    (reply,) = replies(await sam.slash(guild.channel, "do", line=line))
    await sam.click(reply, label=f"Void {brought}")

    assert seln.sheet("Mei")["conditions"] == {}


async def test_a_whisper_reaches_its_reader_and_looks_like_any_secret(guild, sam, anna, seln):
    ben = guild.user("Ben")
    await guild.slash(ben, "join")
    assert "who it is for" in await guild.slash(sam, "whisper", text="Run")
    assert "is called An" in await guild.slash(sam, "whisper", text="Run", to="An")
    assert "only to the Storyteller" in await guild.slash(ben, "whisper", text="Run", to="Ana")

    note = await guild.posted(await guild.do(sam, "note private Nobody is coming"))
    await guild.slash(sam, "whisper", text="The bell is warm", to="mei")
    whisper = await guild.posted(seln.last)
    await guild.slash(ben, "whisper", text="I pocket the clapper")

    assert whisper.content.partition(" ")[2] == note.content.partition(" ")[2]
    assert labels(whisper) == labels(note) == ["Is it for me?"]
    assert "The bell is warm" in said(await anna.click(whisper, label="Is it for me?"))
    for user, message in ((ben, whisper), (anna, note)):
        assert "not for you" in said(await user.click(message, label="Is it for me?"))
    assert "clapper" not in await guild.slash(anna, "whisper")
    assert re.search("(?s)warm.*clapper", await guild.slash(sam, "whisper"))
    await guild.posted(seln.last)
    assert not re.search("warm|clapper|coming", str(guild.ever_public()))


async def test_each_reads_and_completes_in_their_own_view(guild, sam, anna, seln):
    seln.say("create Shade npc hidden")
    seln.say("boost Mei fire")
    roll = seln.say('challenge Mei fire vs 37 hidden difficulty to "ring <the> bell"')["number"]
    onlooker = guild.user("onlooker")

    async def reads(user):
        asked = [("sheet", {}), ("why", {"what": str(roll)}), ("search", {"words": "bell"})]
        return [await guild.slash(user, name, **more) for name, more in [*asked, ("recap", {})]]

    table, *rest = await reads(sam)
    assert "Shade (hidden)" in table
    assert all("a hidden 37" in reply for reply in rest)
    assert re.search("(?s)The closest:.*bell", await guild.slash(anna, "search", words="rang bell"))
    for user in (anna, onlooker):
        table, *rest = await reads(user)
        assert "Shade" not in table + "".join(rest)
        assert all("a hidden Difficulty" in reply and "hidden 37" not in reply for reply in rest)
    assert r"ring \<the\> bell" in rest[-1]
    assert "- **Mei**: Disaster 1" in rest[-1]
    assert re.search(r"Water +2d10 +\+3", await guild.slash(anna, "sheet", character="mei"))
    assert "**6 → 8**" in await guild.slash(anna, "why", what="Mei fire strength")
    assert "Success 33%" in await guild.slash(sam, "odds", line="challenge Mei earth vs 11")
    assert "/do create Mei" in await guild.slash(anna, "do", line="help create")
    assert "boost" not in await guild.slash(anna, "help")

    async def offered(user, typed, command="do", option="line"):
        return [c["value"] for c in await user.autocomplete(guild.channel, command, option, typed)]

    assert len(await offered(sam, "")) == 25
    assert await offered(sam, "boo") == ["boo", "bookmark", "boon", "boost"]
    assert await offered(sam, "boost Mei f") == ["boost Mei f", "boost Mei fire"]
    assert await offered(sam, "aid Sh") == ["aid Sh", "aid Shade"]
    assert await offered(anna, "aid Sh") == ["aid Sh"]
    assert await offered(anna, "note " + "x" * 100) == []
    assert await offered(anna, "", "sheet", "character") == ["Mei", "Tao"]
    assert await offered(sam, "Storyteller, a", "whisper", "to") == ["Storyteller, Ana"]


async def test_users_text_pings_nobody_and_a_long_one_fits(guild, sam, anna, seln):
    note = await guild.posted(await guild.do(anna, f"note @everyone {sam.mention} **now**"))
    assert rf"\@everyone \<\@{sam.id}> \*\*now\*\*" in note.content

    for _ in range(3):
        number = seln.do("note", text="*" * 1997 + "end")["number"]
    long = await guild.posted(number)
    assert len(long.content) <= 2000
    whole = said(await anna.click(long, label="Read it all"))
    assert whole.count(r"\*") == 1997
    *_, last = replies(await anna.slash(guild.channel, "recap"))
    assert (await last.attachments[0].read()).count(b"end") == 3

    sent = [r.json for r in guild.env.http_requests if type(r.json) is dict and "content" in r.json]
    assert {str(body.get("allowed_mentions")) for body in sent} == {"{'parse': []}"}


async def test_an_outage_is_told_without_the_servers_address(guild, sam, closed, caplog):
    guild.url = f"http://{closed}"
    await guild.restart()

    reply = await guild.slash(sam, "do", line="note Rain")

    assert reply == "kiledger is not answering, and nothing was recorded. Try again shortly."
    assert await sam.autocomplete(guild.channel, "do", "line", "no") == []
    assert closed in caplog.text
    assert "kil_" not in caplog.text


async def test_a_name_that_someone_else_has_taken_diverts_no_whisper(guild, sam, anna):
    eve = guild.user("Eve")
    assert "taken for an account" in await guild.slash(eve, "join", name=f"discord:{anna.id}1")
    await guild.slash(eve, "join", name="Mei")

    assert "more than one member" in await guild.slash(sam, "whisper", text="Run", to="Mei")
