"""Lines as people type them: each is read as its plain form is, or refused with its cause."""

from dataclasses import replace

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.services.shorthand import Known, grammar_of

from .conftest import KI

KNOWN = Known(
    {
        "character": {"mei": "Mei", "tao": "Tao", "zoe-jager": "Zoë Jäger", "theo": "Theo"}
        | {"meisha": "Meisha", "rat": "Giant Rat", "mark": "Mark", "tom": "Tom"},
        "thing": {"warden_9": "Jade Warden", "bandit-2_9": "Bandit 2"},
        "member": {"m2": "Ana", "m3": "Ben"},
    },
    party=("mei", "tao"),
)

ALIKE = {
    "seln": {
        "Mei rolls earth vs 12": "challenge Mei earth vs 12",
        "Mark rolls earth": "challenge Mark earth",
        "roll Mei earth vs 12": "challenge Mei earth vs 12",
        "/r Mei earth dc 12 rolled 8 7": "challenge Mei earth vs 12 dice 8 7",
        "/r 2d6+1": "roll 2d6+1",
        "Tao aids Mei with air": "aid Tao Mei air",
        "challenge Mei fire vs 10 +2 dice 4+4": "challenge Mei fire vs 10 bonus 2 dice 4 4",
        "challenge Mei fire +2": "challenge Mei fire bonus 2",
        "challenge Mei fire dice 8 7 +2": "challenge Mei fire bonus 2 dice 8 7",
        "challenge Mei fire dice 8 + 7 + 2": "challenge Mei fire dice 8 7 2",
        "challenge Mei fire vs 12 to climb +2 dice 5 5": (
            'challenge Mei fire vs 12 bonus 2 dice 5 5 to "climb"'
        ),
        "challenge Mei fire -1 for rain DC 9": "challenge Mei fire vs 9 bonus -1 from rain",
        "challenge Mei fire bonus weapon 2": "challenge Mei fire bonus equipment 2",
        "challenge Mei fire vs 9 secret dc": "challenge Mei fire vs 9 hidden difficulty",
        "challenge Mei fire to search for traps": 'challenge Mei fire to "search for traps"',
        "attack Mei Warden with fire": 'attack Mei "Jade Warden" fire',
        "Mei attacks the Warden with fire": 'attack Mei "Jade Warden" fire',
        "Warden attacks Mei earth": 'foe attack "Jade Warden" Mei earth',
        "foe attack Warden at Mei with earth": 'foe attack "Jade Warden" Mei earth',
        "boost Zoe fire": 'boost "Zoë Jäger" fire',
        "boost jager fire": 'boost "Zoë Jäger" fire',
        "boost Mei's fire": "boost Mei fire",
        "cure Mei’s Dazed": "cure Mei Dazed",
        'inflict Zoe "Dazed"': 'inflict "Zoë Jäger" Dazed',
        "inflict Mei with Dazed": "inflict Mei Dazed",
        "damage Mei 2 because trap": "damage Mei 2 from trap",
        "damage Mei 2 for trap": "damage Mei 2 from trap",
        "damage Mei for 2": "damage Mei 2",
        "damage 2 to Mei": "damage Mei 2",
        "counter Mei pressure by 2": "counter Mei pressure 2",
        "compensate everyone 1": "compensate Mei, Tao 1",
        "boost the party fire": "boost Mei, Tao fire",
        "new scene The Docks": 'end scene "The Docks"',
        "bookmark Fight for the bridge": 'bookmark "Fight for the bridge"',
        "reveal Bandit": 'reveal foe "Bandit 2"',
        f"create Lin for Ben {KI}": f"create Lin player Ben {KI}",
        f"create Lin with {KI} Insight 2": f"create Lin {KI} attributes air 2",
        f"create Shade secret {KI}": f"create Shade hidden {KI}",
        f"create Secret Agent {KI}": f'create "Secret Agent" {KI}',
        f"create Deep Secret {KI}": f'create "Deep Secret" {KI}',
        "rename Mei as Lin": "rename Mei to Lin",
        "sync Mei fire weapon Sword +1": "sync Mei fire equipment Sword +1",
        "correct 5 wrong dice 5 5": "correct 5 wrong dice dice 5 5",
        "correct 5 wrong difficulty 12": "correct 5 wrong difficulty value 12",
        "correct 5 too many dice 2": "correct 5 too many dice count 2",
        "correct 5 forgot +2": "correct 5 missed bonus bonus 2",
        "note secret Wen lies": "note private Wen lies",
        "note Hidden: Wen lies": "note private Wen lies",
        "note gm only: Wen lies": "note private Wen lies",
        "note (secret) Wen lies": "note private Wen lies",
        "note the door is hidden": 'note "the door is hidden"',
        "secret note Wen lies": "note private Wen lies",
        "damage Mei 2 because of the fall": "damage Mei 2 from the fall",
        "boon Mei Tao's Blessing +1": 'boon Mei "Tao\'s Blessing" +1',
        'note "Hidden Blade: a rumour"': '{"type": "note", "text": "Hidden Blade: a rumour"}',
        "note keep it secret": 'note "keep it secret"',
        "inflict Mei is Scared": "inflict Mei Scared",
        "cure Mei of Dazed": "cure Mei Dazed",
        "new scene called The Docks": 'end scene "The Docks"',
        "create Lin air 8, water 8, earth 8 and fire 8": f"create Lin {KI}",
        "boon Mei Gift from the Gods +1": 'boon Mei "Gift from the Gods" +1',
        "inflict Mei marked for death 3": 'inflict Mei "marked for death" 3',
        "inflict Mei Knocked down 2": 'inflict Mei "Knocked down" 2',
        "inflict Mei locked in 2": 'inflict Mei "locked in" 2',
        "rename Mei 101 Nights": 'rename Mei "101 Nights"',
        "flag 5 2 dice were missing": 'flag 5 "2 dice were missing"',
        "damage Mei 2 from 3 arrows": 'damage Mei 2 from "3 arrows"',
        "call earth vs 9 to keep it hidden": 'call earth vs 9 to "keep it hidden"',
        "roll 2d6 private": "roll 2d6 secret",
        "roll 2d6 to stay hidden": 'roll 2d6 to "stay hidden"',
    },
    "blows": {
        "Mei strikes the Warden Traps mean": 'strike Mei "Jade Warden" Traps mean',
        "lose hold Mei 1 from the fall": "lose hold Mei 1 because the fall",
        "opposition Ghost with Chill secret": "opposition Ghost hidden with Chill",
        "reveal Warden": 'reveal opposition "Jade Warden"',
    },
    "echelon": {
        "difficulty 5 Difficult": "difficulty 5 difficult",
        "difficulty 5 Tier 4": "difficulty 5 4",
        "difficulty 5 d10 the gate private": 'difficulty 5 4 "the gate" hidden',
        "create Ira skills Brawn d8 +1, Wits tier 2": "create Ira skills Brawn 3 +1, Wits 2",
        "Tao assists 5 with Craft": "assist 5 Tao Craft",
        "assist 5 Tao using Craft": "assist 5 Tao Craft",
        "oppose 5 Tao with Craft secretly": "oppose 5 Tao Craft hidden",
        "circumstance 5 +2 for the rain": "circumstance 5 +2 because the rain",
        "create Jun skills Craft 2 and Lore 3": "create Jun skills Craft 2, Lore 3",
        "roll 5 rolled 3+3+3": "roll 5 dice 3 3 3",
    },
    "open-tale": {
        "Mei attacks the Rat with strength": 'attack Mei at "Giant Rat" strength',
        "equip Mei with Sword +2": "equip Mei Sword +2",
        "roll Mei strength against 12 with advantage": "challenge Mei strength vs 12 advantage",
        "roll Mei strength vs 12 secret dc": "challenge Mei strength vs 12 hidden dc",
    },
    "alyria": {
        "Mei rolls insight dc 3 hidden": "challenge Mei insight vs 3 secret",
        "create Vane characteristics Blade for Hire 1": (
            'create Vane characteristics "Blade for Hire" 1'
        ),
        "call Mei Insight 2": "call Mei insight vs 2",
    },
}

