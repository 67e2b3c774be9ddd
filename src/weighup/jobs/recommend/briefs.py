"""A request, in words or typed, as briefs: one for each thing or each side of a comparison."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Literal

from weighup.errors import BadInput
from weighup.jobs.catalog.naming import products_called
from weighup.jobs.catalog.rates import rate_finder
from weighup.jobs.recommend.fitting import Fitting, bought_with, fitting_for, host_named, names_a_model
from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief
from weighup.messages import Message, message
from weighup.products.filters import Filter, filters
from weighup.products.query import Listed, Node, Words
from weighup.products.relations import is_code
from weighup.rules.recommend import clauses, phrases
from weighup.rules.recommend.budget import Budget, typed_budget, without_budget, without_discount
from weighup.rules.recommend.constraints import Constraint
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.models import model_text, stated_fits
from weighup.rules.recommend.needs import Need, needs_of
from weighup.rules.recommend.things import Thing, thing_called
from weighup.rules.recommend.typed import typed_constraints, typed_thing
from weighup.rules.recommend.words import stems_of
from weighup.schemas.recommend import RecommendRequest
from weighup.values.money import currency_code

_MOST_SIDES = 6


@dataclass(frozen=True, slots=True)
class Asking:
    briefs: Sequence[Brief]
    answer: Literal["list", "table", "bundle"] | None
    wants_discount: bool
    notes: Sequence[Message]
    lacks_model: bool = False  # it is for a spare part, and does not say of what


def asking_of(request: RecommendRequest, shop: Shop) -> Asking:
    shelf = shop.shelf
    notes: list[Message] = []
    text, wants_discount = without_discount(clauses.normalised(request.text))
    is_for_all = clauses.is_for_all(text)
    text, worded = without_budget(
        text, shop.policy.budget, partial(_is_attribute, shelf), shelf.scope.currencies()
    )
    budget = typed_budget(request.budget, request.stretch, worded)
    text, unknown = clauses.without_denials(text)
    text, in_stock = clauses.without_stock(text)
    text, answer = clauses.without_answer(text)
    is_spare = clauses.asks_for_a_spare(text) and any(
        one.kind == "fits" for one in shop.catalog.relations.sets()
    )
    if is_spare:
        text = clauses.with_owned_as_fit(
            text, lambda word: any(shop.index.frequency("noun", one) for one in stems_of(word))
        )
    text, models = clauses.without_fit(text, partial(_is_feature, shelf))
    cart = [_in_cart(code, shop) for code in request.cart]

    def read(words: str, is_side: bool = False) -> list[Need]:
        thing = typed_thing(request.category, shelf) if request.category else None
        if request.category and thing is None:
            return [Need(unknown=[request.category], unsold=request.category)]
        if named := _named_outright(words, is_side, shop):
            return [Need(named, [thing.constraint] if thing else ())]
        return needs_of(
            words, shelf, partial(names_a_model, shop=shop), thing, "bundle" in (answer, request.answer)
        )

    needs = _sides(text, read) if answer == "table" else read(text)
    currency = request.currency or shop.context.settings.currency
    find_rates = rate_finder(request.rates, request.currency, shop.context, notes)
    named = [*models, *(model for need in needs for model in need.models), *filter(None, [request.fits])]
    fittings = [fitting_for(host_named(one, shop, needs[0].thing), shop) for one in dict.fromkeys(named)]
    together = bought_with([one.host for one in (*fittings, *cart)], shop)
    if budget and is_for_all and not needs[1:] and (count := needs[0].count) and count.number:
        budget = budget.shared_by(count.number)
        notes.append(message("how_many.shared", said=count.said, budget=budget.said))
    else:
        key = (
            "how_many"
            if not budget or (is_for_all and not needs[1:])
            else "how_many.several"
            if needs[1:]
            else "how_many.each"
        )
        notes += [message(key, said=one.count.said) for one in needs if one.count]
    # As many amounts as things are one for each. Any other that is left over is not understood.
    amounts = [budget, *budget.others] if budget else []
    is_each = len(amounts) == len(needs) > 1
    unknown += [] if is_each else [one.said for one in amounts[1:]]
    needs[0] = replace(needs[0], unknown=[*needs[0].unknown, *unknown])
    briefs = []
    for at, need in enumerate(needs):
        own = shelf.narrowed(need.thing.node) if need.thing else shelf
        judge = partial(
            filters, scope=own.scope, currency=currency and currency_code(currency), find_rates=find_rates
        )
        typed, remarks = typed_constraints(request.where, own, judge)
        most, within, least, others = _priced(amounts[at] if is_each else budget, judge)
        if is_each and most:
            least.insert(0, replace(most, attribute="price"))
            most = within = None
        notes += [*remarks, *others]
        need = replace(need, constraints=[*need.constraints, *typed, *least])
        brief = Brief(need, most, within, fittings, cart, in_stock or request.in_stock, together)
        # With only a cart to go by, the question is what goes with it. Being bought together is not enough.
        briefs.append(brief if brief.is_clear else replace(brief, fittings=cart[-1:]))
    return Asking(
        briefs, request.answer or answer, wants_discount, notes, is_spare and not (fittings or cart)
    )


def _is_attribute(shelf: Shelf, word: str) -> bool:
    """One that a bare number could be a figure of."""
    if phrases.is_small(phrases.word(word)):
        return False
    known = shelf.scope.vocabulary.named(word)
    own = (
        one
        for name in shelf.attributes_called(word)
        for one in shelf.columns[name]
        if stems_of(name)[-1:] == stems_of(word)
    )
    return bool(known and known.kind in ("measure", "count", "rating")) or any(
        one.kind not in ("text", "flag") for one in own
    )


def _is_feature(shelf: Shelf, text: str) -> bool:
    values = shelf.glossary.containing(stems_of(text))
    is_valued = any(one.field[0] == "." for one in values)
    return is_valued and not is_code(text) and not any(stated_fits(text, shelf))


def _in_cart(code: str, shop: Shop) -> Fitting:
    host = host_named(code, shop)
    if not host.keys:
        raise BadInput("unknown_id.cart", id=code)
    return fitting_for(host, shop)


def _named_outright(text: str, is_side: bool, shop: Shop) -> Thing | None:
    """By its id. In a comparison, also by its name, which elsewhere may as well be a description."""
    text = model_text(text.strip(" ;,.?:"))
    if not text or not (is_side or (" " not in text and (is_code(text) or "-" in text))):
        return None
    locate, stems = shop.catalog.products.locate, stems_of(text)
    places = products_called(text, None, shop.catalog) if is_side else [*locate(text), *locate(text.upper())]
    if places:
        return thing_called(text, text, Listed([(one.product, one.place) for one in places]))
    is_model = is_side and stems[1:] and any(map(is_code, stems))
    return (
        thing_called(text, text, node) if is_model and shop.shelf.has(node := Words("thing", stems)) else None
    )


def _sides(text: str, read: Callable[[str, bool], list[Need]]) -> list[Need]:
    texts = clauses.sides_of(text)[:20]
    each = [read(one, True)[0] for one in texts]
    is_versus = clauses.is_versus(text)

    def is_own(need: Need) -> bool:
        return (
            is_versus
            or bool(need.thing or need.unsold)
            or any(one.attribute == "brand" or one.kind == "words" for one in need.hard)
        )

    own = [(one, need) for one, need in zip(texts, each, strict=True) if is_own(need)]
    if not own[1:]:
        return read(text, False)[:1]
    # "Dell and HP laptops, 16 GB": the thing and the last words are for both.
    shared = " ; ".join(one for one, need in zip(texts, each, strict=True) if not is_own(need))
    sort = next((need.thing.constraint.said for _, need in own if need.thing and need.thing.is_sort), "")
    needs = []
    for one, need in own[:_MOST_SIDES]:
        if need.thing and not need.thing.is_sort:
            rest = read(shared, False)[0]
            constraints, unknown = [*need.constraints, *rest.constraints], [*need.unknown, *rest.unknown]
            needs.append(replace(need, constraints=constraints, unknown=unknown))
        else:
            needs.append(read(f"{one} {'' if need.thing or need.unsold else sort} ; {shared}", False)[0])
    needs[0] = replace(needs[0], unknown=[*needs[0].unknown, *(one for one, _ in own[_MOST_SIDES:])])
    return needs


def _priced(
    budget: Budget | None, judge: Callable[[Sequence[str]], list[Filter]]
) -> tuple[Constraint | None, Node | None, list[Constraint], list[Message]]:
    """The most, as a filter; the budget before it is stretched; the least, as a constraint; and notes."""

    if budget is None:
        return None, None, [], []

    def bound(operator: str, amount: Decimal) -> tuple[Filter, str]:
        [found] = judge([f"price {operator} {budget.written(amount)}"])
        return found, found.understood.partition(operator)[2].strip()

    most, within, least = None, None, []
    notes: list[Message] = []
    if budget.most is not None and budget.high is not None:
        (top, limit), (own, stated) = bound("<=", budget.most), bound("<=", budget.high)
        meaning = message(
            "meaning.stretched" if budget.stretched else "meaning.most", amount=stated, limit=limit
        )
        most = Constraint(budget.said, meaning, top.passes, known=top.known, kind="budget")
        within = own.passes
        notes += top.notes
    if budget.low:
        low, amount = bound(">=", budget.low)
        meaning = message("meaning.least", amount=amount)
        floor = Constraint(budget.said, meaning, low.passes, (), low.known, "price", kind="budget")
        least.append(replace(floor, is_hard=not budget.is_about))
        notes += low.notes
    return most, within, least, notes
