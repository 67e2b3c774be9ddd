"""One record of named text becomes an offer, whether a person typed it or an agent reported it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from weighup.errors import BadInput
from weighup.formats import offer_cells as cells
from weighup.formats import offer_terms as terms
from weighup.formats.coupons import coupon_status, coupons
from weighup.formats.offer_cells import Amounts
from weighup.formats.price_terms import strings_attached, tax_marked
from weighup.messages import Message, message
from weighup.products.evidence import Evidence, Origin
from weighup.products.goods import Goods, goods_named
from weighup.products.offers import Coupon, FailedRead, Identity, Offer, Percent, as_percent, split_key
from weighup.products.retailers import best_grade, retailer_named
from weighup.values.dates import Calendar, parse_day, parse_time
from weighup.values.money import OWN_SIGNS, SHARED_SIGNS, Money, is_currency, region_currencies, settle_sign
from weighup.values.numbers import DecimalMark
from weighup.values.places import Place, country_code, dispatch_country
from weighup.values.prices import read_prices
from weighup.values.text import fold, shorten

Record = Mapping[str, str]

NO_PRICE = ("failed", "empty", "blocked")  # the statuses of a read that gave none
_LONGEST_TEXT = 200
_TEXTS = (
    "title",
    "seller_name",
    "match_confidence",
    "cashback_source",
    "affiliate_claim",
    "notes",
    "channel",
)
# Taking one of these for unknown would let a used, foreign or hearsay offer pass as none of that.
_MUST_READ = (
    "condition",
    "seller_tier",
    "evidence_grade",
    "snapshot_ts",
    "ships_from",
    "origin",
    "tax_included",
    "duty_prepaid",
    "currency",
)


@dataclass(frozen=True, slots=True)
class Reading:
    """How to read the records of one file, and what was noticed on the way."""

    file: str
    place: Place
    calendar: Calendar
    origin: Origin = "typed"
    mark: DecimalMark | None = None
    asides: Mapping[str, str] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    def where(self, line: int | None, name: str) -> Message:
        return message("at.line" if line else "at.offer", file=self.file, line=line, retailer=name)


def cell_reader(
    record: Record, name: str, line: int | None, how: Reading, unread: list[str]
) -> Callable[[str, Callable[[str], Any]], Any]:
    """Reads a field of the record called `name`. One that cannot be read is noted, and joins `unread`."""

    def read(key: str, reader: Callable[[str], Any]) -> Any:
        value = reader(record[key]) if key in record else None
        if value is None and key in record:
            text = shorten(record[key], 40)
            if key in _MUST_READ:
                raise BadInput(f"bad_cell.{key}", where=how.where(line, name), field=key, text=text)
            unread.append(key)
            how.notes.append(
                message("unread_value.offer", field=key, text=text, retailer=name, line=line, file=how.file)
            )
        return value

    return read


def read_offer(
    record: Record, line: int | None, how: Reading, tried: Sequence[Record] = ()
) -> Offer | FailedRead:
    """`tried` are an agent's attempts at coupons."""
    retailer = shorten(record.get("retailer", ""), 80) or host_in(record.get("source_url", ""))
    where = how.where(line, retailer)
    if not retailer:
        raise BadInput("bad_cell.no_shop", where=where)
    unread: list[str] = []
    read = cell_reader(record, retailer, line, how, unread)
    evidence = read_evidence(record, read, retailer, line, how)
    # An agent writes ISO codes. To a person, "IL" may as well be Illinois.
    is_typed = how.origin == "typed"
    ships_from = read(
        "ships_from",
        lambda text: (None if is_typed else country_code(text)) or dispatch_country(text, how.place),
    )
    origin = read("origin", country_code)
    key, key_condition = (
        split_key(record["variant_key"][:_LONGEST_TEXT]) if "variant_key" in record else (None, None)
    )
    # A shop says so beside the price as often as in a field of its own.
    sold_out = cells.is_sold_out(f"{record.get('sticker', '')} {record.get('status', '')}")
    # Unquoted in a CSV file, $1,049 becomes a price of $1 and a shipping of 049.
    cut = f"{record.get('sticker')},{record.get('shipping')}"
    if re.fullmatch(r"[$£¥€]\d{1,3},\d{3}(?:\.\d\d)?", cut):
        raise BadInput("bad_cell.cut_price", where=where, text=cut)
    sticker, amounts, currency_assumed = _sticker(record, read("currency", read_currency), ships_from, how)
    status = fold(record.get("status", "ok"))
    if sticker is None or status in NO_PRICE:
        detail = record.get("notes") or record.get("sticker")
        return FailedRead(
            retailer,
            "failed" if status in ("failed", "blocked") else "empty",
            evidence,
            detail and shorten(detail, _LONGEST_TEXT),
            sold_out or cells.stock(record.get("stock_state", "")) == "out_of_stock",
            key or None,
            record.get("seller_name"),
            record.get("title"),
            read("condition", cells.condition) or key_condition,
        )

    def charge(name: str) -> Money | Percent | None:
        is_rate = how.asides.get(name) == "%" or name.endswith("_rate")
        return read(name, read_rate if is_rate else amounts.charge)  # type: ignore[no-any-return]

    tax_word = tax_word_in(record.get("tax", ""))
    aside = how.asides.get("sticker", "")
    marked = tax_marked(f"{record['sticker']} {aside}", sticker, amounts)
    strings = strings_attached(record["sticker"], aside, sticker, amounts)
    strings |= _membership(record.get("membership", "no"), amounts)
    conditions = (read("condition", cells.condition), key_condition)
    worn = cells.wear(f"{record['sticker']} {record.get('title', '')}") if "condition" not in record else None
    estimate = charge("tax_estimate")
    texts: dict[str, Any] = {name: shorten(record[name], _LONGEST_TEXT) for name in _TEXTS if name in record}
    codes = (record.get("brand"), record.get("gtin"), record.get("mpn"))
    read_on = evidence.read_at.astimezone().date() if evidence.read_at else None
    returns = read("returns", lambda text: cells.period(text, "days"))
    return Offer(
        retailer,
        evidence=evidence,
        currency_assumed=currency_assumed,
        variant_key=key or None,
        identity=Identity(codes[0], codes[1], codes[2]) if any(codes) else None,
        # Where the two disagree, believe the one that admits to wear.
        condition=max(filter(None, (*conditions, worn)), default=None),
        stock_state="out_of_stock" if sold_out else read("stock_state", cells.stock),
        pieces_left=cells.pieces_left(record.get("stock_state", "")),
        pack=read("pack", cells.pack),
        seller_rating=read("seller_rating", cells.seller_rating),
        seller_ratings_count=read("seller_ratings_count", cells.count),
        seller_tier=read("seller_tier", lambda text: cells.coded("L", 5, text)),
        authorised=read("authorised", cells.flag),
        delivers=False if terms.is_pickup_only(record.get("shipping", "")) else None,
        shipping=read("shipping", lambda text: terms.shipping(text, amounts)),
        tax=(charge("tax") if tax_word is None else None) or charge("tax_rate"),
        # An estimate of nothing is a form left unfilled, and must not displace the tables.
        tax_estimate=None if isinstance(estimate, Money) and not estimate.amount else estimate,
        tax_included=next(
            (one for one in (read("tax_included", cells.tax_included), tax_word, marked) if one is not None),
            None,
        ),
        duty=charge("duty") or charge("duty_rate"),
        duty_prepaid=read("duty_prepaid", cells.flag),
        fees=charge("fees"),
        ships_from=ships_from,
        origin=origin,
        goods=_goods(record),
        by_mail=cells.says("mail", record["import_route"]) if "import_route" in record else None,
        coupons=tuple(_coupons(record, tried, amounts)),
        cashback=charge("cashback_estimate"),
        delivery_date=read(
            "delivery_date",
            lambda text: parse_day(
                f"{text} days" if text.isdecimal() and len(text) < 4 else text, how.calendar, read_on
            ),
        ),
        warranty_months=read("warranty", lambda text: cells.period(text, "months")),
        return_days=None if returns is None else round(returns * 30),
        unread=tuple(unread),
        **texts,
        **strings,
    )


