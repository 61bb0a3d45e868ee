"""One input file: its bytes, its text, and the faults found in it."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from suggestmine.errors import InputError
from suggestmine.readers.core import limits
from suggestmine.readers.core.log import CUT_OFF, Detection, ReadLog
from suggestmine.readers.core.read_options import ReadOptions

COMPRESSED_SUFFIXES = (".gz", ".zst", ".zstd")
HEAD_CHARS = 1 << 18

_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_BLOCK_BYTES = 1 << 18
_BLOCKS_SAMPLED = 1024
# Short Western text fits many one-byte code pages equally well, so the rest need --encoding.
_ENCODINGS = ["utf_8", "cp1252", "latin_1"]
# Any even number of bytes passes for UTF-16, but a real file's line breaks hold zero bytes.
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_MOST_DISORDER = 0.6  # reviews full of emoji and "!!!" fail the library's default of 0.2
_FAULTS_LISTED = 5


class Source:
    """A file that can be read any number of times, with the options and log of its run."""

    def __init__(
        self, path: Path, name: str, options: ReadOptions, log: ReadLog, in_folder: bool = False
    ) -> None:
        self.path, self.name, self.options, self.log = path, name, options, log
        self.in_folder = in_folder  # found in a folder, not named by the user
        self.faults = 0

    def silent(self) -> "Source":
        """The same file for a look ahead, whose findings the real pass will report."""
        twin = Source(self.path, self.name, self.options, ReadLog())
        vars(twin).update(vars(self), log=twin.log, faults=0)  # with what is already cached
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
        """The given encoding, or that of the first block that isn't plain ASCII."""
        if self.options.encoding:
            return self.options.encoding
        with self.silent().open_bytes() as stream:
            blocks = islice(iter(partial(stream.read, _BLOCK_BYTES), b""), _BLOCKS_SAMPLED)
            sample = next((block for block in blocks if not block.isascii() or 0 in block), b"")
        from charset_normalizer import from_bytes

        match = from_bytes(
            _whole_characters(sample),
            threshold=_MOST_DISORDER,
            cp_isolation=_ENCODINGS + (_WIDE_ENCODINGS if 0 in sample else []),
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise self.error(
                "is binary, or text in an encoding other than UTF-8, UTF-16 or Windows-1252. "
                "Export it as CSV or JSON, or name the encoding with --encoding."
            )
        return match.encoding.replace("_", "-")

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
                # Files joined with `cat` have a byte-order mark at each seam.
                yield self._checked(line).lstrip("\ufeff")

    def blocks(self) -> Iterator[str]:
        """The text in pieces, for formats that may be one endless line."""
        with self._decoded(self.open_bytes()) as stream:
            yield from map(self._checked, iter(partial(stream.read, HEAD_CHARS), ""))

    def _decoded(self, stream: IO[bytes]) -> IO[str]:
        return io.TextIOWrapper(stream, self.encoding, errors="replace", newline="")

    def _checked(self, text: str) -> str:
        if "\ufffd" in text:
            self.warn(
                f"some characters are unreadable as {self.encoding} and show as \ufffd. "
                "If the file has another encoding, name it with --encoding."
            )
        return text


def plain_suffix(path: Path) -> str:
    """The lower-case extension: ".csv" for "Reviews.CSV.gz"."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSED_SUFFIXES else path).suffix.lower()


def _whole_characters(sample: bytes) -> bytes:
    """A block, or a cut-off file, may end in the middle of a character."""
    unit = 2 if 0 in sample else 1
    end = len(sample) - len(sample) % unit
    while end and not sample[end - unit : end].isascii():
        end -= unit
    return sample[:end] or sample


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
            if source.options.strict:
                raise source.error("the compressed file is cut off. Download it again.") from None
            source.warn("the compressed file is cut off; only the part before the cut was read.")
            block, self._ended = b"", True
        except self._damage:
            raise source.error("the compressed data is damaged. Download it again.") from None
        self._size += len(block)
        if limits.expands_too_much(self._file.tell(), self._size):
            raise source.error(
                f"expands to over {limits.MAX_EXPANSION_RATIO} times its size, which is the "
                "limit. If you trust it, decompress it yourself first."
            )
        buffer[: len(block)] = block
        return len(block)

    def close(self) -> None:
        self._file.close()
        super().close()
