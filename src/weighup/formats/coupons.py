"""Reads an offer's coupons. They are worded as promotions, or else as loosely as people note them down."""

import re
from dataclasses import replace
from typing import Any

from weighup import data
from weighup.formats.offer_cells import Amounts, flag, says, without_tags
from weighup.formats.offer_terms import FIGURE, NOT_MONEY, UNREAD_ZHE, ZHE, take_limits, zhe_in_percent
from weighup.formats.promotions import read_promotions
from weighup.products.offers import Coupon, CouponStatus
from weighup.products.promotions import Promotion
from weighup.values.money import Money
from weighup.values.text import fold, plain

# A count of pieces or a repeat, which only the reader of promotions can be sure of.
_TOO_INTRICATE = re.compile(
    r"\d\+? ?(?:items?|pcs|units?)\b|(?<![\d.,$€£¥])\d or more|\b(?:every|per) \W?\d|[每件]"
)
_FOR_LATER = re.compile(r"\bnext (?:order|purchase)|gift ?card|store credit|nächste|下次|返")


def coupon_status(text: str) -> CouponStatus:
    if says("failed_coupon", text):
        return "failed"
    is_tested = flag(text) or fold(text) in data.items(data.load("offers")["words"]["tested_coupon"])
    return "cart-tested" if is_tested else "unverified"


def coupons(
    text: str, amounts: Amounts, code: str, status: CouponStatus, source: str | None = None
) -> list[Coupon]:
    """Reads "$20", "10% up to $5", "$15 off $75 + 10% student", "满300减30，满500减60", or a bare code."""
    promotions, unread = read_promotions(text := without_tags(text), amounts)
    if promotions and not unread:
        found = [_of_promotion(one, status) for one in promotions]
        if " and " in text and not any(one.minimum for one in found):  # "$10 and $5" are no tiers
            found = [replace(one, ladder=None) for one in found]
    else:
        parts = filter(None, map(str.strip, re.split(r" \+ |;| plus | and (?!get|save)", plain(text))))
        found = [Coupon(part, status=status, **_saving(part.lower().lstrip("-"), amounts)) for part in parts]
        if ";" in plain(text):  # these may be tiers
            found = [replace(one, stacks=False) for one in found]
    return [
        replace(one, code=code or one.code, source=source)
        for one in found
        if not (isinstance(one.saving, Money) and one.saving.amount == 0)
    ]


def _of_promotion(one: Promotion, status: CouponStatus) -> Coupon:
    return Coupon(
        one.code,
        None if (one.pieces or 1) > 1 else one.saving,
        "failed" if one.status == "failed" else status,
        one.minimum,
        stacks=one.stacks,
        cap=one.cap,
        repeats=one.repeats,
        ladder=(one.layer, one.kind, one.stack),
    )


def _saving(text: str, amounts: Amounts) -> dict[str, Any]:
    """Unknown words are passed over, but every figure must find its role."""
    words = re.sub(ZHE, zhe_in_percent, NOT_MONEY.sub(" ", text))
    if any(one.search(words) for one in (UNREAD_ZHE, _TOO_INTRICATE, _FOR_LATER)):
        return {"saving": None}
    most, least, words = take_limits(words)
    cap, minimum = (amounts.money(figure.upper()) if figure else None for figure in (most, least))
    figures = re.findall(rf"{FIGURE}(?: ?%)?", words)
    if len(figures) > 1 or (most and not cap) or (least and not minimum):
        return {"saving": None}
    bare = (
        figures[0]
        if figures and (most or least)
        else re.sub(r"\b(?:off|save|coupon|discount|rabatt)\b", "", words)
    )
    amount = amounts.charge(bare.strip().upper()) if bare.strip() else None
    return {"saving": amount, "minimum": minimum, "cap": cap}
