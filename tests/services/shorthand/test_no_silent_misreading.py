"""Lines that could lose part of what they say: each has the right values, or is refused."""

from dataclasses import replace

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.core.values import plain
from kiledger.services.shorthand import Known, grammar_of

KNOWN = Known(
    {
        "character": {"mei": "Mei Lin", "tao": "Tao", "wen": "Old Wen"},
        "thing": {"captain_5": "Toll Captain"},
        "member": {"m2": "Ana"},
    },
    party=("mei", "tao"),
    players={"mei": "m2"},
)
PLAYER = replace(KNOWN, own="mei", is_player=True)
BOTH = ["tao", "mei"]
DURATIONS = "for 2 rounds, until next turn, until scene end"


def read(line, system="seln", known=KNOWN):
    said = grammar_of(system).read(line, known)
    fields = {k: list(v) if isinstance(v, tuple) else v for k, v in plain(said.command).items()}
    return fields, said.reason


def refused(line, system="seln", known=KNOWN):
    with pytest.raises(Refusal) as refusal:
        read(line, system, known)
    return refusal.value.detail


RIGHT = {
    "seln": {
        "give Tao and Mei rope": {"characters": BOTH, "name": "rope"},
        "give Tao & Mei rope": {"characters": BOTH, "name": "rope"},
        'inflict Tao, Mei "poisoned"': {"characters": BOTH, "condition": "poisoned"},
        "inflict Mei, Tao poisoned": {"characters": ["mei", "tao"], "condition": "poisoned"},
        "boon Tao, Mei's blessing +1": {"character": "tao", "boon": "Mei's blessing"},
        "inflict Tao Old wound": {"character": "tao", "condition": "Old wound"},
        "give Mei rope": {"character": "mei", "name": "rope"},
        "inflict Mei poisoned": {"character": "mei", "condition": "poisoned"},
        "inflict captain Stunned": {"foe": "captain_5", "condition": "Stunned"},
        "inflict the captain Stunned": {"foe": "captain_5", "condition": "Stunned"},
        "inflict Tao lose a turn": {"condition": "lose a turn", "rounds": None},
        "boon Tao Two Round Kick +1": {"boon": "Two Round Kick", "rounds": None},
        "inflict Tao made a scene": {"condition": "made a scene"},
        "inflict Tao, broken arm": {"character": "tao", "condition": "broken arm"},
        "inflict Tao, Mei Lin dazed each": {"characters": BOTH, "condition": "dazed"},
        "inflict Tao one each": {"condition": "one each"},
        "damage Tao 2 from a dart for each": {"source": "a dart for each"},
        "damage Tao, Mei Lin 2 from one dart each": {"source": "one dart each"},
        "counter Tao stress level 2": {"counter": "stress level", "amount": 2},
        "give Tao, a rope": {"character": "tao", "name": "a rope"},
        "give Tao half plate": {"name": "half plate"},
        "give Mei linen cloth": {"character": "mei", "name": "linen cloth"},
        "Tao learns Old Fist fire": {"character": "tao", "name": "Old Fist"},
        "void 5 turn was skipped": {"reason": "turn was skipped"},
        "downtime for two seasons": {"seasons": 2},
        "give Tao 1,500 silver": {"name": "silver", "count": 1500, "bonus": None},
        "give Tao gold 1,000": {"name": "gold", "count": 1000},
        "counter Tao debt -1,500": {"amount": -1500},
        "damage Tao 2 from 1,000 cuts": {"amount": 2, "source": "1,000 cuts"},
        "roll 2d8 dice 7,6": {"dice": [7, 6]},
        "roll 2d100 dice 10,100": {"dice": [10, 100]},
        "foe attack captain Tao air 12": {"attack": 12},
        "note to self: he lies": {"private": True, "text": "to self: he lies"},
        "note not for players: he lies": {"private": True},
        "note just for me: he lies": {"private": True},
        "note for the DM only: he lies": {"private": True},
        "note for Ana's birthday we ate cake": {"private": False},
        "note For Mei this was a victory": {"private": False},
        "undo the heal was for Tao": {"reason": "the heal was for Tao"},
        "undo because the heal": {"reason": "the heal"},
        "note Tao only has 2 arrows": {"private": False},
        "note Personal effects were found": {"private": False},
        'note "Ana only: a sign on the door"': {"private": False},
        "give the party 20 gold each": {"characters": ["mei", "tao"], "name": "gold", "count": 20},
        'give Tao "bow and arrows"': {"name": "bow and arrows", "count": 1},
        "give Tao canteen of water": {"name": "canteen of water"},
        "captain attacks Mei earth": {"type": "foe_attack", "character": "mei"},
        "grade 12 to 15": {"difficulty": 15},
        "adjust Tao elements.fire.charge to 2": {"value": 2, "reason": None},
    },
    "echelon": {
        "skill Tao Wits to 3": {"skill": "Wits", "tier": 3},
        "difficulty 5 to 4": {"tier": 4},
        "circumstance 5 +2 for Tao's insult": {"side": "targets", "reason": "Tao's insult"},
        "circumstance 5 +2 to Tao it is easy": {"reason": "to Tao it is easy"},
        "circumstance 5 +2 for challengers for Tao": {"side": "challengers", "reason": "for Tao"},
    },
    "open-tale": {
        "mark Tao Poisoned at 3": {"mark": "Poisoned", "level": 3},
        "attack Mei Tao strength": {"character": "mei", "targets": ["tao"]},
        "Mei attacks Tao and Wen strength": {"character": "mei", "targets": ["tao", "wen"]},
    },
}

