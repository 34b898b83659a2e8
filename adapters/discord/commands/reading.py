"""The commands that read the record, each in the view of whoever asks."""

from functools import partial

from discord import app_commands

from .. import completion, sheets, wording
from ..exchange import Interaction, answering

MOST_FOUND = 10
LONGEST_FOUND = 600


@app_commands.command(description="Show a sheet. With no name, yours and the table.")
@app_commands.describe(character="Whose.")
@app_commands.autocomplete(character=completion.characters)
async def sheet(interaction: Interaction, character: str | None = None) -> None:
    async with answering(interaction) as exchange:
        view = await exchange.view()
        state = await view.state()
        if character:
            found = await sheets.in_full(await view.sheet(character), view)
            await exchange.reply(sheets.sheet(found, state.system))
            return
        ids = (await view.me()).characters
        cast = [await sheets.in_full(each, view) for each in state.characters if not each.retired]
        own, others = [c for c in cast if c["id"] in ids], [c for c in cast if c["id"] not in ids]
        lines = [line for each in own for line in sheets.sheet(each, state.system)]
        await exchange.reply([*lines, *sheets.table(state, others)])


@app_commands.command(description="Show what made a value what it is, or what is behind an entry.")
@app_commands.describe(what="A name and a value, such as: Mei aura. Or an entry's number.")
@app_commands.autocomplete(what=completion.subjects)
async def why(interaction: Interaction, what: str) -> None:
    async with answering(interaction) as exchange:
        view, number = await exchange.view(), what.strip().removeprefix("#")
        if number.isdecimal() and len(number) < 10:
            entry, trace = await view.entry(int(number)), await view.trace(int(number))
            await exchange.reply([wording.entry_line(entry), *wording.trace(trace)])
            return
        await exchange.reply(wording.history(await view.history(None, what, limit=MOST_FOUND)))


@app_commands.command(description="Search the record, newest first.")
@app_commands.describe(words="Such as: Tao climbed the cliff", before="Only below this entry.")
async def search(
    interaction: Interaction, words: str, before: app_commands.Range[int, 1] | None = None
) -> None:
    async with answering(interaction) as exchange:
        view = await exchange.view()
        below = before or (await view.state()).entry + 1
        ask = partial(view.entries, q=words, before=below, newest_first=True, limit=MOST_FOUND + 1)
        exact = [entry async for entry in ask()]
        found = exact or [entry async for entry in ask(closest=True)]
        lines = [wording.entry_line(entry, LONGEST_FOUND) for entry in found[:MOST_FOUND]]
        if found and not exact:
            lines.insert(0, "No entry has all of those words. The closest:")
        if found[MOST_FOUND:]:
            lines.append(f"-# For earlier ones, add `before:{found[MOST_FOUND - 1].number}`.")
        await exchange.reply(lines or "No entry that you can see has those words.")


@app_commands.command(description="Retell a Session.")
@app_commands.describe(session="Its number; else the latest.")
async def recap(
    interaction: Interaction, session: app_commands.Range[int, 1] | None = None
) -> None:
    async with answering(interaction) as exchange:
        await exchange.reply(wording.recap(await (await exchange.view()).recap(session=session)))
