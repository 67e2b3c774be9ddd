"""A saved page's bytes as HTML, with what the browser noted of where and when it was saved."""

import codecs
import re
from datetime import datetime
from typing import NamedTuple

from weighup.errors import BadInput
from weighup.formats import limits
from weighup.formats.decoding import decode, gunzipped

PAGE_SUFFIX = re.compile(r"(?i)\.(?:x?html?|mht(?:ml)?|webarchive)(?:\.gz)?$")
_DECLARED = re.compile(
    rb"""(?i)<meta[^>]{0,200}charset\s*=\s*["']?([\w-]+)|<\?xml[^>]+encoding=["']([\w-]+)"""
)
_ARCHIVE = re.compile(
    rb"(?is)\s*(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*){0,20}?content-type:\s*multipart/related"
)
_MARKUP = re.compile(
    r"(?i)<(?:!doctype\s+html|html|head|body|meta|link|title|script|div|h1|main|span|p|table)[\s>/]"
)
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+?)\s*-->|Page saved with SingleFile\s+url:\s*(\S+)")
# As browsers do, since such pages hold characters that only the wider encoding has.
_WIDER = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "gbk": "gb18030"}
_WIDER |= {"shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950", "iso8859-9": "cp1254"}
_LABELS = {"windows-874": "cp874", "iso-8859-8-i": "iso8859-8", "windows-31j": "cp932", "x-sjis": "cp932"}
_TWICE_ENCODED = re.compile("[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|\xf0[\x80-\xbf]{3}")
_OTHER_FILES = {b"%PDF": "pdf", b"bplist": "webarchive", b"PK\x03\x04": "zip", b"\x89PNG": "image"}
_OTHER_FILES |= {b"\xff\xd8\xff": "image"}


class Saved(NamedTuple):
    html: str
    encoding: str
    url: str | None = None
    at: datetime | None = None


def is_page(name: str, content: bytes | str) -> bool:
    """By its name, or else by how it opens."""
    if PAGE_SUFFIX.search(name):
        return True
    head = content[:2000].encode(errors="replace") if isinstance(content, str) else content[:2000]
    opening = rb"(?is)(?:\xef\xbb\xbf)?\s*(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html)"
    return bool(_ARCHIVE.match(head) or re.match(opening, head))


def open_saved(content: bytes | str, file: str, encoding: str | None = None) -> Saved:
    content = inflated(content, file)
    if len(content) > limits.PAGE_BYTES:
        raise BadInput("too_large.file", file=file, limit=limits.PAGE_BYTES // limits.MEGABYTE)
    if isinstance(content, str):
        content, encoding = content.encode(errors="replace"), None
    for opening, kind in _OTHER_FILES.items():
        if content.startswith(opening):
            raise BadInput(f"not_a_page.{kind}", file=file)
    url = at = declared = None
    if _ARCHIVE.match(content[:8000].removeprefix(codecs.BOM_UTF8)):
        content, declared, url, at = _unpacked(content.removeprefix(codecs.BOM_UTF8).lstrip(), file)
    html, encoding = _decoded(content, file, encoding, declared)
    noted = _SAVED_FROM.search(html[:2000])
    return Saved(html, encoding, url or (noted and (noted[1] or noted[2])), at)


def has_markup(html: str) -> bool:
    return _MARKUP.search(html) is not None


def inflated(content: bytes | str, file: str) -> bytes | str:
    return gunzipped(content, file, limits.PAGE_BYTES)


def _unpacked(content: bytes, file: str) -> tuple[bytes, str | None, str | None, datetime | None]:
    """The first HTML part of an MHTML archive is the page, and any others are its frames."""
    from email import message_from_bytes
    from email.utils import parsedate_to_datetime

    try:
        archive = message_from_bytes(content)
        part = next((one for one in archive.walk() if "html" in one.get_content_type()), None)
    except RecursionError:
        part = None
    if part is None or not isinstance(body := part.get_payload(decode=True), bytes):
        raise BadInput("not_a_page.archive", file=file)
    try:
        at: datetime | None = parsedate_to_datetime(str(archive["Date"])).astimezone()
    except (ValueError, OverflowError):
        at = None
    url = archive["Snapshot-Content-Location"] or part["Content-Location"]
    return body, part.get_content_charset(), url and "".join(str(url).split()), at


def _decoded(content: bytes, file: str, given: str | None, declared: str | None) -> tuple[str, str]:
    """A browser may save as UTF-8 and keep the old declaration, so valid UTF-8 outranks that."""
    if given:
        return decode(content, file, given)
    if b"\x00" in content[:1000]:
        return _guessed(content, file)
    if b"\x1b$B" in content and content.isascii():  # which is valid UTF-8 too
        return content.decode("iso2022_jp", "replace"), "iso2022_jp"
    try:
        html = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        mostly = content.decode("utf-8", "replace")
        if 4 * mostly.count("\ufffd") <= len(re.findall("[^\x00-\x7f\ufffd]", mostly)):
            return mostly, "utf-8"
    else:
        is_garbled = b"\xc3\xa2\xc2\x80" in content or b"\xc3\xa2\xc2\x82\xc2\xac" in content
        return _TWICE_ENCODED.sub(_mended, html) if is_garbled else html, "utf-8"
    found = _DECLARED.search(content[:20_000])
    try:
        label = (declared or (found[found.lastindex or 0].decode() if found else "")).lower()
        name = codecs.lookup(_LABELS.get(label, label)).name
        html = content.decode(name := _WIDER.get(name, name), "replace")
    except (LookupError, ValueError):
        html = ""
    # A few stray bytes, or a file cut short, leave the rest readable. Many mean a false declaration.
    stray, unusual = html[:-1].count("\ufffd"), len(re.findall("[^\x00-\x7f]", html))
    is_sound = 4 * stray < unusual or (stray == 1 and unusual > 1)
    return (html, name) if is_sound and not name.startswith("utf-16") else _guessed(content, file)


def _guessed(content: bytes, file: str) -> tuple[str, str]:
    try:
        return decode(content, file)
    except BadInput as error:
        if error.code != "bad_encoding":
            raise BadInput("not_a_page", file=file) from None
        return content.decode("utf-8", "replace"), "utf-8"


def _mended(found: re.Match[str]) -> str:
    return found[0].encode("latin-1").decode("utf-8", "ignore") or found[0]
