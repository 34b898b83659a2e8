"""A chat bot over NATS. It plays what players type, and announces all that the table may see.

Standard input and output stand in for the chat. Type a line such as `Ana: challenge fire`.
"""

import asyncio
import json
import os
import sys
from contextlib import suppress
from urllib.parse import quote
from uuid import uuid4

import nats
from nats.aio.client import Client
from nats.errors import NoRespondersError
from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig, DeliverPolicy

CAMPAIGN, TOKEN = os.environ["KILEDGER_CAMPAIGN"], os.environ["KILEDGER_TOKEN"]
PREFIX = os.environ.get("JETSTREAM_PREFIX", "$JS.API")


def post(text: str) -> None:
    print(text, flush=True)


async def play(broker: Client, message_id: str, author: str, text: str) -> None:
    headers = {
        "Authorization": f"Bearer {TOKEN}",
        "On-Behalf-Of": quote(author),
        "Idempotency-Key": message_id,  # so that asking again never rolls again
    }
    body = json.dumps({"text": text}).encode()
    for _ in range(10):
        with suppress(TimeoutError, NoRespondersError):
            reply = await broker.request(f"kiledger.say.{CAMPAIGN}", body, 5, headers=headers)
            answer = json.loads(reply.data)
            if "code" not in answer:
                return None  # an entry, which the stream will announce
            if answer["status"] not in (429, 503):
                return post(f"@{author} {answer['detail']}")
        await asyncio.sleep(1)
    return post(f"@{author} The ledger did not answer.")


async def announce(events: JetStreamContext.PullSubscription) -> None:
    announced = 0
    while True:
        with suppress(TimeoutError):
            for message in await events.fetch(1, timeout=10):
                event = json.loads(message.data)
                if event["entry"] > announced:  # every event of an entry has its whole text
                    post(f"#{event['entry']} {event['text']}")
                    announced = event["entry"]
                await message.ack()


async def main() -> None:
    broker = await nats.connect(os.environ["KILEDGER_NATS"], max_reconnect_attempts=-1)
    events = await broker.jetstream(prefix=PREFIX).pull_subscribe(
        f"kiledger.table.{CAMPAIGN}.>",
        durable=f"chat-bot-{CAMPAIGN}",  # the broker keeps the bot's place while it is away
        stream="KILEDGER_TABLE",
        config=ConsumerConfig(deliver_policy=DeliverPolicy.NEW, max_ack_pending=1, ack_wait=5),
    )
    post("Listening.")
    async with asyncio.TaskGroup() as tasks:
        announcer = tasks.create_task(announce(events))
        while line := await asyncio.to_thread(sys.stdin.readline):
            author, _, text = line.strip().partition(":")
            await play(broker, uuid4().hex, author, text)
        announcer.cancel()
    await broker.close()


asyncio.run(main())
