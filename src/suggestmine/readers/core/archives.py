"""Zip files, unpacked so that they read as the folders they hold."""

import lzma
import zipfile
import zlib
from pathlib import Path

from suggestmine.errors import InputError
from suggestmine.readers.core import limits

# zipfile raises RuntimeError for a password, and its subclass for an unknown compression.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)

_DOCUMENT_PARTS = frozenset({"[Content_Types].xml", "xl/workbook.xml", "mimetype"})


def is_zipped_folder(path: Path) -> bool:
    """Whether the file is a zip, and not a workbook, which is one too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _DOCUMENT_PARTS.isdisjoint(archive.namelist())
    except (OSError, *ZIP_DAMAGE):
        return False


def unpack(path: Path, name: str, folder: Path, suffixes: frozenset[str]) -> list[str]:
    """Put the files with these suffixes in the folder, and return the names of the others."""
    with zipfile.ZipFile(path) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        if len(files) > limits.MAX_ARCHIVE_FILES:
            raise InputError(
                f"{name}: holds more than the limit of {limits.MAX_ARCHIVE_FILES:,} files. "
                "Unpack it yourself first."
            )
        wanted = {file for file in files if Path(file.filename).suffix.lower() in suffixes}
        # zipfile yields no more than a member declares, and writes nothing outside the folder.
        if sum(file.file_size for file in wanted) > limits.most_unpacked(path.stat().st_size):
            raise limits.expansion_too_large(name, "unpack it yourself first")
        try:
            archive.extractall(folder, filter(wanted.__contains__, files))
        except (OSError, *ZIP_DAMAGE) as error:
            cause = "it needs a password" if "password" in str(error) else str(error)[:100]
            raise InputError(f"{name}: can't be unpacked ({cause}). Unpack it yourself.") from None
    return [Path(file.filename).name for file in files if file not in wanted]
