"""The guide and its examples, run as a reader would run them; and the reference kept whole."""

import asyncio
import os
import random
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import C
from kiledger.adapters.client import AuditEntry, Campaign, Client
from kiledger.domain.core.odds import Preview
from tests.adapters import test_nats_accounts as accounts
from tests.support.cutter import Fate, cutting
from tests.support.servers import program, serving
from tests.support.table import ADMIN

broker = accounts.broker
ROOT = Path(__file__).parents[2]
DIRECT = os.environ | {"no_proxy": "*"}


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def output(*command):
    done = subprocess.run(command, env=DIRECT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@asynccontextmanager
async def example(runner, name, *arguments, **variables):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(
        runner, ROOT / "examples" / name, *arguments, env=DIRECT | variables, **pipes
    )
    try:
        async with asyncio.timeout(120):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def heard(process):
    return (await process.stdout.readline()).decode().removesuffix("\n")


def signed(broker, user):
    return broker.url.replace("//", f"//{user}:{accounts.PASSWORDS[user]}@")


def told(entry):
    return f"#{entry['number']} {entry['text']}"


def test_the_guides_first_campaign_can_be_typed_in(url):
    program("curl", "curl"), program("jq", "jq")
    (script,) = re.findall(r"```sh\n(.*?)```", page("front-ends.md"), re.S)
    script = script.replace("http://127.0.0.1:8000", url).replace("try-me", ADMIN)

    created, _, rolled = output(program("bash", "bash"), "-ec", script)

    assert created.startswith("Mei enters the story, played by Ana.")
    assert rolled.startswith("Mei challenges Water: 2d10")


def test_the_python_example_rolls(url):
    refusal, roll = output(sys.executable, ROOT / "examples/quick_roll.py", url, ADMIN)

    assert refusal.startswith("dice_do_not_fit A d6 cannot show 7")
    assert re.fullmatch(r"Mei \d+ [a-z]+", roll)


class Chat:
    def __init__(self):
        self.posts = asyncio.Queue()
        self.post = self.posts.put_nowait

    def listen(self, hear):
        self.hear = hear


async def test_the_clients_bot_posts_each_entry_once_across_its_restart(url, seln, ana, tmp_path):
    written, chat, place = {}, Chat(), tmp_path / "place"
    exec(re.search(r"```python\n(.*?)```", page("client.md"), re.S)[1], written)
    link = f"{url}/#campaign={seln.id}&token={seln.admit('Herald', 'bot').token}"
    place.write_text(str(seln.last - 1))

    @asynccontextmanager
    async def running():
        bot = asyncio.create_task(written["run"](link, chat, place))
        async with asyncio.timeout(60):
            yield
        bot.cancel()
        await asyncio.wait([bot])

    async with running():
        assert await chat.posts.get() == "Herald joins as a bot."
        for id, text in enumerate(["odds challenge fire", "boost fire", "challenge fire"]):
            await chat.hear(str(id), "Ana", text)
        assert "'1/36'" in await chat.posts.get()
        assert await chat.posts.get() == "@Ana A player cannot boost."
        assert await chat.posts.get() == ana.entry(seln.last)["text"]
    missed = seln.do("note", text="While it was away")
    async with running():
        assert await chat.posts.get() == missed["text"]


async def test_the_follower_prints_each_entry_once_through_cuts_until_revoked(url, seln, ana):
    dice, node = random.Random(0), program("node", "nodejs")
    async with cutting(url) as cutter:
        script = Fate(
            answer=b"HTTP/1.1 307 \r\nConnection: close\r\nContent-Length: 0\r\n"
            b"Location: %b/client.js\r\n\r\n" % url.encode()
        )  # which comes unharmed
        cuts = (Fate(down=dice.randrange(1000, 2500), end=end) for end in ("close", "reset"))
        cutter.plan([script, *cuts])
        link = f"{cutter.url}/#campaign={ana.id}&token={ana.token}"
        async with example(node, "follower.mjs", link, "1") as follower:
            lines = [await heard(follower) for _ in range(1, seln.last)]
            seln.do("note", text="Ça gronde\u2028火")
            lines.append(await heard(follower))
            wanted = [told(entry) for entry in ana.entries(after=1)]
            seln.call("revoke_token", path={"member": "Ana"})

            assert await follower.wait() == 1
    assert (lines, len(cutter.cuts)) == (wanted, 2)


async def test_the_chat_bot_plays_announces_no_secret_and_outlasts_a_reset(
    gateway, settings, broker, seln, ana
):
    token = seln.admit("Herald", "bot").token
    place = {"KILEDGER_CAMPAIGN": seln.id, "KILEDGER_TOKEN": token}
    place |= {"KILEDGER_NATS": signed(broker, "table"), "JETSTREAM_PREFIX": accounts.PREFIX}
    (chat,) = re.findall(r"```text\n(.*?)```", page("front-ends.md"), re.S)
    greeting, *lines = chat.replace("#7", f"#{seln.last + 1}").splitlines()

    with serving(gateway, replace(settings, nats=signed(broker, "kiledger"))):
        broker.wait_for_the_log(gateway.ledger)
        async with example(sys.executable, "chat_bot.py", **place) as bot:
            assert await heard(bot) == greeting
            for typed, answer in zip(lines[::2], lines[1::2], strict=True):
                bot.stdin.write(f"{typed}\n".encode())
                assert await heard(bot) == answer
            bot.stdin.close()
            assert await bot.wait() == 0

        secret = seln.do(
            "challenge", character="Tao", element="air", difficulty=777, secrecy="hidden_difficulty"
        )
        async with example(sys.executable, "chat_bot.py", **place) as bot:
            assert await heard(bot) == greeting
            assert await heard(bot) == told(ana.entry(secret["number"])) != told(secret)

            broker.do(lambda js: js.delete_stream("KILEDGER_TABLE"))  # as `relay --reset` does
            later = seln.do("note", text="After the reset")
            assert await heard(bot) == told(later)


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_the_reference_has_every_route_with_its_role_and_its_query(route):
    query = ", ".join(f"`{name}`" for name in route.query.__struct_encode_fields__)
    row = f"| `{route.method} {route.path.replace(C, 'C')}` | {route.who} | {query} |"

    assert " ".join(row.split()) in page("api.md")


@pytest.mark.parametrize(("heading", "reply"), [("Entries", AuditEntry), ("Previews", Preview)])
def test_the_reference_has_every_field_of_a_reply(heading, reply):
    section = page("api.md").partition(f"## {heading}")[2].partition("\n## ")[0]

    assert [field for field in reply.__struct_fields__ if f"`{field}`" not in section] == []


def test_the_clients_page_has_every_method():
    methods = {name for name in dir(Client) + dir(Campaign) if not name.startswith("_")}

    assert methods - set(re.findall(r"`(\w+)", page("client.md"))) == set()
