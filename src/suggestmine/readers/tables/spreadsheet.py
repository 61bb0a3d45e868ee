"""Excel and OpenDocument workbooks, a table to a sheet."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.parsers import expat

from suggestmine.readers.core import limits
from suggestmine.readers.core.archives import ZIP_DAMAGE
from suggestmine.readers.core.log import Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_count
from suggestmine.readers.tables.names import is_known
from suggestmine.readers.tables.table import Grid, GridRow

_CELL_REFERENCE = re.compile(rb"""c r=["']([A-Z]{1,3})(\d{1,9})""")
_BLOCK_BYTES = 1 << 20
_NOTE_ROWS = 5
_CELL_BYTES = 32


def read_sheets(source: Source) -> Iterator[Grid]:
    """Each visible sheet that isn't empty. With several, a source is "book.xlsx[Sheet]"."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        format = _check_archive(source)
        # From a file object, calamine goes by the content and not by the extension.
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = []
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet:
                    continue
                if about.visible != SheetVisibleEnum.Visible:
                    source.warn(f'passed over the hidden sheet "{about.name}".')
                elif (sheet := book.get_sheet_by_name(about.name)).height:
                    sheets.append(sheet)
    except (CalamineError, expat.ExpatError, *ZIP_DAMAGE) as error:
        raise source.error(
            f"can't be opened as a workbook ({' '.join(str(error).split())[:100]}). "
            "Save it again as .xlsx or CSV, without a password."
        ) from None
    if not sheets:
        raise source.error("the workbook is empty. Check that the export finished.")
    is_note = list(map(_is_note, sheets))
    for sheet, note in zip(sheets, is_note, strict=True):
        if note and not all(is_note):
            source.warn(f'passed over the sheet "{sheet.name}", which holds only a note.')
            continue
        name = source.name if len(sheets) == 1 else f"{source.name}[{sheet.name}]"
        part = Source(source.path, name, source.options, source.log)
        yield Grid(part, Detection(name, format), partial(_sheet_rows, sheet))


def _sheet_rows(sheet: Any, _: Source) -> Iterator[GridRow]:
    return enumerate(sheet.iter_rows(), 1)


def _is_note(sheet: Any) -> bool:
    """A few lines in one column with no header, such as "Exported on 1 May"."""
    is_small = sheet.width == 1 and sheet.height <= _NOTE_ROWS
    return is_small and not any(is_known(str(cell)) for (cell,) in sheet.to_python())


def _check_archive(source: Source) -> str:
    """Refuse what calamine would run out of memory on, and name the format."""
    if not zipfile.is_zipfile(source.path):
        return "xls"
    with zipfile.ZipFile(source.path) as archive:
        _check_size(source, sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        areas = [_area(archive, name) for name in names if name.startswith("xl/worksheets/")]
        if "content.xml" in names:
            extent = _OpenDocumentExtent(archive)
            _check_size(source, extent.size)
            areas.append(extent.area)
    if sum(areas) > limits.MAX_SHEET_CELLS:
        raise source.error(
            f"the sheets span more than the limit of {limits.MAX_SHEET_CELLS:,} cells. "
            "Delete stray cells far from the table, or save it as CSV."
        )
    return "ods" if "content.xml" in names else "xlsx"


def _check_size(source: Source, size: int) -> None:
    if size > min(limits.MAX_WORKBOOK_BYTES, limits.most_unpacked(source.path.stat().st_size)):
        raise source.error(
            f"the workbook expands to {size // 10**6:,} MB, past the limit. Save it as CSV."
        )


class _OpenDocumentExtent:
    """The size of an .ods file once its "repeat this cell" counts are carried out."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.size = self.area = 0
        self._row = self._column = self._width = self._row_repeats = self._copies = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.EntityDeclHandler = self._refuse_entity
        with archive.open("content.xml") as content:
            parser.ParseFile(content)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._row = self._width = 0
        elif tag == "table:table-row":
            self._row_repeats = as_count(attributes.get("table:number-rows-repeated")) or 1
            self._row, self._column = self._row + self._row_repeats, 0
        elif tag.endswith("table-cell"):
            repeats = as_count(attributes.get("table:number-columns-repeated")) or 1
            self._column += repeats
            # Office suites pad every sheet with a million empty rows, which cost nothing.
            self._copies = repeats * self._row_repeats if "office:value-type" in attributes else 0
            if self._copies:
                self._width = max(self._width, self._column)
                self.area = max(self.area, self._width * self._row)
                self.size += self._copies * _CELL_BYTES

    def _text(self, text: str) -> None:
        self.size += self._copies * len(text)

    def _refuse_entity(self, *_: object) -> None:
        raise expat.ExpatError("it declares XML entities")


def _area(archive: zipfile.ZipFile, name: str) -> int:
    """Calamine allocates the whole rectangle, which one stray cell can make huge."""
    width = height = 0
    with archive.open(name) as sheet:
        while block := sheet.read(_BLOCK_BYTES):
            if references := _CELL_REFERENCE.findall(block):
                height = max(height, int(references[-1][1]))
                width = max(width, *map(_column_number, {letters for letters, _ in references}))
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
