"""A basket's records become what is wanted, the offers for it, and the shops' terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from weighup.errors import BadInput
from weighup.formats import offer_cells as cells
from weighup.formats import offer_terms as terms
from weighup.formats.basket_rows import Row, Sheet
from weighup.formats.coupons import coupon_status
from weighup.formats.offer_cells import Amounts
from weighup.formats.offer_rows import Reading, Record, cell_reader, read_offer
from weighup.formats.promotions import read_promotions
from weighup.messages import Message, message
from weighup.products.baskets import item_key, shop_of
from weighup.products.offers import Coupon, FailedRead, Offer, Percent, Shipping, joined
from weighup.products.promotions import Grant, Layer, Promotion
from weighup.values.dates import Calendar, day_first_in
from weighup.values.money import Money
from weighup.values.numbers import without_exponents
from weighup.values.places import Place
from weighup.values.text import fold, shorten

MOST_PIECES = 10_000
_LAYERS: dict[str, Layer | None] = {"coupon": None, "shop_coupon": "shop", "cross_coupon": "cross_shop"}
# A price for several pieces, or by weight.
_NOT_OF_A_PIECE = re.compile(
    r"\d ?(?:for|für|/) ?\W?\d|[2-9两二三]件|(?:/ ?|per |pro )(?:\d+ ?)?(?:k?g|m?l|lbs?|(?:fl\.? )?oz|ct)\b"
)
_IN_YUAN = re.compile("[满减折元]|包邮|红包|RMB|CNY")


@dataclass(slots=True)
class BasketReads:
    """All that some files say, gathered as they are read. Items are known by `item_key`."""

    names: dict[str, str] = field(default_factory=dict)
    quantities: dict[str, int] = field(default_factory=dict)
    offers: list[Offer] = field(default_factory=list)
    failed: list[FailedRead] = field(default_factory=list)
    shipping: list[tuple[str, Shipping]] = field(default_factory=list)  # a shop's name, and its terms
    told: list[tuple[str, Shipping]] = field(default_factory=list)  # the buyer's, outranking the files'
    grants: list[Grant] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    def amounts(self, shops: Sequence[str], place: Place) -> Amounts:
        """Terms are in the currency of their shops' prices, unless they name another."""
        own = (one for one in self.offers if not shops or any(map(shop_of(one).answers_to, shops)))
        currency, *others = {one.sticker.currency for one in own} or {None}
        return Amounts(currency if currency and not others else place.currency, None, ("USD",), None)


def is_in_yuan(sheets: Iterable[Sheet], promotions: Iterable[str]) -> bool:
    """The sign ¥ alone may be the yen's."""
    texts = [
        text
        for sheet in sheets
        for row in sheet.rows
        for name, text in row.record.items()
        if name in ("sticker", "currency", "shipping", *_LAYERS)
    ]
    has_chinese_headers = any(
        re.search("[价费优]|商品", header) for sheet in sheets for header, _ in sheet.columns
    )
    is_foreign = any(re.search("[$€£円]", text) for text in texts)
    return not is_foreign and (has_chinese_headers or any(map(_IN_YUAN.search, (*texts, *promotions))))


def read_basket(sheets: Sequence[Sheet], place: Place, calendar: Calendar) -> BasketReads:
    reads = BasketReads(notes=[one for sheet in sheets for one in sheet.notes])
    of_shops = []
    for sheet in (one for one in sheets if not one.is_list):
        dates = (row.record.get(name, "") for row in sheet.rows for name in ("snapshot_ts", "delivery_date"))
        own = replace(calendar, day_first=day_first_in(dates))
        how = Reading(
            sheet.file.name, place, own, sheet.origin, sheet.file.decimal, sheet.asides, reads.notes
        )
        for row in sheet.rows:
            if "title" in row.record:
                _want(row, how, reads.names, reads.quantities)
                if row.record.keys() & {"sticker", "retailer", "source_url"}:
                    _read_offer(row, how, reads)
            elif "sticker" in row.record:
                raise BadInput("bad_cell.no_item", where=how.where(row.line, row.record.get("retailer", "")))
            elif "status" in row.record:  # an agent's source that gave nothing
                _read_offer(row, how, reads)
            else:
                of_shops.append((row, how))
    for row, how in of_shops:
        _read_shop(row, how, reads)
    _read_lists([one for one in sheets if one.is_list], reads, place, calendar)
    return reads


def _read_lists(lists: Sequence[Sheet], reads: BasketReads, place: Place, calendar: Calendar) -> None:
    """With a list of what is wanted, everything else that has a price is a filler."""
    wanted: dict[str, int] = {}
    for sheet in lists:
        for row in (one for one in sheet.rows if "title" in one.record):
            own: dict[str, int] = {}
            key = _want(row, Reading(sheet.file.name, place, calendar), reads.names, own)
            wanted[key] = wanted.get(key, 0) + own.get(key, 1)
    if lists:
        reads.quantities |= dict.fromkeys(reads.names, 0) | wanted


def _quantity(text: str) -> int | None:
    found = re.fullmatch(
        r"[x×*]? ?(\d{1,5})(?:[.,]00?)? ?(?!dozen|打)[^\W\d]{0,8}\.?|(\d{1,5}) ?×",
        fold(without_exponents(text)),
    )
    return count if found and (count := int(found[1] or found[2])) <= MOST_PIECES else None


