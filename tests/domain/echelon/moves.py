"""Random moves for Echelon."""

RULES = [{}, {"trust_players": True}]
SKILLS = ("Brawn", "Wits")


def character(m, hidden):
    secretive = not hidden and m.seen["running"] and m.chance(0.7)
    choose = m.secretly if hidden or secretive else m.pick
    skills = {name: {"tier": choose(1, 2, 3), "bonus": choose(0, 1)} for name in SKILLS}
    return {"skills": skills, "hidden_tiers": secretive}


def is_secret(m, id):
    return all(sheet["hidden_tiers"] for sheet in m.seen["characters"] if sheet["id"] == id)


def skilled(m):
    who = m.who()
    choose = m.secretly if is_secret(m, who) else m.pick
    return {"character": who, "skill": choose(*SKILLS, None), **m.maybe(0.3, action="leaping")}


def tier(m):
    hidden = m.chance(0.4)
    return {"tier": (m.secretly if hidden else m.pick)(1, 2, "advanced"), "hidden": hidden}


def set_skill(m):
    who = m.who()
    choose = m.secretly if is_secret(m, who) else m.pick
    return {"character": who, "skill": m.pick(*SKILLS), "tier": choose(1, 2, 4)}


def on(m, *, rolled=False, **fields):
    fitting = [c for c in m.seen["challenges"] if bool(c["roll"]) == rolled]
    return {"challenge": fitting[0]["challenge"] if fitting else 1, **fields}


def own_part(m):
    parts = [p for c in m.seen["challenges"] if not c["roll"] for p in c["parts"] if p["character"]]
    who = m.pick(*parts)["character"] if parts else m.who()
    return on(m, character=who)


def circumstance(m):
    side = m.pick("targets", "targets", "challengers")
    return {"value": m.number(-2, 3), "reason": m.secretly("rain", "an old debt"), "side": side}


def dice(m, hidden):
    """Each hidden die's total is public, so two of them must fall alike whatever the secrets."""
    faces = [m.number(1, 4) for _ in hidden]
    return {"dice": faces} if sum(hidden) > 1 or m.chance(0.25) else {}


def challenge(m):
    challengers = m.pick([skilled(m)], [skilled(m), skilled(m)], [tier(m)])
    targets = [m.pick(tier(m), tier(m), skilled(m))]
    parts = challengers + targets
    return {
        "goal": "Open the gate",
        "challengers": challengers,
        "targets": targets,
        **m.maybe(0.3, circumstances=[circumstance(m)]),
        **m.maybe(0.3, narration="It swings wide"),
        **dice(m, [p["hidden"] if "tier" in p else is_secret(m, p["character"]) for p in parts]),
    }


def roll(m):
    parts = next((c["parts"] for c in m.seen["challenges"] if not c["roll"]), [])
    return on(m, **dice(m, [part["hidden"] for part in parts]))


def declare(m):
    return {"goal": "Cross the ford", **m.pick(skilled(m), skilled(m), {"stakes": "The horses"})}


MOVES = {
    "set_skill": (4, set_skill),
    "remove_skill": (0.7, lambda m: {"character": m.who(), "skill": m.pick(*SKILLS)}),
    "reveal_skills": (0.7, lambda m: {"character": m.who()}),
    "declare_challenge": (7, declare),
    "change_goal": (1, lambda m: on(m, goal="Cross unseen")),
    "set_stakes": (3, lambda m: on(m, stakes="The map")),
    "add_circumstance": (3, lambda m: on(m, **circumstance(m))),
    "assist": (5, lambda m: on(m, **skilled(m), **m.maybe(0.2, side="targets"))),
    "oppose": (3, lambda m: on(m, **skilled(m), **m.maybe(0.2, hidden=True))),
    "choose_skill": (2, lambda m: own_part(m) | {"skill": m.pick(*SKILLS)}),
    "leave_challenge": (1, own_part),
    "set_difficulty": (7, lambda m: on(m, **tier(m), **m.maybe(0.2, side="challengers"))),
    "roll_challenge": (12, roll),
    "challenge": (10, challenge),
    "narrate_scene": (3, lambda m: on(m, rolled=True, narration="Spray everywhere")),
    "withdraw_challenge": (1, on),
}
