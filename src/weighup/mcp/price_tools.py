"""The tools that find what something costs in all: offers, pages, stays, baskets, and `buy`."""

from typing import Any

from pydantic import Field

from weighup.errors import BadInput
from weighup.formats.pages.saved import has_markup
from weighup.formats.stay_files import holds_summary
from weighup.jobs.basket.planning import basket
from weighup.jobs.buy.verdict import buy
from weighup.jobs.history import history
from weighup.jobs.offers import offers, plan_offers
from weighup.jobs.read import read
from weighup.jobs.stay.pricing import stay
from weighup.mcp import inputs
from weighup.mcp.catalog_tools import ORDERS, PRESET, RATES, WEIGHTS, WHERE
from weighup.mcp.tool import Call, Tool, arguments, kept, request, rows
from weighup.schemas.basket import BasketRequest, BasketResult
from weighup.schemas.buy import BuyRequest, BuyResult
from weighup.schemas.common import Model, PageFile
from weighup.schemas.history import HistoryRequest, HistoryResult
from weighup.schemas.offers import OffersRequest, OffersResult, PlanView
from weighup.schemas.read import ReadRequest, ReadResult
from weighup.schemas.stay import StayRequest, StayResult
from weighup.values.links import is_address

_BUYER = "ship_to conditions need_by memberships authorised_only allow category tax_rate duty_rate rates"
_OF_THE_BUYER = {
    "ship_to": (
        "A code, name or postcode: US-NJ, Germany, 10001. Needed unless the owner has set one; ask for it."
    ),
    "conditions": "Those that the buyer will take; new by default.",
    "need_by": "When it must arrive: 2027-03-04, wednesday, '3 days'.",
    "memberships": "Such as prime.",
    "allow": "Also rank these, if the buyer says so. L4 and L5 are unknown and unverifiable sellers.",
    "category": "For duty and exemptions: headphones, or an HTS code.",
    "tax_rate": "In percent; only the buyer's own exact rate.",
    "duty_rate": "In percent, where weighup has none.",
    "rates": RATES,
}
_EVIDENCE = (
    "For a price that you read, also give evidence_grade (E1: the seller's live page; E2: an aggregator; "
    "E3: a snippet or memory), snapshot_ts (ISO 8601), reader (who read it) and source_url. Prices that "
    "the person told you need none."
)
_DEPTH = "Search 3, 6 or 12 sources."
_SHIPPING = "A cost that an offer lacks, by shop: {'Acme': '4.99'}."
_STEPS = rows("code message retailer source_url")
_OFFER = (
    "rank retailer title sticker sticker_currency shipping tax duty coupon landed_cost seller_tier "
    "stock_state snapshot_ts source_url confirmed flags"
)
_FIRST = kept("retailer landed_cost currency source_url")
_RATE = kept("hotel channel landed_cost currency")


class _Summary(Model):
    text: str = Field("", description="The page's visible text.", max_length=20_000)
    path: str | None = Field(None, description="Or the saved page.")
    url: str | None = Field(None, description="Its address.")


def _whole_ranking(asked: Any) -> dict[str, int]:
    """A brief reply is cut anyway, and `get_details` should reach every row."""
    return {} if asked.full or "top" in asked.model_fields_set else {"top": 0}


def _rank_offers(asked: Any, call: Call) -> OffersResult:
    tables, pages = inputs.tables_and_pages("offers", asked.paths, asked, call.folders)
    if searches := [
        {"retailer": shop, "reverse_search": found} for shop, found in asked.reverse_search.items()
    ]:
        tables.append(inputs.table_of_rows("reverse_search", searches))
    files = {
        **_whole_ranking(asked),
        "files": tables,
        "pages": [one for one in pages if one.content is not None],
        "addresses": [*asked.addresses, *(one.url for one in pages if one.content is None)],
        "history": inputs.table_of_rows("past_prices", asked.past_prices) if asked.past_prices else None,
    }
    return offers(request(OffersRequest, asked, **files), call.context)


