"""Whether it can be bought. What the page shows outranks its markup, which is often left as it was."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from weighup.formats.pages.claims import Claim
from weighup.formats.pages.lines import Line, Mark, ancestors, spaced
from weighup.formats.pages.view import View
from weighup.formats.pages.words import pattern, phrases
from weighup.messages import Message, message
from weighup.products.offers import Stock
from weighup.products.pages import Candidate, Source
from weighup.values.text import name_key

_MARKED: dict[str, Stock] = {
    **dict.fromkeys(("instock", "onlineonly", "instoreonly", "available", "availablefororder"), "in_stock"),
    **dict.fromkeys(("outofstock", "soldout", "discontinued", "oos", "unavailable"), "out_of_stock"),
    **dict.fromkeys(("preorder", "presale", "backorder", "madetoorder"), "preorder"),
    "limitedavailability": "low_stock",
}
_LOW = 5


class Sign(NamedTuple):
    state: Stock
    origin: Source
    text: str
    is_firm: bool = True  # rather than a label that a style sheet may well hide


def stock_in(text: str) -> Stock | None:
    """By markup's name for it, or by a shop's words."""
    if state := _MARKED.get(name_key(text.rstrip("/").rpartition("/")[2]) if len(text) < 60 else ""):
        return state
    words = text.lower()
    if phrases("stock", "preorder").search(words):
        return "preorder"
    if pattern("stock", "nearly_out").search(words):
        return "low_stock"
    if phrases("stock", "out_of_stock").search(words):
        return "out_of_stock"
    if few := pattern("stock", "few").search(words):
        count = int(few[1] or few[2])
        return "out_of_stock" if not count else "low_stock" if few[1] or count <= _LOW else "in_stock"
    if phrases("stock", "low_stock").search(words):
        return "low_stock"
    if not (found := phrases("stock", "in_stock").search(words)):
        return None
    sentence = f"{words[: found.start()]}@{words[found.end() :]}"
    if pattern("stock", "denied").search(sentence):
        return "out_of_stock"
    return "preorder" if pattern("stock", "promised").search(sentence) else "in_stock"


def choose_stock(
    claims: Sequence[Claim], view: View, is_decided: bool
) -> tuple[Stock | None, list[Candidate], list[Message]]:
    stated = [
        Sign(state, one.origin, text)
        for one in claims
        if (text := one.fields.get("stock")) and (state := stock_in(text))
    ]
    read = [one for one in stated if one.origin == "reader"]
    in_markup = [one for one in stated if one.origin != "reader"]
    marked = next(iter(in_markup), None)
    button = view.lines[view.buy_button] if view.buy_button is not None else None
    pressable = Sign("in_stock", "page", button.text) if button and not _is_disabled(button) else None
    shown = [] if is_decided else [*_shown(view, pressable is not None)]
    chosen = next(iter(read), None) or _by_sight(shown, pressable, marked)
    signs = [*read, *shown, *filter(None, [pressable]), *in_markup]
    warnings = []
    if marked and marked.state == "out_of_stock" and pressable and not chosen:
        warnings.append(message("stock_conflict.button"))
    else:
        chosen = chosen or marked or pressable
        if chosen and marked and _is_had(marked.state) != _is_had(chosen.state):
            other = message(f"stock.{marked.state}")
            warnings.append(message("stock_conflict", text=chosen.text[:60], other=other))
    return chosen.state if chosen else None, [_candidate(one, chosen) for one in signs[:8]], warnings


def _by_sight(shown: Sequence[Sign], pressable: Sign | None, marked: Sign | None) -> Sign | None:
    gone = [one for one in shown if one.state == "out_of_stock"]
    had = [one for one in shown if one.state != "out_of_stock"]
    is_marked_gone = marked is not None and marked.state == "out_of_stock"
    if pressable and not is_marked_gone:
        # Beside a working button, a page that says both has one of them in hiding.
        gone = [one for one in gone if one.is_firm and not had]
    elif marked and not is_marked_gone and had:
        gone = [one for one in gone if one.is_firm]
    return next(iter(gone or sorted(had, key=lambda one: one.state == "in_stock")), None)


def _shown(view: View, can_buy: bool) -> Iterator[Sign]:
    for before, line in zip([None, *view.buy_box], view.buy_box, strict=False):
        if before and pattern("terms", "pickup").fullmatch(before.text.strip(" :")):
            continue
        # In bytes, so that a paragraph of Chinese is as long as one of English.
        if len(line.text.encode()) > 140 or line.is_(Mark.CHOICE):
            continue
        text = " ".join(one for one, marks, _ in line.pieces if not marks & (Mark.HIDDEN | Mark.CHOICE))
        words = text.lower()
        if not can_buy and line.is_(Mark.BUTTON) and phrases("stock", "awaited").match(words):
            yield Sign("out_of_stock", "page", text, is_firm=False)
        state = stock_in(words) if "/" not in words[:8] else None
        sentence = (
            next((one for one in re.split(r"(?<=[.!]) | [-–] ", words) if stock_in(one)), "") if state else ""
        )
        if not state or phrases("stock", "elsewhere").search(sentence) or view.is_in_card(line.node):
            continue
        names = spaced(
            " ".join(one.attrs.get("class") or "" for one in ancestors(line.pieces[-1][2], True)[:2])
        )
        is_badge = bool(pattern("classes", "badge").search(names))
        if line.is_(Mark.LINK) and not line.is_(Mark.BUTTON):
            continue
        label = words.partition(":")[0] if ":" in words else ""
        is_plain = not names.strip() or bool(pattern("classes", "stock").search(f"{names} {label}"))
        if not (is_badge and can_buy):
            yield Sign(state, "page", text, is_firm=not is_badge and (is_plain or not can_buy))


def _is_disabled(line: Line) -> bool:
    return any(marks & Mark.DISABLED for _, marks, _ in line.pieces)


def _is_had(state: Stock) -> bool:
    return state in ("in_stock", "low_stock")


def _candidate(sign: Sign, chosen: Sign | None) -> Candidate:
    verdict = "chosen" if sign is chosen else "agrees" if chosen and sign.state == chosen.state else "differs"
    return Candidate("stock_state", sign.state, sign.origin, verdict, sign.text[:100])
