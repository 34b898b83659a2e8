"""The commands that act at the table, and the help on them."""

from collections import deque
from collections.abc import Iterator

from discord import app_commands

from ....domain.core import names
from ...api.systems import CommandHelp
from ...cli.views.text import label
from .. import completion, wording
from ..exchange import Exchange, Interaction, Refused, answering
from ..markdown import escaped, fenced
from ..sending import send

MOST_WHISPERS = 10
OVERVIEW = """\
`/join` takes a seat. `/do` records a line of shorthand, and `/odds` tries a roll without making it.
`/sheet`, `/why`, `/search` and `/recap` read the record. `/flag` questions an entry.
`/whisper` tells a secret or, with no text, lists yours.
The channel gets what the whole table may know. Only you see the bot's answers to you."""


@app_commands.command(description="Record what happens, in shorthand.")
@app_commands.describe(line="Such as: note The ferryman owes us. /help lists the commands.")
@app_commands.autocomplete(line=completion.lines)
async def do(interaction: Interaction, line: str) -> None:
    async with answering(interaction) as exchange:
        first, _, rest = line.strip().partition(" ")
        await (_explain(exchange, rest) if first.lower() == "help" else send(exchange, line))


@app_commands.command(description="See a roll's odds without making it.")
@app_commands.describe(line="The roll, as you would give it to /do.")
@app_commands.autocomplete(line=completion.rolls)
async def odds(interaction: Interaction, line: str) -> None:
    async with answering(interaction) as exchange:
        await exchange.reply(wording.odds(await (await exchange.seat()).preview(line)))


@app_commands.command(description="Ask the Storyteller to look at an entry again.")
@app_commands.describe(entry="Its number.", reason="What looks wrong. The table sees this.")
async def flag(
    interaction: Interaction, entry: app_commands.Range[int, 1], reason: str | None = None
) -> None:
    async with answering(interaction) as exchange:
        await send(exchange, {"type": "flag", "entry": entry, "reason": reason})


@app_commands.command(description="Tell a secret. With no text, list your whispers.")
@app_commands.describe(
    text="A player's goes to the Storyteller.",
    to="For the Storyteller: players or their characters, with commas between.",
)
@app_commands.autocomplete(to=completion.recipients)
async def whisper(interaction: Interaction, text: str | None = None, to: str | None = None) -> None:
    async with answering(interaction) as exchange:
        if text:
            readers = await _readers(exchange, to)
            await send(exchange, {"type": "whisper", "text": text, "to": readers})
            return
        seat = await exchange.seat()
        latest = deque([found async for found in seat.whispers()], MOST_WHISPERS)
        await exchange.reply([*map(wording.whisper, latest)] or "You have no whispers.")


@app_commands.command(description="List this game's shorthand, or explain one command of it.")
@app_commands.describe(command="Such as: create")
@app_commands.autocomplete(command=completion.commands)
async def help(interaction: Interaction, command: str | None = None) -> None:
    async with answering(interaction) as exchange:
        await _explain(exchange, command or "")


async def _readers(exchange: Exchange, to: str | None) -> list[str]:
    """Members' ids. Names are taken only whole, so that a secret goes to nobody by a guess."""
    is_storyteller = (await exchange.member()).role == "storyteller"
    if not to:
        if is_storyteller:
            raise Refused("Say who it is for, in `to`.")
        return []
    members = {member.name: member for member in await exchange.members()}
    cast = (await exchange.bot_seat.state()).characters
    played = {sheet.name: members[sheet.player] for sheet in cast if sheet.player in members}
    known = played | members
    readers: list[str] = []
    for part in [to] if names.same(to, known) else filter(str.strip, to.split(",")):
        if not (name := names.same(part, known)):
            raise Refused(f"No member or player's character is called {escaped(part.strip())}.")
        meant = {each[found].id for each in (played, members) if (found := names.same(part, each))}
        if len(meant) > 1:
            raise Refused(f"{escaped(name)} could be more than one member: use another name.")
        if not (is_storyteller or known[name].role == "storyteller"):
            raise Refused("A player whispers only to the Storyteller. Leave `to` out.")
        readers.append(known[name].id)
    return readers


async def _explain(exchange: Exchange, asked: str) -> None:
    view = await exchange.view()
    system, me = await exchange.system(await view.state()), await view.me()
    if asked := " ".join(label(asked).lower().split()):
        found = [c for c in system.commands if asked in completion.verbs(c)]
        if not found:
            raise Refused(f"{escaped(system.title)} has no such command. `/help` lists them.")
        await exchange.reply(_help_on(found[0]))
        return
    verbs = sorted(completion.verbs(c)[0] for c in system.commands if c.type in me.commands)
    listed = f"\n**What you can `/do` in {escaped(system.title)}**\n{escaped(', '.join(verbs))}"
    more = "-# `/help command:` explains any of them, with an example."
    await exchange.reply([OVERVIEW, listed, more] if verbs else OVERVIEW)


def _help_on(command: CommandHelp) -> Iterator[str]:
    yield escaped(command.summary)
    yield fenced(f"/do {command.example}")
    for name, field in command.schema["properties"].items():
        parts = (field, *field.get("anyOf", ()))
        about = next((part["description"] for part in parts if "description" in part), "")
        choices = ", ".join(label(choice) for part in parts for choice in part.get("enum", ()))
        if name != "type":
            told = escaped(f"{about} ({choices})" if about and choices else about or choices)
            only = " *(the Storyteller's)*" * field.get("x-reserved", False)
            yield f"- **{escaped(label(name))}**{': ' * bool(told)}{told}{only}"
