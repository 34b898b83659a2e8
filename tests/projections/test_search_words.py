import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiledger.projections.search_words import asked, spans, terms


def marked(query, text):
    """What a search marks in a text, or None if the text lacks a word."""
    stems = {word.stem for word in asked(query)}
    return [text[s.start : s.end] for s in spans(text, stems)] if stems <= terms(text) else None


@pytest.mark.parametrize(
    ("query", "text", "marks"),
    [
        ("CLIMBED cliffs", "🐉 (climbing the cliff)", ["climbing", "cliff"]),
        ("zoe soren strasse", "Zoe\u0308, Søren, Straße", ["Zoe\u0308", "Søren", "Straße"]),
        ("Zoë", "Zoe", ["Zoe"]),
        ("obrien", "O’Brien's", ["O’Brien's"]),
        ("O'Brien", "OBrien", ["OBrien"]),
        ("Marcus wus", "Marcus's and Wu's", ["Marcus's", "Wu's"]),
        ("Taoʼs", "Tao", ["Tao"]),
        ("epee", "l'épée", ["l'épée"]),
        ("悬崖", "陶爬上悬崖了", ["悬崖"]),
        ("崖 tao", "Taoが崖を登る", ["Tao", "崖"]),
        ("崖悬", "陶爬上悬崖了", None),
        ("ｶﾞｹ", "あのガケ", ["ガケ"]),
        ("カケ", "あのガケ", None),
        ("หน้าผา", "ปีนหน้าผาสูง", ["หน้าผา"]),
        ("절벽", "절벽을 오르다", ["절벽"]),
        ("चट्टान", "ऊँची चट्टान।", ["चट्टान"]),
        ("שלום", "שָׁלוֹם", ["שָׁלוֹם"]),
        ("ελενη", "Ελένη", ["Ελένη"]),
        ("🐉", "a🐉!", ["🐉"]),
        ('"cliff" -top*', "the cliff-top", ["cliff", "top"]),
        ("cliff OR sea", "the cliff", None),
        ("Tao", "Taoist", None),
    ],
)
def test_what_a_query_finds_and_marks(query, text, marks):
    assert marked(query, text) == marks


@given(st.text("aZé\u0301ß’' s-_9½ﬁİ崖がｶﾞ\u3099ปี한\u1161ि\u200d🐉\0"))
def test_any_text_finds_itself(text):
    assert marked(text, text) is not None
