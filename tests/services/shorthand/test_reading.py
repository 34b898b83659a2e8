from dataclasses import replace

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.services.engine.codec import codec_of
from kiledger.services.shorthand import Known, grammar_of

CAST = {"mei": "Mei", "tao": "Tao", "orin": "O'Rin", "wen": "Old Man Wen", "fb": "Firebrand"}
KNOWN = Known(
    {
        "character": CAST | {"dan": "Dan", "daniel": "Daniel", "wu": "Dr. Wu"},
        "thing": {"warden_9": "Stone Warden"},
        "member": {"m2": "Ana"},
    }
)
KI = {"air": 8, "water": 10, "earth": 8, "fire": 6}
MEI_FIRE = {"character": "mei", "element": "fire"}


def parse(text, known=KNOWN):
    return grammar_of("seln").parse(text, known)


def command(type, **fields):
    return codec_of("seln").command({"type": type, **fields})


def challenge(**fields):
    return command("challenge", **MEI_FIRE, **fields)


def create(name="Lin", **fields):
    return command("create_character", name=name, ki=KI, **fields)


READINGS = {
    "challenge Mei fire vs 15 dice 7 6": challenge(difficulty=15, dice=[7, 6]),
    "challenge mei fire 15, dice=7,6": challenge(difficulty=15, dice=[7, 6]),
    "challenge Mei fire vs. 15 dice: 7 and 6.": challenge(difficulty=15, dice=[7, 6]),
    "challenge Mei fire bonus +2": challenge(bonuses=[{"value": 2}]),
    "challenge Mei fire bonus – 2 from rain bonus art 1 bonus ki": challenge(
        bonuses=[{"value": -2, "source": "rain"}, {"value": 1, "category": "art"}], bonus_ki=True
    ),
    "challenge Mei fire thrown 2d8 + 1D6 dice 1 2 3": challenge(thrown=[8, 8, 6], dice=[1, 2, 3]),
    "challenge Mei fire against Tao air": challenge(against={"character": "tao", "element": "air"}),
    "challenge Mei fire against 12": challenge(against={"entry": 12}),
    "challenge Mei fire to rally the standard vs 9": challenge(
        label="rally the standard", difficulty=9
    ),
    "challenge Mei fire to force the door open": challenge(label="force the door open"),
    "boost Mei, Tao fire": command("boost", characters=["mei", "tao"], element="fire"),
    "boost Mei and old man wen fire 2": command(
        "boost", characters=["mei", "wen"], element="fire", steps=2
    ),
    "group earth vs 12 with Mei dice 4 4, Tao": command(
        "group_challenge",
        element="earth",
        difficulty=12,
        participants=[{"character": "mei", "dice": [4, 4]}, {"character": "tao"}],
    ),
    "group earth 12 Mei without Sword, Tao bonus +1 to lift it": command(
        "group_challenge",
        element="earth",
        difficulty=12,
        label="lift it",
        participants=[
            {"character": "mei", "without": ["Sword"]},
            {"character": "tao", "bonuses": [{"value": 1}]},
        ],
    ),
    "call earth vs 11 hidden difficulty hint likely to “shift the boulder”": command(
        "call_challenge",
        element="earth",
        difficulty=11,
        secrecy="hidden_difficulty",
        hint="likely",
        label="shift the boulder",
    ),
    "Correct_Roll #12 missed-break because it was still Broken.": command(
        "correct_roll", entry=12, mistake="missed_break", reason="it was still Broken."
    ),
    "create Lin ki air 2d8, water 2D10, earth d8, fire 6": create(),
    "create Lin air 3d8 water 3d10 earth 3d8 fire 3d6": create(circle=3),
    "create The Hidden One hidden ki air 8 water 10 earth 8 fire 6": create(
        "The Hidden One", hidden=True
    ),
    "create Rat 2 player ana air 8 water 10 earth 8 fire 6": create("Rat 2", player="m2"),
    "foe Fire Drake any 9 swaps air 8 fire 9, earth 7": command(
        "create_foe",
        name="Fire Drake",
        defenses={"any": 9},
        swaps=[{"air": 8, "fire": 9}, {"earth": 7}],
    ),
    "attack Mei stone fire": command("attack", **MEI_FIRE, foe="warden_9"),
    "boon Mei Heart of Fire +1": command(
        "grant_boon", character="mei", boon="Heart of Fire", bonus=1
    ),
    "roll 2d6 + 1 Mei": command("roll", expression="2d6 + 1", character="mei"),
    "note private Wen lies; “trust me”, he said.": command(
        "note", private=True, text="Wen lies; “trust me”, he said."
    ),
    'note "Run" she said': command("note", text='"Run" she said'),
    "note: text me, it's 3 - 4": command("note", text="text me, it's 3 - 4"),
    "bookmark Wine, song and 3 duels.": command("bookmark", title="Wine, song and 3 duels"),
    "adjust Mei fire.charge 1": command("adjust", character="mei", path="fire.charge", value=1),
    "adjust Mei fire.aspect none it faded": command(
        "adjust", character="mei", path="fire.aspect", value=None, reason="it faded"
    ),
    "adjust dissonance 3": command("adjust", path="dissonance", value=3),
    'adjust order ["air", "fire"]': command("adjust", path="order", value=["air", "fire"]),
    '{"type": "undo"}': command("undo"),
}


