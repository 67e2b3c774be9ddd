"""What a person sees of a page, as lines of text, without its menus and the products around it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborNode as Node

from weighup.formats.pages.words import pattern, phrases


class Mark(IntFlag):
    HIDDEN = 1  # as saved. A closed tab is hidden too, and may hold the specs.
    STRUCK = 2
    BUTTON = 4
    DISABLED = 8
    LINK = 16
    HEADING = 32
    CHOICE = 64  # one of several options, which need not be the chosen one
    OTHERS = 128  # of other products, or of reviews
    ITEM = 256  # of a list
    TERM = 512
    DEFINITION = 1024


# Plain numbers, since the walk's inner loop would spend most of its time in the enum.
_HIDDEN, _STRUCK, _BUTTON, _DISABLED, _LINK, _HEADING, _CHOICE, _OTHERS, _ITEM, _TERM, _DEFINITION = map(
    int, Mark
)
_SKIP, _BLOCK, _TITLE = 2048, 4096, 8192
_INHERITED = _SKIP - 1
_TAGS = (
    dict.fromkeys("script style svg template noscript iframe textarea nav footer head video".split(), _SKIP)  # noqa: SIM905
    | dict.fromkeys("span b i em strong small sup sub u font bdi ins abbr mark data time wbr img".split(), 0)  # noqa: SIM905
    | dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), _BLOCK | _HEADING)
    | dict.fromkeys(("del", "s", "strike"), _STRUCK)
    | {"a": _LINK, "button": _BLOCK | _BUTTON, "option": _BLOCK | _CHOICE, "label": _BLOCK, "-comment": _SKIP}
    | {"li": _BLOCK | _ITEM, "dt": _BLOCK | _TERM, "dd": _BLOCK | _DEFINITION}
)
MONEY = re.compile(r"[$€£¥₽₹₪₩]\s*\d|\d\s*(?:[€₽₪원元円]|zł|kr|Kč|Ft|лв|грн|тг)|\d[.,]\d\d\b")
_MOST_LINES = 20_000
_OTHERS_KEPT = 100  # lines past the title. A nearer neighbour is kept to show why it was not taken.

# An open element: its parent, the marks outside it, its own, and its first line.
_Open = tuple[Node, int, int, int]


@dataclass(slots=True)
class Line:
    pieces: list[tuple[str, int, Node]]  # each with its marks and its element
    text: str
    marks: int  # those that all its pieces have

    def piece_at(self, place: int) -> tuple[str, int, Node]:
        ends = [*accumulate(len(text) + 1 for text, _, _ in self.pieces)]
        return self.pieces[min(bisect_right(ends, place), len(ends) - 1)]

    def as_shown(self) -> "Line":
        """Without its hidden pieces, unless they are all there is."""
        pieces = [one for one in self.pieces if not one[1] & _HIDDEN]
        if len(pieces) in (0, len(self.pieces)):
            return self
        return Line(pieces, " ".join(one[0] for one in pieces), self.marks)

    @property
    def node(self) -> Node:
        return self.pieces[0][2]

    def is_(self, marks: int) -> bool:
        return bool(self.marks & int(marks))


class Row(NamedTuple):
    """An element of a few lines, which may be a name and its value."""

    node: Node
    parent: int
    start: int
    end: int


def lines_of(
    root: Node, title: Node | None = None, past_title: int | None = None
) -> tuple[list[Line], list[Row], range]:
    """And which lines are the title. Nothing that holds the title is taken for a menu or for hidden."""
    kept = {node.mem_id for node in ancestors(title, with_self=True)} if title else set()
    title_id, title_lines, rows = title.mem_id if title else None, range(0), list[Row]()
    lines: list[Line] = []
    pieces: list[tuple[str, int, Node]] = []
    stack: list[_Open] = []
    parent, marks, node = root, 0, root.first_child

    def end_line() -> None:
        common = -1
        for _, own, _ in pieces:
            common &= own
        lines.append(Line(pieces.copy(), " ".join([one[0] for one in pieces]), common))
        pieces.clear()

    most, ahead = _MOST_LINES, _far_above(title) if title else set()
    while len(lines) < most:
        if node is None:
            if not stack:
                break
            closed, node = parent, parent.next
            parent, marks, own, start = stack.pop()
            if own & _BLOCK and pieces:
                end_line()
            if own & _HEADING and len(lines) > start and closed.mem_id not in kept:
                if title_lines and not marks & _OTHERS:
                    marks |= _after_heading(lines[start], parent, stack, kept)
            elif 2 <= len(lines) - start <= 6:
                if not rows or rows[-1][2:] != (start, len(lines)):
                    rows.append(Row(closed, parent.mem_id, start, len(lines)))
                elif rows[-1].node.tag != "tr":  # it only wraps that row, which takes its place
                    rows[-1] = rows[-1]._replace(parent=parent.mem_id)
            if own & _TITLE:
                title_lines, ahead = range(start, len(lines)), set()
                most = len(lines) + past_title if past_title else most
            continue
        tag = node.tag
        if tag == "-text":
            if (text := node.text_content) and not text.isspace():
                pieces.append((" ".join(text.split()), marks, parent))
            node = node.next
            continue
        own = _TAGS.get(tag or "", _BLOCK)
        if not own & _SKIP and (attributes := node.attributes):
            own |= _marks_of(attributes)
            if tag == "input" and attributes.get("type") in ("submit", "button", "image"):
                label = attributes.get("value") or attributes.get("alt") or ""
                pieces += (
                    [(label.strip(), (marks | own | _BUTTON) & _INHERITED, node)] if label.strip() else []
                )
        if own & (_SKIP | _HIDDEN | _OTHERS) and node.mem_id in kept:
            own &= ~(_SKIP | _HIDDEN | _OTHERS)
        is_far = own & _OTHERS and title_lines and len(lines) > title_lines.stop + _OTHERS_KEPT
        if own & _SKIP or is_far or (ahead and node.mem_id in ahead):
            node = node.next
            continue
        if not title_lines and kept and node.mem_id == title_id:
            own |= _BLOCK | _TITLE
        if own & _BLOCK and pieces:
            end_line()
        stack.append((parent, marks, own, len(lines)))
        parent, marks, node = node, marks | (own & _INHERITED), node.first_child
    if pieces:
        end_line()
    return lines, rows, title_lines


def _far_above(title: Node) -> set[int]:
    """The elements well before the title, which are the shop's banners and menus."""
    found: set[int] = set()
    for holder in ancestors(title)[3:]:
        earlier, node = [], holder.prev
        while node is not None:
            earlier += (
                [node.mem_id] if _TAGS.get(node.tag or "", _BLOCK) != _SKIP and node.is_element_node else []
            )
            node = node.prev
        found.update(earlier[2:])
    return found


