"""The verdict in the result's shape and words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from weighup.jobs.buy.pricing import Priced
from weighup.jobs.buy.shortlist import MOST, Shortlist
from weighup.jobs.context import Context
from weighup.messages import Message, message, say
from weighup.rules.offers.picking import tokens
from weighup.schemas.buy import BuyResult, Finalist, PriceStanding, Verdict
from weighup.schemas.common import Note, note
from weighup.schemas.compare import CompareResult
from weighup.schemas.offers import OfferRow, SetAsideOffer
from weighup.schemas.report import Step
from weighup.values.money import Money
from weighup.values.text import shorten

# These are for a merchant, or for a job that was given one product.
_UNSAID = ("nothing_restricted", "no_history", "over_budget", "unknown_shop", "stretched")
_MOST_UNUSED = 5


@dataclass(frozen=True, slots=True)
class Reply:
    shortlist: Shortlist
    finalists: Sequence[Priced]
    compared: CompareResult | None
    best: Priced | None
    hopeful: Priced | None  # the one that would win, if its unknown charges were nothing

    def result(self, context: Context) -> BuyResult:
        shortlist, best = self.shortlist, self.best
        found, place, request = shortlist.found, shortlist.place, shortlist.request
        notes = [*shortlist.notes, *found.warnings, *(self.compared.warnings if self.compared else ())]
        if best and best.candidate.code not in shortlist.levels[0]:
            notes.append(note(message("preference_unmet"), "en"))
        notes += best.found.warnings if best and best.found else []
        rows = sorted(
            map(self._finalist, self.finalists), key=lambda one: one.rank or len(self.finalists) + 1
        )
        return BuyResult(
            message=self._headline(),
            verdict=self._verdict(best) if best else None,
            question=None if self.finalists or self._is_unsold else found.question,
            next_steps=[*self._steps()],
            currency=place.currency,
            ship_to=place.code,
            ship_to_name=place.name(),
            budget=shortlist.budget,
            conditions=[*request.conditions] or ["new"],
            need_by=request.need_by,
            understood=[one for one in found.understood if not (one.kind == "order" and request.weights)],
            matches=len(shortlist.candidates),
            finalists=rows,
            not_checked=[*self._not_checked(context)],
            risks=best.found.risks if best and best.found and best.offer else [],
            warnings=[*dict.fromkeys(one for one in notes if one.code not in _UNSAID)],
        )

    @property
    def _is_unsold(self) -> bool:
        """Nothing was asked of the products handed in, and still none is left."""
        return self.shortlist.request.is_own and not self.shortlist.found.understood

    def _money(self, one: Priced) -> str:
        cost = (
            Money(Decimal(one.at_least), self.shortlist.place.currency)
            if one.at_least
            else one.candidate.price
        )
        return cost.in_full() if cost else "?"

    def _headline(self) -> str:
        shortlist, best = self.shortlist, self.best
        if not self.finalists:
            return say("buy.none.for_sale") if self._is_unsold else shortlist.found.message
        if best is None:
            is_dear = any(one.is_over_budget for one in self.finalists)
            return say("buy.none.budget" if is_dear else "buy.none.offers", budget=shortlist.budget)
        return say(
            f"buy.verdict.{_standing(best)}",
            name=best.label,
            retailer=best.offer and best.offer.retailer,
            title=best.offer and shorten(best.offer.title or "", 100),
            total=self._money(best),
            region=shortlist.place.name(),
        )

    def _verdict(self, best: Priced) -> Verdict:
        compared, offer = self.compared, best.offer
        sure = compared.confidence if compared else None
        picks = compared.recommendations if compared else ()
        pick = next((one for one in picks if one.product_id == best.candidate.code), None)
        caveats = [one.message for one in compared.winner.caveats] if compared and compared.winner else []
        alone = "buy.unrivalled" if len(self.shortlist.candidates) > 1 else "buy.only"
        return Verdict(
            product_id=best.candidate.variant.id,
            name=best.label,
            retailer=offer.retailer if offer else None,
            listed_as=offer.title if offer else None,
            source_url=offer.source_url if offer else None,
            landed_cost=best.landed,
            at_least=best.at_least,
            price_standing=_standing(best),
            level=sure.level if sure else None,
            how_sure=sure.message if sure else say("buy.unscored" if compared else alone),
            highlights=pick.highlights if pick else [],
            considerations=[*(pick.considerations if pick else ()), *caveats],
        )

    def _finalist(self, one: Priced) -> Finalist:
        rows = self.compared.comparison_matrix.products if self.compared else ()
        row = next((own for own in rows if own.product_id == one.candidate.code), None)
        price = one.candidate.price
        why: Message | None = None
        if refused := one.refused:
            why = message("no_offer.why", retailer=refused.retailer, why=refused.message)
        elif one.is_over_budget:
            kind = "buy" if one.landed else "floor" if one.offer else "listed"
            why = message(f"over_budget.{kind}", total=self._money(one), budget=self.shortlist.budget)
        elif row is None and one is not self.best:
            why = message(
                "offer_doubtful" if one.is_doubtful else "total_unknown" if one.offer else "no_offer"
            )
        return Finalist(
            product_id=one.candidate.variant.id,
            name=one.label,
            rank=row.rank if row else 1 if one is self.best else None,
            score=row.total_score if row else None,
            price=price.plain() if price else None,
            price_currency=price.currency if price else None,
            landed_cost=one.landed,
            at_least=one.at_least,
            offer=one.offer,
            reason=note(why, "en") if why else row.reason if row else None,
        )

    def _steps(self) -> Iterator[Step]:
        if best := self.best:
            yield from _own_steps(best)
        if hopeful := self.hopeful:
            steps = _own_steps(hopeful)
            step = next((one for one in steps if one.code.startswith("give_")), steps[0])
            what = message("may_win", name=hopeful.label, total=self._money(hopeful), step=step.message)
            yield step.model_copy(update={"code": what.code, "message": say(what)})

    def _not_checked(self, context: Context) -> Iterator[Note]:
        shortlist, best, said = self.shortlist, self.best, []
        request, count = shortlist.request, len(shortlist.candidates)
        if self.finalists and (context.offline or not (request.search and context.may("live_shops"))):
            said.append(
                message(
                    "not_searched_for.offline" if request.search and context.offline else "not_searched_for"
                )
            )
        gaps = best.found.coverage_gaps if best and best.found else ()
        if best and (shops := [*dict.fromkeys(one.retailer for one in gaps if one.retailer)]):
            said.append(message("shops_unread", name=best.label, shops=shops))
        said += self._unused()
        if best and shortlist.budget and not best.landed:
            said.append(message("budget_unchecked", budget=shortlist.budget))
        if count > len(self.finalists):
            said.append(message("not_a_finalist", count=count - len(self.finalists)))
        if shortlist.found.total >= MOST:
            said.append(message("not_scored.buy", most=MOST))
        counts = {**shortlist.found.excluded_counts, "price_unknown": 0}
        if reasons := [
            message("not_met.reason", count=count, reason=reason.replace("_", " "))
            for reason, count in counts.items()
            if count and not (reason == "over_budget" and shortlist.offered)
        ]:
            said.append(message("not_met", counts=reasons))
        yield from (note(one, "en") for one in (*said, *shortlist.left_out))
        is_priced = bool(best and best.offer)
        unchecked = self.compared.not_checked if self.compared else ()
        yield from (one for one in unchecked if not (is_priced and one.code == "not_verified"))
        if is_priced:
            yield note(message("specs_unchecked"), "en")

    def _unused(self) -> Iterator[Message]:
        """The offers handed in that priced no finalist, each with its most telling reason."""
        request, results = self.shortlist.request, [one.found for one in self.finalists if one.found]
        if not (request.offer_files or request.offer_pages):
            return
        if not self.finalists:
            yield message("offer_unused.all")

        def key(row: OfferRow) -> tuple[object, ...]:
            return row.retailer, row.title, row.sticker

        used = {key(row) for one in results for row in one.ranking}
        used |= {key(one.refused) for one in self.finalists if one.refused}
        unused: dict[tuple[object, ...], tuple[SetAsideOffer, bool]] = {}
        for one in self.finalists:
            name = tokens(one.candidate.product.name)
            for row in one.found.set_aside if one.found else ():
                is_named = row.reason != "other_variant" or name <= tokens(row.title or "")
                is_unused = key(row) not in used and row.origin in ("typed", "reported", "saved")
                if is_unused and (key(row) not in unused or (is_named and not unused[key(row)][1])):
                    unused[key(row)] = row, is_named
        for row, is_named in sorted(unused.values(), key=lambda own: not own[1])[:_MOST_UNUSED]:
            other = "offer_unused.other" if row.title else "offer_unused.untitled"
            yield message(
                "offer_unused" if is_named else other,
                retailer=row.retailer,
                title=shorten(row.title or "", 80),
                price=Money(Decimal(row.sticker), row.sticker_currency).in_full(),
                why=row.message,
            )
        if len(unused) > _MOST_UNUSED:
            yield message("offer_unused.more", count=len(unused) - _MOST_UNUSED)


def _standing(one: Priced) -> PriceStanding:
    if not one.offer:
        return "listed" if one.candidate.price else "unknown"
    if one.is_doubtful:
        return "doubtful"
    return "confirmed" if one.is_confirmed else "unconfirmed" if one.landed else "floor"


def _own_steps(one: Priced) -> list[Step]:
    if one.found and one.offer and one.found.next_steps:
        return one.found.next_steps
    if one.is_confirmed:
        return []
    refused = one.refused
    what = (
        message("no_offer.why", retailer=refused.retailer, why=refused.message)
        if refused
        else message("total_unknown" if one.offer else "find_shop", name=one.label)
    )
    return [Step(code=what.code, message=say(what), retailer=None, offer_id=None, source_url=None)]