def _want(row: Row, how: Reading, names: dict[str, str], quantities: dict[str, int]) -> str:
    name = shorten(row.record["title"], 200)
    key, where = item_key(name), how.where(row.line, name)
    names.setdefault(key, name)
    text = "0" if cells.flag(row.record.get("filler", "no")) else row.record.get("quantity")
    if text is not None:
        if (count := _quantity(text)) is None:
            raise BadInput("bad_cell.quantity", where=where, text=shorten(text, 40), most=MOST_PIECES)
        if quantities.setdefault(key, count) != count:
            raise BadInput("bad_cell.two_quantities", where=where, name=name, counts=[quantities[key], count])
    return key


def _read_offer(row: Row, how: Reading, reads: BasketReads) -> None:
    record = {name: text for name, text in row.record.items() if name not in ("coupon", "coupon_code")}
    price = record.get("sticker", "")
    about = {"text": shorten(price, 40), "item": record.get("title"), "line": row.line, "file": how.file}
    if _NOT_OF_A_PIECE.search(fold(price)):
        record["status"] = "empty"
    read = read_offer(record, row.line, how, row.tried)
    if isinstance(read, FailedRead):
        reads.failed.append(read)
        if price and not read.sold_out and read.status == "empty":
            reads.notes.append(message("unread_price", retailer=read.retailer, **about))
        return
    if re.search(r"(?i)\blimit\b|\bmax\b|限购", price):
        reads.notes.append(message("limit_ignored", retailer=read.retailer, **about))
    if (read.pieces_left or MOST_PIECES) < reads.quantities.get(item_key(read.title or ""), 1):
        left = about | {"text": record["stock_state"]}
        reads.notes.append(message("limit_ignored", retailer=read.retailer, **left))
    amounts = Amounts(read.sticker.currency, read.sticker.sign, (how.place.currency, "USD"), how.mark)
    shops, unread = (read.seller_name or read.retailer,), [*read.unread]
    shipping = _shipping(row, how, amounts, read.shipping, unread)
    coupons: list[Coupon] = [*read.coupons]
    # An agent's claim of a coupon only repeats what its cart tests show.
    is_tested = any(one.status == "cart-tested" for one in coupons)
    for name, one in _promotions(row, how, amounts):
        if name == "shop_coupon":
            reads.grants.append(Grant(one, shops))
        elif not (is_tested or _is_in_the_price(one, read, amounts.money(record.get("list_price", "")))):
            coupons.append(_on_a_row(one, row.record) if name == "coupon" else one)
    reads.offers.append(replace(read, shipping=shipping, coupons=tuple(coupons), unread=tuple(unread)))


def _read_shop(row: Row, how: Reading, reads: BasketReads) -> None:
    """A row of terms alone. Without a shop, they are for all."""
    name = row.record.get("seller_name") or row.record.get("retailer", "")
    shops = (name,) if name else ()
    amounts = replace(reads.amounts(shops, how.place), mark=how.mark)
    own = cell_reader(row.record, name, row.line, how, [])(
        "shipping", partial(terms.shipping, amounts=amounts)
    )
    if shipping := _shipping(row, how, amounts, own, []):
        reads.shipping.append((name, shipping))
    reads.grants.extend(Grant(one, shops) for _, one in _promotions(row, how, amounts))


def _shipping(
    row: Row, how: Reading, amounts: Amounts, own: Shipping | None, unread: list[str]
) -> Shipping | None:
    read = cell_reader(row.record, row.record.get("retailer", ""), row.line, how, unread)
    return joined(own, read("free_over", partial(_free_over, amounts=amounts)))


def _promotions(row: Row, how: Reading, amounts: Amounts) -> Iterator[tuple[str, Promotion]]:
    """Each under its field, and with what the row's other cells say of it."""
    record = row.record
    status = coupon_status(record.get("coupon_verified", "no"))
    for name, layer in _LAYERS.items():
        found = read_promotions(record.get(name, ""), amounts)
        for text in found.unread:
            how.notes.append(
                message("unread_promotion", text=shorten(text, 40), line=row.line, file=how.file)
            )
        for one in found.promotions:
            marked = replace(
                one,
                layer=one.layer or layer,
                status="failed" if one.status == "failed" else status,
                campaign=fold(record.get("campaign", one.campaign)),
                source=shorten(record.get("coupon_source", ""), 60) or None,
            )
            yield name, marked


def _on_a_row(one: Promotion, record: Record) -> Promotion:
    """Beside one price, a plain 9折 or 立减20 is that item's, and on every piece."""
    is_plain = not (one.layer or one.minimum or one.pieces or one.cap or "coupon_code" in record)
    return replace(one, layer="item") if is_plain and (one.kind == "share" or "立减" in one.code) else one


def _is_in_the_price(one: Promotion, offer: Offer, listed: Money | None) -> bool:
    """It is just what parts the price from the list price."""
    if not (listed and one.saving) or one.minimum or one.pieces:
        return False
    off = one.saving.of(listed.amount) if isinstance(one.saving, Percent) else one.saving.amount
    return abs(listed.amount - off - offer.sticker.amount) <= listed.amount / 100


def _free_over(text: str, amounts: Amounts) -> Shipping | None:
    if (is_free := cells.flag(text)) is not None and not text.isdecimal():
        return Shipping(amounts.money("0") if is_free else None)
    if cells.says("free_shipping", text):
        return terms.shipping(text, amounts)
    least = amounts.money(text.strip("+>= "))
    # People write 0 for "always" as well as for "never", so it changes nothing.
    return Shipping(None, least if least.amount else None) if least else None