UNCLEAR = {
    "seln": {
        "give Tao, Mei rope": "write Mei Lin",
        "inflict Tao, Mei poisoned": "write Mei Lin",
        "boon Tao, Mei blessing +1": "write Mei Lin",
        "give Tao Mei rope": "write Mei Lin after a comma",
        "give Tao, Mie rope": "not a character's name",
        "give Tao, Xavier rope": "not a character's name",
        "give Tao, xavier rope": "not a character's name",
        "give Tao, McCoy rope": "not a character's name",
        "inflict Mei Lyn prone": "a slip in the name Mei Lin",
        "roll d20 Tao and Mei": "a second character",
        "whisper Ana and Xavier he lies": 'called "Xavier"',
        "inflict Tao stunned a round": "how long it lasts",
        "inflict Tao stunned one turn 3": "how long it lasts",
        "inflict Toll Captain stunned a few rounds": "how long it lasts",
        "boon Tao haste 2r +1": "how long it lasts",
        "inflict Tao bleeding sev 3": "could stand for severity",
        "inflict Tao bleeding level 2": "could stand for severity",
        "give Tao 1.5k gold": "in figures",
        "give Tao half the gold": "in figures",
        "give Tao $20": "in figures",
        "give Tao potion (2)": "without brackets",
        "give Tao back his spear": "omit it",
        "inflict Tao stunned too": "omit it",
        "chain Heist links Gate then Yard": "part them with a comma",
        "chain Heist links Gate -> Yard": "part them with a comma",
        "give Me rope": "write Mei Lin",
        "give Mei's rope to Tao": "someone is named already",
        "inflict Tao, captain poisoned": "Toll Captain, who needs another line",
        "inflict captain and Tao poisoned": "needs another line",
        "boon Tao blessing +2 from the monk for 2 rounds": "move it earlier",
        "boon Tao blessing +2 for 2 rounds for 3 rounds": "a second duration",
        "boost Tao fire for two rounds": "this command takes none",
        "give Tao 1 500 silver": "looks like a count",
        "foe attack captain Tao air +2": "would replace the attack",
        "foe attack captain Tao air +1d4": "would replace the attack",
        "note for my eyes only he lies": "begin with secret",
        "note he lies (not for players)": "begin with secret",
        "note DM note - he lies": "begin with secret",
        "note Ana only: he lies": "whisper Ana:",
        "note for Ana Wen lies": "whisper Ana:",
        "undo the heal": "may not be that heal",
        "undo Tao's last roll": "may not be that roll",
        "give Tao 3 damage": "would be given as an item",
        "note he lies (Mei only)": "whisper Mei:",
        "give Tao 20 gold and a rope": "a line of its own",
        "give Tao 20 gold with a rope": "a line of its own",
        "give Tao a dozen arrows": "in figures",
        "give Tao 20gp": "in figures",
        "give Tao +20 gold": "a count has no sign",
        "give the party 100 gold between them": "what each one gets",
        "Mei takes 3 damage": "Did you mean damage Mei 3?",
        "captain hits Mei for 3": "Did you mean damage Mei for 3?",
        "Mei loses her nerve": "A line begins with its command",
        "set insight to 2": "Did you mean adjust?",
        "raise attribute Tao fire to 2": "could mean a new total",
    },
    "blows": {
        "suffer Tao, Mei mean": "needs another line",
        "vulnerable Tao for a round": "this command takes none",
    },
    "echelon": {
        "circumstance 5 +2 to the challengers": "write for challengers or for targets",
        "circumstance 5 -2 for Tao": "write for challengers or for targets",
        "skill Tao, Mei Stealth 3": "a second character",
    },
    "open-tale": {
        "equip Tao and Xavier dagger +1": "a second character",
        "mark Tao stunned 2 rounds": "this command takes none",
        "mark Tao, Mei Poisoned 3": "write Mei Lin",
        "set attribute Tao strength +1": "give the total",
        "set attribute Tao strength by 1": 'not "by"',
    },
}


