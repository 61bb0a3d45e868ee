"""The parts of grouping that need no model."""

from itertools import product

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, ward

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping import themes
from suggestmine.grouping.assignment import Candidate, Closeness, admit, assign_groups
from suggestmine.grouping.carrying import carry_ids
from suggestmine.grouping.marking import span_of
from suggestmine.grouping.spans import INSIDE, OUTSIDE, START, best_spans
from suggestmine.grouping.themes import StockThemes, form_themes
from suggestmine.text.normalise import clipped, wording_of

CLOSENESS = Closeness(centring=0.0, floor=0.6)


def rows(*vectors):
    return unit_rows(np.array(vectors, np.float32))


@pytest.mark.parametrize("seed", range(5))
def test_the_spans_are_the_best_of_all_legal_taggings(seed):
    chances = np.random.default_rng(seed).dirichlet([1 + seed, 1, 1], size=6)
    chances[seed] = [1e-9, 0.3, 0.7]
    scores = np.log(chances, dtype=np.float32)
    legal = [
        tags
        for tags in product(range(3), repeat=6)
        if START in tags
        and not {(OUTSIDE, INSIDE), (START, START)} & {*zip((OUTSIDE, *tags), tags, strict=False)}
    ]
    tags = [OUTSIDE] * 6
    for start, end in best_spans(scores[None])[0]:
        tags[start:end] = [START] + [INSIDE] * (end - start - 1)
    assert tuple(tags) == max(legal, key=lambda tags: scores[range(6), tags].sum())


def test_a_doubted_mention_is_whole_and_not_its_likeliest_token():
    chances = [[0.99, 0.005, 0.005], [0.7, 0.29, 0.01], [0.75, 0.01, 0.24], [0.99, 0.005, 0.005]]
    assert best_spans(np.log([chances], dtype=np.float32)) == [[(1, 3)]]


def test_doubt_about_where_a_mention_begins_makes_no_second_one():
    chances = [[0.3, 0.69, 0.01], [0.01, 0.55, 0.44], [0.01, 0.01, 0.98]]  # The price rose
    assert best_spans(np.log([chances], dtype=np.float32)) == [[(0, 3)]]


def test_a_phrase_is_found_in_another_spelling_of_its_sentence():
    sentence = "Oh: ADD a dark-mode, please"
    assert sentence[slice(*span_of("add a dark mode", sentence))] == "ADD a dark-mode"
    assert span_of(None, sentence) == (0, len(sentence))


def test_equal_texts_share_a_wording_and_different_languages_do_not():
    assert wording_of("Dark mode!") == wording_of("dark  MODE")
    assert len({wording_of(name) for name in ("C", "C++", "C#")}) == 3


def test_a_title_has_at_most_ten_words():
    assert clipped("a b c") == "a b c"
    assert clipped("1 2 3 4 5 6 7 8 9 10 11") == "1 2 3 4 5 6 7 8 9 10…"


def test_a_tip_never_joins_a_need():
    candidates = [Candidate("a"), Candidate("b", is_tip=True), Candidate("c")]
    assert assign_groups(candidates, rows(*[[1, 0]] * 3), CLOSENESS) == ["ga", "gb", "ga"]


@pytest.mark.parametrize(("is_moved", "group"), [(True, "big"), (False, "gnew")])
def test_what_the_user_moved_draws_its_like(is_moved, group):
    candidates = [Candidate(str(n), group="big") for n in range(9)]
    candidates += [Candidate("odd", group="big", is_moved=is_moved), Candidate("new")]
    vectors = rows(*[[1, 0]] * 9, [0, 1], [0.1, 1])
    assert assign_groups(candidates, vectors, CLOSENESS)[-1] == group


def test_a_near_miss_joins_only_a_group_of_some_size_that_it_plainly_belongs_to():
    members = rows([1, 0, 0], [1, 0, 0], [1, 0, 0], [0, 1, 0])
    near = rows([1, 0.1, 0], [1, 0, 1], [0, 1, 0])
    assert admit(near, ["a", "a", "a", "lone"], members, CLOSENESS) == ["a", None, None]


def test_weighted_ward_is_wards_method_on_repeated_rows():
    random = np.random.default_rng(0)
    points, weights = random.normal(size=(30, 5)), random.integers(1, 6, 30)
    repeated = np.repeat(points, weights, axis=0)
    labels = fcluster(ward(repeated), 4, "maxclust")
    expected = sorted(repeated[labels == label].mean(axis=0).tolist() for label in set(labels))
    found = themes._ward_centres(points, weights.astype(float), 4)
    np.testing.assert_allclose(sorted(found.tolist()), expected, atol=1e-9)


def carried(fresh, earlier, corrected=(), moved=()):
    """A letter for each mention's group."""
    fresh, earlier = ({str(n): g for n, g in enumerate(groups)} for groups in (fresh, earlier))
    return "".join(carry_ids(fresh, earlier, set(corrected), list(moved)).values())


def test_an_id_goes_with_most_of_its_members():
    assert carried("xxyy", "AAAB") == "AABB"
    assert carried("xxxx", "AAAB") == "AAAA"


def test_a_corrected_group_is_never_lost():
    assert carried("xxxx", "AAAB", corrected="B") == "BBBB"
    assert carried("xxxxx", "AAABC", corrected="AB") == "AAABA"


def test_newcomers_follow_a_merge():
    assert carried("xxxyyy", "AAAAA", corrected="A", moved="34") == "AAAAAA"
    assert carried("xxxyyy", "AAAAA", corrected="A") == "AAAyyy"


def test_a_fresh_group_never_takes_an_id_that_went_elsewhere():
    groups = carry_ids({"1": "A", "2": "y", "3": "y"}, dict.fromkeys("123", "A"), (), ())
    assert groups["2"] == groups["3"] == "A" != groups["1"]


@pytest.mark.parametrize(
    ("phrase", "name"), [("my seat won't recline", "Recline"), ("it scrolls back", "Navigation")]
)
def test_a_rare_name_goes_to_a_theme_only_if_its_people_say_it(phrase, name):
    vectors, unchanged = rows([1, 0.1], [1, 0.2]), np.eye(2, dtype=np.float32)
    stock = StockThemes(["Recline", "Navigation"], vectors, [1, 5], unchanged)
    assert form_themes(rows([1, 0]), np.ones(1, np.float32), [[phrase]], stock) == [name]
