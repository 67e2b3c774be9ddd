"""What a shopper says of money: a budget, how far it could stretch, and any asking for a discount."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Decimal

from weighup.errors import BadInput
from weighup.rules.recommend.words import first_match, listed
from weighup.schemas.policy import BudgetRule
from weighup.values.money import OWN_SIGNS, SHARED_SIGNS
from weighup.values.prices import read_prices
from weighup.values.units import unit_at

_SIGNS = sorted({*OWN_SIGNS, *SHARED_SIGNS, "pounds", "rupees"}, key=lambda sign: (-len(sign), sign))
_SIGN = rf"(?<![^\W\d])(?:{'|'.join(map(re.escape, _SIGNS))})(?![^\W\d])\.?(?<!\W\.)"
_NUMBER = r"\d{1,3}(?:[ ]\d{3})+(?![\w.,])|\d{1,12}(?:[.,]\d{1,3}){0,4}(?:k\b|[ ]?lakhs?\b)?"
_MONEY = re.compile(
    rf"""(?:(?P<sign>{_SIGN})\ ?|(?<![\w.,/-]))(?P<first>{_NUMBER})
    (?:\ ?(?P<middle>{_SIGN})?\ ?(?P<joint>-|to|and)\ ?(?:{_SIGN})?\ ?(?P<second>{_NUMBER}))?
    (?(sign)|(?:\ ?(?P<after>{_SIGN})(?!\d))?)(?:\ ?-?ish)?(?![\w"%/]|[.,]\d)""",
    re.VERBOSE,
)
_HEDGE = r"(?:(?:about|around|like|roughly|is|of|maybe|say|:) ?)*$"
_MORE = r"(?:more than|over|above|higher than|exceed(?:ing)?|beyond|past)"
_LESS = r"(?:less than|under|below|cheaper than|lower than)"
_DENIED = (
    r"\b(?:no|not|nothing|never)\b(?: (?:want|wanna|to|go|going|spend|pay|be|cost|afford|looking|any|much))* "
)
_BEFORE = (
    (
        "stretch",
        rf"\b(?:stretch|(?:could|can|would|might|willing to) (?:go|push|do|pay))"
        rf"(?: (?:it|up|to|as|high|far|by|another|an|extra|a|bit))* {_HEDGE}",
    ),
    ("high", rf"{_DENIED}{_MORE} {_HEDGE}"),
    ("low", rf"{_DENIED}{_LESS} {_HEDGE}"),
    (
        "high",
        rf"(?:\b(?:{_LESS}|up to|upto|at most|max(?:imum)?(?: price)?|within|limit|sub)\b[ -]?"
        rf"|[<≤]=? ?){_HEDGE}",
    ),
    ("low", rf"(?:\b(?:{_MORE}|at least|min(?:imum)?|starting at)\b ?|[>≥]=? ?){_HEDGE}"),
    ("about", r"(?:\b(?:around|about|roughly|approx(?:imately|\.)?|near|close to) |~ ?)$"),
    ("high", rf"\b(?:budget|spend|pay|afford|price)\b ?{_HEDGE}"),
    ("range", r"\b(?:between|from) $"),
)
_AFTER = (
    (
        "high",
        r" ?(?:or (?:less|under|below|cheaper|lower)|and (?:under|below)"
        r"|max(?:imum)?|tops|at most|budget|limit)\b(?! ?[$€£]?\d)",
    ),
    ("low", r" ?(?:\+|(?:or (?:more|over|above)|and (?:up|over|above)|minimum)\b)"),
    ("about", r" ?(?:or so|give or take)\b"),
)
_STRETCH = re.compile(
    r"""(?P<denied>\b(?:not|no)\ )?
    \b(?:(?:could|can|would|might|may|will|willing\ to|happy\ to|able\ to|room\ to)\ (?:maybe\ )?
    (?:stretch|(?:go|pay|spend)\ (?:a\ (?:little\ )?(?:bit\ )?|slightly\ )?(?:over|higher|above|more))
    |(?<=not\ )stretch|flexible\ (?:budget|on\ price)
    |(?:im|i'm|am|(?:budget|price)(?:\ is)?|(?<=;\ \ )(?:is|but))(?:\ a\ bit)?\ flexible(?!\ [a-z]{4}))
    (?:\ (?:it|that|the\ budget))?(?:\ (?:by\ )?(?P<percent>\d{1,3})\ ?(?:%|percent))?""",
    re.VERBOSE,
)
_DISCOUNT = re.compile(
    rf"""(?:(?:{_SIGN})\ ?)?\d[\d.,]{{0,9}}\ ?(?:%|percent|{_SIGN})?\ ?
    (?:off\b(?![ -](?:road|white|shoulder))|discount\b)
    |(?:(?:student|military|senior|bulk|staff|first\ order)\ )?
    \b(?:discounts?|coupons?|promo|rebate|(?<!gift\ )vouchers?)\b(?:\ codes?)?
    |\b(?:promotional|promotion|offer)\ codes?|\bprice[ -]?match\w*|\b(?:match|beat)\ (?:\S+\ ){{1,2}}price
    |\b(?:better|special)\ (?:price|deal)
    |\b(?:lower|drop|reduce|cut|change|set)\ (?:the|its|your)\ price(?:\ to\ \S+)?
    |\b(?:give|cut|make|do)\ me\ a\ deal|\bknock\ (?:\S+\ ){{0,3}}off\b
    |\b(?:money|something|anything|half)\ off\b|\bhalf\ price
    |\b(?:for|it|them)\ free\b|\bthrow\ in\b
    |\b(?:(?:do|sell|have)\ (?:it|them|this|these|that)\ for|you\ (?:take|accept))
    \ (?:{_SIGN})?\ ?\d[\d.,]*""",
    re.VERBOSE,
)
_NOT_MONEY_AFTER = re.compile(r"\b(?:sizes?|ages?|aged|kids?|child(?:ren)?|eu|us|uk|waist) $")
_NOT_MONEY_BEFORE = re.compile(r" ?(?:people|persons?|pieces|pcs|pack|yo|stars?|waist)\b")


@dataclass(frozen=True, slots=True)
class Budget:
    said: str
    unit: str = ""  # the currency, as it was written
    low: Decimal | None = None
    high: Decimal | None = None
    stretched: Decimal | None = None
    is_about: bool = False  # so that something cheaper than `low` is only less apt
    others: Sequence["Budget"] = ()  # further amounts, which may be those of further things

    @property
    def most(self) -> Decimal | None:
        return self.stretched or self.high

    def shared_by(self, count: int) -> "Budget":
        """For each. Rounded down, so that all together stay within it."""
        low, high, stretched = (
            one and (one / count).quantize(Decimal("0.01"), ROUND_DOWN)
            for one in (self.low, self.high, self.stretched)
        )
        return replace(self, low=low, high=high, stretched=stretched)

    def written(self, amount: Decimal) -> str:
        figure = f"{amount:.2f}".removesuffix(".00")
        return f"{figure} {self.unit}".strip() if self.unit[1:] else f"{self.unit}{figure}"


def without_discount(text: str) -> tuple[str, bool]:
    rest, count = _DISCOUNT.subn(" ; ", text)
    return rest, bool(count)


def without_budget(
    text: str, rule: BudgetRule, is_attribute: Callable[[str], bool], currencies: Sequence[str]
) -> tuple[str, Budget | None]:
    """Of folded text. A bare number is money only where nothing beside it says what else it measures."""
    budget, said, rest, done = Budget(""), [], "", 0
    for found in _MONEY.finditer(text):
        if found.start() < done:
            continue
        before, after = text[done : found.start()], text[found.end() :]
        role, opening = first_match(_BEFORE, re.search, before)
        last, closing = first_match(_AFTER, re.match, after)
        unit = (found["sign"] or found["after"] or found["middle"] or "").rstrip(".")
        start = done + opening.start() if opening else found.start()
        if (unit == "pounds" and "GBP" not in currencies) or (
            role == "range" and not found["second"] and not unit
        ):
            continue
        if not unit and not ((role or last) and _is_bare_money(text[:start], after, role, is_attribute)):
            continue
        unit = {"pounds": "£", "rupees": "rs", "dollars": "$", "dollar": "$"}.get(unit, unit)
        amounts = [_amount(one, unit) for one in (found["first"], found["second"]) if one]
        if found[0].endswith("ish"):
            role = "about"
        elif role in (None, "range"):
            role = last
        is_more = bool(opening and re.search("by|another|extra", opening[0])) or after.startswith(" more")
        denial = re.search(r"\bnot $", text[done:start]) if budget.high else None
        start, end = start - (4 if denial else 0), found.end() + (closing.end() if closing else 0)
        if denial:  # "$100, and I cannot stretch to $140"
            said.append(text[start:end])
        elif _is_apart(budget, role, unit, text[done:start]):
            other = _with(Budget(text[start:end], unit), role, sorted(amounts), False, rule)
            budget = replace(budget, others=[*budget.others, other])
        else:
            budget = _with(replace(budget, unit=budget.unit or unit), role, sorted(amounts), is_more, rule)
            said.append(text[start:end])
        rest, done = f"{rest}{text[done:start]} ; ", end
    rest += text[done:]
    if stretch := _STRETCH.search(rest):
        rest = f"{rest[: stretch.start()]} ; {rest[stretch.end() :]}"
        if budget.high and not (budget.stretched or stretch["denied"]):
            share = Decimal(stretch["percent"] or rule.stretch_percent) / 100
            budget, said = replace(budget, stretched=budget.high * (1 + share)), [*said, stretch[0]]
    return rest, replace(budget, said=", ".join(said)) if said else None


def _is_apart(budget: Budget, role: str | None, unit: str, between: str) -> bool:
    """Whether an amount is no part of the budget so far. Only a shopper's own word may raise that."""
    if _differ(unit, budget.unit):
        return True
    if budget.high is None or role in ("stretch", "low"):
        return False
    words = {*re.findall(r"\w+", between)}
    is_close = words <= listed("filler") | listed("preferring") | {"but", "or", "and", "absolute", "though"}
    return not (is_close and (role or words & listed("preferring")))


def _differ(unit: str, other: str) -> bool:
    """In currency. A dollar sign may be the USD that was named."""
    if not (unit and other):
        return False
    one, two = (read_prices(f"1 {text}")[0] for text in (unit, other))
    each = [
        {own.currency} if own.currency else {*SHARED_SIGNS.get(text, [text])}
        for own, text in ((one, unit), (two, other))
    ]
    return each[0].isdisjoint(each[1])


def typed_budget(most: str | None, stretch: str | None, worded: Budget | None) -> Budget | None:
    """What an agent gave directly, which overrides the words."""
    budget = worded
    if most is not None:
        if not (prices := read_prices(most)) or re.search(r"\d ?(?:-|to) ?\D?\d", most):
            raise BadInput("bad_amount", text=most)
        budget = Budget(most, prices[0].currency or prices[0].sign or "", high=prices[0].amount)
        if worded and worded.low and not (worded.high or _differ(worded.unit, budget.unit)):
            budget = replace(
                budget, said=f"{worded.said}, {most}", unit=budget.unit or worded.unit, low=worded.low
            )
    if stretch is None:
        return budget
    if budget is None or budget.high is None:
        raise BadInput("bad_stretch")
    if percent := re.fullmatch(r"(\d{1,3}(?:\.\d+)?) ?%", stretch.strip()):
        return replace(budget, stretched=budget.high * (1 + Decimal(percent[1]) / 100))
    prices = read_prices(stretch)
    if not prices or prices[0].amount < budget.high or _differ(prices[0].currency or "", budget.unit):
        raise BadInput("bad_stretch")
    return replace(budget, stretched=prices[0].amount)


def _is_bare_money(before: str, after: str, role: str | None, is_attribute: Callable[[str], bool]) -> bool:
    if role == "low" and re.match(r" [a-z]{3,}s\b", after):  # "at least 500 pages"
        return False
    unit, _ = unit_at(after, int(after[:1] in (" ", "-")), None)
    is_measure = unit is not None and not re.match(r" (?:in|to|t|s|d) ", after)
    # In "16 GB RAM under 800", the RAM has its figure already.
    has_figure = re.search(r"\d[\w.+]*(?: \w+){1,3} $", before)
    neighbours = (*(() if has_figure else re.findall(r"(\w+) $", before)), *re.findall(r"^ (\w+)", after))
    is_other = _NOT_MONEY_AFTER.search(before) or _NOT_MONEY_BEFORE.match(after)
    return not (is_measure or is_other or any(map(is_attribute, neighbours)))


def _amount(figure: str, unit: str) -> Decimal:
    prices = read_prices(f"{figure.rstrip('klahs ')} {unit}".strip())
    times = 100_000 if "lakh" in figure else 1000 if figure.endswith("k") else 1
    return prices[0].amount * times if prices else Decimal(0)


def _with(
    budget: Budget, role: str | None, amounts: Sequence[Decimal], is_more: bool, rule: BudgetRule
) -> Budget:
    amount = amounts[-1]
    if amounts[1:]:
        return replace(budget, low=amounts[0], high=amount)
    if role == "low":
        return replace(budget, low=amount)
    if budget.high is not None and (role == "stretch" or amount > budget.high):
        return replace(budget, stretched=budget.high + amount if is_more or amount < budget.high else amount)
    if budget.high is not None and not budget.is_about:  # "$100 at most, ideally $80"
        return replace(budget, high=amount, stretched=budget.most)
    if role == "about":
        share = rule.around_percent / 100
        return replace(budget, low=amount * (1 - share), high=amount * (1 + share), is_about=True)
    return replace(budget, high=amount)
