"""Descriptions: HTML as text, and the specs that shops list in them."""

import re
from html import unescape

from weighup.formats.feeds.entries import Record

_TAGS = (
    "a|b|i|u|p|br|hr|em|strong|span|div|ul|ol|li|h[1-6]|table|tr|td|img|font|meta|style|script|sup|sub|section"
    "|center|iframe|blockquote|small|dl|body|html"
)
_HTML = re.compile(rf"</\w+>|<!--|<(?:{_TAGS})(?:\s[^<>]*)?/?>", re.IGNORECASE)
_BLOCK = re.compile(r"<(?=/?(?:p|br|hr|div|ul|ol|li|h[1-6]|dt|section|blockquote)\b)", re.IGNORECASE)
_CELL = re.compile(r"<(?=dd\b)", re.IGNORECASE)
_MOST_TAGS = 5000
_ENTITY = re.compile(r"&#?\w{1,8};")
_LINE_PAIR = re.compile(r"(?m)^[-•*· ]*([^\W\d_][\w ./()-]{1,28}?) ?(?:[:：] ?|\t)([^\n:\t]{1,60})$")
# What a feed generator makes of an attribute table: "output_power: 90W, input_voltage: 100-240V".
_RUN_KEY = re.compile(r"(?:^|(?<=[.,;] ))([a-z][a-z_]{2,30}): ")
_REMARKS = {
    "note",
    "notes",
    "please note",
    "warning",
    "attention",
    "important",
    "tip",
    "http",
    "https",
    "features",
}


def plain_text(text: str) -> str:
    """Paragraphs and list items on lines of their own, and a tab between the cells of a table's row."""
    if "&lt;" in text and not _HTML.search(text):
        text = _unescaped(text)
    if text.count("<") > _MOST_TAGS:  # a parser takes time by the square of their depth
        text = re.sub(
            r"(?i)</?(?!script|style)\w+[^<>]*>", lambda tag: "\n" if _BLOCK.match(tag[0]) else " ", text
        )
    if "<" in text and _HTML.search(text):
        from selectolax.lexbor import LexborHTMLParser

        # Line ends in HTML mean nothing, unless there are no tags to say where the lines end.
        text = " ".join(text.split()) if _BLOCK.search(text) or "<tr" in text else text
        page = LexborHTMLParser(_CELL.sub("\ue001<", _BLOCK.sub("\ue000<", _flat(text))))
        page.strip_tags(["script", "style", "template", "noscript", "iframe", "svg"])
        lines = page.text().replace("\ue000", "\n").splitlines()
        cells = ("\t".join(filter(None, map(_spaced, line.split("\ue001")))) for line in lines)
        return "\n".join(filter(None, cells))
    text = _unescaped(text)
    return (
        text
        if text.isprintable() and "  " not in text
        else "\n".join(filter(None, map(_spaced, text.splitlines())))
    )


def one_line(text: str) -> str:
    is_plain = "&" not in text and "<" not in text and text.isprintable() and "  " not in text
    return text if is_plain else _spaced(plain_text(text))


def listed_specs(description: str) -> Record:
    """Only from a list of two or more: a lone "Our promise: quality" is prose."""
    if ":" not in description and "\t" not in description and "：" not in description:
        return {}
    _, *run = _RUN_KEY.split(description)
    pairs = [(name, text.rstrip(" ,;.")) for name, text in zip(run[::2], run[1::2], strict=True)]
    pairs = [(name, text) for name, text in pairs if 0 < len(text) <= 60 and "\n" not in text]
    if len(pairs) < 2:
        pairs = [(name, text.strip(" .;")) for name, text in _LINE_PAIR.findall(description)]
    specs = {
        name: text for name, text in pairs if text and name.count(" ") < 3 and name.lower() not in _REMARKS
    }
    return specs if len(specs) > 1 else {}


def _flat(html: str) -> str:
    """A parser would move the marks between a table's cells out in front of it."""
    return re.sub(r"(?i)<(/?)(t[dhr]|table|tbody|thead|tfoot)\b[^<>]*>", _table_mark, html)


def _table_mark(tag: re.Match[str]) -> str:
    return "\ue001" if tag[2].lower() in ("td", "th") else "\ue000"


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]), text) if "&" in text else text
