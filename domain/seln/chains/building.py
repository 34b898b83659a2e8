"""Laying out a Chain, adding to it, worsening it and ending it."""

from collections.abc import Collection, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Self

from msgspec import Meta
from msgspec.structs import asdict, replace

from ...core.commands import Access, Command
from ...core.events import Events, Open, TableEvent
from ...core.names import Names, fresh, pick, same
from ...core.refusals import Gone, Malformed, Refusal, check_limit
from ...core.state import Campaign
from ...core.values import Count, Name, doc, without
from ...core.words import listed
from ..table import Play, Table
from .links import ChainEvent, ChainName, chains_called, link_in_words, only_chain
from .state import MOST_LINKS, Chain, Link, LinkPlan

MOST_CHAINS = 20

Links = Annotated[
    tuple[LinkPlan, ...], Meta(min_length=1, max_length=MOST_LINKS), doc("Parted by commas")
]


class ChainCreated(TableEvent[Table], tag="chain_created"):
    sheet: Chain

    def evolve(self, table: Table) -> Table:
        return replace(table, chains={**table.chains, self.sheet.id: self.sheet})

    def creates(self) -> tuple[str, str]:
        return "chain", self.sheet.id

    def for_table(self) -> Self:
        return replace(self, sheet=self.sheet.conceal())

    def narrate(self, names: Names) -> str:
        links = listed(map(link_in_words, self.sheet.links))
        return f"The Chain {self.sheet.name} begins: {links}."


class LinksAdded(ChainEvent, tag="links_added"):
    """`seen` are the new links as the table sees them."""

    name: str
    links: tuple[Link, ...]
    seen: tuple[Link, ...]

    def needed_links(self) -> Iterable[str]:
        """Those that the new links hang on."""
        new = {link.name for link in self.links}
        return (name for link in self.links for name in link.after if name not in new)

    def check_keepable(self, campaign: Campaign[Any, Table]) -> None:
        super().check_keepable(campaign)
        chain = campaign.table.chains[self.chain]
        if taken := [link.name for link in self.links if chain.link(link.name)]:
            raise Gone("gone", f"{chain.name} has another link {taken[0]}.")

    def amend(self, chain: Chain) -> Chain:
        return chain.with_links((*chain.links, *(n for n in self.links if not chain.link(n.name))))

    def for_table(self) -> Self | None:
        return replace(self, links=self.seen) if self.seen else None

    def narrate(self, names: Names) -> str:
        return f"The Chain {self.name} goes on: {listed(map(link_in_words, self.links))}."


class LinksWorsened(ChainEvent, tag="links_worsened"):
    """`unseen` are those of the `links` that are still hidden."""

    links: tuple[str, ...]
    unseen: tuple[str, ...]
    penalty: int
    worsened_in: int

    def needed_links(self) -> Iterable[str]:
        return self.links

    def amend(self, chain: Chain) -> Chain:
        for link in filter(None, map(chain.link, self.links)):
            penalty, entries = (link.penalty or 0) + self.penalty, link.worsened_in
            chain = chain.change(
                link.name, penalty=penalty, worsened_in=(*entries, self.worsened_in)
            )
        return chain

    def for_table(self) -> Self | None:
        seen = tuple(name for name in self.links if name not in self.unseen)
        return replace(self, links=seen, unseen=()) if seen else None

    def narrate(self, names: Names) -> str:
        return f"The path ahead worsens: Penalty {self.penalty} on {listed(self.links)}."


class ChainEnded(TableEvent[Table], Open, tag="chain_ended"):
    chain: str
    name: str

    def evolve(self, table: Table) -> Table:
        return replace(table, chains=without(table.chains, self.chain))

    def narrate(self, names: Names) -> str:
        return f"The Chain {self.name} ends."


def checked_links(plans: Iterable[LinkPlan], earlier: Collection[str] = ()) -> tuple[LinkPlan, ...]:
    """Check new links and tidy their names. `earlier` names the Chain's existing links."""
    named: dict[str, LinkPlan] = {}
    for plan in plans:
        _check_terms(plan)
        named[fresh(plan.name, (*earlier, *named))] = plan
    names = [*earlier, *named]
    check_limit(len(names), MOST_LINKS, "links", "A Chain")
    after = {name: _links_meant(plan.after, names) for name, plan in named.items()}
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        circle = " → ".join(error.args[1])
        raise Refusal("chain_cycle", f"These links wait for each other: {circle}.") from None
    return tuple(replace(plan, name=name, after=after[name]) for name, plan in named.items())


