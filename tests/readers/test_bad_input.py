import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from suggestmine.errors import InputError
from suggestmine.readers import read
from suggestmine.readers.core import limits

ROWS = [f"{number},Please add feature number {number},5\n" for number in range(1, 5)]
LINES = [json.dumps({"id": n, "text": f"Please add feature {n}"}) + "\n" for n in range(1, 5)]


def table(second_row, last_row=ROWS[3]):
    return "".join(["id,text,stars\n", ROWS[0], second_row, ROWS[2], last_row])


@pytest.mark.parametrize("last_row", [ROWS[3], '4,"Quoted, properly",5\n', '4,Make it 5",5\n'])
def test_an_unclosed_quote_swallows_no_row(load, save, last_row):
    path = save("a.csv", table('2,"Never closed,5\n', last_row))
    result = load(path)
    assert result.ids == ["1", "2", "3", "4"]
    assert "a.csv: line 3: a quote is unclosed" in result.warnings
    with pytest.raises(InputError, match="line 3: a quote is unclosed"):
        load(path, strict=True)


def test_a_cell_of_several_lines_with_commas_is_not_taken_for_rows(load, save):
    result = load(save("a.csv", table('2,"Hello, team\nTags, pins, maps",5\n')))
    assert (result.texts[1], result.warnings) == ("Hello, team\nTags, pins, maps", "")


BROKEN_FILES = [
    ("a.csv", table('2,"Never, ever closed,5\n'), "134", "unclosed quote", 3),
    ("a.csv", table("2,Too,many,cells\n"), "134", "broken line", 3),
    ("a.csv", table("garbage\n"), "134", "broken line", 3),
    ("a.csv", table(ROWS[1], "4,Please a"), "123", "cut-off last line", 5),
    ("a.csv", table(ROWS[1], '4,"Please\nadd a'), "123", "cut-off last line", 5),
    ("a.jsonl", "".join(LINES)[:-9], "123", "cut-off last line", 4),
    ("a.jsonl", "".join([LINES[0][:20], "\n", *LINES[1:]]), "234", "broken line", 1),
    ("a.jsonl", "".join([*LINES[:2], "17\n", LINES[3]]), "124", "broken line", 3),
    ("a.json", "[\n" + ",".join(LINES)[:-9], "123", "cut-off last line", 5),
    ("a.json", '{"reviews": [\n' + ",".join(LINES)[:-9], "123", "cut-off last line", 5),
]


@pytest.mark.parametrize(("name", "content", "ids", "reason", "line"), BROKEN_FILES, ids=range(10))
def test_a_broken_line_is_skipped_counted_and_reported(
    load, save, name, content, ids, reason, line
):
    path = save(name, content)
    result = load(path)
    assert (result.ids, result.skipped) == (list(ids), {reason: 1})
    assert f"{name}: line {line}: " in result.warnings
    with pytest.raises(InputError, match=rf"{name}: line {line}: .*--strict"):
        load(path, strict=True)


def test_a_file_cut_inside_a_character_keeps_its_encoding(load, save):
    content = table("2,The café is loud,5\n", "4,Crè").encode()[:-1]
    assert load(save("a.csv", content)).texts[1] == "The café is loud"


def test_a_cut_off_download_gives_what_it_holds(load, save):
    result = load(save("a.jsonl.gz", gzip.compress("".join(LINES).encode(), 0)[:-20]))
    assert result.ids == ["1", "2", "3"]
    assert "compressed file is cut off" in result.warnings


def zipped(name, content="id,text"):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("mimetype" if name == "content.xml" else "empty", "")
        file.writestr(name, content)
    return archive.getvalue()


REPEATED_CELL = (
    '<table:table><table:table-row table:number-rows-repeated="1000000"><table:table-cell '
    'office:value-type="string" table:number-columns-repeated="40">a</table:table-cell>'
    "</table:table-row></table:table>"
)
REFUSALS = [
    ("a.ods", zipped("content.xml", REPEATED_CELL), "expands to 1,320 MB"),
    ("a.csv", b" \n", "is empty"),
    ("a.csv", b"\xef\xbb\xbf", "is empty"),
    ("a.csv", bytes(range(256)) * 9, "is binary"),
    ("a.csv", "id,total\n1,2\n", 'no column holds free text. Found: "id", "total". .*--text'),
    ("a.zip", zipped("a.csv")[:-9], "cut off"),
    ("a.xlsx", zipped("xl/workbook.xml"), "can't be opened as a workbook"),
    ("a.parquet", b"PAR1 and no more", "can't be read as Parquet"),
    ("a.gz", b"\x1f\x8b" + b"x" * 99, "damaged"),
    ("a.html", "<!DOCTYPE html><html>Sign in</html>", "web page"),
    ("a.json", '[\n{"text": "a"},\n{"text" "b"},\n{"text": "c"}]', "line 3: not valid JSON"),
    ("a.json", "[" * 100_000, "nests deeper than the limit"),
    ("a.jsonl", '{"a":' * 150 + "1" + "}" * 150, "nests deeper than the limit"),
    ("a.jsonl", '{"a":' * 50_000 + "1" + "}" * 50_000, "nests deeper than the limit"),
    ("Posts.xml", '<!DOCTYPE posts [<!ENTITY a "b">]><posts></posts>', "entities"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS, ids=range(len(REFUSALS)))
def test_a_refusal_is_one_line_with_file_and_cause(load, save, name, content, cause):
    with pytest.raises(InputError, match=rf"^{name}: [^\n]*{cause}[^\n]*$"):
        load(save(name, content))


def test_json_may_nest_to_the_limit_and_no_further(load, save):
    def nested(arrays):
        return save("a.jsonl", '{"text": "Add maps", "a": ' + "[" * arrays + "]" * arrays + "}")

    assert load(nested(limits.MAX_JSON_DEPTH - 1)).texts == ["Add maps"]
    with pytest.raises(InputError, match="nests deeper"):
        load(nested(limits.MAX_JSON_DEPTH))


def test_a_mistyped_path_fails_at_the_call_and_creates_nothing(save, tmp_path):
    good = save("a.csv", table(ROWS[1]))
    with pytest.raises(InputError, match=r"list\.mbox: no such file"):
        read([good, tmp_path / "list.mbox"])
    assert list(tmp_path.iterdir()) == [good]


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.csv", "text\n%s\n"),
        ("a.txt", "%s"),
        ("a.json", '[{"text": "%s"}]'),
        ("Posts.xml", '<posts><row Id="1" Body="%s" /></posts>'),
    ],
)
def test_a_record_past_the_limit_is_refused(load, save, monkeypatch, name, frame):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 300_000)
    with pytest.raises(InputError, match="longer than the limit"):
        load(save(name, frame % ("word " * 200_000)))


def test_an_envelope_larger_than_a_record_is_streamed(load, save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 300_000)
    reviews = [{"id": number, "text": "word " * 2000} for number in range(100)]
    result = load(save("a.json", json.dumps({"page": 1, "data": {"reviews": reviews}})))
    assert result.ids == [str(number) for number in range(100)]


def test_a_decompression_bomb_is_refused_at_the_call(save, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1_000_000)
    with pytest.raises(InputError, match="expands to over 250 times"):
        read(save("a.txt.gz", gzip.compress(b"a\n" * 2_000_000)))


def test_a_stray_cell_far_from_the_table_is_refused_before_the_sheet_is_loaded(load, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD7000"] = "text", "stray"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        load(tmp_path / "a.xlsx")
