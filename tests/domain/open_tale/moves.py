"""Random moves for Open Tale."""

RULES = [{}, {"trust_players": True}]
ATTRIBUTES = ("strength", "dexterity", "volition", "perception")
MARKS = ("Poisoned", "Dazed")


def character(m, hidden):
    # What a hidden character's blows are made of shows in the damage that they deal.
    told = {name: m.number(1, 4) for name in ("strength", "dexterity", "magicy")}
    choose = m.secretly if hidden else m.pick
    return {"attributes": told | {name: choose(1, 2, 3) for name in ("volition", "motion")}}


def on(m, **fields):
    return {"character": m.who(), **fields}


def roll(m):
    return on(
        m,
        **m.maybe(0.1, modifier=m.pick("advantage", "disadvantage")),
        **m.maybe(0.15, badge=True),
        **m.maybe(0.2, dice=[m.number(1, 6), m.number(1, 6)]),
    )


def dc(m):
    hidden, least = m.chance(0.4), m.pick(6, 9, 12)
    return {"dc": least + m.secretly(0, 1) * hidden, "hidden_dc": hidden}


def several(m, most=3):
    return list(dict.fromkeys(m.who() for _ in range(m.number(1, most))))


def aimed(m):
    fields = roll(m) | {"targets": several(m), **m.maybe(0.2, equipment=["Staff"])}
    fields |= m.maybe(0.2, range="long", distances=[m.number(2, 8)], aligned=m.chance(0.7))
    if fields["character"] in m.unseen:
        fields["dice"] = [m.number(1, 6), m.number(1, 6)]
    return fields


def marked(m):
    marks = [(sheet["id"], mark) for sheet in m.seen["characters"] for mark in sheet["marks"]]
    who, mark = m.pick(*marks or [(m.who(), MARKS[0])])
    return {"character": who, "mark": mark}


def call(m):
    return {"call": m.pick(*[call["call"] for call in m.seen["calls"]] or [1])}


def tie(m):
    order = (m.seen["combat"] or {}).get("order", [])
    tied = [c["character"] for c in order if [o["score"] for o in order].count(c["score"]) > 1]
    return {"characters": tied[::-1] or [m.who(), m.who()]}


def start_combat(m):
    fields = {"characters": several(m, 4), **m.maybe(0.3, surprised=[m.who()])}
    return fields | m.maybe(0.3, dice=[3, m.number(3, 4)] * len(fields["characters"]))


def apply_skill(m):
    effect = m.pick({"effect": "damage"}, {"effect": "healing", "divisor": 3}, {"mark": "Dazed"})
    return {"entry": m.entry("skill_used"), **effect, **m.maybe(0.3, against="resolve")}


MOVES = {
    "level_up": (1, on),
    "set_attribute": (2, lambda m: on(m, attribute=m.pick(*ATTRIBUTES), value=m.number(1, 5))),
    "equip": (3, lambda m: on(m, item="Staff", attack_power=m.number(0, 2), magical_power=2)),
    "unequip": (1, lambda m: on(m, item="Staff")),
    "grant_badge": (4, on),
    "damage": (2, lambda m: on(m, amount=m.number(1, 9))),
    "heal": (1, lambda m: on(m, amount=m.number(1, 9), reason="a night's rest")),
    "inflict_mark": (3, lambda m: on(m, mark=m.pick(*MARKS), level=m.number(6, 11))),
    "remove_mark": (1, marked),
    "challenge": (
        7,
        lambda m: roll(m) | {"attribute": m.pick(*ATTRIBUTES)} | m.pick(dc(m), dc(m), {}),
    ),
    "call_challenge": (
        3,
        lambda m: {"label": "climb a tree", **dc(m), **m.maybe(0.5, characters=several(m, 2))},
    ),
    "answer_challenge": (6, lambda m: roll(m) | call(m)),
    "withdraw_challenge": (1, call),
    "surprise": (3, lambda m: {"ambushers": [m.who()], "unaware": [m.who()]}),
    "start_combat": (5, start_combat),
    "roll_initiative": (4, lambda m: roll(m) | m.maybe(0.2, surprised=True)),
    "break_tie": (3, tie),
    "next_turn": (7, lambda m: {}),
    "move": (2, roll),
    "leave_combat": (1, on),
    "end_combat": (1, lambda m: {}),
    "attack": (8, lambda m: aimed(m) | {"attribute": m.pick("strength", "dexterity")}),
    "drink_potion": (3, lambda m: roll(m) | m.maybe(0.5, **marked(m))),
    "overcome_mark": (4, lambda m: roll(m) | marked(m)),
    "recover": (3, roll),
    "use_skill": (
        4,
        lambda m: aimed(m) | {"skill": "Surge", "attribute": m.pick("strength", "magicy")},
    ),
    "apply_skill": (4, apply_skill),
}
