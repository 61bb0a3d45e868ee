from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from suggestmine.text.sentences import MAX_SENTENCE_CHARS, sentence_spans, split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("😀 Nice. Add a map!", ["😀 Nice.", "Add a map!"]),
        ("It broke.Please mend app.js soon.", ["It broke.", "Please mend app.js soon."]),
        ("Wishes:\n- a map\r\n2) a clock", ["Wishes:", "a map", "a clock"]),
        ('"We left. Add a lift."', ['"We left.', 'Add a lift."']),
        ("good room. add a kettle.", ["good room.", "add a kettle."]),
        ("love it!add tags?sync is off", ["love it!", "add tags?", "sync is off"]),
        ("See a.example/x?tag here", ["See a.example/x?tag here"]),
        ("Love it 😍 add tags ✨ It stops", ["Love it 😍", "add tags ✨", "It stops"]),
        ("I ❤️ Notes but the 🔍 icon is tiny", ["I ❤️ Notes but the 🔍 icon is tiny"]),
        ("It fails :( Add tags. Thanks :)", ["It fails :(", "Add tags.", "Thanks :)"]),
        ("Fine.\n...\nOK.", ["Fine.", "OK."]),
    ],
)
def test_splits_as_a_reader_would(text, expected):
    assert split_sentences(text) == expected


def test_a_line_wrapped_mid_sentence_stays_one_sentence():
    text = "It would be a real help to all of us if the lounge could have\nmore sockets."
    assert split_sentences(text) == [text]


@given(st.text(st.sampled_from("ab Z.!?\n\r\"()😀é'\ud800"), max_size=200))
def test_spans_are_ordered_and_lose_no_letter(text):
    spans = sentence_spans(text)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    kept = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))


@pytest.mark.parametrize("unit", ["word ", "x", "(a", "a. "])
def test_a_huge_run_on_is_covered_by_bounded_pieces(unit):
    text = unit * (200_000 // len(unit))
    pieces = split_sentences(text)
    assert max(map(len, pieces)) <= MAX_SENTENCE_CHARS
    assert sum(map(str.isalpha, "".join(pieces))) == sum(map(str.isalpha, text))