UNCLEAR = {
    "seln": {
        'attack "Bandit 2" Mei earth': (
            'attack Mei "Bandit 2" earth or foe attack "Bandit 2" Mei earth?'
        ),
        "foe attack Mei Warden earth": 'or attack Mei "Jade Warden" earth',
        "Mei heals Tao fire": "A line begins with its command",
        "inflict Mei Wounded 2d4x10": '"2d4x10" looks like an amount',
        "inflict Mei Cut from the fall": "write because",
        "foe 3 Bandits any 9": '"3" looks like a count',
        "foe Bandits x3 any 9": '"x3" looks like an amount',
        f"create Lin for Bob {KI}": 'no member called "Bob"',
        "boost Xavier fire": 'no character called "Xavier"',
        "boost xavier fire": 'no character called "xavier"',
        "damage Xavier 2": 'no character called "Xavier"',
        "inflict Xavier Wounded": 'no character called "Xavier"',
        "roll Mei earth vs twelve": 'not "twelve"',
        "roll Mei erth vs 12": "Did you mean earth?",
        "challenge Mei fire vs 10 +2 5 5": "Put dice before the faces",
        "challenge Mei fire vs 9 secret": "hidden difficulty or hidden outcome?",
        "challenge Mei fire vs 9 to sneak private": "quotes",
        "challenge Mei fire because it is wet dc 12": "move it earlier",
        "boost Mei fire because tea 2": "move it earlier",
        "counter Mei pressure to 3": 'not "to"',
        "note Wen lies (gm only)": "secrecy",
        "note Wen lies, secret": "secrecy",
        "end scene for the night": "write because",
        "note Wen lies. Secret.": "secrecy",
        "note Wen lies - gm only": "secrecy",
        'note "gm only: Wen lies"': "put it before the quotes",
        'note "secret Wen lies"': "put it before the quotes",
        "inflict Mei, Xavier Dazed": '"Xavier" is not a character',
        "inflict Mei and Xavier Dazed": '"Xavier" is not a character',
        "inflict Mei Tao Dazed": "could be a second character",
        "damage Mei, Xavier 2": 'no character called "Xavier"',
        "inflict Mei Burnt (2)": "looks like an amount",
        f"create Lin for bob {KI}": "no member is called that",
        f"create Lin as an npc {KI}": '"npc" could be a keyword',
        f"create Lin {KI} charge limit air -1": "air in charge limit must be at least 0",
        "note GM: Wen lies": "begin with secret",
        "note Secret door behind the altar": "put a colon after it",
        "flag 5 secret: I lied": "hides nothing",
        "inflict Mei Cursed secret": "hides nothing",
        "foe a hidden Assassin any 9": "put it after the name",
        "call earth vs 12 to spot the ambush hidden": "move it earlier",
        "foe two bandits any 9": "looks like a count",
        f"create a character called Lin {KI}": "seems to lead to the name",
        "inflict Mei with a bad cold": "omit it",
        "challenge Mei fire to climb dc12": "looks like a Difficulty",
        "challenge Mei fire vs 9 to climb (+2)": "looks like a bonus",
        "challenge Mei fire vs 9 to climb+2": "looks like a bonus",
        "undo 3": '"3" is a number that has no place',
        "undo the last two": '"two" is a number that has no place',
        "void 20 and 21": '"21" is a number that has no place',
        "damage Mei 2 from trap and Tao 3": "a line of their own",
        "boost Mei fire from tea x2": "could be a count",
        "counter Mei stress down 1": "with + or -",
        "counter Mei stress = 3": "not a new value",
    },
    "blows": {
        "strike Warden Mei Traps mean": "The one who acts is named first",
        "lose hold Mei because falling 2": "could be a value",
    },
    "echelon": {
        "create Bo with Craft 2": "each needs its keyword",
        "difficulty 5 3 +1": "looks like a bonus",
        "difficulty 5 3 secret meeting": "secrecy",
        "circumstance 5 -1 he knows, secret": "hides nothing",
        "circumstance 5 -1 for targts": "Did you mean targets?",
        "declare Mei to climb the wall using Wits": "move it earlier",
        "skill Mei Wits +1": "another field",
    },
    "open-tale": {
        "roll Mei strength +2": '"+2" has no place',
        "roll Mei strength vs 12 to climb +2": "looks like a bonus",
        "roll Mei strength vs 12 to lift the gate adv": "short for advantage",
        "equip Mei 2 Daggers": "looks like a count",
        "damage Mei 3 Tao 2": "a line of their own",
        "damage Mei 1 + 2": "no place",
        "badge Xavier": 'no character called "Xavier"',
        "heal Mei to 5": 'not "to"',
        "combat everyone": "name them, or write the party",
    },
}


