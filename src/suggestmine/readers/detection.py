"""Recognise a file's format by its content."""

import re
import zipfile
from itertools import islice

from suggestmine.readers.core.json_values import has_object_lines, json_values
from suggestmine.readers.core.source import UNDECODABLE, Source
from suggestmine.readers.registry import EXPORTS, LAYOUTS
from suggestmine.readers.services import stackexchange
from suggestmine.readers.services.mail import mbox
from suggestmine.readers.tables.delimited import sniff

_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY")
_JSON_START = re.compile(
    r'\s*(?:\[\s*)*(?:\{\s*(?:["}]|$)|(?<=[\[\s])(?:\]\s*$|"[^\n]*"\s*[,\]]|$))'
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def find_format(source: Source) -> str:
    """The format that the user named, or that the content shows."""
    source.check_expansion()
    with source.silent().open_bytes() as stream:
        start, is_compressed = stream.read(1 << 14), not stream.seekable()
    wanted = source.options.format
    if binary := _binary_format(source, start, is_compressed):
        if wanted not in (None, "xlsx", "ods", "parquet", *LAYOUTS):
            raise source.error(f"is {binary}, not {wanted}. Leave out --format.")
        return binary
    if start.strip() and (wanted == "mbox" or (not wanted and mbox.recognises(start))):
        return "mbox"
    if not (head := source.head).strip():
        raise source.error("the file is empty. Check that the export finished.")
    # What Windows-1252 can't decode is another code page's text, which gets a warning.
    strays = 0 if source.encoding == "cp1252" else head.count(UNDECODABLE)
    if start.startswith(b"%PDF") or strays + len(_CONTROL.findall(head)) > max(8, len(head) / 50):
        raise source.error(
            "is binary, not text. Export it as CSV or JSON, or name its encoding with --encoding."
        )
    return wanted or _text_format(source)


def _binary_format(source: Source, start: bytes, is_compressed: bool) -> str | None:
    is_table = start.startswith((_ZIP, _OLD_EXCEL, _PARQUET))
    is_archive = start.startswith(_OTHER_ARCHIVES) or start[257:263] in (b"ustar\0", b"ustar ")
    if start.startswith(_ZIP) and not is_compressed and not zipfile.is_zipfile(source.path):
        raise source.error("is a zip file or workbook that is cut off. Download it again.")
    if is_archive or (is_table and is_compressed):
        raise source.error("is an archive. Unpack it, and pass the files or their folder.")
    if not is_table:
        return None
    return "parquet" if start.startswith(_PARQUET) else "xlsx"


def _text_format(source: Source) -> str:
    head = source.head.lstrip()
    if re.match(r"<(?:\?xml|!doctype|!--|html|posts|comments|table)", head, re.IGNORECASE):
        if stackexchange.recognises(source):
            return "stackexchange"
        if "<!ENTITY" in head:
            raise source.error("declares XML entities, and the limit is none. Export it as CSV.")
        raise source.error(
            "is XML or a web page, but not a Stack Exchange Posts.xml or Comments.xml. "
            "Export it as CSV or JSON."
        )
    # A first line may be broken, or cut by `tail -c`.
    is_named_so = source.suffix in (".json", ".jsonl", ".ndjson")
    starts_so = head[0] in '{["' or re.search(r'^\{"', head, re.MULTILINE)
    if (is_named_so and starts_so) or _JSON_START.match(head) or has_object_lines(source):
        return _json_format(source)
    if source.suffix == ".json":
        raise source.error("is not JSON, despite its name. Name its format with --format.")
    if source.suffix in (".csv", ".tsv", ".tab") or source.options.separator:
        return "csv"
    dialect = sniff(source)
    has_rows = re.search(r"[\r\n]", head.rstrip())
    is_even = dialect.width > 1 and dialect.evenness > 0.9
    named_first = dialect.named and (dialect.width > 1 or source.suffix != ".txt")
    return "csv" if has_rows and (named_first or is_even) else "text"


def _json_format(source: Source) -> str:
    options = source.options
    # Whoever names columns wants them read as a table's.
    if not options.text and not options.thread:
        for _, value in islice(json_values(source.silent()), 3):
            for format, export in EXPORTS.items():
                if isinstance(value, dict) and export.recognises and export.recognises(value):
                    return format
    return "json"
