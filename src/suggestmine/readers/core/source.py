"""One input file: its bytes, its text, and the faults found in it."""

import codecs
import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from suggestmine.errors import InputError
from suggestmine.readers.core import limits
from suggestmine.readers.core.log import CUT_OFF, Detection, ReadLog
from suggestmine.readers.core.read_options import ReadOptions

COMPRESSED_SUFFIXES = (".gz", ".zst", ".zstd")
HEAD_CHARS = 1 << 18
UNDECODABLE = "\udcff"  # stands for bad bytes, since no decoded text can hold it

_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_BLOCK_BYTES = 1 << 18
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Windows-1252 gives nearly any byte a letter. This is how UTF-8 and other alphabets then look.
_GARBLED = re.compile("Ã[\xa0-¿]|â€|ðŸ|[À-ÿ]{4}")
_FAULTS_LISTED = 5


def _mark_undecodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return UNDECODABLE, error.end


codecs.register_error("suggestmine", _mark_undecodable)


class Source:
    """A file that can be read any number of times, with the options and log of its run."""

    def __init__(
        self, path: Path, name: str, options: ReadOptions, log: ReadLog, in_folder: bool = False
    ) -> None:
        self.path, self.name, self.options, self.log = path, name, options, log.about(name)
        self.in_folder = in_folder  # found in a folder, not named by the user
        self.faults = 0
        self.scratch: object = None  # the temporary folder that it lives in, kept while it is

    def silent(self) -> "Source":
        """The same file for a look ahead, whose findings the real pass will report."""
        twin = Source(self.path, self.name, self.options, ReadLog())
        vars(twin).update(vars(self), log=twin.log, faults=0)  # with what is cached
        return twin

    @property
    def suffix(self) -> str:
        """The extension under any compression's."""
        return plain_suffix(self.path)

    def error(self, message: str) -> InputError:
        """A refusal that names this file."""
        return InputError(f"{self.name}: {message}")

    def warn(self, message: str) -> None:
        """A warning that names this file."""
        self.log.warn(f"{self.name}: {message}")

    def lose(self, message: str) -> None:
        """Warn that text may be going unmined or misread, which --strict refuses."""
        if self.options.strict:
            raise self.error(f"{message} Or leave out --strict to go on.")
        self.warn(message)

    def detect(self, format: str, *text: str) -> None:
        """Report a text format whose fields are fixed."""
        self.log.detect(Detection(self.name, format, self.encoding, text=list(text)))

    def fault(self, line: int, cause: str, reason: str | None) -> None:
        """Report a broken line, and count it under `reason` unless it could be kept."""
        if self.options.strict:
            raise self.error(f"line {line}: {cause}. Mend it, or leave out --strict to go on.")
        if reason:
            self.log.skip(reason)
        self.faults += 1
        if self.faults <= _FAULTS_LISTED or reason == CUT_OFF:
            self.warn(f"line {line}: {cause}; {'skipped' if reason else 'read as it stands'}.")
        elif self.faults == _FAULTS_LISTED + 1:
            self.warn("more lines are broken; those skipped are counted, not listed.")

    def open_bytes(self) -> IO[bytes]:
        """The content, decompressed if need be."""
        try:
            file = self.path.open("rb")
        except OSError as error:
            raise self.error(f"can't be read ({error.strerror}). Check its permissions.") from None
        if file.peek(4).startswith((_GZIP, _ZSTD)):
            return io.BufferedReader(_Unpacked(self, file), _BLOCK_BYTES)
        return file

    def check_expansion(self) -> None:
        """Meet a decompression bomb now, before millions of its lines have been parsed."""
        with self.silent().open_bytes() as stream:
            while not stream.seekable() and stream.read(_BLOCK_BYTES):
                if stream.tell() > limits.FREE_EXPANSION_BYTES:
                    break

    @cached_property
    def encoding(self) -> str:
        """What a byte-order mark or the user says; else UTF-8, or Excel's Windows-1252."""
        with self.silent().open_bytes() as stream:
            start = stream.read(4)
        if self.options.encoding and not start.startswith(_MARKS):
            return self.options.encoding
        shown = json.detect_encoding(start)  # by the mark, or by the zero bytes of UTF-16 and -32
        if shown != "utf-8":
            return shown.removesuffix("-sig")
        return "utf-8" if self._is_mostly_utf8() else "cp1252"

    def _is_mostly_utf8(self) -> bool:
        """Whether more of what is not ASCII decodes than fails, as with one pasted row."""
        wide = invalid = 0
        # This reader holds back a last character that is cut in half, which shows nothing.
        with codecs.getreader("utf-8")(self.silent().open_bytes(), "suggestmine") as text:
            while block := text.read(HEAD_CHARS):
                invalid += block.count(UNDECODABLE)
                wide += len(block) - len(block.encode("ascii", "ignore"))
        return wide - invalid >= invalid

    @cached_property
    def head(self) -> str:
        """The start of the text, to recognise a format by."""
        with self._decoded(self.silent().open_bytes()) as stream:
            return stream.read(HEAD_CHARS).lstrip("\ufeff")

    def forget_head(self) -> None:
        """Free the cached start, of which a folder of thousands of files would hold too many."""
        vars(self).pop("head", None)

    def lines(self) -> Iterator[str]:
        """Lines with their own endings, whether CR, LF or CRLF."""
        with self._decoded(self.open_bytes()) as stream:
            read_line = partial(stream.readline, limits.MAX_RECORD_CHARS + 1)
            for number, line in enumerate(iter(read_line, ""), 1):
                if len(line) > limits.MAX_RECORD_CHARS:
                    raise limits.record_too_long(self.name, number)
                yield self._checked(number, line)

    def pieces(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with long ones cut up, for formats that may be one endless line."""
        number = 1
        with self._decoded(self.open_bytes()) as stream:
            for piece in iter(partial(stream.readline, HEAD_CHARS), ""):
                yield number, self._checked(number, piece)
                number += piece.endswith(("\n", "\r"))

    def blocks(self) -> Iterator[str]:
        """The text in long runs, for a reader that counts lines itself."""
        run: list[str] = []
        size = 0
        for _, piece in self.pieces():
            run.append(piece)
            if (size := size + len(piece)) >= HEAD_CHARS:
                yield "".join(run)
                run, size = [], 0
        yield "".join(run)

    def _decoded(self, stream: IO[bytes]) -> IO[str]:
        return io.TextIOWrapper(stream, self.encoding, "suggestmine", newline="")

    def _checked(self, line: int, text: str) -> str:
        if text.isascii():
            return text
        is_assumed = self.encoding == "cp1252" and not self.options.encoding
        if UNDECODABLE in text or (is_assumed and _GARBLED.search(text)):
            self.fault(line, f"some bytes are not {self.encoding} (see --encoding)", None)
        # Files joined with `cat` have a byte-order mark at each seam.
        return text.replace(UNDECODABLE, "\ufffd").lstrip("\ufeff")


def plain_suffix(path: Path) -> str:
    """The lower-case extension: ".csv" for "Reviews.CSV.gz"."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSED_SUFFIXES else path).suffix.lower()


class _Unpacked(io.RawIOBase):
    """Decompresses within the expansion limit, and keeps what a cut-off download holds."""

    def __init__(self, source: Source, file: io.BufferedReader) -> None:
        self._source, self._file, self._size, self._ended = source, file, 0, False
        self._stream: Any
        self._damage: tuple[type[Exception], ...]
        if file.peek(2).startswith(_GZIP):
            self._stream, self._damage = gzip.GzipFile(fileobj=file), (OSError, zlib.error)
        else:
            if sys.version_info >= (3, 14):
                from compression import zstd
            else:
                from backports import zstd

            # Reddit's dumps are packed with a 2 GB window.
            window: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
            self._stream, self._damage = zstd.ZstdFile(file, options=window), (zstd.ZstdError,)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def readinto(self, buffer: Any) -> int:
        source = self._source
        try:
            block = b"" if self._ended else self._stream.read1(len(buffer))
        except EOFError:
            source.lose("the compressed file is cut off, so its end is missing. Download it again.")
            block, self._ended = b"", True
        except self._damage:
            raise source.error("the compressed data is damaged. Download it again.") from None
        self._size += len(block)
        if self._size > limits.most_unpacked(self._file.tell()):
            raise limits.expansion_too_large(source.name, "decompress it yourself first")
        buffer[: len(block)] = block
        return len(block)

    def close(self) -> None:
        self._file.close()
        super().close()
