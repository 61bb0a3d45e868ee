import pytest

from suggestmine.workspace.resume import resume_cache


def test_each_item_is_computed_once_across_batches_and_an_interruption(tmp_path):
    computed = []

    def ask(cache, items):
        answers = cache.through(
            "m", items, lambda new: computed.extend(new) or map(str.encode, new)
        )
        assert answers == [item.encode() for item in items]

    with pytest.raises(KeyboardInterrupt), resume_cache(tmp_path) as cache:
        ask(cache, "abab")
        ask(cache, "bc")
        raise KeyboardInterrupt
    with resume_cache(tmp_path) as cache:
        ask(cache, "cde")
        ask(cache, "edcba")
    assert computed == list("abcde")
