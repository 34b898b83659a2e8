"""Creating, copying and archiving a campaign, and committing to its dice seeds."""

from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import Events, Open
from ..core.names import Names, tidy
from ..core.play import Play
from ..core.refusals import Refusal
from ..core.state import Campaign, Rules
from ..core.values import Name, doc
from .facts import Fact, InternalCommand
from .members import MemberAdmitted


class CampaignCreated(Open, tag="campaign_created"):
    permanent = True

    name: str
    system: str
    rules: dict[str, Any]

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        rules: Rules = msgspec.convert(self.rules, campaign.table.rules.__class__)
        facts = replace(campaign.facts, name=self.name)
        return replace(campaign, facts=facts, table=replace(campaign.table, rules=rules))

    def narrate(self, names: Names) -> str:
        return f"The campaign {self.name} begins."


class SeedCommitted(Fact, tag="seed_committed"):
    commitment: str

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"commitment": self.commitment}

    def narrate(self, names: Names) -> str:
        return ""


class SeedRevealed(Fact, tag="seed_revealed"):
    seed: str

    def narrate(self, names: Names) -> str:
        return "The dice seed is revealed, so anyone can check its rolls."


class Reopened(Fact):
    """Play goes on from a copy of the history."""

    name: str

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"name": self.name}

    def narrate(self, names: Names) -> str:
        return f"The campaign is {self.type()} as {self.name}."


class Imported(Reopened, tag="imported"):
    pass


class Forked(Reopened, tag="forked"):
    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"name": self.name, "archived": False}


class Restored(Reopened, tag="restored"):
    def narrate(self, names: Names) -> str:
        return "The campaign is restored from a backup."


class CampaignArchived(Fact, tag="campaign_archived"):
    archived: bool

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"archived": self.archived}

    def narrate(self, names: Names) -> str:
        return f"The campaign is {'archived' if self.archived else 'taken out of the archive'}."


class CreateCampaign(InternalCommand, tag="create_campaign"):
    turns_seed = True

    name: Name
    rules: dict[str, Any]

    def decide(self, play: Play[Any, Any]) -> Events:
        yield CampaignCreated(tidy(self.name), play.game.system, self.rules)
        yield MemberAdmitted(play.sender.id, "storyteller")


class Import(InternalCommand, tag="imported"):
    turns_seed = True

    name: Name

    def decide(self, play: Play[Any, Any]) -> Events:
        yield Imported(tidy(self.name))


class Fork(Import, tag="forked"):
    def decide(self, play: Play[Any, Any]) -> Events:
        yield Forked(tidy(self.name))


class Restore(InternalCommand, tag="restored"):
    turns_seed = True

    def decide(self, play: Play[Any, Any]) -> Events:
        yield Restored(play.campaign.facts.name)


class Archive(Command, tag="archive"):
    """Close a finished campaign to further play. It can still be read."""

    access = Access.STORYTELLER
    voidable = False
    turns_seed = True
    example = "archive"

    reopen: Annotated[bool, doc("Take it out of the archive instead")] = False

    def decide(self, play: Play[Any, Any]) -> Events:
        if play.campaign.facts.archived != self.reopen:
            state = "not archived" if self.reopen else "archived already"
            raise Refusal("no_change", f"The campaign is {state}.")
        yield CampaignArchived(archived=not self.reopen)
