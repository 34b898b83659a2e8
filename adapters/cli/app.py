"""The program. It imports only the command that is run, so as to start quickly."""

import gc
import shlex
from importlib import import_module
from keyword import iskeyword
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# As help lists them: each heading's modules under `commands`, and each module's commands.
COMMANDS = {
    "Get started": {
        "demo": "demo",
        "campaigns": "new campaigns",
        "members": "members invite reissue revoke change-member link-code",
    },
    "Play": {
        "sending": "do commands odds",
        "sheets": "sheet",
        "whispers": "whispers",
        "typed": "play roster bestiary",
    },
    "Read the record": {
        "record": "log show",
        "why": "why",
        "sheets": "timeline diff",
        "replay": "replay",
    },
    "Find a mistake": {"mend": "flags trace what-if"},
    "Check and share": {
        "reports": "stats verify recap",
        "copies": "export import fork",
        "travelling": "export-character import-character",
    },
    "Remove for good": {"removing": "forget erase"},
    "Operate": {"serve": "serve relay", "discord": "discord", "operate": "backup restore rebuild"},
}
_HOMES = {
    name: (heading, module)
    for heading, modules in COMMANDS.items()
    for module, names in modules.items()
    for name in names.split()
}


class _Program(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _HOMES:
            return None
        heading, module = _HOMES[cmd_name]
        function = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name.replace("-", "_")
        gc.disable()  # importing makes many objects and next to no garbage
        try:
            declared = getattr(import_module(f".commands.{module}", __package__), function)
        finally:
            gc.enable()
        command: Any = typer.main.get_command(declared)
        command.name, command.rich_help_panel = cmd_name, heading
        return command

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args[:1] == ["help"]:
            args = [*args[1:], "--help"]
        if args and args[0] not in (*_HOMES, "--version", *ctx.help_option_names):
            ctx.fail(_advice(args))
        return super().parse_args(ctx, args)


def _advice(words: list[str]) -> str:
    from difflib import get_close_matches

    if words[0].startswith("-"):
        return f"A command comes first, and options such as {words[0]} after it."
    near = "".join(f" Did you mean {n}?" for n in get_close_matches(words[0], _HOMES, 1, 0.75))
    to_do = f"A line of shorthand goes after do: kiledger do {shlex.join(words)}"
    return f"There is no command {words[0]}.{near}\n{to_do}"


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"kiledger {version('kiledger')}")
        raise typer.Exit


app = typer.Typer(
    cls=_Program,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


@app.callback()
def kiledger(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """The record of a tabletop campaign: rules, history, corrections and replay."""
