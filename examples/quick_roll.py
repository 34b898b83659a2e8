"""Start a campaign and roll, with the Python client: python quick_roll.py URL ADMIN_TOKEN"""

import asyncio
import sys

from kiledger.adapters.client import Client, Problem
from kiledger.domain.seln.challenges import Challenge
from kiledger.domain.seln.rolls import ChallengeRolled


async def main(url: str, admin_token: str) -> None:
    async with Client(url, admin_token) as client:
        opened = await client.create_campaign("The Salt Road")
        campaign = client.campaign(opened.id, opened.token)

        await campaign.send("create Mei ki air 8 water 10 earth 8 fire 6")
        start = await campaign.send({"type": "start_session"})
        await campaign.send(Challenge(character="Mei", element="water", difficulty=10))
        try:
            await campaign.send("challenge Mei fire dice 7 7")
        except Problem as problem:
            print(problem.code, problem.detail)

        async for entry in campaign.follow(after=start.number):
            match entry.events[0]:
                case ChallengeRolled(character=who, result=result, outcome=outcome):
                    print(entry.names[who], result, outcome)
                    return


asyncio.run(main(*sys.argv[1:]))
