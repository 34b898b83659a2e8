"""Chains and calls, prepared before they are needed."""

from typing import Annotated

from msgspec.structs import asdict, replace

from ...core.commands import Access, Command
from ...core.events import Events
from ...core.names import Names, match, same, spelt_out, tidy
from ...core.refusals import Malformed, Misnamed
from ...core.values import Name, doc, without
from ...core.words import listed
from ..calls import CallChallenge
from ..chains.building import CreateChain, Links, add_links, checked_links, new_chain
from ..chains.links import ChainName
from ..table import Play
from .plans import PlanKept, PlanRemoved, plan_called
from .state import CallPlan, ChainPlan


class ChainPrepared(PlanKept, tag="chain_prepared"):
    kind = "chain"

    plan: ChainPlan

    def narrate(self, names: Names) -> str:
        links = listed(link.name for link in self.plan.links)
        return f"The Chain {self.plan.name} is prepared: {links}."


class CallPrepared(PlanKept, tag="call_prepared"):
    kind = "call"

    plan: CallPlan

    def narrate(self, names: Names) -> str:
        plan = self.plan
        terms = f"{plan.element.title()} at Difficulty {plan.difficulty + plan.penalty}"
        return f"A call is prepared ({plan.name}): {terms}."


class PrepareChain(CreateChain, tag="prepare_chain"):
    """Lay out a Chain in secret, in the place of any prepared one of that name."""

    aliases = ()
    example = "prepare chain Vault links Wall earth vs 10, Lock air vs 12 after Wall"

    def decide(self, play: Play) -> Events:
        yield ChainPrepared(ChainPlan(tidy(self.name), checked_links(self.links))).within_limit(
            play
        )


class StartChain(Command, tag="start_chain"):
    """Put a prepared Chain on the table."""

    access = Access.STORYTELLER
    positional = "chain"
    example = "start chain Vault"

    chain: Annotated[Name, doc("The prepared Chain's name")]

    def decide(self, play: Play) -> Events:
        play.require_session()
        name = plan_called(play, "chain", self.chain)
        yield new_chain(play, name, play.table.prepared.chain[name].links)
        yield PlanRemoved("chain", name, used=True)


class AddLinks(Command, tag="add_links"):
    """Add to a Chain that is on the table, or to one that is prepared."""

    access = Access.STORYTELLER
    positional = "links"
    aliases = ("add_link",)
    example = "add link Stair time after Lock chain Vault"

    links: Links
    chain: ChainName = None

    def decide(self, play: Play) -> Events:
        chains, plans = play.table.chains, play.table.prepared.chain
        names = {id: chain.name for id, chain in chains.items()}
        names |= {name: name for name in plans if not same(name, names.values())}
        if not self.chain and len(names) != 1:
            options = " or ".join(names.values()) or "there is none yet"
            raise Misnamed("which_chain", f"Say which Chain: {options}.")
        meant = match(self.chain, names, "Chain") if self.chain else next(iter(names))
        if not self.chain:
            self._check_apart_from(names[meant])
        if meant in chains:
            yield add_links(chains[meant], self.links)
            return
        plan = plans[meant]
        added = checked_links(self.links, [link.name for link in plan.links])
        yield ChainPrepared(replace(plan, links=plan.links + added))

    def _check_apart_from(self, chain: str) -> None:
        """`add link Pit to Vault` does not mean a link of that name."""
        if link := next((x for x in self.links if spelt_out(chain) in spelt_out(x.name)), None):
            detail = f'The link would be called "{link.name}". To say which Chain it is for,'
            raise Misnamed("which_chain", f"{detail} end the line with: chain {chain}")


class PrepareCall(CallChallenge, tag="prepare_call"):
    """Keep a call in secret, under its label, in the place of any with that label."""

    aliases = ()
    example = 'prepare call earth vs 11 to "shift the boulder"'

    def decide(self, play: Play) -> Events:
        if not self.label:
            raise Malformed("A prepared call goes by its label: add to, and what is attempted.")
        self.check_assess()
        plan = CallPlan(
            name=tidy(self.label),
            element=self.element,
            difficulty=self.difficulty,
            characters=self.named(),
            group=self.group,
            mandatory=self.mandatory,
            assess=self.assess,
            penalty=self.penalty,
            secrecy=self.secrecy,
            hint=self.hint,
        )
        yield CallPrepared(plan).within_limit(play)


class PostCall(Command, tag="post_call"):
    """Put a prepared call on the table."""

    access = Access.STORYTELLER
    positional = "call"
    aliases = ("post",)
    example = "post call boulder"

    call: Annotated[Name, doc("The prepared call's label, or part of it")]

    def decide(self, play: Play) -> Events:
        name = plan_called(play, "call", self.call)
        terms = without(asdict(play.table.prepared.call[name]), "name")
        yield from CallChallenge(**terms, label=name).decide(play)
        yield PlanRemoved("call", name, used=True)
