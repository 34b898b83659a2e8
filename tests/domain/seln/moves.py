"""Random moves for Seln Alora. Many are refused, as at any table."""

RULES = [{}, {"compensation_ki_sessions": 2, "trust_players": True}]
ELEMENTS = ("air", "water", "earth", "fire")
ROLLS = ("challenge_rolled",)


def character(m, hidden):
    choose = m.secretly if hidden else m.pick
    return {
        "ki": {element: choose(6, 8, 10) for element in ELEMENTS},
        "attributes": {element: choose(0, 1, 3) for element in ELEMENTS},
        "circle": m.number(2, 3),
        "chakra": {"fire": 2},
    }


def element(m):
    return m.pick("fire", "fire", "fire", "water", "earth")


def on(m, **fields):
    return {"character": m.who(), "element": element(m), **fields}


def attempt(m):
    return {
        "character": m.who(),
        **m.maybe(0.15, bonus_ki=True),
        **m.maybe(0.1, ki=1),
        **m.maybe(0.1, extra_ki=[4]),
        **m.maybe(0.2, bonuses=[{"value": m.number(-2, 4)}]),
        **m.pick({}, {}, {}, {}, {}, {"standard": True}, {"total": 6}, thrown(m)),
    }


def thrown(m):
    count = m.number(1, 4)
    return {"thrown": [m.pick(6, 8)] * count, "dice": [m.number(1, 6) for _ in range(count)]}


def stakes(m):
    difficulty = m.pick(4, 7, 10, 14, 26)
    if m.chance(0.6):
        return {"difficulty": difficulty, **m.maybe(0.2, penalty=2)}
    secrecy = m.pick("hidden_difficulty", "hidden_outcome")
    spread = (0, 1, 2) if secrecy == "hidden_difficulty" else (0, 6, 20)
    secret = {"difficulty": difficulty + m.secretly(*spread), "penalty": m.secretly(0, 1)}
    return secret | {"secrecy": secrecy}


def challenge(m):
    against = m.pick({"character": m.who()}, {"entry": m.entry(*ROLLS)})
    versus = m.pick(stakes(m), stakes(m), stakes(m), {}, {"against": against})
    return attempt(m) | {"element": element(m)} | versus


def call(m):
    return {"call": m.pick(*[call["call"] for call in m.seen["calls"]] or [1])}


def foe(m):
    return {"foe": m.pick(*[foe["id"] for foe in m.seen["foes"]] + m.unseen_things or ["nobody"])}


def create_foe(m):
    secret = m.pick({}, {}, {"hidden": True}, {"hidden_defenses": True}, {"hidden_defenses": True})
    choose = m.secretly if secret else m.pick
    return secret | {
        "name": choose("Wraith", "Lurker")
        if "hidden" in secret
        else m.pick("Warden", "Eel", "Imp"),
        "defenses": {"fire": choose(7, 8), choose("earth", "air"): choose(6, 9)},
        "swaps": choose([], [{"any": 7}]),
        "hits": m.number(1, 2),
        "enrage": choose(1, 2),
        "attack": "2d6+1",
    }


def correct_roll(m):
    by_count = ("too_many_dice", "incorrect_boost", "missed_break", "incorrect_break")
    by_count += ("missed_boost", "overpaid_penalty")
    return {"entry": m.entry(*ROLLS, "foe_attacked"), **m.maybe(0.3, character=m.who())} | m.pick(
        {"mistake": m.pick(*by_count), "count": m.number(1, 2)},
        {"mistake": m.pick(*by_count), "count": m.number(1, 2)},
        {"mistake": m.pick("wrong_difficulty", "wrong_bonus"), "value": m.pick(2, 9, 30)},
        {"mistake": "wrong_dice", "dice": [m.number(1, 4), m.number(1, 4)]},
    )


def condition(m, named_by="name"):
    holds = m.pick("ki_locks", "breaks", "chakra_locks")
    return {named_by: m.pick("Wounded", "Dazed"), "severity": 2, holds: {element(m): 1}}


def group_challenge(m):
    ids = dict.fromkeys(m.sheet().get("id") for _ in range(3))
    participants = [attempt(m) | {"character": id} for id in ids]
    return {"element": element(m), "participants": participants, **stakes(m)}


