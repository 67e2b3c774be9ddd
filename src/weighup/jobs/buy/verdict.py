"""Shortlists, prices the finalists, and compares them again at what they cost delivered."""

from collections.abc import Sequence

from weighup.jobs.buy.pricing import Priced, priced
from weighup.jobs.buy.reply import Reply
from weighup.jobs.buy.shortlist import Shortlist, shortlisted
from weighup.jobs.context import Context
from weighup.jobs.market import destination
from weighup.rules.offers.asking import without_terms
from weighup.schemas.buy import BuyRequest, BuyResult
from weighup.schemas.compare import CompareResult

_MOST_OFFERED = 20
_MOST_LEVELS = 3


def buy(request: BuyRequest, context: Context) -> BuyResult:
    place, ask = destination(request.ship_to, context), without_terms(request.need)
    terms = {"conditions": request.conditions or ask.conditions, "need_by": request.need_by or ask.need_by}
    with shortlisted(request.model_copy(update={"need": ask.product, **terms}), place, context) as shortlist:
        finalists: list[Priced] = []
        for codes in shortlist.levels[:_MOST_LEVELS]:
            if all(one.is_out for one in finalists):
                finalists += _finalists(codes, shortlist, context)
        within = [one for one in finalists if not one.is_out]
        rivals = _best_known(within)
        within = [one for one in within if one in rivals or one.offer or one.candidate.price]
        compared = _compared(shortlist, rivals)
        if finalists and not compared:
            shortlist.check_criteria(finalists[0].candidate.code)
        best = _first(rivals, compared)
        hopeful = _first(within, _compared(shortlist, within)) if len(within) > len(rivals) else None
    return Reply(shortlist, finalists, compared, best, None if hopeful in rivals else hopeful).result(context)


def _finalists(codes: Sequence[str], shortlist: Shortlist, context: Context) -> list[Priced]:
    """The best at their list prices, and those that offers were handed in for.

    One that proves too dear makes room for the next, within reason.
    """
    wanted = shortlist.request.finalists
    if len(codes) > wanted:
        codes = [one.product_id for one in shortlist.compared(codes).comparison_matrix.products]
    # What has no price may be far over the budget.
    codes = sorted(
        codes, key=lambda code: not (shortlist.candidates[code].price or code in shortlist.offered)
    )
    found: dict[str, Priced] = {}
    for code in codes[: 2 * wanted]:
        if sum(not one.is_out for one in found.values()) < wanted:
            found[code] = priced(shortlist.candidates[code], shortlist, context, may_search=True)
    others = [code for code in codes if code in shortlist.offered and code not in found][:_MOST_OFFERED]
    further = (priced(shortlist.candidates[code], shortlist, context, may_search=False) for code in others)
    return [*found.values(), *(one for one in further if one.offer or one.refused)]


def _best_known(finalists: Sequence[Priced]) -> list[Priced]:
    """Unknown is not cheap: a price is compared only with others that are known as well."""

    def doubt(one: Priced) -> tuple[bool, ...]:
        return not one.offer, one.is_doubtful, not one.landed, not (one.offer or one.candidate.price)

    least = min(map(doubt, finalists), default=None)
    return [one for one in finalists if doubt(one) == least]


def _compared(shortlist: Shortlist, rivals: Sequence[Priced]) -> CompareResult | None:
    if not rivals[1:]:
        return None
    by_code = {one.candidate.code: one for one in rivals}
    return shortlist.compared(
        [*by_code],
        prices={
            code: f"{one.at_least} {shortlist.place.currency}" for code, one in by_code.items() if one.offer
        },
        names={code: one.label for code, one in by_code.items()},
    )


def _first(rivals: Sequence[Priced], compared: CompareResult | None) -> Priced | None:
    code = compared.comparison_matrix.products[0].product_id if compared else None
    return next((one for one in rivals if code in (None, one.candidate.code)), None)
