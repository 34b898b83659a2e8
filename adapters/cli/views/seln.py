"""A Seln Alora sheet and table, as a player would lay them out."""

from collections.abc import Iterator, Mapping

from rich.console import Group
from rich.text import Text

from ....domain.core.words import aside, counted, listed
from .text import Json, aligned, beside, facts, heading, inline, text

COLOURS = {"air": "bright_cyan", "water": "bright_blue", "earth": "green", "fire": "bright_red"}
MOST_PIPS = 6
NARROWEST_NOTE = 10  # with less room beside the figures, the notes go below them


def sheet(sheet: Json, width: int) -> Group:
    elements: Json = sheet["elements"]
    titles = [Text(title, "dim") for title in ("", "Ki", "Bonus", "Defense", "Charge")]
    figures = [*aligned([titles, *(_figures(element, ki) for element, ki in elements.items())])]
    notes = {element: ", ".join(filter(None, _passing(ki))) for element, ki in elements.items()}
    rest = [*_rest(sheet)]
    if width - figures[0].cell_len < NARROWEST_NOTE:
        rest = [*((element.title(), note) for element, note in notes.items()), *rest]
    else:
        rows = zip(figures, (Text("For now", "dim"), *map(text, notes.values())), strict=True)
        figures = [line for row in rows for line in beside(*row, width)]
    return Group(*figures, Text(), facts(row for row in rest if row[1]))


def _figures(element: str, ki: Json) -> list[Text]:
    drift = ki["strength"] - ki["base"]
    style = "green" if drift > 0 else "red" if drift < 0 else ""
    return [
        text(element.title() + aside(ki["aspect"]), f"bold {COLOURS[element]}"),
        Text(f"{ki['ki'] - ki['locked']}d{ki['strength']}", f"bold {style}"),
        Text(f"{ki['attribute']:+}" if ki["attribute"] else ""),
        text(ki["defense"]),
        Text(_pips(ki["charge"], ki["charge_limit"]), "yellow"),
    ]


def _pips(full: int, most: int) -> str:
    return f"{full} of {most}" if most > MOST_PIPS else "●" * full + "○" * (most - full)


def _passing(ki: Json) -> Iterator[str]:
    yield ki["boosts"] and counted(ki["boosts"], "Boost")
    yield ki["breaks"] and counted(ki["breaks"], "Break")
    yield f"d{ki['base']} at rest" * (ki["strength"] != ki["base"])
    yield ki["locked"] and f"{ki['locked']} Ki locked"
    yield "Bonus Ki" * ki["bonus_ki"]
    yield ki["aid"] and f"Aid +{ki['aid']}"
    yield ki["chakra_to_choose"] and f"{ki['chakra_to_choose']} Chakra to lock"


def _rest(sheet: Json) -> Iterator[tuple[str, object]]:
    limits = {"aura": f" of {sheet['aura_limit']}"}
    counters = (f"{heading(k)} {n}{limits.get(k, '')}" for k, n in sheet["counters"].items())
    boons = (f"{n} {b['bonus']:+}{aside(b['element'])}" for n, b in sheet["boons"].items())
    yield "Circle", sheet["circle"]
    yield "Counters", " · ".join(counters)
    yield "Compensation Ki", sheet["compensation_ki"]
    yield "Chakra", "\n".join(_chakra(sheet))
    yield "Boons", ", ".join(boons)
    yield "Conditions", "\n".join(f"{n}: {inline(c)}" for n, c in sheet["conditions"].items())


def _chakra(sheet: Json) -> Iterator[str]:
    for element, ki in sheet["elements"].items():
        for chakra in ki["chakra"]:
            held = chakra["synced"]
            if held or chakra["locked"]:
                what = f"{held['name']} {held['bonus']:+} ({held['category']})" if held else "empty"
                yield f"{element.title()}: {what}{', locked' * chakra['locked']}"


def table_rows(table: Json, names: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    for foe in table["foes"]:
        yield foe["name"], " · ".join(filter(None, _foe(foe)))
    for call in table["calls"]:
        yield f"Call {call['call']}", _call(call, names)
    if table["dissonance"]:
        yield "Dissonance", table["dissonance"]


def _foe(foe: Json) -> Iterator[str]:
    yield (
        "defeated" if foe["defeated"] else f"{foe['taken']} of {counted(foe['hits'], 'hit')} taken"
    )
    yield inline(foe["defenses"]).title() if foe["defenses"] else ""
    yield "Defenses hidden" * foe["hidden_defenses"]
    yield foe["needs"] and f"needs {foe['needs'].title()}"
    yield foe["attack"] and f"attacks with {foe['attack']}"
    yield foe["fury"] and f"fury {foe['fury']}"
    yield "hidden" * foe["hidden"]


def _call(call: Json, names: Mapping[str, str]) -> str:
    done = (*call["declined"], *call["answers"])
    who = listed(names.get(id, id) for id in call["characters"] if id not in done) or "anyone"
    secret = " (hidden)" * (call["secrecy"] != "open")
    against = f" against {call['difficulty']}{secret}" if call["difficulty"] else ""
    elements = " or ".join(element.title() for element in call["elements"])
    marks = "".join(f", {mark}" for mark in ("group", "mandatory") if call[mark])
    purpose = f" to {call['label']}" if call["label"] else ""
    return f"{elements}{against}{purpose}{aside(call['hint'])}, for {who}{marks}"