def call_challenge(m):
    whom = m.pick({}, {"character": m.who()}, {"group": True}, {"mandatory": True})
    if m.chance(0.1):
        return {"element": "water", "assess": foe(m)["foe"], **stakes(m)}
    return {"element": element(m), **whom, **stakes(m), **m.maybe(0.3, hint="likely")}


def settle_mistake(m):
    fault, size = m.pick("player", "storyteller"), m.pick("small", "major")
    return {"entry": m.entry(*ROLLS), "fault": fault, "size": size}


def sync(m):
    category, name = m.pick(("art", "Ember Palm"), ("equipment", "Staff"))
    return on(m, category=category, name=name, bonus=m.number(1, 3))


MOVES = {
    "advance": (0.4, lambda m: {"character": m.who()}),
    "mark_element": (0.4, lambda m: on(m, aspect=m.pick("light", "dark", None))),
    "grant_boon": (0.6, lambda m: on(m, boon="Ember Heart", bonus=1)),
    "remove_boon": (0.6, lambda m: {"character": m.who(), "boon": "Ember Heart"}),
    "boost": (5, lambda m: on(m, steps=m.number(1, 3), **m.maybe(0.2, characters=[m.who()]))),
    "break": (4, lambda m: on(m, steps=m.pick(1, 1, 2, 5))),
    "heal_break": (2, on),
    "grant_bonus_ki": (4, on),
    "lock_ki": (1.5, on),
    "unlock_ki": (3, on),
    "grant_compensation_ki": (1, lambda m: {"character": m.who(), "count": 2}),
    "convert_compensation_ki": (2, on),
    "spend_charge": (6, on),
    "grant_charge": (0.5, on),
    "aid": (2, lambda m: on(m, target=m.who(), **m.maybe(0.5, waive=True))),
    "sync": (1.5, sync),
    "unsync": (0.7, lambda m: {"character": m.who(), "name": "Staff"}),
    "lock_chakra": (0.7, on),
    "choose_chakra": (4, lambda m: on(m, element="fire", chakra=m.number(1, 2))),
    "unlock_chakra": (1.5, on),
    "inflict_condition": (1, lambda m: {"character": m.who(), **condition(m, "condition")}),
    "end_condition": (2, lambda m: {"character": m.who(), "condition": m.pick("Wounded", "Dazed")}),
    "complicate": (
        2,
        lambda m: {
            "entry": m.entry(*ROLLS),
            "complication": "The rope snaps",
            **m.maybe(0.3, condition=condition(m)),
        },
    ),
    "damage": (1, lambda m: {"character": m.who(), "amount": m.number(1, 6)}),
    "change_counter": (0.5, lambda m: {"character": m.who(), "counter": "Pressure", "amount": 1}),
    "challenge": (14, challenge),
    "grade": (3, lambda m: {"entry": m.entry(*ROLLS), **stakes(m)}),
    "call_challenge": (4, call_challenge),
    "answer_challenge": (8, lambda m: call(m) | attempt(m)),
    "decline_challenge": (1, lambda m: call(m) | {"character": m.who()}),
    "withdraw_challenge": (0.5, call),
    "allow_element": (0.5, lambda m: call(m) | {"element": "air"}),
    "close_group": (1, call),
    "group_challenge": (2, group_challenge),
    "create_foe": (2, create_foe),
    "change_defense": (0.7, lambda m: foe(m) | {"amount": m.pick(-2, 1)}),
    "reveal_foe": (0.5, foe),
    "dismiss_foe": (0.3, foe),
    "attack": (6, lambda m: foe(m) | attempt(m) | {"element": element(m)}),
    "assess": (1, lambda m: foe(m) | attempt(m) | m.maybe(0.7, difficulty=6)),
    "foe_attack": (1.5, lambda m: foe(m) | on(m, damage=2)),
    "roll": (
        1,
        lambda m: m.pick(
            {"expression": "(C+1)d4", "character": m.who()},
            {"expression": m.secretly("2d6", "d20+1"), "secret": True},
        ),
    ),
    "correct_roll": (7, correct_roll),
    "settle_mistake": (1.5, settle_mistake),
    "spend_dissonance": (0.7, lambda m: {"amount": 1}),
    "adjust": (
        1,
        lambda m: {"character": m.who(), "path": "fire.charge", "value": m.number(0, 1)},
    ),
}
