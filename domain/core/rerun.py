"""Deciding the later commands again, with their recorded dice, on a past that has changed.

Void, amendment, what-if and a trace's dependents are all this one mechanism.

Today's rules may not be those that an entry was played under. So where one is decided otherwise
than it was recorded, it is also decided on its own unchanged past, to tell the two causes apart.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from math import inf
from typing import Any, NamedTuple

from msgspec.structs import replace

from . import access
from .changes import merged
from .commands import Access, Command
from .decisions import Decision, Dependent, PoolChanged, RecordedDice, effects
from .dice import Dice, TableDice
from .entries import Entry, History, Place, Placed
from .events import Event, evolve
from .game import Game
from .keeping import as_played, disclosing, obstacle_to
from .names import noting_matches
from .other_past import OtherPast, Remembered
from .play import Play
from .refusals import Gone, Refusal
from .state import Campaign, Member
from .window import Strikes, Window, kept_by

__all__ = ["REACH", "Dependent", "Insertion", "PoolChanged", "RecordedDice", "Rerun", "Strikes"]

REACH = 10_000

State = Campaign[Any, Any]


class Insertion(NamedTuple):
    """A command to put in after an entry, or in the place of the entry that it `replaces`."""

    after: int
    sender: Member
    command: Command
    dice: Dice = TableDice()
    replaces: Entry | None = None


class _Fate(Enum):
    GOES = auto()
    AS_PLAYED = auto()
    AS_DECIDED = auto()


class _Accepted(NamedTuple):
    """How an entry differed already, what became of it, and the state just before it."""

    difference: object
    fate: _Fate
    before: State
    besides: object  # the difference that its refusal hid


_FATES = {True: _Fate.AS_PLAYED, False: _Fate.GOES, None: _Fate.AS_DECIDED}
_Judge = Callable[[Dependent], _Fate]


class Rerun:
    """The entries from `first` on, ready to be played again."""

    def __init__(self, game: Game, history: History, first: int, last: int) -> None:
        if last - first >= REACH:
            detail = f"Entry {first} is too far back: the past reopens for {REACH:,} entries."
            raise Refusal("too_far_back", detail)
        self._game, self._history = game, Remembered(history)
        self._window = Window(history, first, last)
        self._now, self._real = history.campaign_at(last), self._window.start
        self._controls: dict[int, Decision] = {}
        self._baselines: dict[float, tuple[State, dict[int, _Accepted]]] = {}
        self.entries = self._window.entries
        # What the last `play` made of its inserted command: the state before, and the deciding.
        self.inserted: tuple[State, Play[Any, Any]] | None = None

    def struck(
        self, also: Iterable[int] = (), before: float = inf, dropped: Iterable[int] = ()
    ) -> set[int]:
        return self._window.struck(also, before, dropped)

    def play(
        self,
        keep: Callable[[Dependent], bool | None],
        without: Collection[int] = (),
        insert: Insertion | tuple[int, Member, Command] | None = None,
        *,
        afresh: Entry | None = None,
    ) -> State:
        """The campaign with some entries left out, or a command put in.

        `keep` hears of each dependent, and says whether it stands as it was played; None lets it
        stand as it is now decided. It hears of no difference that an earlier void has accepted,
        except for those of the entry `afresh`.
        """
        insertion = (
            insert if insert is None or isinstance(insert, Insertion) else Insertion(*insert)
        )
        mendings = [entry.number for entry in self._window.mendings]
        # Leaving a void out brings back what had been accepted before it, too.
        moments = (inf, *(number for number in mendings if number in without)) if mendings else ()
        accepted = [self._baseline(moment)[1] for moment in moments]
        news = set(kept_by(afresh)) if afresh else set[int]()

        def judge(dependent: Dependent) -> _Fate:
            number = dependent.entry.number
            for known in (each[number] for each in accepted if number in each):
                if known.difference == dependent.difference() and number not in news:
                    besides = self._besides(dependent, known.before)
                    if besides is None or besides.difference() == known.besides:
                        return known.fate
                    dependent = replace(dependent, besides=besides)
            return _FATES[keep(dependent)]

        replaced = [insertion.replaces.number] if insertion and insertion.replaces else []
        struck = self.struck(without, dropped=replaced)
        ousted = self._window.ousted(struck) if mendings else {}
        after, _ = self._run(self._window.in_order(), struck, judge, insertion, ousted)
        after = replace(after, entry=self._now.entry)
        # An earlier void may have decided under other rules. What it made stays, where untouched.
        return _merged(self._now, self.unchanged(), after) if mendings else after

    def unchanged(self) -> State:
        """The campaign with everything decided again, and nothing more left out or put in."""
        return self._baseline(inf)[0]

    def past(self, before: float = inf) -> OtherPast:
        """The entries below a number, as the voids and amendments among them have left them."""
        window, judge = self._window, self._accepting(before)
        return self._run(window.in_order(before), window.struck(before=before), judge)[1]

    def is_mended(self, before: float = inf) -> bool:
        return any(entry.number < before for entry in self._window.mendings)

    def standing_before(self, place: Place) -> State:
        """The campaign there, had play gone from the first as later mending has left it."""
        played = (entry for entry in self._window.in_order() if entry.place < place)
        return self._run(played, self.struck(), self._accepting(inf))[0]

    def follows_todays_rules(self, entry: Entry) -> bool:
        """Whether today's rules decide an entry just as it was recorded."""
        return not _is_decided(entry) or self._control(entry).is_as_recorded()

    def _baseline(self, before: float) -> tuple[State, dict[int, _Accepted]]:
        """The entries below a number played again, and the differences that they had already."""
        if before not in self._baselines:
            accepted: dict[int, _Accepted] = {}
            accept, window = self._accepting(before), self._window

            def judge(dependent: Dependent) -> _Fate:
                fate, state = accept(dependent), dependent.again().campaign
                besides = self._besides(dependent, state)
                accepted[dependent.entry.number] = _Accepted(
                    dependent.difference(), fate, state, besides and besides.difference()
                )
                return fate

            after, _ = self._run(window.in_order(before), window.struck(before=before), judge)
            self._baselines[before] = after, accepted
        return self._baselines[before]

    def _accepting(self, before: float) -> _Judge:
        """Treats each dependent as the voids below a number did."""
        kept = self._window.kept(before)

        def judge(dependent: Dependent) -> _Fate:
            if dependent.entry.number in kept or dependent.refusal or dependent.other_rules:
                return _Fate.AS_PLAYED if dependent.keepable else _Fate.GOES
            return _Fate.AS_DECIDED

        return judge

    def _run(
        self,
        entries: Iterable[Entry],
        struck: set[int],
        judge: _Judge,
        insert: Insertion | None = None,
        ousted: Mapping[int, int] = {},
    ) -> tuple[State, OtherPast]:
        campaign = self._window.start
        past = OtherPast(self._history, campaign.entry)
        place = insert and self._place(insert)
        for entry in entries:
            if insert and place and entry.place > place:
                campaign, insert = self._insert(campaign, past, insert), None
            events = None
            if holder := ousted.get(entry.number):
                taken = Gone("place_taken", f"Entry {holder} would stand in its place.")
                judge(Dependent(entry, taken, [], partial(self._begin, campaign, past, entry)))
            elif entry.number not in struck:
                events = self._decide(campaign, past, entry, judge)
            facts = (e for e in entry.events if e.permanent or isinstance(e, Placed))
            standing = replace(entry, events=(*(events or ()), *facts))
            campaign = _reserving(evolve(campaign, entry.place[0], standing.events), _ids([entry]))
            past.add(entry.place[0], None if events is None else standing, campaign)
        return self._insert(campaign, past, insert) if insert else campaign, past

    def _place(self, insert: Insertion) -> Place:
        return insert.replaces.place if insert.replaces else (insert.after, self._now.entry + 1)

    def _insert(self, campaign: State, past: OtherPast, insert: Insertion) -> State:
        number, place, old = self._now.entry + 1, self._place(insert), insert.replaces
        free = self._freeing(campaign, _ids([old] if old else []))
        play = Play(self._game, free, insert.sender, insert.dice, past).at(number, place)
        play.kept = [replace(t, of=t.of or old.number) for t in old.throws] if old else []
        play.kept_ids = _created(old) if old else []
        play.decide(insert.command)
        self.inserted = campaign, play
        campaign = evolve(campaign, place[0], play.events)
        events = (*play.events, Placed(place, None, ()))
        entry = replace(play.so_far().entry, command=insert.command, events=events)
        past.add(place[0], entry, campaign)
        return campaign

    def _freeing(self, campaign: State, own: set[str]) -> State:
        """The state in which to decide a command that is put into the past.

        It may use its `own` character ids again, but none that a later entry has taken.
        """
        taken = {id: 0 for id in self._now.versions if id not in own or id in campaign.characters}
        return replace(
            campaign, versions={id: 0 for id in campaign.versions if id in taken} | taken
        )

    def _begin(self, campaign: State, past: History, entry: Entry) -> Play[Any, Any]:
        """The table as it would be just before an entry, with that entry's sender and dice."""
        if placed := entry.first(Placed):
            campaign = self._freeing(campaign, _ids([entry]))
        dice = RecordedDice(throw for throw in entry.throws if not throw.of)
        play = Play(self._game, campaign, self._now.facts.members[entry.by], dice, past)
        play.kept_ids = _created(entry) if placed and placed.replaces else []
        if any(throw.of for throw in entry.throws):
            # A throw that was made anew holds its turn, with no faces, so that it takes no other's.
            untyped = (t for t in entry.throws if t.of or t.dice_from == "server")
            play.kept = [throw if throw.of else replace(throw, dice=()) for throw in untyped]
        return play.at(entry.number, entry.place)

    def _decision(self, campaign: State, past: History, entry: Entry) -> Decision:
        play, command = self._begin(campaign, past, entry), entry.played
        assert command is not None
        try:
            access.check_kind(play.sender, command, campaign.table.rules)
            access.check_actors(play, command)
            with noting_matches() as matches:
                play.decide(command)
        except Refusal as refusal:
            return Decision(entry, campaign, (), refusal)
        events, secrets = tuple(play.events), tuple(play.secrets)
        return Decision(entry, campaign, events, matches=tuple(matches), secrets=secrets)

    def _control(self, entry: Entry) -> Decision:
        """An entry decided by today's rules, on the very past that it was played on."""
        if entry.number not in self._controls:
            self._controls[entry.number] = self._decision(*self._as_it_was(entry), entry)
        return self._controls[entry.number]

    def _as_it_was(self, entry: Entry) -> tuple[State, History]:
        window, number = self._window, entry.number
        if entry.first(Placed):
            earlier = [e for e in window.in_order(number) if e.place <= entry.place]
            struck = window.struck(before=number + 1)
            return self._run(earlier, struck, self._accepting(number))
        first = window.start.entry + 1
        real = self._real if self._real.entry < number else window.start
        for passed in self.entries[real.entry + 1 - first : number - first]:
            real = evolve(real, passed.number, passed.events)
        self._real = real
        if any(event.mends for event in entry.events) and self.is_mended(number):
            return real, self.past(number)  # as the correction read it: see `Play.mended_past`
        return real, OtherPast(self._history, number - 1)

    def _decide(
        self, campaign: State, past: History, entry: Entry, judge: _Judge
    ) -> Sequence[Event] | None:
        """What the entry does now, apart from its permanent events; None if it goes."""
        if not _is_decided(entry):
            return []
        decision, recorded = self._decision(campaign, past, entry), effects(entry.played_events)
        if decision.is_as_recorded():
            return decision.with_remarks()
        control = self._control(entry)
        other_rules = None if control.is_as_recorded() else decision.substance()
        obstacle = obstacle_to(campaign, entry)
        if other_rules == control.substance() and not obstacle:
            return recorded

        def again() -> Play[Any, Any]:
            return self._begin(campaign, past, entry)

        if not entry.voidable:
            return disclosing(decision, again)
        mistaken = decision.mistaken(control)
        if decision.has_recorded_outcome() and not (other_rules or mistaken):
            return decision.with_remarks()
        figures = decision.verdicts(), again, decision.upshots(), other_rules, mistaken
        match judge(Dependent(entry, obstacle or decision.refusal, *figures)):
            case _Fate.GOES:
                return None
            case _Fate.AS_DECIDED:
                return decision.with_remarks()
            case _Fate.AS_PLAYED:
                return effects(as_played(again(), entry))

    def _besides(self, dependent: Dependent, base: State) -> Dependent | None:
        """Any other difference that its refusal hides, since a refusal stops the deciding.

        The entry is tried with more and more put back as it was when it was played, until the
        refusal goes: the sheets but for their changes since `base`, the whole sheets, the table.
        """
        entry, refusal, play = dependent.entry, dependent.refusal, dependent.again()
        if not (refusal and dependent.keepable) or dependent.other_rules:
            return None
        now, then = play.campaign, self._control(entry).before
        carried = _merged(then, base, now)
        with_sheets = (replace(now, characters=each.characters) for each in (carried, then))
        for campaign in (*with_sheets, carried):
            tried = self._decision(campaign, play.history, entry)
            if tried.has_recorded_outcome():
                return None
            if not tried.refusal or tried.refusal.args != refusal.args:
                figures = tried.verdicts(), dependent.again, tried.upshots()
                return Dependent(entry, tried.refusal, *figures)
        return dependent  # the same refusal has a new cause, such as another element


def _is_decided(entry: Entry) -> bool:
    """Whether it comes of the game's rules. A void and the ledger's own entries do not."""
    command = entry.command
    return command is not None and command.access is not Access.LEDGER and not entry.is_void


def _ids(entries: Iterable[Entry]) -> set[str]:
    return {id for entry in entries for event in entry.played_events if (id := event.subject())}


def _created(entry: Entry) -> list[tuple[str, str]]:
    return [made for event in entry.played_events if (made := event.creates())]


def _reserving(campaign: State, ids: Iterable[str]) -> State:
    """A character's id stays taken even if its creation is struck, as it does in the ledger."""
    fresh = {id: 0 for id in sorted(ids) if id not in campaign.versions}
    return replace(campaign, versions=campaign.versions | fresh) if fresh else campaign


def _merged(now: State, base: State, after: State) -> State:
    """`now`, with each value that differs between `base` and `after` as it is in `after`."""
    sides = now.characters, base.characters, after.characters
    characters = {id: merged(*(side.get(id) for side in sides)) for id in sides[0] | sides[2]}
    return replace(
        after,
        clock=merged(now.clock, base.clock, after.clock),
        table=merged(now.table, base.table, after.table),
        characters={id: character for id, character in characters.items() if character},
    )