def _read_page(asked: Any, call: Call) -> ReadResult:
    if not (asked.path or asked.url):
        raise BadInput("inline_or_path.one")
    if asked.path and not is_address(asked.path):
        page = inputs.page_of_file(call.folders.open(asked.path), asked.url)
    else:
        page = inputs.page_at(asked.path or asked.url, call.folders)
    return read(ReadRequest(page=page), call.context)


def _rank_stays(asked: Any, call: Call) -> StayResult:
    tables = inputs.tables_of_reads("quotes", asked)
    summaries = []
    for file in map(call.folders.open, dict.fromkeys(asked.paths)):
        if holds_summary(file.name, file.content, None):
            summaries.append(inputs.page_of_file(file))
        else:
            tables.append(inputs.table_of_file(file, asked))
    for number, one in enumerate(asked.summary_pages, 1):
        if one.path:
            summaries.append(inputs.page_of_file(call.folders.open(one.path), one.url))
        elif has_markup(one.text):
            raise BadInput("html_inline")
        else:
            summaries.append(PageFile(name=f"summary {number}", content=one.text, url=one.url))
    own = request(StayRequest, asked, files=tables, summaries=summaries, **_whole_ranking(asked))
    return stay(own, call.context)


def _plan_basket(asked: Any, call: Call) -> BasketResult:
    tables = inputs.tables_of_reads("offers", asked)
    tables += [inputs.table_of_file(call.folders.open(one), asked) for one in dict.fromkeys(asked.paths)]
    return basket(request(BasketRequest, asked, files=tables), call.context)


def _buy(asked: Any, call: Call) -> BuyResult:
    # The names of columns are the sheet's.
    unmapped = asked.model_copy(update={"map": {}, "sheet": None})
    tables, pages = inputs.tables_and_pages("offers", asked.offer_paths, unmapped, call.folders)
    files = {
        "source": inputs.one_table("products", asked, call.folders),
        "pages": inputs.pages_at(asked.pages, call.folders),
        "offer_files": tables,
        "offer_pages": pages,
    }
    return buy(request(BuyRequest, asked, **files), call.context)


