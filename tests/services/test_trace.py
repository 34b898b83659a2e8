FIRE = {"character": "Mei", "element": "fire"}
KI = {"air": 8, "water": 8, "earth": 8, "fire": 8}


def whys(trace):
    return {link["entry"]: link["why"] for link in trace["causes"]}


def test_a_roll_is_traced_to_the_entry_behind_each_die_step_and_bonus(seln):
    seln.do("boost", **FIRE)
    seln.do("challenge", **FIRE)  # uses that Boost up
    seln.do("boost", character="Mei", element="air")
    steps = {
        "2 Boosts": [("boost", FIRE), ("boost", FIRE)],
        "1 Break": [("break", FIRE)],
        "1 Ki locked": [("lock_ki", FIRE)],
        "the Bonus Ki": [("grant_bonus_ki", FIRE)],
        "+3 Aid": [("aid", {"character": "Tao", "target": "Mei", "element": "fire"})],
        "+2 from Staff": [("sync", FIRE | {"category": "equipment", "name": "Staff", "bonus": 2})],
        "the Condition Chill": [
            ("inflict_condition", {"character": "Mei", "condition": "Chill", "breaks": {"fire": 1}})
        ],
        "it follows from this": [("call_challenge", {"element": "fire", "difficulty": 9})],
    }
    expected = {seln.do(t, **f)["number"]: why for why, sent in steps.items() for t, f in sent}

    roll = seln.do("answer_challenge", call=seln.last, character="Mei", bonus_ki=True)

    assert (
        whys(seln.trace(roll["number"])) == {2: "2 Fire Ki, d6 at rest, +2 from Drive"} | expected
    )


def test_a_boost_that_was_voided_before_the_roll_is_no_cause(seln):
    kept, voided = (seln.do("boost", **FIRE)["number"] for _ in range(2))
    seln.do("void", entry=voided)

    causes = whys(seln.trace(seln.do("challenge", **FIRE)["number"]))

    assert kept in causes
    assert voided not in causes


def test_only_the_storyteller_is_told_what_depends_on_an_entry(seln, ana):
    broken = seln.do("break", **FIRE)["number"]
    seln.do("challenge", character="Tao", element="fire")
    roll = ana.do("challenge", **FIRE)

    (link,) = seln.trace(broken)["dependents"]

    assert (link["entry"], link["text"]) == (roll["number"], roll["text"])
    assert ana.trace(broken)["dependents"] == []


def test_a_trace_does_not_point_the_table_at_a_sealed_entry(seln, ana):
    seln.do("create_character", name="Shade", ki=KI, hidden=True)
    seln.do("boost", character="Shade", element="air")
    seln.do("reveal", character="Shade")

    roll = seln.do("challenge", character="Shade", element="air")["number"]

    assert (len(seln.trace(roll)["causes"]), ana.trace(roll)["causes"]) == (2, [])


def test_a_boost_that_a_void_gave_back_is_traced_to_where_it_came_from(seln):
    seln.do("boost", **FIRE)
    seln.do("challenge", **FIRE)
    boost, ki = (seln.do(type, **FIRE)["number"] for type in ("boost", "grant_bonus_ki"))
    seln.do("challenge", **FIRE, bonus_ki=True)
    undo = seln.do("undo")["number"]

    causes = whys(seln.trace(seln.do("challenge", **FIRE, bonus_ki=True)["number"]))

    del causes[2]
    assert causes == {boost: "1 Boost", ki: "the Bonus Ki", undo: "1 Boost, the Bonus Ki"}


def test_a_roll_against_a_defense_is_traced_to_what_made_that_defense(seln):
    seln.do("create_foe", name="Eel", defenses={"any": 9}, attack="2d6")
    seln.do("boost", **FIRE)  # neither a Boost nor Aid counts in a Defense
    seln.do("aid", character="Tao", target="Mei", element="fire")
    broken = seln.do("break", **FIRE)["number"]

    attack = seln.do("foe_attack", foe="Eel", **FIRE)
    contest = seln.do("challenge", character="Tao", element="fire", against={"character": "Mei"})

    for roll in (attack, contest):
        since = {n: why for n, why in whys(seln.trace(roll["number"])).items() if n > 4}
        assert since == {broken: "1 Break in Mei's Defense"}
