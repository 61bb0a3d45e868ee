import json

import numpy as np
import pytest
import typer
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

from suggestmine.api.explaining import explain_text
from suggestmine.cli.explain import explain as command
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError
from suggestmine.explain.attention import word_attention
from suggestmine.explain.occlusion import without_spans, word_occlusion
from suggestmine.reproduce.datasets import odsm_test
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.kinds import suggestion_odds

REQUEST = "Please add an option to export unformattable invoices."


@pytest.fixture(scope="module")
def classifier():
    return Classifier("paper", RunOptions(thorough=True))


def run(*arguments, **options):
    app = typer.Typer()
    app.command()(command)
    arguments = [*map(str, arguments), "--model", "paper"]
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options).stdout


def test_a_words_weight_is_the_sum_of_its_pieces_attention(classifier):
    runtime = classifier.runtime
    (window,) = runtime.windower.windows([REQUEST])
    feed = {"ids": np.array([window.ids]), "types": np.zeros((1, len(window.ids)), np.int64)}
    for stage in runtime.stages:
        states, attention = stage.run(["states_out", "attention"], feed)
        feed = {"states": states}
    tokens = attention[0, 0, 1:-2]  # all but the special tokens and the full stop
    assert len(tokens) > 8
    (weights,) = word_attention(runtime, [REQUEST], [None])
    assert [REQUEST[start:end] for start, end, _ in weights] == REQUEST[:-1].split()
    expected = np.array([*tokens[:6], tokens[6:].sum()]) / tokens.sum()
    found = [weight for _, _, weight in weights]
    np.testing.assert_allclose([*found[:6], sum(found[6:])], expected, atol=1e-6)


def test_every_word_of_every_text_is_weighed_whatever_its_neighbours(classifier):
    long = "We walked along the river to the old town. " * 30 + REQUEST
    texts = [long, "", "?! 🙂", REQUEST, "naïve 🙂 café \ud83d [SEP] 東京"]
    found = word_attention(classifier.runtime, texts, [None, None, None, None, "What is missing?"])
    assert [len(weights) for weights in found] == [278, 0, 0, 8, 5]
    for weights in filter(None, found):
        assert sum(weight for _, _, weight in weights) == pytest.approx(1)
        assert min(weight for _, _, weight in weights) > 0
    assert found[3] == word_attention(classifier.runtime, [REQUEST])[0]
    assert word_attention(classifier.runtime, [], []) == []


def test_occlusion_is_the_fall_without_each_word():
    def score(texts):
        return [3.0 * ("add" in text) - ("not" in text) for text in texts]

    assert word_occlusion(score, ["do not add it", "…"]) == [
        [(0, 2, 0.0), (3, 6, -1.0), (7, 10, 3.0), (11, 13, 0.0)],
        [],
    ]


@pytest.mark.parametrize("method", ["attention", "occlusion"])
def test_removing_the_top_words_lowers_the_score_more_than_random_ones(classifier, shared, method):
    def odds(texts):
        return suggestion_odds(classifier.logits(texts))

    real = [e.text for e in odsm_test(shared / "data") if e.suggestion]
    texts = [text for text in real if 8 <= len(text.split()) <= 20][::8]
    if method == "attention":
        weighted = word_attention(classifier.runtime, texts)
    else:
        weighted = word_occlusion(odds, texts)

    def odds_without(choose):
        chosen = ([word[:2] for word in choose(weights)[:3]] for weights in weighted)
        return odds([without_spans(*pair) for pair in zip(texts, chosen, strict=True)])

    random = np.random.default_rng(0)
    top = odds_without(lambda weights: sorted(weights, key=lambda word: -word[2]))
    by_chance = [
        odds_without(lambda weights: [weights[i] for i in random.permutation(len(weights))])
        for _ in range(3)
    ]
    extra_fall = np.mean(by_chance, axis=0) - top
    assert extra_fall.mean() > 3 * extra_fall.std() / np.sqrt(len(texts))


@pytest.mark.parametrize("method", ["attention", "occlusion"])
def test_offsets_point_into_the_whole_text_and_the_score_is_predicts(classifier, method):
    text = f"We stayed two nights.\n\n  {REQUEST}"
    explanation = explain_text(text, model="paper", method=method)
    (predicted,) = classifier.predict([text])
    assert (explanation.suggestion, explanation.score) == (True, predicted.score)
    assert [sentence.suggestion for sentence in explanation.sentences] == [False, True]
    for sentence in explanation.sentences:
        assert "".join(piece for piece, _ in sentence.runs()) == sentence.text
        assert all(text[word.start : word.end] == word.word for word in sentence.words)


def test_users_text_stays_text_in_the_page_and_the_terminal(tmp_path):
    text = 'Please fix <img src=x onerror="go()"> and [red]this[/red] \x1b[2J {soon}'
    printed = run(text, "--html", tmp_path / "page.html", env={"FORCE_COLOR": "1", "TERM": "xterm"})
    assert "\x1b[2J" not in printed
    assert "\x1b[30;" in printed or "\x1b[38;" in printed
    assert "[/" in printed
    page = LexborHTMLParser((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert page.css_first("figure div").text() == text
    assert page.css("figure span")
    assert not page.css("img, script")


def test_json_from_standard_input():
    printed = json.loads(run("-", "--json", "--method", "occlusion", input=REQUEST))
    assert printed["method"] == "occlusion"
    assert [word["word"] for word in printed["sentences"][0]["words"]] == REQUEST[:-1].split()


def test_refusals_name_the_cure(tmp_path):
    with pytest.raises(InputError, match="no words"):
        run(" ?! ")
    with pytest.raises(InputError, match="attention or occlusion"):
        run(REQUEST, "--method", "magic")
    with pytest.raises(InputError, match="--html"):
        run(REQUEST, "--html", tmp_path / "absent" / "page.html")
