"""Finding a link by its name, and what the outcome of its roll opens and closes."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ...core.events import Event, Events, Open, TableEvent
from ...core.names import Names, match, pick
from ...core.refusals import Gone, Misnamed
from ...core.state import Campaign, oldest_first
from ...core.values import Name, doc
from ...core.words import listed, terms
from ..outcomes import Outcome, succeeds
from ..table import Play, Table
from .state import Chain, Ending, Link

ChainName = Annotated[Name | None, doc("Its name or id; not needed if only one could be meant")]


class ChainEvent(TableEvent[Table]):
    """A change to a Chain.

    It does nothing if the Chain is gone, so that it can be put into a Scene that has ended.
    """

    chain: str

    def amend(self, chain: Chain) -> Chain:
        raise NotImplementedError

    def needed_links(self) -> Iterable[str]:
        raise NotImplementedError

    def check_keepable(self, campaign: Campaign[Any, Table]) -> None:
        if (chain := campaign.table.chains.get(self.chain)) is None:
            raise Gone("gone", "Its Chain is not on the table.")
        for name in self.needed_links():
            if not chain.link(name):
                raise Gone("gone", f"{chain.name} has no link {name}.")

    def evolve(self, table: Table) -> Table:
        if self.chain not in table.chains:
            return table
        chains = {**table.chains, self.chain: self.amend(table.chains[self.chain])}
        return replace(table, chains=chains)

    def for_table(self) -> Self | None:
        return self


class LinkEvent(ChainEvent):
    link: str

    def needed_links(self) -> Iterable[str]:
        return (self.link,)


class LinkSettled(LinkEvent, tag="link_settled"):
    ending: Ending

    def amend(self, chain: Chain) -> Chain:
        return chain.change(self.link, ending=self.ending)

    def narrate(self, names: Names) -> str:
        return f"The link {self.link} is {self.ending}."


class PathChanged(Open, tag="path_changed"):
    """The links that have `opened`, as the table sees them, and those that are `shut` again."""

    remarks = True

    chain: str
    opened: tuple[Link, ...]
    shut: tuple[str, ...]

    def narrate(self, names: Names) -> str:
        ways = {
            "Now open": listed(map(link_in_words, self.opened)),
            "No longer open": listed(self.shut),
        }
        return " ".join(f"{way}: {links}." for way, links in ways.items() if links)


def link_in_words(link: Link) -> str:
    """`Gate (Earth against 12, after Wall)`."""
    hidden = "" if link.secrecy == "open" else "a hidden "
    against = f"against {hidden}{link.difficulty or 'Difficulty'}"
    what = link.element.title() if link.element else link.kind
    when = " if empty" if link.kind == "participation" else ""
    return link.name + terms(
        f"{what} {against}" if link.difficulty or hidden else what,
        link.hint,
        link.penalty and f"Penalty {link.penalty}{when}",
        link.state == "waiting" and link.after and f"after {' or '.join(link.after)}",
        link.is_secret and "hidden",
    )


def with_path_changes(play: Play, event: ChainEvent) -> Events:
    """An event, and a remark on the other links that it opens or shuts."""

    def having(*states: str) -> dict[str, Link]:
        links = play.table.chains[event.chain].conceal().links
        return {link.name: link for link in links if link.state in states}

    was_open, was_reached = having("open"), having("open", "filled")
    yield event
    opened = tuple(link for name, link in having("open").items() if name not in was_reached)
    still = having("open", "filled")
    shut = tuple(name for name in was_open if name not in still)
    if opened or shut:
        yield PathChanged(event.chain, opened, shut)


def follow_link(play: Play, roll: int, outcome: Outcome | None) -> Iterable[Event]:
    """Pass or close the link that a roll was made for, if its Chain is still on the table."""
    ending = "passed" if succeeds(outcome) else "closed"
    for chain in play.table.chains.values():
        for link in chain.links:
            if outcome and link.taken_in == roll and link.ending != ending:
                yield from with_path_changes(play, LinkSettled(chain.id, link.name, ending))


def chains_called(table: Table, name: str | None) -> list[Chain]:
    """The Chain that is named, or else all that are on the table."""
    if not table.chains:
        raise Misnamed("unknown_chain", "No Chain is on the table.")
    if name is None:
        return oldest_first(table.chains)
    names = {id: chain.name for id, chain in table.chains.items()}
    return [table.chains[match(name, names, "Chain")]]


def only_chain(chains: list[Chain]) -> Chain:
    if len(chains) > 1:
        names = " or ".join(chain.name for chain in chains)
        raise Misnamed("which_chain", f"Say which Chain: {names}.")
    return chains[0]


def link_called(table: Table, chain: str | None, name: str) -> tuple[Chain, Link]:
    """Find a link among those in view, so that no refusal can give a hidden one away."""
    seen = [each.conceal() for each in chains_called(table, chain)]
    name = pick(name, (link.name for each in seen for link in each.links), "link")
    found = table.chains[only_chain([each for each in seen if each.link(name)]).id]
    link = found.link(name)
    assert link
    return found, link
