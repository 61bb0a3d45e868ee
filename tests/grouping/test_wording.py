import pytest
from hypothesis import given
from hypothesis import strategies as st

from suggestmine import group
from suggestmine.grouping.phrases import core_phrase, gist
from suggestmine.grouping.titles import title_of
from suggestmine.text.normalise import wording_of


@pytest.mark.parametrize(
    ("sentence", "core"),
    [
        ("Love it, but please add a dark mode!", "add a dark mode"),
        ("It would be really nice to have a second socket.", "a second socket"),
        ("Also, a luggage rack would be useful.", "a luggage rack"),
        ("I'd like to be able to export to PDF", "export to PDF"),
        (
            "The old layout was clearer, please bring it back",
            "The old layout was clearer, please bring it back",
        ),
        ("Please!", "Please"),
        ("My one wish is to have a quiet corner.", "have a quiet corner"),
        ("I recommend it if you take many notes", "I recommend it if you take many notes"),
        ("It is far (so you should allow twenty minutes).", "allow twenty minutes"),
        ("Please add tags (with colours).", "add tags (with colours)"),
    ],
)
def test_the_asking_is_cut_from_the_request(sentence, core):
    assert core_phrase(sentence) == core


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("a way to export the list (as PDF), if you can", "export list PDF"),
        ("the Wi-Fi doesn’t reach my room", "Wi-Fi doesn't reach room"),
        ("more C++ and a 3.5mm jack", "more C++ 3.5mm jack"),
        ("fix it", "fix it"),
    ],
)
def test_the_gist_keeps_names_and_negation(phrase, words):
    assert gist(phrase) == words


def test_the_gist_of_a_long_phrase_is_its_start():
    assert gist(" ".join(f"word{n}" for n in range(40))).split()[-1] == "word11"


def test_a_title_is_what_the_members_share():
    texts = [
        "Please add export to PDF, because my accountant insists on it.",
        "I wish I could export a report to PDF",
        "PDF export would be great for my boss and her assistant",
    ]
    title = title_of(texts)
    assert "export" in title and "PDF" in title and len(title.split()) <= 5
    assert title_of(reversed(texts)) == title


def test_a_title_never_stops_before_the_point_of_its_sentence():
    texts = [
        "Toilets were shiny, but there was only one for the whole of the very large upper floor",
        "Only one toilet for everybody",
    ]
    assert title_of(texts) == texts[1]


def test_a_title_does_not_stop_before_the_asking():
    texts = [
        "Next to the gyms in Leeds and York this gym really needs to buy some new machines soon",
        "The gym needs a refit",
    ]
    assert title_of(texts) == texts[1]


@pytest.mark.parametrize("denial", ["was not", "wasn't too", "is never", "wasn’t"])
def test_a_title_does_not_deny_what_the_others_assert(denial):
    times = ("at noon", "on Fridays", "before dawn", "in summer", "around dinner")
    texts = [f"Pool {denial} crowded", *(f"Pool gets crowded {time}" for time in times)]
    assert "gets crowded" in title_of(texts)


def test_a_title_keeps_a_denial_that_the_others_share():
    texts = [f"no towels {place}" for place in ("upstairs", "by the pool", "at the gym", "left")]
    assert title_of([*texts, "no towels", "towels ran short today"]).startswith("no towels")


@pytest.mark.parametrize("slip", ["scrollinh", "scrollingg"])
def test_a_title_has_the_usual_spelling(slip):
    others = [f"{word} scrolling" for word in ("jerky", "slow", "laggy", "bad")]
    assert title_of([slip, "scrolling", *others]) == "scrolling"


@given(st.lists(st.text("ab ,.(please)", min_size=1).filter(str.strip), min_size=1, max_size=5))
def test_a_title_is_always_someones_own_words(texts):
    title = title_of(texts)
    assert title and any(title in text for text in texts)


def test_equal_texts_share_a_wording_and_different_languages_do_not():
    assert wording_of("Dark mode!") == wording_of("dark  MODE")
    assert len({wording_of(name) for name in ("C", "C++", "C#")}) == 3


def test_a_group_is_one_request_found_wherever_it_stands_in_a_review():
    texts = [
        "Please add a dark mode.",
        "We cook from it every night. My son loves the pasta. I wish it had a dark theme.",
        "Let me export my recipes to PDF.",
        "It would be nice to save a recipe as a PDF file.",
        "Please support Welsh.",
    ]
    dark, dark_too, pdf, pdf_too, lone = group(texts)
    assert dark == dark_too and pdf == pdf_too and len({dark, pdf, lone}) == 3
    assert group(texts[::-1]) == [lone, pdf, pdf, dark, dark]
    assert group([]) == [] and len(group(["Add a map."])) == 1