def cases(by_game):
    return [(game, *pair) for game, lines in by_game.items() for pair in lines.items()]


@pytest.mark.parametrize(("system", "line", "meant"), cases(RIGHT))
def test_a_line_has_the_values_that_were_meant(system, line, meant):
    fields, _ = read(line, system)

    assert {name: fields[name] for name in meant} == meant


@pytest.mark.parametrize(("system", "line", "advice"), cases(UNCLEAR))
def test_an_unclear_line_is_refused_with_advice(system, line, advice):
    assert advice in refused(line, system)


LASTING = pytest.mark.parametrize("line", ["boon Tao dazed +2", "inflict Tao dazed"])


@LASTING
@pytest.mark.parametrize(
    ("duration", "rounds", "until"),
    [
        ("for two rounds", 2, None),
        ("(2 rounds)", 2, None),
        ("for one round", 1, None),
        ("for a round", 1, None),
        ("this round", 1, None),
        ("until end of round", 1, None),
        ("until next round", 1, None),
        ("for the scene", None, "scene_end"),
        ("this scene", None, "scene_end"),
        ("for the rest of the scene", None, "scene_end"),
        ("till next turn", None, "next_turn"),
    ],
)
def test_a_duration_that_a_command_can_hold_is_read(line, duration, rounds, until):
    fields, reason = read(f"{line} {duration}")

    name = fields.get("boon") or fields["condition"]
    assert (name, fields["rounds"], fields["until"], reason) == ("dazed", rounds, until, None)


@LASTING
@pytest.mark.parametrize(
    "duration",
    [
        "for 2 turns",
        "for this fight",
        "for the next roll",
        "until end of fight",
        "until Mei's next turn",
        "until the end of next round",
        "for 2-3 rounds",
        "for twelve rounds",
        "for an hour",
        "all scene",
    ],
)
def test_any_other_duration_is_refused_with_those_that_there_are(line, duration):
    assert DURATIONS in refused(f"{line} {duration}")


@pytest.mark.parametrize("attack", ["", "2d6 + 1"])
def test_a_reason_is_not_part_of_an_attacks_dice(attack):
    fields, reason = read(f"foe attack captain Tao air {attack} because he is angry")

    assert (fields["attack"], reason) == ("2d6 + 1" if attack else None, "he is angry")
    assert read("foe Imp any 9 attack 2d6 because he came")[1] == "he came"


def test_a_condition_may_follow_a_comma_as_in_release_1_0():
    assert read("inflict Tao, Broken arm")[0]["condition"] == "Broken arm"


def test_for_still_leads_to_a_reason():
    assert read("boon Tao blessing +2 for saving the child")[1] == "saving the child"


def test_a_player_need_name_nobody_so_part_of_a_name_stays_unclear():
    assert "write Old Wen" in refused("inflict Old wound 3", known=PLAYER)
    assert read("inflict Toll sickness", known=PLAYER)[0]["character"] == "mei"
    assert read("inflict captain stunned", known=PLAYER)[0]["foe"] == "captain_5"


def test_a_player_who_cannot_seal_a_note_is_told_to_whisper():
    assert "whisper it" in refused("note to self: I lied", known=PLAYER)


def test_a_word_of_both_a_characters_name_and_a_foes_picks_neither():
    known = replace(KNOWN, names={**KNOWN.names, "character": {"keeper": "Toll Keeper"}})

    assert "two readings" in refused("inflict Toll Dazed", known=known)


def test_advice_on_dice_ends_with_no_unrelated_example():
    assert "For example" not in refused("roll 2d6 advantage")
