"""Routes for campaigns as a whole, and for their sheets at any point."""

from ...domain.common.travelling import CharacterDocument
from ...domain.core.state import Identity
from ...domain.core.values import Value
from ...projections.sheets import Overview
from ...services.auditing import points, replay, why
from ...services.auditing.points import Point
from ...services.playing import members
from .routes import C, Call, Nothing, Who, route


class At(Value):
    at: Point | None = None


class Span(Value, rename={"start": "from", "end": "to"}):
    start: Point
    end: Point | None = None


class Listed(Value):
    id: str
    name: str
    system: str


class Campaigns(Value):
    campaigns: list[Listed]


class Timeline(Value):
    entry: int
    marks: list[points.Mark]


@route(
    "POST",
    "/campaigns",
    Who.ADMIN,
    body=members.NewCampaign,
    reply=members.OpenedCampaign,
    status=201,
    writes=True,
)
def create_campaign(call: Call[Nothing, members.NewCampaign]) -> object:
    """Start a campaign, and get its first Storyteller's token."""
    return members.create_campaign(call.draft, call.body)


@route("GET", "/campaigns", Who.ADMIN, reply=Campaigns)
def list_campaigns(call: Call[Nothing, Nothing]) -> object:
    """Every campaign in the store."""
    return Campaigns([Listed(c.id, c.name, c.system) for c in call.ledger.store.listings()])


@route("GET", C, Who.MEMBER, query=At, reply=Overview, tagged=True)
def get_campaign(call: Call[At, Nothing]) -> object:
    """The campaign's state: the time, every sheet, and the game's shared state, such as foes."""
    return replay.overview(call.seat, call.query.at)


@route("GET", C + "/characters/{character}", Who.MEMBER, query=At, reply=Identity)
def get_sheet(call: Call[At, Nothing]) -> object:
    """One character's sheet, by name or id."""
    return replay.sheet(call.seat, call.request.path["character"], call.query.at)


@route("GET", C + "/characters/{character}/export", Who.MEMBER, query=At, reply=CharacterDocument)
def export_character(call: Call[At, Nothing]) -> object:
    """One character as a document, for the command `import_character` in another campaign."""
    return replay.document(call.seat, call.request.path["character"], call.query.at)


@route(
    "GET",
    C + "/characters/{character}/history",
    Who.MEMBER,
    query=why.WhichValue,
    reply=why.ValueHistory,
    lengthy=True,
)
def get_character_history(call: Call[why.WhichValue, Nothing]) -> object:
    """The entries that changed one of a character's values, or any of them, newest first."""
    return why.history(call.seat, call.request.path["character"], call.query)


@route(
    "GET", C + "/history", Who.MEMBER, query=why.WhoseValue, reply=why.ValueHistory, lengthy=True
)
def get_history(call: Call[why.WhoseValue, Nothing]) -> object:
    """The entries that changed a value of a character, a foe or the table, newest first."""
    return why.history(call.seat, call.query.of, call.query)


@route("GET", C + "/timeline", Who.MEMBER, reply=Timeline)
def get_timeline(call: Call[Nothing, Nothing]) -> object:
    """The entry at which each Session and Scene begins, and that of each bookmark."""
    return Timeline(call.seat.loaded.number, points.timeline(call.seat))


@route("GET", C + "/difference", Who.MEMBER, query=Span, reply=replay.Difference, lengthy=True)
def get_difference(call: Call[Span, Nothing]) -> object:
    """Each value that differs between two points. `to` is now, if left out."""
    return replay.difference(call.seat, call.query.start, call.query.end)
