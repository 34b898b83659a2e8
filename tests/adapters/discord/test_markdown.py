import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiledger.adapters.discord.markdown import FENCE, clipped, escaped, fenced, pages, size


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2d8 (7, 6) - 2 = 11.", "2d8 (7, 6) - 2 = 11."),
        ("||a|| ~~b~~ `c` _d_ \\", r"\|\|a\|\| \~\~b\~\~ \`c\` \_d\_ \\"),
        ("[safe](https://a.example)", r"\[safe\](https\://a.example)"),
        ("<#1> <t:1> </do:1>", r"\<#1> \<t:1> \</do:1>"),
        ("# a\n-# b\n >>> c\n12. d", "\\# a\n\\-# b\n \\>>> c\n12\\. d"),
    ],
)
def test_text_is_escaped_wherever_discord_would_read_a_mark(text, shown):
    assert escaped(text) == shown


RUNS = st.tuples(st.sampled_from(["*", "\\", "a", "🎲", "ab ", "`", "x\n"]), st.integers(1, 1500))
TEXTS = st.lists(RUNS, min_size=1, max_size=3).map(lambda runs: "".join(s * n for s, n in runs))


@settings(max_examples=30)
@given(TEXTS, TEXTS)
def test_pages_fit_lose_nothing_and_break_no_escape_or_block(prose, block):
    lines = [escaped(prose), fenced(block)]

    made = pages(lines)

    assert all(size(page) <= 2000 and page.count(FENCE) % 2 == 0 for page in made)
    assert re.sub(rf"{FENCE}|\s|…", "", "\n".join(made)) == re.sub(
        rf"{FENCE}|\s", "", "\n".join(lines)
    )
    for page in (*pages(lines[:1]), clipped(lines[0], 101)):
        assert not re.search(r"[\\*`]", re.sub(r"\\[\\*`]", "", page))
