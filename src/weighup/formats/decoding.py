"""Bytes to text."""

import codecs
import io
import re
from typing import IO

from weighup.errors import BadInput
from weighup.values.text import valid

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_RUSSIAN = r"(?<![A-Za-zА-яЁё])(?:[А-ЯЁ]?[а-яё]+|[А-ЯЁ]+|мАч?|кВт|[МГк]Гц)(?![A-Za-zА-яЁё])|[№«»–—·°€\xa0]"
# The usual encodings of Western Europe, Russia and China, with how real text looks in each. A sheet of
# three products is too short for statistical detection, which takes its Chinese for Korean.
_USUAL = {
    "cp1252": r"(?<![^\x00-\x7f])[À-ÖØ-öø-ÿŒœŠšŽž€£¥°²³µ×½¼¾®™©·«»–—‘’“”„…•\xa0]{1,2}(?![^\x00-\x7f])"
    r"|(?<=[A-Za-z])[äöüßéè]{3}|[\xa0€°²]",
    "cp1251": _RUSSIAN,
    "gb18030": r"[一-龥、。（），：；×￥]",
    "koi8_r": _RUSSIAN,
}
_OTHERS = ["cp1250", "cp866", "mac_roman", "cp850", "big5", "cp932", "cp949"]
_SAMPLE = 20_000


def decode(content: bytes, file: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encoding = encoding or _detect(content)
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise BadInput("bad_encoding", file=file, line=line, encoding=encoding) from None
    except (LookupError, ValueError):
        raise BadInput("unknown_encoding", encoding=encoding) from None
    text = text.rstrip("\x00\x1a")
    refuse_binary(text, file)
    return valid(text.replace("\ufeff", "").replace("\x00", "")), encoding


def gunzipped(content: bytes | str, file: str, most: int) -> bytes | str:
    """Anything but gzip stays as it is. Of what is longer than `most` bytes, one more is given."""
    if isinstance(content, str) or not content.startswith(b"\x1f\x8b"):
        return content
    import gzip
    import zlib

    try:
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(most + 1)
    except (OSError, EOFError, zlib.error):
        raise BadInput("damaged_file", file=file) from None


def refuse_binary(text: str, file: str) -> None:
    if len(re.findall("[\x00-\x08\x0e-\x1a]", text[:_SAMPLE])) > 2 + min(len(text), _SAMPLE) / 100:
        raise BadInput("not_a_table.binary", file=file)


def detect_in_stream(stream: IO[bytes], declared: str | None = None) -> str:
    """Reads to the end, since the first byte beyond ASCII may come anywhere."""
    stream.seek(0)
    if encoding := _wide(stream.read(1000)):
        return encoding
    stream.seek(0)
    utf8, is_utf8 = codecs.getincrementaldecoder("utf-8")(), True
    sample: list[bytes] = []
    while (is_utf8 or len(sample) < 300) and (chunk := stream.read(1 << 20)):
        try:
            if is_utf8:
                utf8.decode(chunk)
        except UnicodeDecodeError:
            is_utf8 = False
        if len(sample) < 300 and not chunk.isascii():
            sample += [line[:_SAMPLE] for line in chunk.splitlines() if not line.isascii()][:300]
    lines, held = b"\n".join(sample), utf8.getstate()[0]
    # The last byte of "Café" could open a character that was cut off, but not in a file that has no other.
    if held and lines.endswith(held) and lines.removesuffix(held).isascii():
        is_utf8 = False
    return "utf-8" if is_utf8 else declared or _legacy(lines)


def _wide(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head.count(0) > len(head) / 8:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return None


def _detect(content: bytes) -> str:
    if encoding := _wide(content[:1000]):
        return encoding
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return _legacy(content)
    return "utf-8"


def _legacy(content: bytes) -> str:
    sample = b"\n".join([line for line in content[: 250 * _SAMPLE].splitlines() if not line.isascii()][:300])
    as_utf8 = sample.decode("utf-8", "replace")
    if len(re.findall("[^\x00-\x7f\ufffd]", as_utf8)) > 4 * as_utf8.count("\ufffd"):
        return "utf-8"  # damaged, and reported as such: any other reading would garble all of it
    likeness = {encoding: _likeness(sample[:_SAMPLE], encoding) for encoding in _USUAL}
    best = max(likeness, key=likeness.__getitem__)
    if likeness[best] >= 0.8:
        return best
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=[*_USUAL, *_OTHERS]).best()
    return match.encoding if match else "latin-1"


def _likeness(sample: bytes, encoding: str) -> float:
    """The share of the characters beyond ASCII that look like real text in this encoding."""
    text = sample.decode(encoding, "replace")
    usual = re.findall(_USUAL[encoding], text)
    if encoding == "gb18030":
        # Russian in lower case decodes as characters from the rare half of the table.
        usual = [
            char
            for char in usual
            if b"\xa1\xa1" <= (code := char.encode(encoding)) < b"\xd8" and code[1] > 0xA0
        ]
    return sum(map(len, usual)) / max(1, len(re.findall(r"[^\x00-\x7f]", text)))
