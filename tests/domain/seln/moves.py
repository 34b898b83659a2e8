"""Random moves for Seln Alora. Many are refused, as at any table."""

HOUSE = ("trust_players", "one_health_a_hit", "no_charge_from_standard", "storyteller_advances")
RULES = [{}, {"compensation_ki_sessions": 2, **dict.fromkeys(HOUSE, True)}]
ELEMENTS = ("air", "water", "earth", "fire")
ROLLS = ("challenge_rolled",)


def character(m, hidden):
    choose = m.secretly if hidden else m.pick
    return {
        "ki": {element: choose(6, 8, 10) for element in ELEMENTS},
        "attributes": {element: choose(0, 1, 3) for element in ELEMENTS},
        "circle": m.number(2, 3),
        "chakra": {"fire": 2},
        "health": m.number(2, 4),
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
        **m.maybe(0.2, boss=m.chance(0.5)),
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
    return {named_by: m.pick("Wounded", "Dazed"), "severity": 2, holds: {element(m): 1}} | timed(m)


def timed(m):
    return m.pick({}, {}, {"rounds": m.number(1, 2)}, {"until": m.pick("next_turn", "scene_end")})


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


def held(m, key, field, test=lambda terms: True, whose="character"):
    """A character who has something under `key`, with its name; or else a try that is refused."""
    having = [(s["id"], n) for s in m.seen["characters"] for n, t in s[key].items() if test(t)]
    return dict(zip((whose, field), m.pick(*having or [(m.who(), "Staff")]), strict=True))


def actor(m):
    return m.pick(m.who(), foe(m)["foe"])


def link(m, name, after=()):
    kind = m.pick("challenge", "challenge", "challenge", "time", "participation")
    hidden = bool(after) and m.chance(0.4)
    terms = {"penalty": 2} if kind == "participation" else {}
    if kind == "challenge":
        terms = m.pick(stakes(m), stakes(m), {}) | m.maybe(0.8, element=element(m))
    name = m.secretly(f"Old {name}", f"New {name}") if hidden else name
    return {"name": name, "kind": kind, "after": list(after), "hidden": hidden, **terms}


def chain(m):
    door = link(m, "Door", ["Wall", "Gate"])
    links = [link(m, "Wall"), link(m, "Gate"), door, link(m, "Stair", [door["name"]])]
    return {"name": m.pick("Vault", "Tower"), "links": links}


def on_chain(m):
    return {"chain": m.pick(*[chain["id"] for chain in m.seen["chains"]] or ["Vault"])}


def take_link(m):
    links = [(c["id"], n) for c in m.seen["chains"] for n in c["links"] if n["state"] == "open"]
    id, link = m.pick(*links or [("Vault", {"name": "Wall", "kind": "time"})])
    fields = {"character": m.who()}
    if link["kind"] == "challenge":
        fields = attempt(m) | {"element": link["element"] or element(m)}
    return {"chain": id, "link": link["name"], **fields}


def restrain(m):
    cause = m.pick({"entry": m.entry(*ROLLS, "foe_attacked")}, {"result": m.pick(14, 20)})
    return {"who": actor(m), "element": element(m), "severity": m.pick(0, 8), **cause}


def free_ally(m):
    restrained = held(m, "conditions", "condition", lambda terms: "binds" in terms, "target")
    return restrained | attempt(m)


NIGHT = {
    "start_encounter": (3, lambda m: m.maybe(0.3, characters=[m.who()])),
    "start_turn": (2, lambda m: {"who": actor(m)}),
    "next_round": (3, lambda m: {}),
    "leave_encounter": (0.4, lambda m: {"character": m.who()}),
    "end_encounter": (0.5, lambda m: {}),
    "create_chain": (2.5, chain),
    "take_link": (9, take_link),
    "leave_link": (1.5, lambda m: {"character": m.who()}),
    "add_links": (0.7, lambda m: on_chain(m) | {"links": [link(m, "Roof", ["Gate"])]}),
    "worsen_chain": (1, lambda m: on_chain(m) | {"penalty": 1}),
    "end_chain": (0.4, on_chain),
    "give_item": (1.5, lambda m: {"character": m.who(), "name": "Spear", "count": 2, "bonus": 2}),
    "pass_item": (1, lambda m: held(m, "items", "item") | {"target": m.who()}),
    "remove_item": (0.7, lambda m: held(m, "items", "item") | {"count": m.number(1, 2)}),
    "learn_art": (1.5, lambda m: on(m, name="Gale Step", bonus=1, free=True)),
    "sync_owned": (3, lambda m: held(m, m.pick("arts", "items"), "name") | {"element": "fire"}),
    "use_art": (2, lambda m: held(m, "arts", "art")),
    "describe": (0.3, lambda m: {"character": m.who(), "clan": "Heron", "clear": ["path"]}),
    "add_chakra": (0.3, on),
    "raise_attribute": (0.3, on),
    "raise_charge_limit": (0.3, on),
    "raise_limit": (0.3, lambda m: {"character": m.who(), "counter": m.pick("health", "aura")}),
    "heal": (1, lambda m: {"character": m.who(), "amount": 2, **m.maybe(0.5, counter="aura")}),
    "wound": (0.8, lambda m: on(m, **m.maybe(0.5, severity=3))),
    "treat": (0.7, lambda m: held(m, "conditions", "condition") | {"amount": m.pick(1, 30)}),
    "downtime": (0.5, lambda m: {"seasons": 1, "convalescing": [m.who()]}),
    "restrain": (3, restrain),
    "free_ally": (4, free_ally),
    "inflict_on_foe": (1.5, lambda m: foe(m) | {"condition": "Blinded"} | timed(m)),
    "cure_foe": (1, lambda m: foe(m) | {"condition": "Blinded"}),
    "prepare_foe": (1, lambda m: create_foe(m) | {"name": "Bandit"}),
    "summon_foe": (1.5, lambda m: {"foe": "Bandit"} | m.pick({"count": 2}, {"hidden": True}, {})),
    "prepare_chain": (0.7, chain),
    "start_chain": (1, lambda m: {"chain": m.pick("Vault", "Tower")}),
    "prepare_call": (0.7, lambda m: call_challenge(m) | {"label": "shift the boulder"}),
    "post_call": (1, lambda m: {"call": "boulder"}),
    "discard": (0.4, lambda m: {"name": m.pick("Bandit", "Vault", "boulder")}),
}
MOVES = {
    **NIGHT,
    "advance": (0.4, lambda m: {"character": m.who()}),
    "mark_element": (0.4, lambda m: on(m, aspect=m.pick("light", "dark", None))),
    "grant_boon": (0.6, lambda m: on(m, boon="Ember Heart", bonus=1, **timed(m))),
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
    "damage": (1, lambda m: {"character": m.who(), "amount": m.number(1, 9)}),
    "change_counter": (
        0.5,
        lambda m: {"character": m.who(), "counter": m.pick("Pressure", "aura"), "amount": 1},
    ),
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
