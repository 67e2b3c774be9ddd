"""A basket's records become what is wanted, the offers for it, and the shops' terms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from weighup.errors import BadInput
from weighup.formats import offer_cells as cells
from weighup.formats import offer_terms as terms
from weighup.formats.basket_rows import Row, Sheet
from weighup.formats.offer_cells import Amounts
from weighup.formats.offer_rows import Reading, Record, read_offer
from weighup.formats.promotions import read_promotions
from weighup.messages import Message, message
from weighup.products.baskets import item_key, shop_of
from weighup.products.offers import FailedRead, Offer, Shipping, joined
from weighup.products.promotions import Grant, Layer, Promotion
from weighup.values.dates import Calendar, day_first_in
from weighup.values.places import Place
from weighup.values.text import fold, shorten

MOST_PIECES = 10_000
_LAYERS: dict[str, Layer | None] = {"coupon": None, "shop_coupon": "shop", "cross_coupon": "cross_shop"}
_IN_YUAN = re.compile("[满减折元]|包邮|红包|RMB|CNY")


@dataclass(frozen=True, slots=True)
class BasketReads:
    """All that some files say. Items are known by `item_key`."""

    names: dict[str, str] = field(default_factory=dict)
    quantities: dict[str, int] = field(default_factory=dict)
    offers: list[Offer] = field(default_factory=list)
    failed: list[FailedRead] = field(default_factory=list)
    shipping: list[tuple[str, Shipping]] = field(default_factory=list)  # a shop's name, and its terms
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
        re.search("[价费优]", header) for sheet in sheets for header, _ in sheet.columns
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
        shops = tuple(filter(None, [row.record.get("seller_name") or row.record.get("retailer")]))
        shipping, _ = _read_terms(row, how, replace(reads.amounts(shops, place), mark=how.mark), shops, reads)
        reads.shipping.extend((shops[0] if shops else "", one) for one in filter(None, [shipping]))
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
    reads.quantities.update(dict.fromkeys(reads.names, 0) | wanted if lists else {})


def _quantity(text: str) -> int | None:
    found = re.fullmatch(
        r"[x×*]? ?(\d{1,5})(?:[.,]00?)? ?"
        r"(?:[x×]|pcs?\.?|pieces?|units?|stk\.?|stück|шт\.?|[个件只本瓶包盒袋箱支双])?",
        fold(text),
    )
    return int(found[1]) if found and int(found[1]) <= MOST_PIECES else None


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
    plain = {name: text for name, text in row.record.items() if name not in ("coupon", "coupon_code")}
    read = read_offer(plain, row.line, how, row.tried)
    if isinstance(read, FailedRead):
        reads.failed.append(read)
        if "sticker" in plain and not read.sold_out and read.status == "empty":
            text, line = shorten(plain["sticker"], 40), row.line
            reads.notes.append(
                message(
                    "unread_value.price",
                    text=text,
                    retailer=read.retailer,
                    item=plain.get("title"),
                    line=line,
                    file=how.file,
                )
            )
        return
    amounts = Amounts(read.sticker.currency, read.sticker.sign, (how.place.currency, "USD"), how.mark)
    noted = len(reads.notes)
    shipping, own = _read_terms(row, how, amounts, (read.seller_name or read.retailer,), reads, read)
    is_unread = any(one.params.get("field") == "free_over" for one in reads.notes[noted:])
    is_tested = any(one.status == "cart-tested" for one in read.coupons)
    coupons = (*read.coupons, *own * (not is_tested))
    reads.offers.append(
        replace(read, shipping=shipping, coupons=coupons, unread=read.unread + ("free_over",) * is_unread)
    )


def _read_terms(
    row: Row,
    how: Reading,
    amounts: Amounts,
    shops: tuple[str, ...],
    reads: BasketReads,
    offer: Offer | None = None,
) -> tuple[Shipping | None, list[Promotion]]:
    """The row's shipping, and the promotions that are on its offer alone. Wider ones go to `reads`."""
    record, own = row.record, []

    def unread(key: str, name: str, text: str) -> None:
        about = {"retailer": next(iter(shops), ""), "line": row.line, "file": how.file}
        reads.notes.append(message(key, field=name, text=shorten(text, 40), **about))

    shipping = offer.shipping if offer else None
    if not offer and "shipping" in record and not (shipping := terms.shipping(record["shipping"], amounts)):
        unread("unread_value.offer", "shipping", record["shipping"])
    if text := record.get("free_over"):
        if (free := _free_over(text, amounts)) is None:
            unread("unread_value.offer", "free_over", text)
        shipping = joined(shipping, free)
    for name, layer in _LAYERS.items():
        found = read_promotions(record.get(name, ""), amounts)
        for text in found.unread:
            unread("unread_promotion", name, text)
        for free in found.shipping:
            shipping = joined(shipping, free)
        for one in found.promotions:
            one = _as_marked(one, record, layer, is_on_a_row=offer is not None and name == "coupon")
            if offer and name != "shop_coupon":
                own.append(one)
            else:
                reads.grants.append(Grant(one, shops))
    return shipping, own


def _free_over(text: str, amounts: Amounts) -> Shipping | None:
    if (is_free := cells.flag(text)) is not None and not text.isdecimal():
        return Shipping(amounts.money("0") if is_free else None)
    if cells.says("free_shipping", text):
        return terms.shipping(text, amounts)
    least = amounts.money(text.strip("+>= "))
    # People write 0 for "always" as well as for "never", so it changes nothing.
    return Shipping(None, least if least.amount else None) if least else None


def _as_marked(one: Promotion, record: Record, layer: Layer | None, is_on_a_row: bool) -> Promotion:
    """With what the row's other cells say of it."""
    is_markdown = is_on_a_row and one.kind == "share" and not (one.minimum or one.pieces or one.cap)
    return replace(
        one,
        layer=one.layer or layer or ("item" if is_markdown and "coupon_code" not in record else None),
        status=terms.coupon_status(record.get("coupon_verified", "no")),
        campaign=fold(record.get("campaign", one.campaign)),
        source=shorten(record.get("coupon_source", ""), 60) or None,
    )
