import gc
import gzip
import io
import json
import tempfile
import zipfile

import pyarrow
import pytest
from pyarrow.parquet import write_table

from suggestmine.errors import InputError
from suggestmine.readers import read
from suggestmine.readers.core import limits

TABLE = "text\nPlease add a dark mode.\n"


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return archive.getvalue()


def test_a_zip_reads_as_a_folder_and_leaves_nothing(load, save, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    files = {"eu/a.csv": TABLE, "us/a.csv": TABLE, "__MACOSX/._a.csv": "\0", "logo.png": "x"}
    path = save("in/export.zip", zipped(files | {"b.csv.gz": gzip.compress(b"text\nNo")}))
    for source in (path, path.parent):
        result = load(source)
        assert [record.source for record in result.records] == ["eu/a.csv", "us/a.csv"]
        assert 'export.zip: passed over "logo.png", "b.csv.gz"' in result.warnings
    gc.collect()
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("FREE_EXPANSION_BYTES", 1000, "expands to over"), ("MAX_ARCHIVE_FILES", 1, "limit of 1 f")],
)
def test_a_zip_past_a_limit_is_refused(save, monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"a.zip: .*{cause}"):
        read(save("a.zip", zipped({"a.txt": "a\n" * 2_000_000, "b.csv": TABLE})))


def test_a_damaged_zip_is_refused(save):
    content = bytearray(zipped({"a.csv": TABLE * 9}))
    content[45] ^= 0xFF
    with pytest.raises(InputError, match=r"a\.zip: can't be unpacked"):
        read(save("a.zip", bytes(content)))


LONG = "word " * 2000


@pytest.mark.parametrize(
    "column",
    [
        pyarrow.array([LONG] * 900),
        pyarrow.array([LONG] * 900).dictionary_encode(),
        pyarrow.array([[LONG] * 900]),
        pyarrow.array([[{"body": LONG}] * 900]),
        pyarrow.nulls(2_000_000, pyarrow.string()),
    ],
    ids=["strings", "categories", "list", "objects", "nulls"],
)
def test_parquet_that_repeats_one_value_past_the_limit(load, tmp_path, monkeypatch, column):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1_000_000)
    write_table(pyarrow.table({"text": column}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match="expands to over 250 times"):
        load(tmp_path / "a.parquet")


def test_a_parquet_cell_past_the_limit(load, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 5000)
    write_table(pyarrow.table({"text": ["Add tags", LONG]}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match="line 2: a record is longer than the limit"):
        load(tmp_path / "a.parquet")


def test_parquet_with_lists_and_categories(load, tmp_path):
    plan = pyarrow.array(["Pro"]).dictionary_encode()
    table = {"text": ["Add tags"], "tags": [["ui", "new"]], "sizes": [[1, 2]], "plan": plan}
    write_table(pyarrow.table(table), tmp_path / "a.parquet")
    (record,) = load(tmp_path / "a.parquet").records
    assert record.segments == {"tags": "ui; new", "sizes": "1; 2", "plan": "Pro"}


def test_a_streamed_envelope_keyed_by_id_gives_each_record_once(load, save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 300_000)
    reviews = {f"r{number}": {"text": LONG} for number in range(100)}
    result = load(save("a.json", json.dumps({"app": {"name": "Notes"}, "reviews": reviews})))
    assert result.ids == list(reviews)
