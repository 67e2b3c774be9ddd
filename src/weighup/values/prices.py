"""Reads the price out of text that may also hold an old price, a saving, a count or a date."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from weighup import data
from weighup.values import money
from weighup.values.money import Money
from weighup.values.numbers import DATE, NUMBER, DecimalMark, is_ambiguous, ungroup, without_exponents
from weighup.values.text import HEDGES, Exact, any_phrase, is_letter, plain
from weighup.values.units import unit_at

_LONGEST = 1000
_REACH = 40  # how far from a figure a word still describes it
_SIMPLE = re.compile(r"([$€£]?)([0-9]{1,15}(?:\.[0-9][0-9]?)?|[1-9][0-9]{0,2},[0-9]{3}\.[0-9][0-9])")
_FIGURE = re.compile(rf"{NUMBER}|(?<![\w.,)]),\d\d(?!\d)|(?<=[^\w\s])\.\d+(?![.,]?\d)")
# Shops style cents apart, so that they arrive as "119. 95", "19€99" or "$19 99".
_SPLIT_CENTS = re.compile(r"(?<=\d[.,]) (?=\d\d(?![\d%]|[.,]\d))")
_IDIOMS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"(?<=\d) ?€ ?(\d\d)$"), r",\1 €"),
    (re.compile(r"^([$£€] ?[\d,]+) (\d\d)$"), r"\1.\2"),
    (re.compile(r"(?<=\d) ?(?:руб|р)\.? ?(\d\d) ?коп\.?"), r",\1 руб"),
    (re.compile(r"(?<![\d.,])\d{1,6}(?:[万千百]零?\d{1,4})+[千百]?"), lambda found: _in_digits(found[0])),
    (
        re.compile(r"(?<![\w.,])(\d\d?) ?(¢|p$)"),
        lambda cents: f"{'$' if cents[2] == '¢' else '£'}0.{cents[1]:0>2}",
    ),
    (re.compile(r"([$£€] ?[\d.,]{1,9})[Mm]\b"), r"\1 million"),
]
_SUPERSCRIPT = re.compile(r"(?<=\d)[.,]?(?=[⁰¹²³⁴-⁹]{2})")
_SIGN_LENGTHS = range(max(map(len, (*money.OWN_SIGNS, *money.SHARED_SIGNS))), 0, -1)
_MULTIPLIERS = {word: Decimal(str(factor)) for word, factor in data.load("words")["multipliers"].items()}
_LETTER_FOR_ZERO = re.compile(r"\d[OoОо]{1,3}(?![^\W\d_])")  # $27O is not $27
_SYMBOLS = ("°", "‰", "μ", "ω")  # of measures that have no row among the units
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Price(Money):
    """A price as it was quoted."""

    period: str | None = None  # "month" for so much a month, rather than the whole cost
    doubtful: bool = False  # another reading of its separator is just as likely


@dataclass(frozen=True, slots=True)
class _Mention:
    price: Price
    marked: bool
    before: str
    after: str


def parse_price(text: str, *, currency: str | None = None, region: str | None = None) -> Price | None:
    """The price in `text`, or None if it holds none.

    `currency` and `region` settle a shared sign such as $ or ¥, and serve for a bare number. They
    never override a currency that the text names.

    >>> price = parse_price("Was $80.00 Now $55.00", region="CA")
    >>> price.amount, price.currency
    (Decimal('55.00'), 'CAD')
    """
    hints = [money.currency_code(currency)] if currency else []
    hints += money.region_currencies(region) if region else []
    quotes = read_prices(text, hints)
    if not quotes:
        return None
    first = quotes[0]
    if hints and not (first.currency or first.sign):
        return read_prices(text, hints, default=hints[0])[0]
    return first


def read_prices(
    text: str, hints: Sequence[str] = (), mark: DecimalMark | None = None, default: str | None = None
) -> list[Price]:
    """The price, and after it any equally good quotes, as in "$ 123 / € 110"."""
    if len(text) > _LONGEST:
        return []
    if isinstance(text, Exact):
        mark = "."
    # Nearly every cell of a price column is this plain.
    if simple := _SIMPLE.fullmatch(text):
        currency, sign = _currency([_sign(simple[1]) or ""], hints) if simple[1] else (default, None)
        return [Price(Decimal(simple[2].replace(",", "")), currency, sign)]
    if len(text) < 20 and _LETTER_FOR_ZERO.search(text):
        return []
    text = _tidy(text)
    mentions = _mentions(text, hints, mark, default)
    if not mentions:
        is_free = text.lower().strip(" !.*") in data.items(data.load("words")["price"]["free"])
        return [Price(Decimal(0), default)] if is_free else []
    mentions = [mention for mention in mentions if not _is_another_amount(mention)]
    if len(mentions) > 1:
        best = min(map(_demerits, mentions))
        mentions = [mention for mention in mentions if _demerits(mention) == best]
    return [mention.price for mention in mentions]


def _tidy(text: str) -> str:
    if not text.isascii():
        text = _SUPERSCRIPT.sub(".", text)
    text = _SPLIT_CENTS.sub("", DATE.sub(" ", without_exponents(plain(text))))
    for pattern, rewritten in _IDIOMS:
        text = pattern.sub(rewritten, text)
    return text


def _in_digits(mixed: str) -> str:
    """A last lone digit is of the next lower place. Nothing, for what could be read two ways.

    >>> [_in_digits(one) for one in ("4千8", "1万2千5", "1万2000", "4千零80", "4千80")]
    ['4800', '12500', '12000', '4080', '']
    """
    total, above = 0, 10**9
    for zero, digits, sign in re.findall(r"(零?)(\d+)([万千百]?)", mixed):
        power = {"万": 10_000, "千": 1000, "百": 100}.get(sign, 1 if zero or digits[1:] else above // 10)
        if int(digits) * power >= above or not (sign or zero or int(digits) * power * 10 >= above):
            return ""
        total, above = total + int(digits) * power, power
    return str(total)


def _mentions(
    text: str, hints: Sequence[str], mark: DecimalMark | None, default: str | None
) -> list[_Mention]:
    figures = list(_FIGURE.finditer(text))
    mentions: list[_Mention] = []
    done = 0
    for index, figure in enumerate(figures):
        is_last = index + 1 == len(figures)
        before, signs = _signs_before(text[done : figure.start()])
        rest = text[figure.end() : None if is_last else figures[index + 1].start()]
        after, multiplier = _multiplier(rest)
        after, signs = _signs_after(after, signs, is_last)
        done = figure.end() + len(rest) - len(after)
        before, after = before[-_REACH:].lower(), after[:_REACH].lower()
        if signs:
            follows_minus = before.endswith("-") and not before[-2:-1].isalnum()
            if not index and (follows_minus or text[: figure.start()].endswith("-")):
                continue  # -$5 and $-5
        elif not _may_be_bare_price(figure[0], before, after, follows_price=bool(mentions)):
            continue
        currency, sign = _currency(signs, hints) if signs else (default, None)
        amount, doubtful = _amount(figure[0], currency, sign, mark, scaled=multiplier > 1)
        if amount is not None:
            period = _period(after) if after else None
            period = period or ("month" if before and _words("monthly").search(before) else None)
            price = Price(amount * multiplier, currency, sign, period, doubtful)
            mentions.append(_Mention(price, bool(signs), before, after))
    return mentions


def _sign(token: str) -> str | None:
    """An ISO code, or a shared sign in lower case."""
    lower = token.lower()
    if lower in money.SHARED_SIGNS:
        return lower
    if code := money.OWN_SIGNS.get(lower) or money.EXACT_SIGNS.get(token):
        return code
    is_code = len(token) == 3 and token.isupper() and token.isalpha() and money.is_currency(token)
    return token if is_code else None


def _signs_before(text: str) -> tuple[str, list[str]]:
    """Takes up to two signs off the end, as in "NZD $"."""
    signs: list[str] = []
    while len(signs) < 2 and (rest := text.rstrip(" .:-" if not signs else " ")):
        for length in _SIGN_LENGTHS:
            if length > len(rest) or (is_letter(rest[-length]) and is_letter(rest[-length - 1 : -length])):
                continue
            if sign := _sign(rest[-length:]):
                signs.append(sign)
                text = rest[:-length]
                break
        else:
            break
    if signs == ["$"] and (country := re.search(r"\b(US|CA|AU|NZ|HK) $", text)):
        return text[: country.start()], [country[1] + "D"]
    return text, signs


def _signs_after(text: str, signs: list[str], is_last: bool) -> tuple[str, list[str]]:
    rest = text.lstrip(" .,-") if text[:1] in ".," else text.lstrip(" ")
    for length in _SIGN_LENGTHS:
        if length > len(rest) or (is_letter(rest[length - 1]) and is_letter(rest[length : length + 1])):
            continue
        if sign := _sign(rest[:length]):
            remainder = rest[length:]
            # In "$ 791 $ 479" and "3 $27" the sign belongs to the figure that follows it.
            opens_next = not is_last and (not remainder.strip() if signs else not remainder and rest != text)
            return (text, signs) if opens_next else (remainder, [*signs, sign])
    return text, signs


def _multiplier(text: str) -> tuple[str, Decimal]:
    rest = text.lstrip(" ").lower()
    for word, factor in _MULTIPLIERS.items():
        if rest.startswith(word) and not (is_letter(word) and is_letter(rest[len(word) : len(word) + 1])):
            return text.lstrip(" ")[len(word) :], factor
    return text, Decimal(1)


def _currency(signs: list[str], hints: Sequence[str]) -> tuple[str | None, str | None]:
    if code := next((sign for sign in signs if sign not in money.SHARED_SIGNS), None):
        return code, None
    code = money.settle_sign(signs[0], hints)
    return code, None if code else signs[0]


def _amount(
    digits: str, currency: str | None, sign: str | None, mark: DecimalMark | None, scaled: bool
) -> tuple[Decimal | None, bool]:
    doubtful = False
    if mark is None and is_ambiguous(digits):
        # Prices rarely have three decimals, so 1.349 € is 1349; the dinars are the exception.
        if scaled or money.minor_digits(currency) == 3:
            mark = "."
        else:
            doubtful = "." in digits and (currency or sign) in (None, "$", "USD", "GBP")
    number = ungroup(digits, mark)
    return (None if number is None else Decimal(number)), doubtful


def _may_be_bare_price(digits: str, before: str, after: str, follows_price: bool) -> bool:
    """Without a sign, a figure is a price only if nothing says that it is something else."""
    if not before and not after:
        return True
    if is_letter(before[-1:]) or before.endswith("#") or (before.endswith("-") and not follows_price):
        return False
    rest = after.removeprefix(" ").removeprefix("-")
    if unit_at(rest, 0, None)[0] or _words("counted").match(rest) or rest.startswith(_SYMBOLS):
        return False
    if after[:1] in ("-", "/") and len(after) == 1 and digits.isdecimal() and before.strip():
        return False  # a telephone or part number
    words = _LETTERS.findall(before)
    has_cents = digits[-3:-2] in (".", ",")
    described = any(_words(key).search(before) for key in ("labels", "old", "current")) if words else False
    return not words or has_cents or described or HEDGES.issuperset(words)


def _period(after: str) -> str | None:
    rest = re.sub(r"^ ?(?:/|per |a |pro |im |par |в |每)? ?", "", after)
    return next((period for period in ("day", "week", "month", "year") if _words(period).match(rest)), None)


def _is_another_amount(mention: _Mention) -> bool:
    """A saving, a coupon, the shipping or the threshold for it."""
    before, after = mention.before.rstrip(" :."), mention.after.lstrip()
    if before and any(found.end() == len(before) for found in _words("other_before").finditer(before)):
        return True
    if re.fullmatch(r" ?[x×] ?", mention.before):
        return True  # one instalment of "24 x $29.99"
    label = _words("other_after").match(after) if after else None
    # In "$25 shipping included" and "$25 shipping: $5" the word is not about this figure.
    if label is None or _words("included").search(after):
        return False
    return not (_words("other_before").match(after) and re.search(r": ?\W? ?$", after))


def _demerits(mention: _Mention) -> tuple[bool, ...]:
    is_current = _words("current").search(mention.before) is not None
    is_old = not is_current and _words("old").search(mention.before) is not None
    looks_like_money = mention.marked or mention.price.amount != int(mention.price.amount)
    is_second = mention.before.rstrip().endswith("(")
    is_per_unit = (
        re.match(r" ?(?:/|per |pro |je )(?:$|k?g\b|m?l\b|lb|oz)", mention.after) is not None
        and mention.after != " / "
    )
    price = mention.price
    return (
        price.amount == 0,
        not looks_like_money,
        is_per_unit,
        bool(price.period),
        is_old,
        is_second,
        not is_current,
    )


@cache
def _words(key: str) -> re.Pattern[str]:
    return any_phrase(data.items(data.load("words")["price"][key]))
