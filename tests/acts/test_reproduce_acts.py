import json

import pytest

from suggestmine.acts.excerpts import read_excerpt
from suggestmine.errors import InputError
from suggestmine.reproduce.acts import corpora, run
from suggestmine.reproduce.acts.recipe import pack_examples
from suggestmine.reproduce.acts.status_cases import status_cases, with_several_answers
from suggestmine.text.normalise import comparison_key


@pytest.fixture(scope="module")
def exported(shared):
    return corpora.exported_threads(shared / "exports")


@pytest.fixture(scope="module")
def sources(shared, exported):
    return corpora.model_labelled(shared / "data", exported)


def test_no_test_thread_or_text_trains_the_pack(sources):
    tests = [thread for split in sources.values() for thread in split.test]
    training = pack_examples(sources, []).threads

    def texts(threads):
        return {comparison_key(post.text) for thread in threads for post in thread.posts} - {""}

    assert not texts(tests) & texts(training)
    assert not {t.thread_id for t in tests} & {t.thread_id for t in training}
    for name, split in sources.items():
        share = len(split.test) / len(split.test + split.train)
        assert share == pytest.approx(1 if name == corpora.HTTPD else 1 / 5, abs=0.02)


def test_the_status_test_is_a_third_that_nothing_trains_on(sources, exported):
    cases = status_cases(exported)
    tests = {case.thread.thread_id for case in cases if case.is_test}
    trained = [case.thread for case in cases if not case.is_test]
    assert len(cases) > 400
    assert not any(corpora.source_of(thread) == corpora.HTTPD for thread in trained)
    assert len(trained) / len(cases) == pytest.approx(2 / 3, abs=0.05)
    trained += pack_examples(sources, []).real + with_several_answers(exported, sources).train
    assert not tests & {thread.thread_id for thread in trained}


def test_marked_sentences_are_still_sentences_of_their_posts(exported):
    found = []
    for case in status_cases(exported):
        excerpts = dict(
            zip((p.post_id for p in case.thread.posts), read_excerpt(case.thread), strict=True)
        )
        for (post_id, _), spans in case.sentences.items():
            found += [span in {s.span for s in excerpts[post_id].sentences} for span in spans]
    assert sum(found) / len(found) > 0.97


def test_a_quick_run_writes_every_result(shared, exported, tmp_path, monkeypatch):
    monkeypatch.setattr(corpora, "exported_threads", lambda _: exported)  # read once for all tests
    run(shared / "data", tmp_path, quick=True)
    results = json.loads((tmp_path / "acts.json").read_text())
    assert {point["method"] for point in results["qatar_living"]} > {"encoder", "hmm", "gmm", "svm"}
    assert results["pack"]["main_acts"]["held-out threads"]["accuracy"] > 0.5
    assert set(results["statuses"]) == {"learned", "rules"}
    assert "quick run" in (tmp_path / "acts.md").read_text()
    assert (tmp_path / "acts-curve.png").read_bytes().startswith(b"\x89PNG")


def test_missing_data_is_named(tmp_path):
    with pytest.raises(InputError, match="qatar_living"):
        run(tmp_path, tmp_path / "out")