def cases(by_game):
    return [(game, *pair) for game, lines in by_game.items() for pair in lines.items()]


@pytest.mark.parametrize(("system", "typed", "plain"), cases(ALIKE))
def test_an_everyday_line_is_read_as_its_plain_form(system, typed, plain):
    grammar = grammar_of(system)

    assert grammar.read(typed, KNOWN) == grammar.read(plain, KNOWN)


@pytest.mark.parametrize(("system", "typed", "cause"), cases(UNCLEAR))
def test_a_line_with_another_reading_is_refused_with_its_cause(system, typed, cause):
    with pytest.raises(Refusal) as refusal:
        grammar_of(system).read(typed, KNOWN)

    assert cause in refusal.value.detail


@pytest.mark.parametrize("name", ["3 Bandits", "Tao for Ben", "Wounded 2d4x10"])
def test_any_name_can_be_given_in_quotes(name):
    assert grammar_of("seln").parse(f'foe "{name}" any 9', KNOWN).name == name


def test_a_player_who_names_another_first_does_not_act_in_their_place():
    with pytest.raises(Refusal):
        grammar_of("seln").parse("Tao aids air", replace(KNOWN, own="mei"))


def test_a_players_slip_is_not_taken_for_a_name_that_they_need_not_give():
    with pytest.raises(Refusal, match=r'Element takes .* not "fyre"'):
        grammar_of("seln").parse("challenge fyre vs 9", replace(KNOWN, own="mei"))


def test_a_rosters_column_is_found_by_the_rulebooks_word():
    assert grammar_of("seln").columns("create_character").find("Insight").title == "attributes air"


def test_a_part_of_a_name_that_fits_a_character_and_a_foe_is_not_revealed():
    known = Known({"character": {"a": "Banjo"}, "thing": {"b": "Bandit"}})

    with pytest.raises(Refusal, match="reveal Banjo or reveal foe Bandit"):
        grammar_of("seln").parse("reveal Ban", known)


@pytest.mark.parametrize("name", ["an", "secret", "hidden"])
def test_a_word_of_the_grammar_is_a_name_where_someone_has_it(name):
    known = Known({"character": {"mei": "Mei", name: name.title()}})
    group = grammar_of("seln").parse(f"group earth vs 12 with Mei dice 4 4, {name}", known)

    assert [part.character for part in group.participants] == ["mei", name]
