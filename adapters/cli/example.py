"""The example campaign that `kiledger serve --example` opens, and how to greet its visitor."""

import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from ...services.engine.errors import Unauthenticated
from ...services.engine.seats import Caller
from ..api.gateway import Gateway
from ..api.members import reissue_token, who_am_i
from ..api.routes import Request
from ..demo import STORYTELLER, play_example

PLAYER = "Ana"
VISITORS = STORYTELLER, PLAYER
SETTING = "example_campaign"

GREETING = """
The example campaign is waiting in the middle of a Scene.

  Storyteller's token  {token}
  Storyteller's link   {link}
  Player's link        {players_link}

Open both links, side by side, to see what each may know. Or, in another terminal:

  export KILEDGER_SERVER='{link}'
  {program} sheet Mei
  {program} do challenge Mei fire vs 12
  {program} log

  curl -N -H 'Authorization: Bearer {token}' {url}/v1/campaigns/{campaign}/stream

Ctrl-C stops the server. The next start keeps what you played, and {links}."""


def open_example(gateway: Gateway, url: str, token_file: Path | None = None) -> str:
    """Play the example into the store unless it is there already, and say what to try.

    A store keeps only hashes of tokens, so the links outlast a restart only with a `token_file`.
    """
    unlimited = Gateway(gateway.ledger, gateway.admin)
    campaign, tokens = _tokens(unlimited, _read(token_file) if token_file else {})
    if token_file:
        token_file.touch(0o600)
        token_file.write_bytes(msgspec.json.encode(tokens))
    url = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    link = f"{url}/#campaign={campaign}&token="
    return GREETING.format(
        url=url,
        campaign=campaign,
        token=tokens[STORYTELLER],
        link=link + tokens[STORYTELLER],
        players_link=link + tokens[PLAYER],
        program=_program(),
        links="these links" if token_file else "gives new links",
    )


def _tokens(gateway: Gateway, kept: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    store = gateway.ledger.store
    if (campaign := store.setting(SETTING)) is None:
        example = play_example(gateway)
        store.keep_setting(SETTING, example.campaign, replace=True)
        return example.campaign, {member: example.tokens[member] for member in VISITORS}

    def working(member: str) -> str:
        path = {"campaign": campaign, "member": member}
        with suppress(Unauthenticated):
            gateway.handle(who_am_i, Request(Caller(kept.get(member)), path))
            return kept[member]
        return gateway.handle(reissue_token, Request(Caller(operator=True), path)).token

    return campaign, {member: working(member) for member in VISITORS}


def _read(file: Path) -> dict[str, str]:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(file.read_bytes(), type=dict[str, str])
    return {}


def _program() -> str:
    """How to run kiledger from this shell. After `make run`, it is not on the path."""
    beside_python = Path(sys.executable).with_name("kiledger")
    return "kiledger" if shutil.which("kiledger") else shlex.quote(str(beside_python))
