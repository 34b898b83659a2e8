"""Naming an entry before its number is known: `… => gate` on its line, and `$gate` later."""

import re

_LABEL = re.compile(r"\s+=>\s*([^\W\d]\w*)\s*$")


class Labels:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def fill(self, line: str) -> str:
        """The line with numbers for the labels given so far."""
        return re.sub(r"\$(\w+)", lambda m: str(self._numbers.get(m[1].lower(), m[0])), line)

    def take(self, line: str, number: int) -> str:
        """A line that will make entry `number`, ready to send."""
        text = self.fill(_LABEL.sub("", line))
        if label := _LABEL.search(line):
            self._numbers[label[1].lower()] = number
        return text
