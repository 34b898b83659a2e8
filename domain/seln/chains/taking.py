"""Taking a link: rolling it, or filling it."""

from collections.abc import Iterable
from typing import Annotated, Any

from ...core.commands import Access, Command
from ...core.events import Events
from ...core.names import Names
from ...core.refusals import Gone, Malformed, Refusal
from ...core.state import Campaign
from ...core.values import CharacterRef, Name, doc, read
from ..attempts import Attempt, SoloChallenge, Terms
from ..rolls import ChallengeRolled
from ..state import Element
from ..table import Play, Table
from .links import ChainName, LinkEvent, link_called, with_path_changes
from .state import Chain, Link, LinkKind


class LinkTaken(LinkEvent, tag="link_taken"):
    """`follows` are the entries that began its Chain, opened it and worsened it."""

    kind: LinkKind
    taken_by: str
    taken_in: int
    follows: tuple[int, ...]

    def amend(self, chain: Chain) -> Chain:
        ending = None if self.kind == "challenge" else "passed"
        return chain.change(
            self.link, taken_by=self.taken_by, taken_in=self.taken_in, ending=ending
        )

    def involves(self) -> Iterable[str]:
        return (self.taken_by,)

    def concerns(self) -> Iterable[int]:
        return self.follows

    def narrate(self, names: Names) -> str:
        if self.kind == "challenge":
            return ""  # its roll has the link's name as its label
        return f"{names[self.taken_by]} fills the {self.kind} link {self.link}."


class LinkLeft(LinkEvent, tag="link_left"):
    left_by: str

    def check_keepable(self, campaign: Campaign[Any, Table]) -> None:
        super().check_keepable(campaign)
        link = campaign.table.chains[self.chain].link(self.link)
        if link and link.taken_by not in (self.left_by, None):
            raise Gone("gone", f"Someone else fills the link {self.link}.")

    def amend(self, chain: Chain) -> Chain:
        return chain.change(self.link, taken_by=None)

    def involves(self) -> Iterable[str]:
        return (self.left_by,)

    def narrate(self, names: Names) -> str:
        return f"{names[self.left_by]} leaves the link {self.link} empty."


def _held_by(play: Play, character: str) -> tuple[Chain, Link] | None:
    """The participation link that a character is filling. No other kind keeps them busy."""
    links = ((chain, link) for chain in play.table.chains.values() for link in chain.links)
    held = ((c, n) for c, n in links if n.kind == "participation" and n.taken_by == character)
    return next(held, None)


class TakeLink(SoloChallenge, tag="take_link", kw_only=True):
    """Roll an open Challenge link, with one try; or fill a link of another kind."""

    positional = "character link element"
    aliases = ("fill_link", "fill")
    example = "take link Mei Wall dice 6 5"

    link: Name
    chain: ChainName = None
    element: Annotated[
        Element | None, doc("Where the link leaves it open"), read("after_a_name")
    ] = None

    def _open_link(self, play: Play) -> tuple[Chain, Link]:
        name = play.in_view(self.character).name
        chain, link = link_called(play.table, self.chain, self.link)
        if link.taken_by and link.kind == "challenge":
            detail = f"{link.name} was attempted in entry {link.taken_in}, and there is no retry."
            raise Refusal("already_attempted", detail)
        if link.taken_by:
            raise Refusal("link_filled", f"{link.name} was filled in entry {link.taken_in}.")
        if link.state != "open":
            raise Refusal("link_not_open", f"The link {link.name} is not open yet.")
        if held := _held_by(play, self.character):
            raise Refusal("link_held", f"{name} is filling {held[1].name}: leave that link first.")
        return chain, link

    def terms(self, play: Play) -> tuple[Element, Terms]:
        chain, link = self._open_link(play)
        if link.kind != "challenge":
            raise Refusal("no_odds", f"{link.name} is a {link.kind} link, and takes no roll.")
        if (element := self.element or link.element) is None:
            raise Malformed(f"Say which element: {link.name} can be met with any.")
        if link.element not in (None, element) and play.sender.role != "storyteller":
            raise Refusal("wrong_element", f"{link.name} takes {str(link.element).title()}.")
        penalty = (link.penalty or 0) + chain.penalty()
        return element, {
            "difficulty": link.difficulty and link.difficulty + penalty,
            "penalty": penalty,
            "secrecy": link.secrecy,
            "hint": link.hint,
            "label": link.name,
        }

    def decide(self, play: Play) -> Events:
        chain, link = self._open_link(play)
        if link.kind == "challenge":
            yield from super().decide(play)
            return
        choices = (name for name in (*Attempt.__struct_fields__, "element") if name != "character")
        if any(getattr(self, name) for name in choices):
            raise Malformed(f"{link.name} is a {link.kind} link, and takes no roll.")
        yield from with_path_changes(play, self._taken(play, chain, link))

    def conclude(self, play: Play, roll: ChallengeRolled) -> Events:
        yield self._taken(play, *self._open_link(play))
        yield from super().conclude(play, roll)

    def _taken(self, play: Play, chain: Chain, link: Link) -> LinkTaken:
        before = (n.taken_in for n in chain.links if n.name in link.after and n.ending == "passed")
        follows = sorted({chain.begun_in, *filter(None, before), *link.worsened_in})
        return LinkTaken(chain.id, link.name, link.kind, self.character, play.entry, tuple(follows))


class LeaveLink(Command, tag="leave_link"):
    """Stop filling a participation link. Its Penalty returns, and what it opened stays open."""

    access = Access.OWNER
    positional = "character"
    example = "leave link Tao"

    character: CharacterRef

    def decide(self, play: Play) -> Events:
        character = play.character(self.character, even_retired=True)
        if (held := _held_by(play, character.id)) is None:
            raise Refusal("no_link", f"{character.name} is filling no participation link.")
        yield LinkLeft(held[0].id, held[1].name, character.id)
