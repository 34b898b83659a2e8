"""What players call the values on a sheet: `fire charge` for `elements.fire.charge`."""

import re
from collections.abc import Callable, Iterable, Mapping

from ..domain.core import names
from ..domain.core.refusals import Missing, Refusal, suggest
from ..domain.core.words import capitalised
from .sheet_values import Path

MOST_NAMED = 12  # of the candidates, in a refusal's sentence

_Words = set[str]


def label(path: Path) -> str:
    """`Fire Charge Limit`. A name with capitals of its own is left as it was typed."""
    words = (word for key in path for word in (key.split("_") if key.islower() else [key]))
    return " ".join(map(capitalised, words))


def find(
    text: str,
    known: Iterable[Path],
    synonyms: Mapping[str, str],
    whose: str,
    called: Callable[[Path], str],
) -> Path:
    """The value that a path or a few words mean, among the `known` ones and the groups of them."""
    paths = sorted({path[:end] for path in known for end in range(1, len(path) + 1)})
    dotted = {".".join(path): path for path in paths}
    if text in dotted:
        return dotted[text]
    found = _matching(_words(text), paths, str.__eq__)
    if not found and (meant := dotted.get(synonyms.get(names.key(text), ""))):
        return meant
    found = found or _matching(_words(text), paths, str.startswith)
    if len(found) == 1:
        return found[0]
    labels = {path: called(path) for path in found or paths}
    candidates = [{"id": ".".join(path), "name": name} for path, name in labels.items()]
    if not found:
        detail = f"{whose} has no value called {text}.{suggest(text, labels.values())}"
        raise Missing("unknown_value", detail, candidates=candidates)
    alike = len(set(labels.values())) < len(labels)
    options = [candidate["id" if alike else "name"] for candidate in candidates]
    if len(options) > MOST_NAMED:
        options[MOST_NAMED:] = ["more"]
    detail = f"{text} could be {' or '.join(options)}."
    raise Refusal("ambiguous_name", detail, candidates=candidates)


def _words(text: str) -> _Words:
    """A text's words without a final s, so that `boost` finds `boosts`."""
    keys = map(names.key, re.split(r"[\s._-]+", text))
    return {key.removesuffix("s") or key for key in keys if key}


def _matching(typed: _Words, paths: list[Path], fits: Callable[[str, str], bool]) -> list[Path]:
    """The paths that have every word typed, and end in one. The nearest fits win."""
    distances: dict[Path, tuple[bool, int]] = {}
    for path in paths:
        words, last = _words(" ".join(path)), _words(path[-1])
        said = {word for word in last if any(fits(word, each) for each in typed)}
        if said and all(any(fits(word, each) for word in words) for each in typed):
            distances[path] = said != last, len(path)
    nearest = min(distances.values(), default=None)
    return [path for path, distance in distances.items() if distance == nearest]
