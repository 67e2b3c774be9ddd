"""Where is it cheapest, delivered?"""

from typing import Any

from weighup.errors import BadInput, WeighupError
from weighup.formats import option_text
from weighup.formats.pages.saved import is_page
from weighup.jobs.offers import offers
from weighup.render.offers import offers_document
from weighup.schemas.common import validate
from weighup.schemas.offers import OffersRequest, OffersResult
from weighup.values.links import is_shop_front
from weighup.web.pages import costs, fields
from weighup.web.pages.compare_sources import addresses_in
from weighup.web.pages.forms import Field
from weighup.web.pages.work import EXAMPLE, RESTORE, Page, StoppedError, Work

_COLUMNS = {
    "shop": "Shop",
    "price": "Price",
    "shipping": "Shipping",
    "coupon": "Coupon",
    "coupon_verified": "Coupon worked?",
    "ships_from": "Ships from",
    "arrives": "Arrives",
    "time": "Seen at",
}
FIELDS = {
    "files": Field(
        "Saved pages or a table of offers",
        "Pages saved with Ctrl+S; or CSV, Excel or JSON.",
        codes="nothing_given missing_column",
        kind="files",
    ),
    "sought": Field(
        "Addresses, or a product to search for",
        "A product page’s address on each line. Or a brand and model, with any shops’ addresses below it.",
        "shop",
        "offline forbidden bad_address out_of_scope product_needed one_product",
        "area",
    ),
    "ship_to": Field(
        "Ship to",
        "A state, country or postcode: US-NJ, Germany, 10001.",
        "ship-to",
        "unknown_place unknown_region ambiguous_place tax_rate_needed.US tax_rate_needed.CA",
    ),
    "conditions": Field(
        "Condition",
        flags="condition",
        kind="choice",
        choices=[
            ("", "New"),
            ("new,refurb", "New or refurbished"),
            ("new,refurb,used", "Any"),
            ("refurb", "Refurbished"),
            ("used", "Used"),
        ],
    ),
    "need_by": Field("Needed by", "A date, a weekday, or “3 days”.", "need-by"),
    "shipping": Field("Shipping costs", "For offers that lack one: Acme=4.99", "shipping"),
    "arrives": Field("Delivery dates", "For offers that lack one: Acme=friday", "arrives"),
    "memberships": Field("Memberships", "Such as prime.", "member"),
    "quantity": Field("Quantity", flags="quantity"),
    "budget": Field("Budget", "Flags the offers that cost more.", "budget", "bad_amount"),
    "product": Field("What you are buying", "Its prices are kept under this name.", "product"),
    "variant": Field("Variant", "brand|model|color|edition|condition", "variant"),
    "category": Field("Kind of goods", "For duty: headphones, or an HTS code.", "category"),
    "tax_rate": Field("Your tax rate, %", flags="tax-rate"),
    "duty_rate": Field("Duty rate, %", flags="duty-rate"),
    "rates": fields.RATES,
    "min_rating": Field("Least seller rating, %", "95 by default.", "min-rating"),
    "min_ratings_count": Field("Least number of ratings", "500 by default.", "min-ratings-count"),
    "allow": Field("Also rank", "L4 for unknown sellers, L5 for unverifiable ones, or preorder.", "allow"),
    "depth": Field(
        "Search",
        flags="depth",
        kind="choice",
        choices=[
            ("", "As the price warrants"),
            ("quick", "3 sources"),
            ("standard", "6 sources"),
            ("deep", "12 sources"),
        ],
    ),
    "coupons": Field("Your coupon codes", "Tried in the cart test.", "coupon"),
    "cart_test": Field(
        "Test a throwaway cart", "For exact shipping and tax. Nothing is ordered.", "cart-test", kind="tick"
    ),
    "history": Field("Past prices", "A table with a date and a price on each row.", "history", kind="files"),
    **fields.OF_TABLES,
}