def _links_meant(typed: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    """`Wall or Gate` is two links, unless one is called that."""
    parts = [
        part for text in typed for part in ([text] if same(text, names) else text.split(" or "))
    ]
    if both := next((part for part in parts if " and " in part and not same(part, names)), None):
        raise Malformed(f"Write {both.replace(' and ', ' or ')}: any one link opens the next.")
    return tuple(dict.fromkeys(pick(part, names, "link") for part in parts))


def _check_terms(plan: LinkPlan) -> None:
    secret = plan.secrecy != "open"
    if plan.kind != "challenge" and (plan.element or plan.difficulty or secret or plan.hint):
        raise Malformed(f"{plan.name} is a {plan.kind} link, so it has no element or Difficulty.")
    if plan.kind == "time" and plan.penalty:
        raise Malformed(f"{plan.name} is a time link, so it has no Penalty.")
    if plan.hidden and not plan.after:
        ways = "Put it after another link, or say hidden difficulty"
        raise Malformed(f"{plan.name} would be open at once, so it cannot be hidden. {ways}.")
    if secret and not plan.difficulty:
        raise Malformed(f"{plan.name} needs a difficulty for its secret.")


def _laid(plans: Iterable[LinkPlan]) -> tuple[Link, ...]:
    return tuple(Link(**asdict(plan)) for plan in plans)


def new_chain(play: Play, name: str, checked: Iterable[LinkPlan]) -> ChainCreated:
    chains = play.table.chains.values()
    check_limit(len(chains) + 1, MOST_CHAINS, "Chains", "The table", "end some")
    name = fresh(name, (chain.name for chain in chains))
    id = play.kept_id("chain") or play.new_id(name)
    return ChainCreated(Chain(id, name, play.entry, ()).with_links(_laid(checked)))


def add_links(chain: Chain, plans: Iterable[LinkPlan]) -> LinksAdded:
    added = _laid(checked_links(plans, [link.name for link in chain.links]))
    longer = chain.with_links((*chain.links, *added))
    whole, seen = (
        tuple(link for link in view.links if not chain.link(link.name))
        for view in (longer, longer.conceal())
    )
    return LinksAdded(chain.id, chain.name, whole, seen)


class CreateChain(Command, tag="create_chain"):
    """Put a Chain on the table, until the Scene ends. A link with no `after` is open at once."""

    access = Access.STORYTELLER
    positional = "name"
    aliases = ("chain",)
    example = "chain Vault links Wall earth vs 10, Watch participation penalty 2, Lock after Wall"

    name: Name
    links: Links

    def decide(self, play: Play) -> Events:
        yield new_chain(play, self.name, checked_links(self.links))


class WorsenChain(Command, tag="worsen_chain"):
    """After a Disaster, add a Penalty to Challenge links that are still ahead."""

    access = Access.STORYTELLER
    positional = "chain penalty"
    aliases = ("worsen",)
    example = "worsen Vault 2 links Lock"

    penalty: Annotated[Count, doc("What it adds", reserved=True)]
    chain: ChainName = None
    links: Annotated[
        tuple[Name, ...], Meta(max_length=MOST_LINKS), doc("All that are ahead, if left out")
    ] = ()

    def decide(self, play: Play) -> Events:
        chain = only_chain(chains_called(play.table, self.chain))
        ahead = {n.name: n for n in chain.links if n.kind == "challenge" and not n.taken_by}
        names = _links_meant(self.links, [link.name for link in chain.links]) or tuple(ahead)
        if behind := [name for name in names if name not in ahead]:
            raise Refusal("not_ahead", f"{behind[0]} is no Challenge that is still to be rolled.")
        if not names:
            raise Refusal("not_ahead", f"{chain.name} has no Challenge still to be rolled.")
        unseen = tuple(name for name in names if ahead[name].is_secret)
        yield LinksWorsened(chain.id, names, unseen, self.penalty, play.entry)


class EndChain(Command, tag="end_chain"):
    """Take a Chain off the table. The Scene's end does that too."""

    access = Access.STORYTELLER
    positional = "chain"
    example = "end chain Vault"

    chain: ChainName = None

    def decide(self, play: Play) -> Events:
        chain = only_chain(chains_called(play.table, self.chain))
        yield ChainEnded(chain.id, chain.name)
