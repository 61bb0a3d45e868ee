from pathlib import Path

from suggestmine.readers.registry import FORMATS, format_named


def test_every_format_is_documented_and_can_be_named():
    manual = (Path(__file__).parents[2] / "docs/exports.md").read_text(encoding="utf-8")
    assert [name for name in FORMATS if f"`{name}`" not in manual] == []
    assert [format_named(name.upper().replace("-", " ")) for name in FORMATS] == list(FORMATS)