def _membership(text: str, amounts: Amounts) -> dict[str, Any]:
    """Under "Member price" may stand a yes, the membership's name, or that price."""
    if (is_needed := cells.flag(text)) is False:
        return {}
    is_amount = is_needed is None and re.fullmatch(r"\W{0,2}\d[\d.,]* ?\W?元?", text)
    price = amounts.money(text) if is_amount else None
    return {"member_price": ("yes", price)} if price else {"membership": shorten(text, 40)}


def host_in(url: str) -> str:
    found = re.match(r"(?i)(?:https?://|(?=[\w.-]+\.[a-z]{2,}(?:/|$)))(?:www\.)?([\w.-]{1,80})", url)
    return found[1] if found else ""


def read_evidence(
    record: Record, read: Callable[..., Any], retailer: str, line: int | None, how: Reading
) -> Evidence:
    grade: Any = read("evidence_grade", lambda text: cells.coded("E", 3, text)) or (
        "E1" if how.origin == "typed" else None
    )
    url = record.get("source_url", "")
    # A deal site or an aggregator is not the shop's own page, whatever grade is claimed for it.
    best: Any = max(retailer_named(retailer).grade, best_grade(host_in(url)), best_grade(host_in(retailer)))
    read_at = read("snapshot_ts", lambda text: parse_time(text, how.calendar))
    reader = shorten(record.get("reader", ""), 60) or None
    return Evidence(
        how.origin,
        grade and max(grade, best),
        read_at,
        reader,
        url[:2000] if re.match(r"(?i)https?://\w", url) else None,
        how.file,
        line,
    )