TOOLS = [
    Tool(
        "plan_offers",
        "Plan where to look for offers",
        "Before pricing one product: which shops weighup will search itself, which you must browse "
        "(needs_person, with a search_url), and the caps on readers, rounds and verifiers. A reserve "
        "is searched only at a greater depth, and one that is missing is not set up. It fetches nothing.",
        arguments(
            OffersRequest,
            "ship_to conditions budget need_by depth shops accounts",
            query=(str, Field(description="The product: brand and model.", max_length=300)),
            ship_to=_OF_THE_BUYER["ship_to"],
            depth=_DEPTH,
            accounts="The shops and services that the buyer has an account with.",
        ),
        PlanView,
        lambda asked, call: plan_offers(request(OffersRequest, asked), call.context),
        kept(
            "product domains channel_classes depth depth_reason max_sources max_rounds max_verifiers",
            sources=rows("name role channel search_url"),
        ),
        permission="live_shops",
    ),
    Tool(
        "rank_offers",
        "Rank offers by landed cost",
        "Where is one product cheapest, delivered? Adds shipping, duty, tax and currency, and ranks. Hand "
        "in offers, saved pages or addresses, or give query to have shops searched. winner stays null "
        "until two different readers agree on the leader; next_steps says exactly what to fetch next. "
        "Then call again with all reads, old and new. Never do these sums yourself. It keeps the prices "
        "as the owner's history, and buys nothing.",
        arguments(
            OffersRequest,
            f"query addresses product variant quantity budget {_BUYER} shipping arrives depth shops verify "
            "cart_test coupons save top",
            offers=inputs.inline(
                "One object a read: retailer, title, variant_key ('brand|model|color|edition|condition'), "
                "sticker, currency, shipping, stock_state, seller_name, condition, ships_from, coupon "
                f"('$20 off'), coupon_code, coupon_verified. {_EVIDENCE} For a shop that you could not "
                "read, give retailer and status 'failed'. Whole evidence units (retailer, product_match, "
                "prices, coupon_attempts, history, reverse_search) are taken too."
            ),
            paths=inputs.paths("Saved product pages, or tables of offers."),
            reverse_search=(
                dict[str, list[str]],
                Field({}, description="By shop, what your search for complaints found: {'Acme': []}."),
            ),
            past_prices=inputs.inline("For 'is it a good price?': {'date': '2026-03-01', 'price': '$299'}."),
            **inputs.LAYOUT,
            **_OF_THE_BUYER,
            product="What is being bought, so that offers for anything else are set aside.",
            variant="A variant_key.",
            shipping=_SHIPPING,
            depth=_DEPTH,
            cart_test="Get shipping and tax, and try coupons, in a throwaway cart.",
            coupons="The buyer's own codes for the cart test: CODE or SHOP=CODE.",
            save="Whether to keep these prices as history.",
        ),
        OffersResult,
        _rank_offers,
        kept(
            "but_actually risks disagreements warnings",
            winner=_FIRST,
            leader=_FIRST,
            next_steps=_STEPS,
            header=kept("snapshot_ts currency ranked set_aside"),
            intent=kept("product variant conditions ship_to"),
            ranking=rows(_OFFER),
            set_aside=rows("retailer sticker reason message"),
            history=kept("low_90 low_365 now_vs_low verdict confidence"),
            coupons=rows("retailer code status applied savings message"),
            coverage_gaps=rows("retailer channel reason message search_url"),
        ),
        is_read_only=False,
        is_idempotent=False,
        is_open_world=True,
    ),
    Tool(
        "read_page",
        "Read a product page",
        "The price, stock, seller, shipping and specs on one product page, saved or at an address. Never "
        "paste HTML. If it is blocked, open the page in your own browser and save it, or report what you "
        "see to rank_offers.",
        arguments(
            ReadRequest,
            "",
            path=inputs.path("A saved page: HTML or MHTML."),
            url=inputs.path("The page to fetch; or with path, where it was saved from."),
        ),
        ReadResult,
        _read_page,
        kept(
            "status kind url retailer snapshot_ts confidence offer warnings",
            offers=rows("options sticker stock_state"),
            specs=rows("name value"),
        ),
        is_open_world=True,
    ),
    Tool(
        "list_prices",
        "List kept prices",
        "The prices that earlier rankings kept on this machine. For a buy-or-wait verdict, use rank_offers.",
        arguments(HistoryRequest, "variant", variant="One of those listed. Without it, all."),
        HistoryResult,
        lambda asked, call: history(HistoryRequest(variant=asked.variant), call.context),
        kept("variants", reads=rows("variant retailer condition price currency snapshot_ts")),
        permission="history",
    ),
    Tool(
        "rank_stays",
        "Rank hotel stays",
        "Which hotel and channel is cheapest for the whole stay, with tax, parking and fees? Hand in "
        'quotes or Booking\'s "Your Details" summary; or give only place and dates, for a search link to '
        "each channel. It books nothing. Not for flights, cars or trains.",
        arguments(
            StayRequest,
            "place check_in check_out nights adults rooms car parking tax_included refundable_only "
            "firm_dates allow summaries_confirmed corrections currency rates top",
            quotes=inputs.inline(
                "One object a rate: hotel, channel, room, total or nightly, currency, tax, tax_included, "
                f"parking_per_night, resort_fee_per_night, due_at_hotel, cancellation. {_EVIDENCE}"
            ),
            paths=inputs.paths("Tables of quotes or of fees, or saved summaries."),
            summary_pages=(
                list[_Summary],
                Field([], description='Booking\'s "Your Details" pages.', max_length=50),
            ),
            **inputs.LAYOUT,
            parking="A night's cost, by hotel: {'Park Inn': '20'}.",
            firm_dates="The guest will not cancel, so a non-refundable rate may win.",
            summaries_confirmed="Only after the person has checked the figures in summaries.",
            rates=RATES,
        ),
        StayResult,
        _rank_stays,
        kept(
            "needs_confirmation summaries confirm_url but_actually risks disagreements warnings",
            winner=_RATE,
            leader=_RATE,
            cheapest_refundable=_RATE,
            next_steps=_STEPS,
            header=kept("snapshot_ts currency ranked set_aside"),
            intent=kept("check_in check_out nights car car_assumed"),
            ranking=rows(
                "rank hotel channel room cancellation cancel_by room_cost tax parking resort_fee "
                "other_fees landed_cost at_least flags"
            ),
            set_aside=rows("hotel channel sticker reason"),
            coverage_gaps=rows("retailer reason search_url"),
        ),
        is_read_only=False,  # a search for leads is logged
        is_open_world=True,
    ),
    Tool(
        "plan_basket",
        "Plan a basket across shops",
        "The cheapest way to buy several items across shops, under free-shipping thresholds and "
        "promotions (凑单): what to buy where, the saving over one shop, and a filler if it lowers the "
        "total. It adds nothing to any cart.",
        arguments(
            BasketRequest,
            f"promotions tested_promotions tested_only stacking shipping quantities {_BUYER}",
            offers=inputs.inline(
                "One object for each item at each shop: item, shop, price (of one), quantity (0 for a "
                "filler), shipping ('5.99, free over 35'), promotion."
            ),
            paths=inputs.paths("Tables of the same."),
            **inputs.LAYOUT,
            **_OF_THE_BUYER,
            promotions="As the shop writes them: 'A=满300减30', '跨店每满300减50', 'B=$15 off $75'.",
        ),
        BasketResult,
        _plan_basket,
        kept(
            "landed_cost at_least currency exact unknown_may_win confirmed without_unverified stacking "
            "missing one_shop warnings",
            orders=rows(
                "retailer discount shipping duty tax landed_cost", items=rows("item quantity sticker")
            ),
            filler=kept("message landed_cost savings changes_plan"),
            next_steps=rows("code message"),
            promotions=rows("text status applied savings"),
            set_aside=rows("item retailer reason"),
        ),
        is_open_world=True,  # rates of exchange
    ),
    Tool(
        "buy",
        "From a need to a shop",
        "One verdict for a need such as 'light laptop, 16 GB, under $1,000': which product, from which "
        "shop, what it costs delivered, how sure that is, and what was not checked. It chooses from "
        "products, a sheet, pages, or else the catalog, and prices the finalists. It places no order.",
        arguments(
            BuyRequest,
            f"need where budget currency weights preset finalists search shops depth shipping arrives "
            f"{_BUYER}",
            products=inputs.inline("To choose from, one object each, with its name and specs."),
            path=inputs.path("A spec sheet to choose from."),
            pages=inputs.paths("Product pages to choose from, by path or address."),
            offers=inputs.inline("For any of them, as for rank_offers. Each needs its product's title."),
            offer_paths=inputs.paths("The same as files or addresses."),
            attributes=ORDERS,
            **inputs.LAYOUT,
            **_OF_THE_BUYER,
            where=WHERE,
            weights=WEIGHTS,
            preset=PRESET,
            depth=_DEPTH,
            shipping=_SHIPPING,
        ),
        BuyResult,
        _buy,
        kept(
            "message verdict question currency ship_to budget conditions need_by matches not_checked "
            "risks warnings",
            next_steps=_STEPS,
            understood=rows("said meaning"),
            finalists=rows(
                "product_id name rank score landed_cost at_least reason",
                offer=kept("retailer source_url flags"),
            ),
        ),
        is_read_only=False,
        is_idempotent=False,
        is_open_world=True,
    ),
]
