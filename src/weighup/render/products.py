"""A catalog's products as blocks: one of them, or those that a search found."""

from collections.abc import Iterator, Sequence

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.common import cautions, headers, minute, money
from weighup.schemas.catalog import Priced, ShowResult, SpecView, Terms
from weighup.schemas.search import Facet, Hit, SearchResult
from weighup.values.numbers import show_number
from weighup.values.text import shorten

_MOST_VARIANTS = 100


def search_document(result: SearchResult) -> Document:
    hits, first = result.results, (result.page - 1) * result.limit + 1
    blocks: list[Block] = [Lines([Line(found_text(result), "strong")]), *cautions(result.warnings)]
    specs = [*dict.fromkeys(name for hit in hits for name in hit.specs)]
    if hits:
        has_feeds = len({hit.feed for hit in hits}) > 1
        rows = [
            [
                hit.id,
                hit.feed * has_feeds,
                _name(hit),
                *(shorten(hit.specs.get(name, ""), 30) for name in specs),
                price_of(hit),
                stock_of(hit),
            ]
            for hit in hits
        ]
        names = [
            *headers("id feed name"),
            *(name.replace("_", " ").capitalize() for name in specs),
            *headers("price stock"),
        ]
        blocks.append(Table(names, rows, frozenset({3 + len(specs)}), whole=frozenset({0})).without_empty())
        oldest = min((hit.stock_at for hit in hits if hit.stock_at), default=None)
        footing = [say("listing.stock_at", time=minute(oldest))] if oldest else []
        footing += [say("listing.more", page=result.page + 1)] * (first + len(hits) <= result.total)
        blocks += [Lines([Line(" ".join(footing), "quiet")])] if footing else []
    if result.facets:
        blocks.append(Lines([*map(_facet, result.facets)]))
    fields = ["id", "feed", "name", "brand", "category", "variant_id", *Terms.model_fields, "url"]
    data: list[list[Value]] = [[*fields, *specs]]
    data += [[*(_value(hit, name) for name in fields), *map(hit.specs.get, specs)] for hit in hits]
    return Document(say("listing.title", term=result.term), blocks, data)


def cart_document(result: SearchResult) -> Document:
    """The product_search contract. Nothing is put into any cart."""
    if not result.results:
        text = found_text(result) if result.total else say("cart.nothing", term=result.term)
        return Document("", [Lines([Line(text)])], [])
    rows = [[hit.id, hit.name, hit.description, hit.price or ""] for hit in result.results]
    table = Table(["productID", "productName", "productDescription", "productPrice"], rows, frozenset({3}))
    blocks: list[Block] = [Lines([Line(say("cart.title"))]), table]
    # Whoever reads the table alone would take these for what was asked for.
    blocks += [Lines([Line(one.message)]) for one in result.warnings if one.code == "partial_match"]
    return Document("", blocks, [])


def product_document(product: ShowResult) -> Document:
    data: list[list[Value]] = [
        ["id", "variant_id", "name", "sku", "gtin", "mpn", "options", *Terms.model_fields]
    ]
    for one in product.variants:
        options = ", ".join(f"{name}: {value}" for name, value in one.options.items())
        terms = (_value(one, name) for name in Terms.model_fields)
        data.append([product.id, one.id, product.name, one.sku, one.gtin, one.mpn, options, *terms])
    blocks = [*product_blocks(product, _MOST_VARIANTS)]
    if product.description:
        blocks += [Heading(say("header.description")), Lines([*map(Line, product.description.splitlines())])]
    return Document(product.name, [*blocks, *cautions(product.warnings)], data)