def _turn(work: Work) -> None:
    form = work.form
    stated = {form.text(f"shop:{at}") for at, text in form.under("shipping:").items() if text}
    for name, shop in form.under("shop-of-").items():
        if shop in stated:  # its row now says
            form.set(name)
    # What was typed for an offer whose shipping is unknown, and its shop.
    asked = {
        f"ship:{key}": form.text(f"shop-of-ship:{key}") for key, text in form.under("ship:").items() if text
    }
    work.shown["asked_shipping"] = asked
    rows = costs.typed_rows(work, _COLUMNS, ("shop", "price"))
    if result := costs.carried(work, OffersResult):
        work.offer("offers", result, lambda: offers_document(result))
        return
    if rows or form.text("sought") or work.has_own_files():
        work.leave_examples("files", "history")
    if "ship_to" not in form:
        form.set("ship_to", work.context.settings.ship_to or "")
    is_empty = not (rows or form.all("files") or form.text("sought"))
    if work.action in ("add_row", "attach") or (
        work.action == RESTORE and (is_empty or not form.text("ship_to"))
    ):
        return
    if is_empty:
        raise BadInput("nothing_given.offers")
    request = _request(work, rows)
    if request.is_live and work.action == RESTORE:
        return
    try:
        ranked = _ranked(request, work)
    except WeighupError as error:
        file = error.message.params.get("file")
        is_of_history = request.history and file == request.history.name
        work.fail(error, "rows" if file == costs.TYPED else "history" if is_of_history else None)
        return
    if work.wanted_format:
        work.offer("offers", ranked, lambda: offers_document(ranked))
        return
    work.shown |= costs.shown(ranked, offers_document(ranked), lambda one: one.retailer)
    unknown = (one for one in ranked.ranking[:20] if "shipping_unknown" in one.flags)
    work.shown["asked_shipping"] = {name: shop for name, shop in asked.items() if name in form} | {
        f"ship:{one.id}": one.retailer for one in unknown
    }
    work.shown["carried"] = request.is_live and ranked.model_dump_json(by_alias=False)


def _ranked(request: OffersRequest, work: Work) -> OffersResult:
    """Shipping that was typed for an offer leaves with that offer."""
    while True:
        typed = {key: text for key, text in work.form.under("ship:").items() if text}
        try:
            return offers(request.model_copy(update={"shipping": request.shipping | typed}), work.context)
        except BadInput as error:
            said = error.message.params
            if error.code == "unknown_shop" and said["name"] in typed:
                work.form.set(f"ship:{said['name']}")
            elif key := next((key for key, text in typed.items() if text == said.get("text")), None):
                work.fail(error, f"ship:{key}")
                raise StoppedError from None
            else:
                raise


def _request(work: Work, rows: list[dict[str, Any]]) -> OffersRequest:
    form, files = work.form, work.files("files")
    pages = [one for one in files if is_page(one.paper.name, one.content)]
    said = work.table_options()
    lines = {line: addresses_in(line) for line in form.lines("sought")}
    words = [line for line, own in lines.items() if own is None]
    addresses = [url for own in lines.values() for url in own or ()]
    shops = [*filter(is_shop_front, addresses)]
    if words[1:] or (shops and not words):
        raise BadInput("one_product" if words else "one_product.shops")
    history = work.files("history")[-1:]
    form.set("history", *(one.paper.key for one in history))
    is_example = any(one.paper.key.startswith(EXAMPLE) for one in files)
    given = {
        "files": [
            *({"name": one.paper.name, "content": one.content, **said} for one in files if one not in pages),
            *rows,
        ],
        "pages": [one.as_page() for one in pages],
        "query": next(iter(words), None),
        "addresses": [one for one in addresses if one not in shops],
        "shops": shops,
        "history": history[0].as_table() if history else None,
        "shipping": work.pairs("shipping", "Acme=4.99"),
        "arrives": work.pairs("arrives", "Acme=friday"),
        "rates": work.rates(),
        "allow": [
            name.upper() if len(name) == 2 else name.lower()
            for name in option_text.names(form.lines("allow"))
        ],
        "cart_test": "cart_test" in form,
        "save": not (is_example or work.action == RESTORE or work.wanted_format),
        "top": 0 if work.wanted_format else 20,
        **{name: option_text.names(form.lines(name)) for name in ("conditions", "memberships", "coupons")},
        **{name: work.number(name) for name in ("tax_rate", "duty_rate", "min_rating")},
        **{name: work.whole(name) for name in ("quantity", "min_ratings_count") if form.text(name)},
    }
    if given["query"] or given["addresses"] or given["cart_test"]:
        given["top"] = 0  # its downloads are made of this result
    return validate(
        OffersRequest, given | work.texts("ship_to need_by budget product variant category depth"), "offers"
    )


_EXAMPLE = {"files": "example:offers.csv", "history": "example:past-prices.csv", "ship_to": "US-NJ"}
PAGE = Page("/offers", "offers.html", "advice", FIELDS, _turn, _EXAMPLE)
