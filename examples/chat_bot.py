"""A chat bot over NATS. It plays what players type, and announces all that the table may see.

Standard input and output stand in for the chat. Type a line such as `Ana: challenge fire`, or
`Ana: odds challenge fire`.
"""

import asyncio
import json
import os
import sys
from contextlib import suppress
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import nats
from nats.aio.client import Client
from nats.errors import NoRespondersError
from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig, DeliverPolicy
from nats.js.errors import APIError, NotFoundError

CAMPAIGN, TOKEN = os.environ["KILEDGER_CAMPAIGN"], os.environ["KILEDGER_TOKEN"]
PREFIX = os.environ.get("JETSTREAM_PREFIX", "$JS.API")
STREAM, CONSUMER = "KILEDGER_TABLE", f"chat-bot-{CAMPAIGN}"


def post(text: str) -> None:
    print(text, flush=True)


class Refused(Exception):
    """Its text is for the player to read."""


async def ask(broker: Client, request: str, body: object, headers: dict[str, str]) -> Any:
    subject, data = f"kiledger.{request}.{CAMPAIGN}", json.dumps(body).encode()
    for _ in range(30):
        with suppress(TimeoutError, NoRespondersError):
            reply = await broker.request(subject, data, 5, headers=headers)
            found = json.loads(reply.data)
            if "code" not in found:
                return found
            if found["status"] not in (429, 503):
                raise Refused(found["detail"])
        await asyncio.sleep(1)
    raise Refused("The ledger did not answer.")


async def answer(broker: Client, message_id: str, author: str, text: str) -> None:
    headers = {
        "Authorization": f"Bearer {TOKEN}",
        "On-Behalf-Of": quote(author),
        "Idempotency-Key": message_id,  # so that asking again never rolls again
    }
    try:
        if text.startswith("odds "):
            parsed = await ask(broker, "parse", {"text": text.removeprefix("odds ")}, headers)
            post(f"@{author} {chances(await ask(broker, 'preview', parsed['command'], headers))}")
        else:
            await ask(broker, "say", {"text": text}, headers)  # the stream announces its entry
    except Refused as refusal:
        post(f"@{author} {refusal}")


def chances(preview: Any) -> str:
    if odds := preview["odds"]:
        return ", ".join(f"{outcome} {float(Fraction(odds[outcome])):.0%}" for outcome in odds)
    if not preview["results"]:
        return "The odds are hidden."
    results = {int(result): Fraction(chance) for result, chance in preview["results"].items()}
    mean = sum(result * chance for result, chance in results.items())
    return f"{min(results)} to {max(results)}, and {float(mean):.1f} on average."


async def keep_consumer(js: JetStreamContext, start: DeliverPolicy) -> None:
    """The broker keeps the bot's place while it is away, until the streams are made anew."""
    try:
        await js.consumer_info(STREAM, CONSUMER)
    except NotFoundError:
        config = ConsumerConfig(
            durable_name=CONSUMER,
            filter_subject=f"kiledger.table.{CAMPAIGN}.>",
            deliver_policy=start,
            max_ack_pending=1,
            ack_wait=5,
        )
        await js.add_consumer(STREAM, config)


async def announce(js: JetStreamContext) -> None:
    events = await js.pull_subscribe_bind(CONSUMER, STREAM)
    number, time = 0, datetime.min.replace(tzinfo=UTC)
    while True:
        try:
            (message,) = await events.fetch(1, timeout=1)
        except (TimeoutError, APIError):
            with suppress(TimeoutError, APIError):
                await keep_consumer(js, DeliverPolicy.ALL if number else DeliverPolicy.NEW)
            await asyncio.sleep(0.1)
            continue
        event, at = json.loads(message.data), datetime.fromisoformat(message.headers["ce-time"])
        # Every event of an entry has its whole text. After a restore, numbers are used again.
        if event["entry"] > number or at > time:
            post(f"#{event['entry']} {event['text']}")
            number, time = event["entry"], max(at, time)
        await message.ack()


async def main() -> None:
    broker = await nats.connect(os.environ["KILEDGER_NATS"], max_reconnect_attempts=-1)
    js = broker.jetstream(prefix=PREFIX)
    await keep_consumer(js, DeliverPolicy.NEW)
    post("Listening.")
    async with asyncio.TaskGroup() as tasks:
        announcer = tasks.create_task(announce(js))
        while line := await asyncio.to_thread(sys.stdin.readline):
            author, _, text = line.strip().partition(":")
            await answer(broker, uuid4().hex, author, text.strip())
        announcer.cancel()
    await broker.close()


asyncio.run(main())
