"""The example campaign that `kiledger serve --example` opens, and how to greet its visitor."""

import shlex
import shutil
import sys
from pathlib import Path

from ...services.seats import Caller
from ..api.gateway import Gateway
from ..api.members import reissue_token
from ..api.routes import Request
from ..demo import STORYTELLER, play_example

PLAYER = "Ana"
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

Ctrl-C stops the server. The next start keeps what you played, and gives new links."""


def open_example(gateway: Gateway, url: str) -> str:
    """Play the example into the store unless it is there already, and say what to try."""
    campaign, tokens = _tokens(Gateway(gateway.ledger, gateway.admin))  # with no rate limit
    url = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    link = f"{url}/#campaign={campaign}&token="
    return GREETING.format(
        url=url,
        campaign=campaign,
        token=tokens[STORYTELLER],
        link=link + tokens[STORYTELLER],
        players_link=link + tokens[PLAYER],
        program=_program(),
    )


def _tokens(gateway: Gateway) -> tuple[str, dict[str, str]]:
    store = gateway.ledger.store
    if (campaign := store.setting(SETTING)) is None:
        example = play_example(gateway)
        store.keep_setting(SETTING, example.campaign, replace=True)
        return example.campaign, example.tokens

    def reissued(member: str) -> str:  # only hashes are kept, so the old ones cannot be shown
        request = Request(Caller(operator=True), {"campaign": campaign, "member": member})
        return gateway.handle(reissue_token, request).token

    return campaign, {member: reissued(member) for member in (STORYTELLER, PLAYER)}


def _program() -> str:
    """After `make run`, kiledger is not on the path."""
    beside_python = Path(sys.executable).with_name("kiledger")
    return "kiledger" if shutil.which("kiledger") else shlex.quote(str(beside_python))
