"""What a release offered is only ever added to. Never edit `surface.txt` by hand."""

from pathlib import Path

from surface import facts


def test_every_released_command_flag_function_field_route_and_column_remains(tmp_path):
    released = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()
    assert {fact.split()[0] for fact in released} == {"command", "python", "http", "file", "output"}
    assert sorted(set(released) - set(facts(tmp_path))) == []
