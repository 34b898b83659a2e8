"""Random moves for Alyria."""

RULES = [{}, {"trust_players": True}]
STATS = ("force", "force", "insight", "determination", "virtue")
CHARACTERISTICS = ("Cruel", "Cruel", "Crafty", "Bold")
DESCRIPTORS = ("Armed", "Lame", "Scholar")


def character(m, hidden):
    choose = m.secretly if hidden else m.pick
    cruel = {"name": "Cruel", "good_for": ["force"], "bad_for": ["virtue"]}
    crafty = {"name": "Crafty", choose("good_for", "bad_for"): ["insight"]}
    return {
        "characteristics": [cruel | {"intensity": choose(1, 1, 2)}, crafty],
        "descriptors": ["Armed", "Lame"],
    }


def against(m):
    opponent = m.pick(*m.unseen) if m.unseen and m.chance(0.4) else m.who()
    revealed = {sheet["id"] for sheet in m.seen["characters"]}
    choose = m.secretly if opponent in {*m.unseen} - revealed else m.pick
    opposed = {"opponent": opponent, "opposing_stat": choose(*STATS)}
    return m.pick(
        {"difficulty": m.number(1, 10)},
        {"difficulty": 1},
        {"difficulty": m.secretly(2, 3), "secret": True},
        opposed | m.pick({}, {"opposing_helping": ["Armed"]}, {"opposing_hindering": ["Lame"]}),
        opposed,
    )


def terms(m):
    asked = {"character": m.who(), "stat": m.pick(*STATS), **against(m)}
    return asked | m.maybe(0.3, hindering=["Lame"]) | m.maybe(0.3, label="cross the ford")


def called(m):
    return {"character": m.pick(*[s["id"] for s in m.seen["characters"] if s["call"]] or [m.who()])}


def challenge(m):
    roll = called(m) if m.chance(0.4) else terms(m) | m.maybe(0.1, opposing_trump="Cruel")
    trump = m.maybe(0.15, trump=m.pick(*CHARACTERISTICS), how="with relish")
    return roll | trump | m.maybe(0.3, helping=["Armed"]) | m.maybe(0.1, dice=[m.number(1, 10), 7])


def named(field, names):
    return lambda m: {"character": m.who(), field: m.pick(*names)}


def add_characteristic(m):
    return named("characteristic", CHARACTERISTICS)(m) | {
        m.pick("good_for", "bad_for"): [m.pick(*STATS)]
    }


def adjust(m):
    nearly_risen = {"character": m.who(), "path": "Cruel.development", "value": m.pick(4, 9)}
    trust = {"path": "trust_players", "value": not m.seen["rules"]["trust_players"]}
    return m.pick(nearly_risen, nearly_risen, trust)


MOVES = {
    "add_characteristic": (3, add_characteristic),
    "remove_characteristic": (1, named("characteristic", CHARACTERISTICS)),
    "add_descriptor": (3, named("descriptor", DESCRIPTORS)),
    "remove_descriptor": (1, named("descriptor", DESCRIPTORS)),
    "call_challenge": (10, terms),
    "withdraw_challenge": (1.5, called),
    "challenge": (30, challenge),
    "trump": (8, lambda m: {"character": m.who(), "characteristic": m.pick(*CHARACTERISTICS)}),
    "adjust": (3, adjust),
}