@pytest.mark.parametrize(("text", "meant"), READINGS.items())
def test_a_line_is_read_as_meant(text, meant):
    assert parse(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        "/boost Mei fire",
        "!BOOST  MEI\tFIRE.",
        "boost fire Mei",
        "boost “Mei”, Fire!",
        "boost me fire",
    ],
)
def test_case_spacing_and_punctuation_are_forgiven(text):
    assert parse(text) == command("boost", **MEI_FIRE)


@pytest.mark.parametrize(
    ("name", "id"),
    [("O’Rin", "orin"), ("dan", "dan"), ("dani", "daniel"), ("Dr Wu", "wu"), ("old man", "wen")],
)
def test_a_whole_name_beats_the_start_of_another(name, id):
    assert parse(f"advance {name}.").character == id


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("challenge fire", challenge()),
        ("aid Tao air", command("aid", character="mei", target="tao", element="air")),
        ("boost Tao fire", command("boost", character="tao", element="fire")),
        ("sync fire art Palm +1", parse("sync Mei fire art Palm +1")),
        ("roll 2d6", parse("roll 2d6 Mei")),
    ],
)
def test_a_players_own_character_is_the_default(text, meant):
    assert parse(text, replace(KNOWN, own="mei")) == meant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no command"),
        ("bost Mei fire", "Did you mean boost?"),
        ("end", "end scene or end session"),
        ("Tao boosts Mei air", "Did you mean boost Mei air?"),
        ("Mei fire vs 12", "A line begins with its command"),
        ("call Mei water vs 13 hidden", "Did you mean hidden difficulty or hidden outcome?"),
        ("spend Mei 1 fire charge", '"charge" has no place here. For example'),
        ("challenge Mei fire vs 9 4 5", "Put dice before the faces"),
        ("grade vs 12", "needs entry (an entry's number)"),
        ("boost Mie fire", "Did you mean Mei?"),
        ("boost Mei fier", "Did you mean fire?"),
        ("boost Mei", "needs element"),
        ("boost Mei fire please", '"please" has no place'),
        ("advance Da", "Dan (dan) or Daniel"),
        ("challenge Mei fire vs ten", 'whole number, not "ten"'),
        ("challenge Mei fire vs 1.5", 'not "1.5"'),
        ("challenge Mei fire vs 10 vs 12", "given twice"),
        ("challenge Mei fire vs 10 dcie 4 4", "Did you mean dice?"),
        ("challenge Mei fire to open gate 3", "quotes"),
        ("challenge Mei fire to climb penalti 2", "Did you mean penalty?"),
        ('challenge Mei fire to "climb vs 10', "not closed"),
        ("challenge Mei fire thrown 999d8", "100 dice at most"),
        ("create Lin level 3 air 8", 'no field "level"'),
        ("create Hidden Blade air 8", "could be a keyword"),
        ("create Lin ki air 8 air 10", "air is given twice"),
        ("create Lin ki air 7", "one of 6, 8, 10"),
        ("create Lin circle 2 ki air 3d8", "both 2 and 3"),
        ("boon Mei Inner Fire +1", "quotes"),
        ("inflict Mie Wounded 3", "Did you mean Mei?"),
        ("inflict Ol wound 3", "could be short for Old"),
        ("void 12 dependants keep", "Did you mean dependents?"),
        ("void 12 because a slip dependents keep", "quotes"),
        ("note privat Wen lies", "Did you mean private?"),
        ("note Wen lies private", "quotes"),
        ("adjust order [1,", "JSON"),
        pytest.param("group fire 3 " + "Mei " * 900, "too many parts", id="a very long line"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal) as refusal:
        parse(text)
    assert cause in refusal.value.detail


@pytest.mark.parametrize(
    ("text", "attacker", "targets"),
    [
        ("attack Tao strength", "mei", ("tao",)),
        ("attack Tao, Dan strength", "mei", ("tao", "dan")),
        ("attack Mei Tao, Dan strength", "mei", ("tao", "dan")),
        ("attack Tao Dan strength", "tao", ("dan",)),
    ],
)
def test_a_player_may_name_only_their_targets(text, attacker, targets):
    attack = grammar_of("open-tale").parse(text, replace(KNOWN, own="mei"))
    assert (attack.character, attack.targets) == (attacker, targets)


def test_what_shorthand_cannot_say_is_written_as_json():
    note = command("note", text="two\nlines")
    assert grammar_of("seln").write(note, KNOWN).startswith("{")
