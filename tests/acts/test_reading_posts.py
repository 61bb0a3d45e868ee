import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from suggestmine.acts.excerpts import read_excerpt
from suggestmine.acts.links import Role, link_posts
from suggestmine.acts.ngrams import Vocabulary, count_ngrams
from suggestmine.records import Post, Thread


def reply_wording(text):
    posts = (Post("1", "Where can I buy a used piano in town?"), Post("2", text))
    return read_excerpt(Thread("t", posts))[1]


@pytest.mark.parametrize(
    "text",
    [
        "RE: Where can I buy a used piano in town? Try the market.",
        "RE: Where can I buy a used... Try the market.",
        "Try the market. Try the market.",
        "Hi Sam,\nTry the market.",
        "> Where can I buy one?\nTry the market.",
        "```\nlog line?\n```\nTry the market.",
        "Try the market. ********** Carpe diem, my friends",
    ],
)
def test_subjects_greetings_quotes_code_and_signatures_are_skipped(text):
    assert [text[slice(*s.span)] for s in reply_wording(text).sentences] == ["Try the market."]


def test_a_long_post_costs_no_more_than_its_head_and_tail():
    middle = " ".join(f"Line {n} " + "word " * 60 + "ends." for n in range(2000))
    excerpt = reply_wording(f"It failed. {middle} Which version is yours?")
    assert excerpt.key_texts()[0] == "It failed."
    assert excerpt.key_texts()[-1] == "Which version is yours?"
    assert len(" ".join(excerpt.key_texts()).split()) < 120
    assert len(excerpt.text) < 2100


def thread_of(*rows):
    posts = (Post(str(n), text, author, reply_to=to) for n, (author, to, text) in enumerate(rows))
    return Thread("t", tuple(posts))


def test_context_is_the_parent_or_else_the_previous_post():
    links = link_posts(
        thread_of(("a", None, ""), ("b", None, ""), ("c", "0", ""), ("a", "1", ""), ("a", "x", ""))
    )
    assert links.contexts == [-1, 0, 0, 1, 3]
    assert links.roles == [Role.OPENING, Role.NEWCOMER, Role.NEWCOMER, Role.STARTER, Role.SELF]


def test_comments_under_one_post_form_a_dialogue():
    thread = thread_of(("a", None, ""), ("b", "0", "Which?"), ("a", "0", "2"), ("b", "0", "@a ok"))
    assert link_posts(thread).contexts == [-1, 0, 1, 2]


@given(st.lists(st.tuples(st.sampled_from([None, "a", "b"]), st.sampled_from([*"0123", None]))))
def test_contexts_always_point_backwards(rows):
    links = link_posts(thread_of(*((author, to, "@x") for author, to in rows)))
    assert all(-1 <= context < index for index, context in enumerate(links.contexts))


def dense(rows, width=1 << 20):
    return rows.to_scipy(width).toarray()


def test_frames_ignore_the_topic_and_words_do_not():
    words, frames = count_ngrams(["Which router is it?", "Which oven is it?", "It is an oven"])
    assert (dense(frames)[0] == dense(frames)[1]).all()
    assert (dense(frames)[1] != dense(frames)[2]).any()
    assert (dense(words)[0] != dense(words)[1]).any()


def test_a_text_counts_the_same_in_any_batch():
    alone, among = count_ngrams(["still broken"]), count_ngrams(["a b", "still broken", "", "c"])
    for ours, theirs in zip(alone, among, strict=True):
        assert (dense(ours)[0] == dense(theirs)[1]).all()


def test_sparse_products_match_scipy():
    words, _ = count_ngrams(["a b b c", "", "b c d", "e"])
    vocabulary = Vocabulary.fit(words, np.arange(4), limit=12)
    rows = vocabulary.tf_idf(words).beside(vocabulary.counts(words), 12)
    weights = np.random.default_rng(0).normal(size=(24, 3))
    np.testing.assert_allclose(rows.times(weights), dense(rows, 24) @ weights, atol=1e-6)
    np.testing.assert_allclose(
        np.linalg.norm(dense(rows, 24)[:3, :12], axis=1), [1, 0, 1], atol=1e-6
    )