def read_currency(text: str) -> str | None:
    code = OWN_SIGNS.get(fold(text), text.upper())
    return code if is_currency(code) else fold(text) if fold(text) in SHARED_SIGNS else None


def _sticker(
    record: Record, named: str | None, ships_from: str | None, how: Reading
) -> tuple[Money | None, Amounts, bool]:
    """The price, a reader for the offer's other amounts, and whether its currency is only assumed."""
    named = named or next(filter(None, map(read_currency, how.asides.get("sticker", "").split())), None)
    home = how.place.currency
    abroad = region_currencies(ships_from)[:1] if ships_from and ships_from not in ("EU", "AQ") else []
    stated = [named] if named and named not in SHARED_SIGNS else []
    quotes = read_prices(record.get("sticker", ""), stated, how.mark, stated[0] if stated else None)
    if not quotes or quotes[0].period or not 0 < quotes[0].amount < 10**12:
        return None, Amounts(home, None, (), how.mark), False
    currency, sign = quotes[0].currency, quotes[0].sign or (named if not stated else None)
    is_assumed = False
    if currency is None:
        currency = settle_sign(sign, [*abroad, home, "USD"]) if sign else home
        # Only at home is a bare number, or the home sign, beyond doubt.
        is_assumed = currency != home or (not sign and bool(abroad) and abroad != [home])
    sign = None if currency else sign
    return (
        Money(quotes[0].amount, currency, sign),
        Amounts(currency, sign, (home, "USD"), how.mark),
        is_assumed and bool(currency),
    )


def tax_word_in(text: str) -> bool | None:
    """A tax column may say "included" or "net" in place of a figure."""
    return False if cells.says("net", text) else True if cells.says("gross", text) else None


def read_rate(text: str) -> Percent | None:
    rate = cells.number(text)
    return None if rate is None else Percent(rate if "%" in text else as_percent(rate))


def _goods(record: Record) -> Goods | None:
    texts = [shorten(record[name], 60) for name in ("hts", "category") if name in record]
    return next(filter(None, map(goods_named, texts)), Goods(texts[0]) if texts else None)


def _coupons(record: Record, tried: Sequence[Record], amounts: Amounts) -> list[Coupon]:
    status = coupon_status(record.get("coupon_verified", "no"))
    code = shorten(record.get("coupon_code", ""), 40)
    text = shorten(record.get("coupon", ""), _LONGEST_TEXT)
    text = "" if cells.flag(text) is not None and not text.isdecimal() else text
    claimed = coupons(text or code, amounts, code=code, status=status, source=record.get("coupon_source"))
    attempts = []
    for attempt in tried:
        worked = cells.flag(attempt.get("applied", ""))
        saving = amounts.charge(attempt["savings"]) if "savings" in attempt else None
        minimum = amounts.money(attempt["minimum"]) if "minimum" in attempt else None
        attempts.append(
            Coupon(
                shorten(attempt.get("code", "?"), 40),
                saving,
                "cart-tested" if worked else "unverified" if worked is None else "failed",
                minimum,
                shorten(attempt.get("source", ""), 60) or None,
                stacks=bool(cells.flag(attempt.get("stacked", "no"))),
            )
        )
    # An agent's `coupon_applied` only repeats what its cart tests show.
    return attempts if any(one.status == "cart-tested" for one in attempts) else attempts + claimed
