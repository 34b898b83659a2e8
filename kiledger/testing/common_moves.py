"""Random moves for the commands that every game has, each with how often it is made."""

from .moment import Moment, Move
from .table import Json


def _reveal(m: Moment) -> Json:
    if m.unseen and m.chance(0.2):
        return {"character": m.pick(*m.unseen)}
    secret = [e["number"] for e in m.entries if e["commitments"] or e["sealed"] or e["concerns"]]
    return {"entry": m.pick(*secret) if secret else m.entry()}


def _free_roll(m: Moment) -> Json:
    return m.pick(
        {"expression": m.pick("4d6kh3", "2d20kl1 + -1", "d% # loot"), "character": m.who()},
        {"expression": "2d6x10", "dice": [m.number(1, 6), m.number(1, 6)]},
        {"expression": m.secretly("3d8dh1", "d20+1"), "secret": True},
    )


def _whisper(m: Moment) -> Json:
    """Never to Ana, whose view of twin campaigns must be the same."""
    return {"text": m.secretly("Run", "Hide"), "to": m.secretly(["Ben"], ["Ben", "Storyteller"])}


MOVES: dict[str, Move] = {
    "start_session": (1, lambda m: m.maybe(0.5, title="The Salt Road")),
    "end_scene": (4, lambda m: m.maybe(0.5, title="The ferry")),
    "title_scene": (0.5, lambda m: {"title": "The toll house"}),
    "end_session": (1.5, lambda m: m.maybe(0.3, keep_scene=True)),
    "rename_character": (0.5, lambda m: {"character": m.sheet().get("id"), "name": m.name()}),
    "hand_over": (0.5, lambda m: {"character": m.who(), **m.maybe(0.8, player="Ana")}),
    "bind_character": (0.3, lambda m: {"character": m.who(), **m.maybe(0.8, external_id="vtt:7")}),
    "retire_character": (0.2, lambda m: {"character": m.who()}),
    "note": (
        1,
        lambda m: m.pick({"text": "A debt"}, {"text": m.secretly("Red", "Blue"), "private": True}),
    ),
    "whisper": (1, _whisper),
    "free_roll": (1, _free_roll),
    "bookmark": (0.5, lambda m: {"title": "Before the duel"}),
    "flag": (0.7, lambda m: {"entry": m.entry(), "reason": "Is that right?"}),
    "close_flag": (0.7, lambda m: {"entry": m.entry("entry_flagged")}),
    "reveal": (4, _reveal),
    "void": (
        4,
        lambda m: {
            "entry": m.entry(*m.pick((), (), ("entry_voided",))),
            "dependents": m.pick(None, "void", "keep"),
        },
    ),
    "undo": (1, lambda m: m.maybe(0.3, mine=True)),
    "redo": (0.5, lambda m: {}),
    "adjust": (0.3, lambda m: {"path": "rules.trust_players", "value": m.chance(0.5)}),
    "archive": (0, lambda m: {}),
}
