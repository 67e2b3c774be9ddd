"""A feed's bytes as a stream of text: unpacked, decoded, and never whole in memory."""

import codecs
import gzip
import io
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.decoding import detect_in_stream, refuse_binary
from weighup.formats.feeds.entries import Log
from weighup.formats.tables import is_zip, refuse_foreign
from weighup.values.text import valid

_CHUNK = 1 << 18
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]{1,30})""")
# Unlike the replacement character, which many feeds hold already, no text has this.
_UNREAD = "\udcff"
codecs.register_error("weighup.unread", lambda error: (_UNREAD, getattr(error, "end", 0)))


def size_of(stream: IO[bytes]) -> int:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    return size


def head_of(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(1000)
    stream.seek(0)
    return head


@contextmanager
def unpacked(stream: IO[bytes], log: Log) -> Iterator[IO[bytes]]:
    """The content of a gzip file, or of a zip archive's one file. Anything else as it is."""
    packed_size, inner = size_of(stream), _opened(stream, log.file)
    if inner is None:
        yield stream
        return
    most = max(limits.UNZIPPED_BYTES, limits.INFLATION * packed_size)
    with inner, tempfile.TemporaryFile() as plain:
        try:
            while chunk := _inflated(inner, log.file):
                plain.write(chunk)
                if plain.tell() > most:
                    raise BadInput("too_large.unzipped", file=log.file, limit=most // limits.MEGABYTE)
        except EOFError:
            log.damage("cut_short.packed")
        yield plain


def _inflated(inner: gzip.GzipFile | zipfile.ZipExtFile, file: str) -> bytes:
    try:
        return inner.read1(_CHUNK)
    except EOFError:
        raise
    except Exception:  # each way of packing has errors of its own
        raise BadInput("damaged_file", file=file) from None


def _opened(stream: IO[bytes], file: str) -> gzip.GzipFile | zipfile.ZipExtFile | None:
    head = head_of(stream)
    if head.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream, mode="rb")
    if not is_zip(head):
        return None
    try:
        archive = zipfile.ZipFile(stream)
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|(?:^|/)\.", name)]
        if "xl/workbook.xml" in names:
            return None
        if len(names) != 1:
            raise BadInput("not_a_table.zip", file=file)
        return archive.open(names[0])  # type: ignore[return-value]
    except (zipfile.BadZipFile, NotImplementedError, RuntimeError, ValueError, OSError):
        raise BadInput("damaged_file", file=file) from None


class Text:
    """May be read from its start any number of times, but only one reading at a time."""

    def __init__(self, stream: IO[bytes], log: Log, encoding: str | None) -> None:
        head = head_of(stream)
        refuse_foreign(head, log.file)
        self.file, self._stream, self._log, self._is_reported = log.file, stream, log, False
        self.encoding = log.encoding = encoding or detect_in_stream(stream, _declared(head))
        try:
            b"a".decode(self.encoding, "replace")
        except (LookupError, ValueError):
            raise BadInput("unknown_encoding", encoding=self.encoding) from None
        refuse_binary(next(self._decoded(), "").rstrip("\x00"), log.file)
        self.head = next(self.chunks(), "")

    def chunks(self) -> Iterator[str]:
        """No line ending is split between two."""
        held, line = "", 1
        for chunk in self._decoded():
            chunk = held + chunk.replace("\ufeff", "").replace("\x00", "")
            chunk, held = (chunk[:-1], "\r") if chunk.endswith("\r") else (chunk, "")
            if not self._is_reported and (at := chunk.find(_UNREAD)) >= 0:
                self._is_reported = True
                self._log.warn("bad_bytes", line=line + line_breaks(chunk[:at]), encoding=self.encoding)
            line += line_breaks(chunk)
            yield valid(chunk)
        yield held

    def lines(self) -> Iterator[str]:
        rest, count = "", 0
        for chunk in self.chunks():
            lines = io.StringIO(rest + chunk, newline="").readlines()
            rest = lines.pop() if lines and lines[-1][-1] not in "\r\n" else ""
            count += len(lines)
            if len(rest) > limits.RECORD_CHARACTERS:
                raise _too_large(self.file, count + 1)
            yield from lines
        if rest := rest.rstrip("\x1a"):
            yield rest

    def _decoded(self) -> Iterator[str]:
        self._stream.seek(0)
        decoder = codecs.getincrementaldecoder(self.encoding)("weighup.unread")
        try:
            while chunk := self._stream.read(_CHUNK):
                yield decoder.decode(chunk)
        except UnicodeError:
            raise BadInput("bad_encoding", file=self.file, line=1, encoding=self.encoding) from None


def line_breaks(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def _too_large(file: str, line: int) -> BadInput:
    return BadInput("too_large.record", file=file, line=line, limit=limits.RECORD_CHARACTERS)


class Window:
    """The part of a text that is being parsed, and the line that it has come to."""

    def __init__(self, text: Text) -> None:
        self._chunks, self.file = text.chunks(), text.file
        self.text, self.at, self.line = "", 0, 1

    def more(self) -> bool:
        """Reads on, to double what is waiting. False at the end of the text."""
        waiting = self.text[self.at :]
        if len(waiting) > limits.RECORD_CHARACTERS:
            raise _too_large(self.file, self.line)
        added = ""
        for chunk in self._chunks:
            if len(added := added + chunk) > len(waiting):
                break
        self.text, self.at = waiting + added, 0
        return bool(added)

    def move(self, to: int) -> None:
        self.line += line_breaks(self.text[self.at : to])
        self.at = to

    def seek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Moves to the next match, which must be a short one."""
        while not (found := pattern.search(self.text, self.at)):
            keep = max(self.at, len(self.text) - 500)
            self.move(keep + (self.text[keep - 1 : keep + 1] == "\r\n"))
            if not self.more():
                return None
        self.move(found.start())
        return found


def _declared(head: bytes) -> str | None:
    if found := _DECLARED.match(head):
        with suppress(LookupError):
            name = codecs.lookup(found[1].decode()).name
            # A file that is no UTF-8 is not made so by saying it, and "Latin-1" nearly always means Windows'.
            wider = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "ascii": None}
            return None if name.startswith("utf") else wider.get(name, name)
    return None
