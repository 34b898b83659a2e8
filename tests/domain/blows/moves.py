"""Random moves for Blows, under each of its methods."""

RULES = [
    {"method": "resist"},
    {"method": "feelings", "doubles": True},
    {"method": "deodatus"},
    {"method": "established", "trust_players": True},
    {"method": "active"},
]
RESISTANCES = ("Illusion", "Sigils", "Traps")


def character(m, hidden):
    return {"hold": (m.secretly if hidden else m.pick)(3, 4, 6)}


def severity(m):
    return m.pick("lesser", "mean", "mean", "hard")


def opposition(m):
    seen = [each["id"] for each in m.seen["oppositions"]]
    unseen = m.unseen_things if m.chance(0.3) or not seen else []
    return {"opposition": m.pick(*unseen or seen or ["nothing"])}


def create_opposition(m):
    hidden = m.chance(0.3)
    choose = m.secretly if hidden else m.pick
    return {
        "name": choose("Wraith", "Lurker") if hidden else m.pick("Vault", "Eel", "Imp", "Moat"),
        "resistances": [
            {"name": name, "points": choose(1, 4, 6), "damage": choose(0, 0, 1)}
            for name in RESISTANCES[: m.number(2, 3)]
        ],
        "hidden": hidden,
    }


def strike(m):
    blow = {"character": m.who(), **opposition(m), "resistance": m.pick(*RESISTANCES)}
    thrown = {"severity": "mean", "dice": m.pick([6, 6], [6, 6], [5, 5], [1, 1])}
    # A hidden striker's Blow lands in view, so its dice are no secret to vary.
    typed = m.chance(0.3) or blow["character"] in m.unseen
    blow |= thrown if typed else {"severity": severity(m)}
    if m.seen["rules"]["method"] != "feelings":
        return blow
    return blow | m.maybe(0.2, opening=True) | m.maybe(0.2, spill=m.pick(*RESISTANCES))


def spill(m):
    owed = [sheet["id"] for sheet in m.seen["characters"] if sheet["spill"]]
    return {"character": m.pick(*owed or [m.who()]), "resistance": m.pick(*RESISTANCES)}


def suffer_blow(m):
    return {"character": m.who(), "severity": severity(m), **m.maybe(0.5, **opposition(m))}


def effect(m):
    return {"character": m.who(), **m.maybe(0.3, reason="the floor gives way")}


MOVES = {
    "create_opposition": (7, create_opposition),
    "reveal_opposition": (2, opposition),
    "dismiss_opposition": (1, opposition),
    "heal_resistance": (4, lambda m: opposition(m) | {"resistance": m.pick(*RESISTANCES)}),
    "strike": (40, strike),
    "spill": (5, spill),
    "suffer_blow": (8, suffer_blow),
    "lose_hold": (1.5, lambda m: effect(m) | {"amount": m.number(1, 3)}),
    "regain_hold": (2, lambda m: effect(m) | m.maybe(0.5, amount=2)),
    "make_vulnerable": (2.5, effect),
    "clear_vulnerable": (3, effect),
    "grant_opening": (4, effect),
    "close_opening": (1.5, effect),
}
