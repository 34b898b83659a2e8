"""Small pieces of English for narration."""

from collections.abc import Iterable


def listed(items: Iterable[object], joined: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *rest, last = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {joined} {last}" if rest else last


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


def part_of(amount: int, excess: int) -> str:
    """`3`, or `3 of 50` where a bound stopped the rest."""
    return f"{amount - excess} of {amount}" if excess else str(amount)


def added(value: int, label: str = "") -> str:
    """A term of a sum, such as ` + 2`; nothing for zero."""
    return f" {'+' if value > 0 else '-'} {abs(value)} {label}".rstrip() if value else ""


def aside(text: str | None) -> str:
    return f" ({text})" if text else ""


def terms(*parts: object) -> str:
    """` (Earth, Penalty 2)`, of the parts that are not empty."""
    return aside(", ".join(str(part) for part in parts if part))


def capitalised(text: str) -> str:
    """For the start of a sentence. The rest of a name is left as it is written."""
    return text[:1].upper() + text[1:]


def sentence(words: str) -> str:
    """Someone's own words, with a full stop unless they end in one."""
    return words if words.rstrip("\"'”’)").endswith((".", "!", "?", "…")) else f"{words}."


def moved(amount: int) -> str:
    """`up by 2`, `down by 1`."""
    return f"{'down' if amount < 0 else 'up'} by {abs(amount)}"
