"""A product that meets the need, with what tells its offers from any other's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from weighup.formats.offer_files import field_of_a_sale
from weighup.formats.offer_rows import host_in
from weighup.jobs.catalog.naming import products_called
from weighup.jobs.recommend.shop import Shop
from weighup.jobs.recommend.shortlist import Brief, Pick
from weighup.products.catalog import CatalogProduct, StoredSpec, Variant
from weighup.products.matching import compare
from weighup.products.offers import Identity
from weighup.products.query import holds
from weighup.rules.offers.relevance import described, difference
from weighup.schemas.common import PageFile
from weighup.schemas.offers import Build
from weighup.values.dates import stamp_of
from weighup.values.money import Money
from weighup.values.text import fold, name_key, shorten
from weighup.values.units import UNITS

_CAPACITIES = ("ram", "storage_capacity")
_OF_THE_SHOP = ("rating", "reviews_count")


@dataclass(frozen=True, slots=True)
class Candidate:
    product: CatalogProduct
    variant: Variant
    price: Money | None  # as listed
    is_over: bool  # the budget, at that price
    rows: Sequence[Mapping[str, str]]  # its own offers
    pages: Sequence[PageFile]

    @property
    def code(self) -> str:
        return f"{self.product.feed}:{self.variant.id}"

    @property
    def name(self) -> str:
        """As a shop would list it."""
        name = self.product.name
        words = (self.product.brand, name, *self.variant.options.values())
        return " ".join(one for one in words if one and (one is name or fold(one) not in fold(name)))


def candidate_of(
    pick: Pick, brief: Brief, shop: Shop, pages: Mapping[str, PageFile], is_own: bool
) -> Candidate:
    pricing, budget = pick.variant.pricing, brief.unstretched
    price = pricing.money(pricing.due(shop.context.seconds))
    is_over = bool(price and budget is not None and not holds(budget, pick.document))
    found = Candidate(
        pick.product, pick.variant, price, is_over, [], [*filter(None, [pages.get(pick.product.id)])]
    )
    return found if pages else replace(found, rows=[*_as_offer(found, shop, is_own)])


def _as_offer(one: Candidate, shop: Shop, is_own: bool) -> Iterator[dict[str, str]]:
    """Only a row that names its shop, or a feed's that states its stock. Any other price is a list price."""
    variant, price = one.variant, one.price
    specs = chain(one.product.specs, variant.specs)
    row = {spec.column.name: spec.raw for spec in specs if field_of_a_sale(spec.column.name)}
    named = [header for header in row if field_of_a_sale(header) in ("retailer", "seller_name")]
    stocked = not is_own and variant.stock.state and (host_in(variant.url or "") or one.product.feed)
    if price and (retailer := row[min(named, key=field_of_a_sale)] if named else stocked):  # type: ignore[arg-type]
        state, at = shop.stock.state(variant.stock), variant.stock.at
        yield {name: text for name, text in row.items() if field_of_a_sale(name) != "retailer"} | {
            "retailer": retailer,
            "title": one.name,
            "sticker": price.as_cell(),
            "stock_state": "" if state == "unknown" else state,
            "source_url": variant.url or "",
            **({} if is_own or at is None else {"snapshot_ts": stamp_of(at)}),
        }


def specs_of(product: CatalogProduct, variant: Variant) -> dict[str, StoredSpec]:
    """Those that are the same at every shop."""
    return {
        one.column.attribute: one
        for one in chain(product.specs, variant.specs)
        if one.column.attribute not in _OF_THE_SHOP and not field_of_a_sale(one.column.name)
    }


def build_of(specs: Mapping[str, StoredSpec]) -> Build:
    sizes = (specs[name] for name in _CAPACITIES if name in specs)
    words = [one.column.show(one.raw, one.value) for one in sizes if one.value]
    # A phone's inches come with its model, and shops round them as they like.
    if (screen := specs.get("screen_size")) and screen.value and screen.column.unit in UNITS:
        inches = screen.value * UNITS[screen.column.unit].size / UNITS["in"].size
        words += [f"{inches:.3g} inch"] if inches >= 10 else []
    return Build(
        capacities=" ".join(words),
        processor=specs["processor"].raw if "processor" in specs else "",
        specs=" ".join(shorten(one.raw, 100) for one in specs.values()),
    )


def differing(one: Mapping[str, StoredSpec], other: Mapping[str, StoredSpec]) -> list[str]:
    def differ(own: StoredSpec, theirs: StoredSpec) -> bool:
        if own.value is None or theirs.value is None or own.column.is_worded:
            return name_key(own.raw) != name_key(theirs.raw)
        return abs(own.value - theirs.value) > 0.01 * abs(own.value)

    return [name for name in one if name in other and differ(one[name], other[name])]


def merged(candidates: Sequence[Candidate]) -> list[Candidate]:
    """One product at several shops is one candidate, with all their offers, at the lowest list price."""
    groups: dict[str, list[Candidate]] = {}
    for one in candidates:
        group = groups.setdefault("" if one.pages else name_key(one.name), [])
        at = next((at for at, other in enumerate(group) if _is_same(one, other)), None)
        if at is None:
            group.append(one)
            continue
        other = group[at]
        is_lower = one.price and (
            not other.price
            or (one.price.currency == other.price.currency and one.price.amount < other.price.amount)
        )
        group[at] = replace(
            one if is_lower else other, rows=[*other.rows, *one.rows], pages=[*other.pages, *one.pages]
        )
    return [one for group in groups.values() for one in group]


def _is_same(one: Candidate, other: Candidate) -> bool:
    apart = differing(specs_of(one.product, one.variant), specs_of(other.product, other.variant))
    if not one.pages:
        return not apart
    # Two shops word one thing's name and specs each in their own way.
    pair = [
        described(own.name, Identity(own.product.brand, own.variant.gtin, own.variant.mpn))
        for own in (one, other)
    ]
    found = compare(pair[0], pair[1]) if pair[0] and pair[1] else None
    is_named_alike = found and found.same_product and not (found.is_doubtful or difference(found))
    return bool(is_named_alike) and not any(name in apart for name in _CAPACITIES)


def namesakes(one: Candidate, shop: Shop) -> list[dict[str, StoredSpec]]:
    """The specs of other builds under its name, whether or not they meet the need."""
    own, places = specs_of(one.product, one.variant), products_called(one.product.name, None, shop.catalog)
    others = (
        specs_of(product, variant)
        for product in shop.catalog.products.load([place.product for place in places]).values()
        for variant in product.variants
        if variant.options == one.variant.options and product.brand == one.product.brand
    )
    return [
        specs
        for specs in others
        if (apart := differing(own, specs)) and (not one.pages or {*apart} & {*_CAPACITIES})
    ]


def label_of(one: Candidate, others: Sequence[Mapping[str, StoredSpec]]) -> str:
    """Its name, and what tells it from its namesakes."""
    own = specs_of(one.product, one.variant)
    apart = {name for other in others for name in differing(own, other)}
    telling = [name for name in (*_CAPACITIES, "processor") if name in apart]
    telling = telling or [name for name in own if name in apart][:1]
    specs = ", ".join(dict.fromkeys(shorten(own[name].raw, 30) for name in telling))
    return f"{one.name} ({specs})" if telling else one.name