def _after_heading(heading: Line, parent: Node, stack: list[_Open], kept: set[int]) -> int:
    """What follows "Customers also viewed" is of others, to the end of the element that the heading opens."""
    if not phrases("headings", "others").match(heading.text.lower()):
        return 0
    depth, node = len(stack), parent
    while depth and node.mem_id not in kept and len(node.text(strip=True)) < 80:  # a mere wrapper of it
        depth -= 1
        node, outer, own, start = stack[depth]
        if node.mem_id not in kept:
            stack[depth] = node, outer | _OTHERS, own, start
    return _OTHERS


def is_of_others(node: Node) -> bool:
    return bool(_marks_of(node.attributes) & _OTHERS)


def is_out_of_sight(node: Node) -> bool:
    return any(
        _marks_of(one.attributes) & (_HIDDEN | _OTHERS | _SKIP) for one in ancestors(node, with_self=True)
    )


def _marks_of(attributes: dict[str, str | None]) -> int:
    marks = _named(attributes.get("class") or "")
    if name := attributes.get("id"):
        marks |= _named(name) & (_SKIP | _OTHERS)
    if style := attributes.get("style"):
        style = style.replace(" ", "").lower()
        marks |= _HIDDEN if "display:none" in style or "visibility:hidden" in style else 0
        marks |= _STRUCK if "line-through" in style else 0
    if "hidden" in attributes or "x-cloak" in attributes:
        marks |= _HIDDEN
    if "disabled" in attributes or attributes.get("aria-disabled") == "true":
        marks |= _DISABLED
    if role := attributes.get("role"):
        marks |= _ROLES.get(role, 0)
    return marks


_ROLES = {
    "button": _BUTTON,
    "navigation": _SKIP,
    "contentinfo": _SKIP,
    "dialog": _HIDDEN,
    "tooltip": _HIDDEN,
    "option": _CHOICE,
    "radio": _CHOICE,
    "heading": _HEADING | _BLOCK,
}
_BY_NAME = {"menu": _SKIP, "others": _OTHERS, "button": _BUTTON, "disabled": _DISABLED, "choice": _CHOICE}


@lru_cache(maxsize=30_000)
def _named(names: str) -> int:
    marks = 0
    for name in names.split():
        marks |= _one_name(name)
    # "hidden md:block" and "d-none d-md-block" show on a wide screen.
    return marks & ~_HIDDEN if marks & _HIDDEN and pattern("classes", "shown").search(names) else marks


@lru_cache(maxsize=30_000)
def _one_name(name: str) -> int:
    if ":" in name or "[" in name:  # of a state or a screen size
        return 0
    if pattern("classes", "hidden").fullmatch(name):
        return _HIDDEN
    if "line-through" in name or "lineThrough" in name:
        return _STRUCK
    found = _marking().search(spaced(name))
    return _BY_NAME[found.lastgroup or ""] if found else 0


@lru_cache(maxsize=1)
def _marking() -> re.Pattern[str]:
    ways = "|".join(f"(?P<{key}>{pattern('classes', key).pattern})" for key in _BY_NAME)
    return re.compile(rf"\b(?:{ways})", re.VERBOSE)


def spaced(names: str) -> str:
    """The words of class names: "product-oldPrice" is "product old price"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]+", " ", names).lower()


def ancestors(node: Node, with_self: bool = False) -> Sequence[Node]:
    found = [node] if with_self else []
    while (parent := node.parent) is not None and parent.tag not in ("html", "-document"):
        found.append(node := parent)
    return found


def text_of(node: Node) -> str:
    """What it shows, or all that it holds if it shows nothing."""
    if node.tag in ("meta", "input"):
        return (node.attrs.get("content") or node.attrs.get("value") or "").strip()
    pieces = [piece for line in lines_of(node)[0] for piece in line.pieces]
    shown = [text for text, marks, _ in pieces if not marks & _HIDDEN]
    return " ".join(shown or [text for text, _, _ in pieces])
