"""A Seln Alora sheet, as a player would lay it out. A server of release 1.0 sends fewer fields."""

from collections.abc import Iterator

from rich.console import Group
from rich.text import Text

from ....domain.core.words import aside, counted, terms
from .seln_table import conditions, lasts, table_rows
from .text import Json, aligned, beside, facts, heading, text

__all__ = ["briefly", "sheet", "table_rows"]

COLOURS = {"air": "bright_cyan", "water": "bright_blue", "earth": "green", "fire": "bright_red"}
# Copied from the game, so that drawing a server's sheet need not import the game.
ATTRIBUTES = {"air": "Insight", "water": "Charm", "earth": "Prowess", "fire": "Drive"}
BACKGROUND = ("path", "grace", "lineage", "clan", "description")
MOST_PIPS = 6
NARROWEST_NOTE = 10  # with less room beside the figures, the notes go below them


def sheet(sheet: Json, width: int) -> Group:
    elements: Json = sheet["elements"]
    if not _has_ki(sheet):
        return Group(facts(row for row in _rest(sheet) if row[1]))
    titles = [Text(title, "dim") for title in ("", "Ki", "Bonus", "Defense", "Charge")]
    figures = [*aligned([titles, *(_figures(element, ki) for element, ki in elements.items())])]
    notes = {element: ", ".join(_temporary(ki)) for element, ki in elements.items()}
    rest = [*_rest(sheet)]
    if width - figures[0].cell_len < NARROWEST_NOTE:
        rest = [*((element.title(), note) for element, note in notes.items()), *rest]
    else:
        rows = zip(figures, (Text("For now", "dim"), *map(text, notes.values())), strict=True)
        figures = [line for row in rows for line in beside(*row, width)]
    return Group(*figures, Text(), facts(row for row in rest if row[1]))


def briefly(sheet: Json) -> Iterator[str]:
    if _has_ki(sheet):
        for element, ki in sheet["elements"].items():
            charge = _pips(ki["charge"], ki["charge_limit"])
            yield f"{element.title()} {_pool(ki)}{_bonus(ki)} {charge}"
    yield from (counter for counter in _counters(sheet) if counter.startswith(("Aura", "Health")))
    yield from sheet["conditions"]


def _has_ki(sheet: Json) -> bool:
    return any(ki["ki"] for ki in sheet["elements"].values())


def _pool(ki: Json) -> str:
    return f"{ki['ki'] - ki['locked']}d{ki['strength']}"


def _bonus(ki: Json) -> str:
    bonus = ki.get("bonus", ki["attribute"])
    return f"{bonus:+}" if bonus else ""


def _figures(element: str, ki: Json) -> list[Text]:
    drift = ki["strength"] - ki["base"]
    style = "green" if drift > 0 else "red" if drift < 0 else ""
    return [
        text(element.title() + aside(ki["aspect"]), f"bold {COLOURS[element]}"),
        Text(_pool(ki), f"bold {style}"),
        Text(_bonus(ki)),
        text(ki["defense"]),
        Text(_pips(ki["charge"], ki["charge_limit"]), "yellow"),
    ]


def _pips(full: int, most: int) -> str:
    return f"{full} of {most}" if most > MOST_PIPS else "●" * full + "○" * (most - full)


def _temporary(ki: Json) -> Iterator[str]:
    if ki["boosts"]:
        yield counted(ki["boosts"], "Boost")
    if ki["breaks"]:
        yield counted(ki["breaks"], "Break")
    if ki["strength"] != ki["base"]:
        yield f"d{ki['base']} at rest"
    if ki["locked"]:
        yield f"{ki['locked']} Ki locked"
    if ki["bonus_ki"]:
        yield "Bonus Ki"
    if ki["aid"]:
        yield f"Aid +{ki['aid']}"
    if ki["chakra_to_choose"]:
        yield f"{ki['chakra_to_choose']} Chakra to lock"


def _rest(sheet: Json) -> Iterator[tuple[str, object]]:
    yield from ((heading(key), sheet.get(key)) for key in BACKGROUND)
    yield "Circle", sheet["circle"]
    yield "Counters", " · ".join(_counters(sheet))
    yield "Attributes", " · ".join(_attributes(sheet))
    yield "Compensation Ki", sheet["compensation_ki"]
    yield "Chakra", "\n".join(_chakra(sheet))
    yield "Items", "\n".join(_item(*each) for each in sheet.get("items", {}).items())
    yield "Arts", "\n".join(_art(*each) for each in sheet.get("arts", {}).items())
    yield "Boons", ", ".join(_boon(*each) for each in sheet["boons"].items())
    yield "Conditions", "\n".join(conditions(sheet))


def _counters(sheet: Json) -> Iterator[str]:
    for name, held in sheet["counters"].items():
        limit = f" of {sheet[f'{name}_limit']}" if f"{name}_limit" in sheet else ""
        harm = sheet.get("harm", "") if name == "health" else ""
        yield f"{heading(name)} {held}{limit}{aside(harm.title())}"


def _attributes(sheet: Json) -> Iterator[str]:
    held = ((ATTRIBUTES[element], ki["attribute"]) for element, ki in sheet["elements"].items())
    return (f"{name} {value:+}" for name, value in held if value)


def _boon(name: str, boon: Json) -> str:
    return f"{name} {boon['bonus']:+}{terms(boon['element'], lasts(boon))}"


def _item(name: str, item: Json) -> str:
    count = f" x{item['count']}" if item["count"] > 1 else ""
    return name + count + terms(item["bonus"] and f"{item['bonus']:+}", item["text"])


def _art(name: str, art: Json) -> str:
    cost = f"{art['cost']} {art['element'].title()} Charge"
    return name + terms(cost, art["bonus"] and f"{art['bonus']:+}", art["text"])


def _chakra(sheet: Json) -> Iterator[str]:
    for element, ki in sheet["elements"].items():
        for chakra in ki["chakra"]:
            held = chakra["synced"]
            if held or chakra["locked"]:
                what = f"{held['name']} {held['bonus']:+} ({held['category']})" if held else "empty"
                locked = ", locked" if chakra["locked"] else ""
                yield f"{element.title()}: {what}{locked}"
