"""What lies on a Seln Alora table, as rows of a label and its text."""

from collections.abc import Iterator, Mapping

from ....domain.core.values import without
from ....domain.core.words import aside, counted, listed, terms
from .text import Json, inline, label

MARKS = {"waiting": "·", "open": "○", "filled": "●", "passed": "✓", "closed": "✗"}
PREPARED = {"prepared_chains": "Prepared Chains", "prepared_calls": "Prepared calls"}


def table_rows(table: Json, names: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    if encounter := table.get("encounter"):
        yield f"Round {encounter['round']}", " · ".join(_turns(encounter, names))
    for chain in table.get("chains", ()):
        yield chain["name"], "\n".join(_link(link, names) for link in chain["links"])
    for foe in table["foes"]:
        yield foe["name"], " · ".join(_foe(foe))
    for call in table["calls"]:
        yield f"Call {call['call']}", _call(call, names)
    if table["dissonance"]:
        yield "Dissonance", table["dissonance"]
    if bestiary := table.get("bestiary"):
        yield "Bestiary", "\n".join(f"{foe['name']}: {_planned(foe)}" for foe in bestiary)
    for key, title in PREPARED.items():
        if plans := table.get(key):
            yield title, ", ".join(plan["name"] for plan in plans)


def _turns(encounter: Json, names: Mapping[str, str]) -> Iterator[str]:
    turn = encounter["turn"]
    yield f"{names.get(turn, turn)}'s Turn" if turn else "nobody's Turn"
    for key, title in (("acted", "gone"), ("waiting", "waiting")):
        if ids := [id for id in encounter[key] if id != turn]:
            yield f"{title}: {', '.join(names.get(id, id) for id in ids)}"


def _link(link: Json, names: Mapping[str, str]) -> str:
    is_waiting, taker = link["state"] == "waiting", link["taken_by"]
    against = f" against {link['difficulty']}" if link["difficulty"] else ""
    told = terms(
        (link["element"].title() if link["element"] else link["kind"]) + against,
        link["secrecy"] != "open" and link["secrecy"].replace("_", " "),
        link["penalty"] and f"Penalty {link['penalty']}",
        is_waiting and link["after"] and f"after {' or '.join(link['after'])}",
        is_waiting and link["hidden"] and "hidden",
    )
    by = f" by {names.get(taker, taker)}" if taker else ""
    return f"{MARKS[link['state']]} {link['name']}{told}: {link['state']}{by}"


def _planned(foe: Json) -> str:
    parts = inline(foe["defenses"]).title(), counted(foe["hits"], "hit"), foe["attack"]
    return " · ".join(filter(None, parts))


def _foe(foe: Json) -> Iterator[str]:
    hits = counted(foe["hits"], "hit")
    yield "defeated" if foe["defeated"] else f"{foe['taken']} of {hits} taken"
    if foe["defenses"]:
        yield inline(foe["defenses"]).title()
    if foe["hidden_defenses"]:
        yield "Defenses hidden"
    if foe["needs"]:
        yield f"needs {foe['needs'].title()}"
    if foe["attack"]:
        yield f"attacks with {foe['attack']}"
    if foe["fury"]:
        yield f"fury {foe['fury']}"
    yield from (mark for mark in ("boss", "hidden") if foe.get(mark))
    yield from conditions(foe)


def _call(call: Json, names: Mapping[str, str]) -> str:
    done = (*call["declined"], *call["answers"])
    who = listed(names.get(id, id) for id in call["characters"] if id not in done) or "anyone"
    secret = "" if call["secrecy"] == "open" else " (hidden)"
    against = f" against {call['difficulty']}{secret}" if call["difficulty"] else ""
    elements = " or ".join(element.title() for element in call["elements"])
    marks = "".join(f", {mark}" for mark in ("group", "mandatory") if call[mark])
    purpose = f" to {call['label']}" if call["label"] else ""
    return f"{elements}{against}{purpose}{aside(call['hint'])}, for {who}{marks}"


def lasts(timed: Json) -> str:
    if rounds := timed.get("rounds"):
        return f"{counted(rounds, 'Round')} left"
    return f"until {label(timed['until'])}" if "until" in timed else ""


def conditions(bearer: Json) -> Iterator[str]:
    for name, held in bearer.get("conditions", {}).items():
        shown = held | {"severity": held["severity"] or None}
        effects = inline(without(shown, "rounds", "until"))
        yield name + terms(effects != "none" and effects, lasts(held))
