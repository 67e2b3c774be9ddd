"""The products that a policy names by category, tag, brand, word or id."""

from collections.abc import Iterable, Iterator

from weighup.products.catalog import CatalogProduct, Variant
from weighup.products.documents import exact_keys, label
from weighup.products.query import Among, Either, Every, Node, Words
from weighup.products.terms import Stems, stems
from weighup.rules.recommend.glossary import Shelf
from weighup.rules.recommend.words import place_in, stems_of
from weighup.schemas.policy import Selection
from weighup.values.text import fold


def selected(selection: Selection, shelf: Shelf) -> Node:
    return Either([node for _, node in each_selected(selection, shelf)])


def each_selected(selection: Selection, shelf: Shelf) -> Iterator[tuple[str, Node]]:
    def called(field: str, name: str) -> Node:
        return Among("labels", [label(field, name), *shelf.glossary.exactly(field, stems_of(name))])

    for path in selection.categories:
        yield path, Every([called("category", level.strip()) for level in path.split(">")])
    yield from ((tag, called("tag", tag)) for tag in selection.tags)
    yield from ((brand, called("brand", brand)) for brand in selection.brands)
    yield from ((text, Words("name", stems(text))) for text in selection.words if stems(text))
    for code in selection.ids:
        feed, _, own = code.partition(":")
        ways: list[Node] = [Among("exact", [fold(code)[:200]])]
        ways += [Every([called("feed", feed), Among("exact", [*exact_keys(own)])])] if own else []
        yield code, Either(ways)


def is_selected(selection: Selection, product: CatalogProduct, variant: Variant) -> bool:
    """The same test on a stored product, which holds however far behind the index is."""

    def keys(texts: Iterable[str]) -> set[Stems | str]:
        return {stems_of(text) or text.strip() for text in texts}

    levels = keys(level for path in product.categories for level in path.split(" > "))
    codes = {fold(code) for code in (*variant.codes, product.id, product.alias or product.id)}
    codes |= {f"{fold(product.feed)}:{code}" for code in codes}
    return (
        any(keys(path.split(">")) <= levels for path in selection.categories)
        or not keys(selection.tags).isdisjoint(keys(product.tags))
        or not keys(selection.brands).isdisjoint(keys([product.brand] if product.brand else []))
        or any(
            stems(text) and place_in(stems(product.name), stems(text)) is not None for text in selection.words
        )
        or not codes.isdisjoint(map(fold, selection.ids))
    )
