"""A feed in XML, an element at a time.

Each record is cut out of the text and parsed alone. So a fault spoils one record and no more, and a DOCTYPE,
with its entities and addresses, never reaches the parser.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from html.entities import html5

from lxml import etree

from weighup.formats.feeds.entries import Log, Record
from weighup.formats.feeds.opening import Text, Window, line_breaks

Element = etree._Element

_PROLOGUE = re.compile(r"<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>", re.DOTALL | re.IGNORECASE)
_ROOT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)([^<>]*)>")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STRAY = re.compile(r"<!\[CDATA\[.*?\]\]>|&(#?\w{1,32};)?|<(?![A-Za-z_/!?])", re.DOTALL)
_ENDS = {"<![CDATA[": "]]>", "<!--": "-->"}
_LONGEST_SECTION = 4_000_000
_STRICT = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
_LENIENT = etree.XMLParser(
    resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, recover=True
)


@dataclass(frozen=True, slots=True)
class Markup:
    root: str  # in lower case, and without a prefix
    attributes: Record
    text: Text
    log: Log

    def elements(self, *names: str, nested: bool = False) -> Iterator[tuple[int, Element]]:
        """Those with these names. `nested` says that one may hold another, as a part of itself."""
        prefixes = {"g", *re.findall(r"xmlns:([A-Za-z]\w*)", self.text.head)} - {"xml", "xmlns"}
        wrapper = "<_ " + " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes) + ">"
        for line, fragment in _fragments(Window(self.text), names, nested, self.root, self.log):
            if (element := _parse(wrapper, fragment, line, self.log)) is not None:
                yield line, element


def markup_of(text: Text, log: Log) -> Markup | None:
    root = _ROOT.match(_PROLOGUE.sub("", text.head[:20_000]).lstrip())
    if root is None:
        return None
    log.format = "xml"
    return Markup(root[1].lower(), dict(re.findall(r"""([\w:]+)\s*=\s*["']([^"']*)""", root[2])), text, log)


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element) -> str:
    """With any HTML that was written into it unescaped."""
    if len(element) == 0:
        return (element.text or "").strip()
    inner = "".join(etree.tostring(child, encoding="unicode") for child in element)
    return (escape(element.text or "") + inner).strip()


def texts_of(element: Element) -> Record:
    """Of its children, by name: the first of each that holds anything."""
    texts: Record = {}
    for child in element:
        name = name_of(child)
        texts[name] = texts.get(name) or text_of(child)
    return texts


def _fragments(
    window: Window, names: tuple[str, ...], nested: bool, root: str, log: Log
) -> Iterator[tuple[int, str]]:
    tag = rf"<(/?)(?:[\w.-]+:)?({'|'.join(map(re.escape, names))})(?=[\s/>])"
    tags, within = re.compile(tag), re.compile(rf"<!\[CDATA\[|<!--|{tag}")
    between = re.compile(rf"{within.pattern}|</(?:[\w.-]+:)?(?i:{re.escape(root)})\s*>")
    is_closed = False
    while found := window.seek(between):
        if found[0] in _ENDS:
            window.move(found.end())
            while (stop := window.text.find(_ENDS[found[0]], window.at)) < 0 and _reads_on(window):
                pass
            if stop < 0:
                log.damage("repaired", line=window.line)
            window.move(max(stop, window.at))
        elif found[2] is None or found[1]:
            if not (is_closed := found[2] is None):
                log.damage("row_unread.xml", line=window.line)  # it closes what never opened
            window.move(found.end())
        else:
            while (end := _end_of(window, within, found[2], nested)) is None:
                if _reads_on(window):
                    continue
                # A comment or a CDATA section that is never closed would take all the rest with it.
                if (end := _end_of(window, tags, found[2], nested)) is not None:
                    break
                if not window.more():
                    log.damage("cut_short", line=window.line)
                    return
            yield window.line, window.text[window.at : end]
            window.move(end)
            is_closed = found[2].lower() == root
    if not is_closed:
        log.damage("cut_short", line=window.line + line_breaks(window.text[window.at :]))


def _reads_on(window: Window) -> bool:
    return len(window.text) - window.at < _LONGEST_SECTION and window.more()


def _end_of(window: Window, pattern: re.Pattern[str], name: str, nested: bool) -> int | None:
    """Of the element that opens where the window stands, if the window holds all of it."""
    text, at, depth = window.text, window.at, 0
    while found := pattern.search(text, at):
        closing = _ENDS.get(found[0], ">")
        if (at := text.find(closing, found.end()) + len(closing)) < len(closing):
            return None
        if found[2] != name:
            continue
        if depth and not found[1] and not nested:
            return found.start()  # it was never closed
        depth += -1 if found[1] else text[at - 2] != "/"
        if depth == 0:
            return at
    return None


def _parse(wrapper: str, fragment: str, line: int, log: Log) -> Element | None:
    try:
        return etree.fromstring(f"{wrapper}{fragment}</_>", _STRICT)[0]
    except etree.XMLSyntaxError as error:
        place = line + min(max((error.lineno or 1) - 1, 0), line_breaks(fragment))
    mended = _STRAY.sub(_mended, _CONTROL.sub(" ", fragment))
    mended = re.sub(r"<(br|hr|img)\b([^<>]*)(?<!/)>(?!\s*</\1)", r"<\1\2/>", mended)
    tree = etree.fromstring(f"{wrapper}{mended}</_>", _LENIENT)
    is_read = tree is not None and len(tree) > 0
    log.damage("repaired" if is_read else "row_unread.xml", line=place)
    return tree[0] if is_read else None


def _mended(found: re.Match[str]) -> str:
    if found[0].startswith("<!["):
        return found[0]
    is_entity = found[1] and (found[1] in html5 or found[1].startswith("#"))
    return escape(_CONTROL.sub(" ", unescape(found[0])) if is_entity else found[0])
