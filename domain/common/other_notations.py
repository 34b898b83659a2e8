"""What other dice tools can roll and this one cannot, so that a refusal can name it."""

import re

_BY_HAND = "Roll again for each die that calls for it."
_KEEP = "Keep and drop are written kh, kl, dh and dl, as in 4d6kh3."

# The first that is found explains the refusal, so `d6!>4` explodes and counts no successes.
_LEFT_OUT = {
    r"\{|\}": "Groups in braces are not supported: roll each part by itself.",
    r"\[\[": "Inline rolls are not supported: leave out the square brackets.",
    r"\[.*\]": "A label inside the dice is not supported: put it at the end, after #.",
    r"!|\bexplod|[0-9%] ?i?e ?[0-9]|[0-9]e\b|[0-9]xo?(?:$|[<>=+])": (
        f"Exploding dice are not supported. {_BY_HAND}"
    ),
    r"\bre-?roll|[0-9%] ?i?r[roa]? ?(?:[0-9<>=]|$)": f"Rerolls are not supported. {_BY_HAND}",
    r"[<>=]|[0-9] ?(?:c[sf]|[tf][0-9])|\bsuccesses\b|\b(?:dc|vs) ?[0-9]": (
        "Success counts and comparisons are not supported: roll the dice, and read their faces."
    ),
    r"(?<![a-z])d ?f(?![a-z])": "Fudge dice are not supported: 4d3-8 has the odds of 4dF.",
    r"(?<![a-z])(?:dis|(?:dis)?adv(?:antage)?)\b": (
        "Advantage is written 2d20kh1, and disadvantage 2d20kl1."
    ),
    r"\b(?:keep|drop|higher|highest|lower|lowest|best|worst)\b": _KEEP,
    r"[0-9] ?-? ?[hl](?![a-z])|[0-9][bwp][hl]?[0-9]": _KEEP,
    r"[0-9](?:mi|ma)[nx]?[0-9]": "A minimum or maximum for each die is not supported.",
    r"[a-z]{3}\(": "Functions are not supported.",
    r"[/÷]": "Division is not supported.",
    r"\^|xx": "Powers are not supported.",
    r"[0-9]s[ad]?$": "Sorting is not supported: dice are shown as they fell.",
    r"^[0-9]+(?: ?#| +[0-9]+d)|;|\btwice\b": (
        "Repeated rolls are not supported: send each by itself."
    ),
    r"[@$]|[0-9] ?[-+] ?[a-z]{3}": "Values from a sheet are not supported: give the number.",
    r"\b(?:plus|minus|times)\b": "Arithmetic is written with +, - and x.",
    r"#": "A comment goes after the dice and a space, or in the label.",
}


def left_out(text: str) -> str | None:
    """Why some notation, in lower case, cannot be rolled here, if it is another tool's."""
    return next((why for sign, why in _LEFT_OUT.items() if re.search(sign, text)), None)
