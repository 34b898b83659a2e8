"""Who has ever had each name, in one view, so that an old name cannot land on someone else.

This is read from the entries on demand, and kept only in memory. So it works on stores from any
release, no void changes it, and a command that uses ids never reads it.
"""

from collections.abc import Iterable, Mapping

from ...domain.common.characters import CharacterRenamed
from ...domain.core.entries import Entry
from ...domain.core.events import CharacterEvent, Event, TableEvent
from ...domain.core.names import Bearers, loose_key
from ...projections import index
from .history import Past
from .loaded_campaign import LoadedCampaign


def bearers_in(loaded: LoadedCampaign, *, sees_all: bool) -> Bearers:
    return _Bearers(loaded, sees_all=sees_all)


class _Bearers:
    def __init__(self, loaded: LoadedCampaign, *, sees_all: bool) -> None:
        self._loaded, self._sees_all = loaded, sees_all
        self._past = Past(loaded, sees_all=sees_all)
        self._recent: dict[str, set[str]] | None = None

    def __call__(self, name: str) -> Mapping[str, str | None]:
        """Everyone who has had this name, by id: their name now, or None if they have left."""
        loaded, wanted = self._loaded, loose_key(name)
        if self._recent is None:
            self._recent = _by_name(self._past.entries(loaded.checkpoint, loaded.number))
        ids = self._stored().get(wanted, set()) | self._recent.get(wanted, set())
        members = {id: n for id, n in loaded.directory.names.items() if loose_key(n) == wanted}
        if not (ids or members):
            return {}
        campaign = self._past.campaign_at(loaded.number)
        present = {**campaign.table.things(), **campaign.names()}
        # Sam may be short for Samwise, if it is Sam who plays him.
        for character in campaign.cast():
            if character.player and loose_key(character.name).startswith(wanted):
                members.pop(character.player, None)
        return {id: present.get(id) for id in sorted(ids)} | members

    def _stored(self) -> dict[str, set[str]]:
        """The names up to the last checkpoint. Later entries may be a draft's, and never kept."""
        loaded = self._loaded
        upto, known = loaded.names_read.get(self._sees_all, (0, {}))
        if upto < loaded.checkpoint:
            kinds = loaded.codec.events.items()
            terms = [f"event:{tag}" for tag, kind in kinds if _brings_a_name(kind)]
            naming = index.union(self._past.find(*terms))
            numbers = index.numbers(index.within(naming, upto, loaded.checkpoint + 1))
            more = _by_name(map(self._past.entry, numbers))
            known = known | {name: ids | known.get(name, set()) for name, ids in more.items()}
            loaded.names_read[self._sees_all] = loaded.checkpoint, known
        return known


def _brings_a_name(kind: type[Event]) -> bool:
    """Whether a view may first meet a name in such an event: a creation, renaming or reveal."""
    reveals = kind.permanent and issubclass(kind, CharacterEvent | TableEvent)
    return kind.introduces or reveals or kind is CharacterRenamed


def _by_name(entries: Iterable[Entry]) -> dict[str, set[str]]:
    ids: dict[str, set[str]] = {}
    for id, name in {pair for entry in entries for pair in entry.names.items()}:
        ids.setdefault(loose_key(name), set()).add(id)
    return ids
