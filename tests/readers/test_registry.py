from pathlib import Path

import pytest

from suggestmine.errors import InputError
from suggestmine.readers import ReadOptions
from suggestmine.readers.core.read_options import FORMATS
from suggestmine.readers.registry import EXPORTS, LAYOUTS


def test_every_format_is_documented_and_can_be_named():
    manual = (Path(__file__).parents[2] / "docs/exports.md").read_text(encoding="utf-8")
    assert [name for name in FORMATS if f"`{name}`" not in manual] == []
    named = [ReadOptions(format=name.upper().replace("-", " ")).format for name in FORMATS]
    assert named == list(FORMATS)


def test_every_name_has_a_reader_and_every_reader_a_name():
    plain = {"csv", "tsv", "xlsx", "ods", "parquet", "json", "jsonl", "text"}
    assert set(FORMATS) == {*plain, *LAYOUTS, *EXPORTS}


def test_an_unknown_format_is_refused_before_anything_is_read():
    assert ReadOptions(format="Excel") == ReadOptions(format="xlsx")
    with pytest.raises(InputError, match='--format "nonsense" is unknown'):
        ReadOptions(format="nonsense")