def product_blocks(product: ShowResult, most: int, most_specs: int | None = None) -> Iterator[Block]:
    chosen = next(one for one in product.variants if one.id == product.variant_id)
    stock = (
        say("listing.as_of", stock=stock_of(chosen), time=minute(chosen.stock_at))
        if chosen.stock_at
        else None
    )
    sale = say("listing.until", time=minute(chosen.sale_until)) if chosen.sale_until else ""
    facts = {
        "id": f"{product.feed}:{product.id}",
        "brand": product.brand,
        "category": "; ".join(product.categories),
        "tags": ", ".join(product.tags),
        "variant": " / ".join(chosen.options.values()),
        "price": f"{price_of(chosen)} {sale}".strip() or say("stock.unknown"),
        "stock": stock or stock_of(chosen) or say("stock.unknown"),
        "sku": chosen.sku != product.id and chosen.sku,
        "gtin": chosen.gtin,
        "mpn": chosen.mpn,
        "url": chosen.url,
    }
    lines = (Line(f"{say(f'header.{name}')}: {text}") for name, text in facts.items() if text)
    yield Lines([Line(product.name, "strong"), *lines])
    if product.variants[1:]:
        rows = [
            [
                " / ".join(one.options.values()) or one.name or "",
                one.sku or one.id,
                price_of(one),
                stock_of(one),
            ]
            for one in product.variants[:most]
        ]
        yield Table(headers("variant sku price stock"), rows, frozenset({2})).without_empty()
        if product.variants[most:]:
            yield Lines([Line(say("listing.more_variants", count=len(product.variants) - most), "quiet")])
    if specs := [
        one for one in (*chosen.specs, *product.specs) if one.name not in chosen.options or one.unit
    ]:
        yield _specs(specs[:most_specs])


def found_text(result: SearchResult) -> str:
    first = (result.page - 1) * result.limit + 1
    term = f" for '{shorten(result.term, 60)}'" if result.term.strip() else ""
    where = say("listing.where", conditions=result.where) if result.where else ""
    if not result.results:
        key = "listing.past_end" if result.total else "listing.nothing"
        return say(key, term=term, where=where, total=result.total)
    total = f"{result.total:,}" if result.total_is_exact else say("listing.about", total=result.total)
    last = first + len(result.results) - 1
    key = "listing.all" if len(result.results) == result.total else "listing.some"
    return say(key, first=first, last=last, total=total, count=result.total, term=term, where=where)


def _facet(facet: Facet) -> Line:
    counts = ", ".join(f"{shorten(one.value, 40)} ({one.count:,})" for one in facet.values)
    return Line(f"{facet.name}: {counts or '–'}", mark="•")


def branded(name: str, brand: str | None) -> str:
    is_missing = brand and brand.lower() not in name.lower()
    return shorten(f"{brand} {name}" if is_missing else name, 110)


def _name(hit: Hit) -> str:
    name = branded(hit.name, hit.brand)
    if hit.variants == 1:
        return name
    return say(
        "listing.variant",
        name=name,
        options=" / ".join(hit.options.values()) or hit.variant_id,
        count=hit.variants,
    )


def price_of(terms: Priced) -> str:
    def shown(amount: str) -> str:
        return money(amount, terms.currency, terms.currency_sign)

    if terms.price is None:
        return ""
    price = shown(terms.price) + (f" {say('listing.assumed')}" if terms.price_assumed else "")
    return say("listing.was", price=price, was=shown(terms.list_price)) if terms.list_price else price


def stock_of(terms: Terms) -> str:
    if terms.status != "active":
        return say(f"stock.{terms.status}")
    if terms.stock_state == "in_stock" and terms.quantity:
        return say("stock.count", count=terms.quantity)
    return say(f"stock.{terms.stock_state}") if terms.stock_state else ""


def _specs(specs: Sequence[SpecView]) -> Table:
    def read(spec: SpecView) -> str:
        if spec.value is None or not spec.unit:
            return ""
        text = f"{show_number(spec.value, 4)}{' ' * (spec.unit[0] not in '/%')}{spec.unit}"
        text = say("listing.volume", volume=text) if spec.kind == "box" else text
        return f"{text} {say('listing.assumed')}" if spec.assumed else text

    rows = [[one.name, shorten(one.raw.replace("\n", ", "), 200), read(one)] for one in specs]
    return Table(headers("spec written read"), rows).without_empty()


def _value(terms: Terms, name: str) -> Value:
    value = getattr(terms, name)
    if name in ("price", "list_price") and value:
        return float(value)
    return ("yes" if value else "no") if isinstance(value, bool) else value
