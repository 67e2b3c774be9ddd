"""Shortlists, prices the finalists, and compares them again at what they cost delivered."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from weighup.jobs.buy.pricing import Priced, own_offers, priced
from weighup.jobs.buy.shortlist import Shortlist, shortlisted
from weighup.jobs.context import Context
from weighup.jobs.market import destination
from weighup.messages import Message, message, say
from weighup.schemas.buy import BuyRequest, BuyResult, Finalist, Verdict
from weighup.schemas.common import Note, note
from weighup.schemas.compare import CompareResult
from weighup.schemas.report import Step
from weighup.values.money import Money

# These are for a merchant, or for a job that was given one product.
_UNSAID = ("nothing_restricted", "no_history", "over_budget", "columns_ignored", "unknown_shop", "stretched")


def buy(request: BuyRequest, context: Context) -> BuyResult:
    place = destination(request.ship_to, context)
    with shortlisted(request, place, context) as shortlist:
        finalists = _finalists(shortlist, context)
        within = [one for one in finalists if not one.is_over_budget and (one.offer or not _is_barred(one))]
        # Unknown is not cheap: a known total is compared only with others that are known.
        rivals = [one for one in within if one.landed] or [one for one in within if one.offer] or within
        compared = _compared(shortlist, rivals)
        best = _first(rivals, compared)
        hopeful = _first(within, _compared(shortlist, within)) if len(within) > len(rivals) else None
    said = _Saying(shortlist, compared)
    notes = [*shortlist.notes, *shortlist.found.warnings, *(compared.warnings if compared else ())]
    notes += best.found.warnings if best and best.found else []
    return BuyResult(
        message=said.headline(best, finalists),
        verdict=said.verdict(best, has_rivals=len(within) > 1) if best else None,
        question=shortlist.found.question,
        next_steps=[*said.steps(best, hopeful if hopeful not in rivals else None)],
        currency=place.currency,
        ship_to=place.code,
        region=place.name(),
        budget=shortlist.budget,
        understood=shortlist.found.understood,
        matches=shortlist.found.total,
        finalists=sorted(
            (said.finalist(one, best) for one in finalists), key=lambda one: one.rank or len(finalists) + 1
        ),
        not_checked=[*said.not_checked(best, finalists, context)],
        risks=best.found.risks if best and best.found and best.offer else [],
        warnings=[*dict.fromkeys(one for one in notes if one.code not in _UNSAID)],
    )


def _finalists(shortlist: Shortlist, context: Context) -> list[Priced]:
    """The best at their list prices. One that proves too dear makes room for the next, within reason."""
    codes, wanted = [*shortlist.items], shortlist.request.finalists
    if len(codes) > wanted:
        codes = [one.product_id for one in shortlist.compared(codes).comparison_matrix.products]
    files = [*own_offers(shortlist), *shortlist.request.offer_files]
    found: list[Priced] = []
    for code in codes[: 2 * wanted]:
        if sum(not (one.is_over_budget or _is_barred(one)) for one in found) < wanted:
            found.append(priced(code, shortlist, files, context))
    return found


def _is_barred(one: Priced) -> bool:
    """With no offer: all of them were set aside, or the list price is all there is, and is too high."""
    return one.offer is None and (one.item.is_stretch or _refusal(one) is not None)


def _refusal(one: Priced) -> Message | None:
    own = (
        row
        for row in (one.found.set_aside if one.found else ())
        if row.reason not in ("other_variant", "lead_only")
    )
    return next((message("no_offer.why", retailer=row.retailer, why=row.message) for row in own), None)


def _compared(shortlist: Shortlist, rivals: Sequence[Priced]) -> CompareResult | None:
    prices = {one.code: f"{one.at_least} {shortlist.place.currency}" for one in rivals if one.offer}
    return shortlist.compared([one.code for one in rivals], prices) if rivals[1:] else None


def _first(rivals: Sequence[Priced], compared: CompareResult | None) -> Priced | None:
    code = compared.comparison_matrix.products[0].product_id if compared else None
    return next((one for one in rivals if code in (None, one.code)), None)


class _Saying:
    def __init__(self, shortlist: Shortlist, compared: CompareResult | None) -> None:
        self.shortlist, self.compared = shortlist, compared
        self.rows = {one.product_id: one for one in compared.comparison_matrix.products} if compared else {}

    def money(self, one: Priced) -> str:
        if one.at_least:
            return Money(Decimal(one.at_least), self.shortlist.place.currency).in_full()
        return (
            Money(Decimal(one.item.price), one.item.currency, one.item.currency_sign).in_full()
            if one.item.price
            else "?"
        )

    def headline(self, best: Priced | None, finalists: Sequence[Priced]) -> str:
        if best is None:
            is_dear = any(one.is_over_budget or one.item.is_stretch for one in finalists)
            key = "buy.none.budget" if is_dear else "buy.none.offers"
            return say(key, budget=self.shortlist.budget) if finalists else self.shortlist.found.message
        is_confirmed = best.found and best.found.winner
        kind = (
            "" if is_confirmed else ".unconfirmed" if best.landed else ".floor" if best.offer else ".listed"
        )
        shop, region = best.offer and best.offer.retailer, self.shortlist.place.name()
        return say(f"buy.verdict{kind}", name=best.name, retailer=shop, total=self.money(best), region=region)

    def verdict(self, best: Priced, has_rivals: bool) -> Verdict:
        compared, offer = self.compared, best.offer
        sure = compared.confidence if compared else None
        picks = (one for one in (compared.recommendations if compared else ()) if one.product_id == best.code)
        pick = next(picks, None)
        caveats = [one.message for one in compared.winner.caveats] if compared and compared.winner else []
        return Verdict(
            product_id=best.item.variant_id,
            name=best.name,
            retailer=offer.retailer if offer else None,
            source_url=offer.source_url if offer else None,
            landed_cost=best.landed,
            at_least=best.at_least,
            price_confirmed=bool(best.found and best.found.winner),
            level=sure.level if sure else None,
            how_sure=sure.message
            if sure
            else say("buy.unscored" if compared else "buy.only_priced" if has_rivals else "buy.only"),
            highlights=pick.highlights if pick else [],
            considerations=[*(pick.considerations if pick else ()), *caveats],
        )

    def finalist(self, one: Priced, best: Priced | None) -> Finalist:
        row, about = self.rows.get(one.code), {"total": self.money(one), "budget": self.shortlist.budget}
        why: Message | None = None
        if one.is_over_budget or (not one.offer and one.item.is_stretch):
            why = message("over_budget.buy" if one.landed else "over_budget.floor", **about)
        elif row is None and one is not best:
            why = message("total_unknown") if one.offer else _refusal(one) or message("no_offer")
        return Finalist(
            product_id=one.item.variant_id,
            name=one.name,
            rank=row.rank if row else 1 if one is best else None,
            score=row.total_score if row else None,
            list_price=one.item.price,
            list_currency=one.item.currency,
            landed_cost=one.landed,
            at_least=one.at_least,
            offer=one.offer,
            reason=note(why, "en") if why else row.reason if row else None,
        )

    def steps(self, best: Priced | None, hopeful: Priced | None) -> Iterator[Step]:
        def step(what: Message, **about: Any) -> Step:
            return Step(
                **{"retailer": None, "offer_id": None, "source_url": None} | about,
                code=what.code,
                message=say(what),
            )

        if best and best.found and best.offer:
            yield from best.found.next_steps
        elif best:
            yield step(message("find_shop", name=best.name))
        if hopeful:
            own = (
                [one for one in hopeful.found.next_steps if one.code.startswith("give_")]
                if hopeful.found and hopeful.offer
                else []
            )
            what = message(
                "may_win",
                name=hopeful.name,
                total=self.money(hopeful),
                step=own[0].message if own else message("find_offer"),
            )
            yield step(what, **own[0].model_dump(exclude={"code", "message"}) if own else {})

    def not_checked(
        self, best: Priced | None, finalists: Sequence[Priced], context: Context
    ) -> Iterator[Note]:
        found, request = self.shortlist.found, self.shortlist.request
        said = []
        if finalists and (context.offline or not request.search):
            said.append(message("not_searched_for.offline" if request.search else "not_searched_for"))
        elif (
            best
            and best.found
            and (shops := [one.retailer or one.channel for one in best.found.coverage_gaps])
        ):
            said.append(message("shops_unread", name=best.name, shops=[*dict.fromkeys(shops)]))
        if rest := found.total - len(finalists):
            said.append(message("not_a_finalist", count=rest))
        if counts := [
            message("not_met.reason", count=count, reason=reason.replace("_", " "))
            for reason, count in found.excluded_counts.items()
        ]:
            said.append(message("not_met", counts=counts))
        yield from (note(one, "en") for one in said)
        is_priced = best and best.offer
        yield from (
            one
            for one in (self.compared.not_checked if self.compared else ())
            if not (is_priced and one.code == "not_verified")
        )
        if is_priced:
            yield note(message("specs_unchecked"), "en")
