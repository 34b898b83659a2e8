"""The everyday words that people put in a line. None of them belongs to any one game."""

import re
from collections.abc import Iterator

# Other words for a keyword. Each counts only when a value for that keyword follows it.
SYNONYMS = {
    "vs": ("versus", "v", "dc", "tn", "difficulty", "against", "vs dc", "against dc"),
    "dice": ("die", "rolled", "rolling", "threw", "got", "rolled a", "rolled dice"),
    "player": ("for", "played by"),
    "with": ("using",),
}
SHORT_FOR = {"adv": "advantage", "dis": "disadvantage", "disadv": "disadvantage"}
REASONS = ("because", "from", "for")
SECRECY = ("hidden", "secret", "private")
ONLY_FOR_THE_GM = (
    "gm only",
    "for gm only",
    "for the gm only",
    "gm eyes only",
    "gm's eyes only",
    "dm only",
    "storyteller only",
    "narrator only",
    "secretly",
    "privately",
)
# Openings that may ask for secrecy, or only say who speaks.
PERHAPS_FOR_THE_GM = re.compile(
    r"(?i)[(\[](gm|dm)[)\]]|((for|to) (the )?)?(gm|dm|storyteller|narrator)( note)? ?:|don.?t tell"
)
_THE_GM = r"(the )?(gm|dm|st|storyteller|narrator)"
_OTHERS = r"(the |my |any )?(players?|party|table|pcs?|group|others|anyone)"
# With a colon after it, one of these seals a Storyteller's note.
FOR_THE_WRITER = (
    rf"not for {_OTHERS}|((note|reminder|memo) )?(to|for) (my ?)?self|(for )?my eyes only"
    rf"|(just|only) for (me|myself|{_THE_GM})|(for )?(me|myself|{_THE_GM}) (only|alone)"
)
# Before a text or after it, one of these may mean that the table is not to read it.
NOT_FOR_THE_TABLE = (
    rf"{FOR_THE_WRITER}|(hide|hidden|keep|secret)( this| it)? from {_OTHERS}"
    rf"|(do not|don.?t|never) (show|tell) {_OTHERS}"
    rf"|{_OTHERS} (must|should)( not|n.t) (see|read|know)"
    r"|((do not|don.?t|never) (show|tell|share|reveal|publish)( this| it)?"
    rf"|(for|to) {_THE_GM}|{_THE_GM} note|(shh+|psst)( \w+)?"
    r"|for me|self|personal|confidential|spoilers?|not public|no players|off the record"
    r"|between us|top secret|behind the screen|keep (this |it )?(secret|private|hidden|quiet))"
    r"(?= ?([:)\]]|[-–—] |\.?$))"
)
# After one of these, `hidden` describes something: "to stay hidden".
OF_A_STATE = {"stay", "remain", "keep", "lie", "be", "is", "are", "was", "get", "what"}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = {word: number for number, word in enumerate(_NUMBERS, 1)}
COUNTS = {*_NUMBERS[1:], "twice"}
# Words that open a name with a count of it, as in `a dozen arrows`.
A_COUNT_OF = re.compile(
    rf"(an? )?({'|'.join(_NUMBERS)}|eleven|twelve|(twen|thir|fou?r|fif|six|seven|eigh|nine)"
    r"(teen|ty(-\w+)?)|dozen|hundred|thousand|[0-9.]+k|x|more|another|both|some|several|few"
    r"|couple|(half|all) (of|the|his|her|their|my)) |[0-9]+[gsc]p\b|[$£€][0-9]+"
)
# Words that go with the verb, at either end of a name: `give Tao rope too`.
BESIDE_A_NAME = re.compile(r"^(also|back(?= (the|his|her|their) ))\b|\b(too|as well|instead)$")
THEN = {"then", "->", "-->", "→", ">"}
# After one of these, `a turn` is what is lost or won, and not how long something lasts.
TAKES_A_TURN = re.compile(r"(lose|lost|skip|miss|gain|take|get|wait|buy|make|made|cause)(e?s)?")
HARM = {"damage", "dmg"}
AND = {"and", "&"}
EACH = {"each", "apiece"}
SHARING = {"between", "among", "amongst", "split", "share", "shared", "total"}
AROUND_A_COUNT = {"and", "to", "or", "the", "last", "entry", "entries", "times", "plus", "minus"}
DIRECTIONS = {"up", "down", "plus", "minus", "less", "more"}
THE_PARTY = ("everyone", "everybody", "all", "party", "the party")

# What follows one of these is still text: "to rally the group", "Heart of Fire".
BINDING = {"the", "an", "of", "my", "his", "her", "its", "our", "their", "your"}

# Words that are passed over before a value of some sort. `heal Mei to 5` is not `heal Mei 5`, and
# `attack Mei by Warden` is not `attack Mei Warden`, so each sort has its own.
BEFORE_A_NUMBER = {"by", "for"}
BEFORE_A_LEVEL = {"to", "at"}
BEFORE_A_CHOICE = {
    "with",
    "using",
    "in",
    "on",
    "as",
    "a",
    "an",
    "the",
    "has",
    "his",
    "her",
    "their",
}
BEFORE_A_TARGET = {"at", "on", "to", "for", "against"}
BEFORE_A_TITLE = {"called", "named"}
BEFORE_A_NEW_NAME = {"with", "as", "is", "of", *BEFORE_A_TITLE}
PARTICLES = {"in", "on"}  # links that may as well end a name: "all in", "Spurred on"
LINKS = {"with", "using", "has", "is", "and", "at", "by", "on", "to", "in", "as", "for", "from"}
# Names of fields whose number says where something stands, and not how far it moves.
LEVELS = {"level", "tier", "rank", "rating", "score", "value", "difficulty", "height", "depth"}
# Verbs for which a refusal suggests a command, if the game has it. They are never read as it.
PERHAPS_MEANT = {
    "hits": "damage",
    "hurts": "damage",
    "gets": "give",
    "finds": "give",
    "is": "inflict",
    "set": "adjust",
}
UNDERGOES = {"takes", "gets", "gains", "suffers", "is"}


def secretive(keyword: str) -> Iterator[str]:
    """The other ways to say a keyword that hides something, such as `secret dc` for `hidden dc`."""
    first, _, rest = keyword.partition(" ")
    if first in SECRECY:
        hidden = ("difficulty", "dc") if rest in ("difficulty", "dc") else (rest,)
        for way in (
            f"{word} {what}".strip() for word in (*SECRECY, *ONLY_FOR_THE_GM) for what in hidden
        ):
            yield from (way, f"({way})", f"[{way}]", f"#{way}")


def third_person(command: str) -> str:
    """`rolls`, `assesses`, `levels up`."""
    verb, space, rest = command.partition(" ")
    return f"{verb}{'es' if re.search('(s|sh|ch|x|o)$', verb) else 's'}{space}{rest}"
