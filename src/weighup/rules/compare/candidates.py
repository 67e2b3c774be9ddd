"""Which products take part, with their prices in one currency."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from weighup.errors import BadInput, suggest
from weighup.messages import Message, message
from weighup.products.columns import text_column
from weighup.products.conditions import Condition, parse_where
from weighup.products.currency import Exchange, unify
from weighup.products.headers import Header
from weighup.products.matrix import AttributeMatrix, Product
from weighup.products.where import concerns_price, judge
from weighup.scoring.scales import Floats
from weighup.values.text import fold, shorten

# Shops append specs to a name: "Q534UX (i7-7500U/16GB/2TB)", "GT 730 [PCI-E 2.0, 2 ГБ]".
_SPEC_LIST = re.compile(r"(?<=.{4}) (?:\[.*|\([^()]*[/,][^()]*[/,].*)")


@dataclass(frozen=True, slots=True)
class SetAside:
    reason: Message
    products: Sequence[Product]


@dataclass(frozen=True, slots=True)
class Candidates:
    matrix: AttributeMatrix
    labels: Sequence[str]
    exchange: Exchange
    conditions: Sequence[str]
    set_aside: Sequence[SetAside]
    notes: Sequence[Message]

    @property
    def prices(self) -> Floats:
        column = self.matrix.column("price")
        return column.values if column else np.full(len(self.labels), np.nan)


def pick_products(matrix: AttributeMatrix, names: Sequence[str], file: str) -> AttributeMatrix:
    """By id, else by name, else by words of a name that only one product has."""
    if names:
        by_id = {product.id: row for row, product in enumerate(matrix.products)}
        # "a,b" lists two ids, unless it is one.
        names = [
            one
            for name in names
            for one in (name.split(",") if {*name.split(",")} <= by_id.keys() else [name])
        ]
        rows = [by_id[name] if name in by_id else _by_name(name, matrix.products, file) for name in names]
        matrix = matrix.take(list(dict.fromkeys(rows)))
    if len(matrix.products) < 2:
        raise BadInput("too_few_products.named" if names else "too_few_products", file=file)
    return matrix


def _by_name(name: str, products: Sequence[Product], file: str) -> int:
    wanted = fold(name)
    titles = [fold(_title(product)) for product in products]
    rows = [
        row
        for row, product in enumerate(products)
        if wanted in (titles[row], fold(product.name), product.id.lower())
    ]
    # A mistyped number is a wrong id, not the 250 of "HP 250 G6".
    if not rows and len(wanted) > 2 and not wanted.isdecimal():
        words = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
        rows = [row for row, title in enumerate(titles) if words.search(title)]
    if len(rows) > 1:
        some = [f"{products[row].id} ({shorten(products[row].name, 40)})" for row in rows[:4]]
        raise BadInput("ambiguous_product", name=name, count=len(rows), some=some)
    if not rows:
        ids = [product.id for product in products[:5000]]
        hint = suggest(
            name, ids if wanted.isdecimal() else [*ids, *(one.name for one in products[:5000])], ids
        )
        raise BadInput("unknown_product", name=name, file=file, hint=hint)
    return rows[0]


def shortlist(
    matrix: AttributeMatrix,
    where: Sequence[str],
    currency: str | None,
    rates: Mapping[str, Decimal],
    needs_price: bool,
) -> Candidates:
    """Conditions on price go last, so that a product which is out anyway calls for no exchange rate."""

    def is_name(text: str) -> bool:
        return bool(matrix.find(text) or matrix.vocabulary.named(text))

    clauses = [clause for text in where for clause in parse_where(text, is_name)]
    on_price = [clause for clause in clauses if concerns_price(clause, matrix)]
    exchange = Exchange(currency, None, rates)
    conditions: list[str] = []
    set_aside: list[SetAside] = []
    notes: list[Message] = []

    def narrow(matrix: AttributeMatrix, clauses: Sequence[Sequence[Condition]]) -> AttributeMatrix:
        remaining = np.ones(len(matrix.products), dtype=bool)
        for clause in clauses:
            verdicts = judge(clause, matrix, rates)
            conditions.append(verdicts.understood)
            fails = ~verdicts.passes & ~verdicts.unknown
            for key, out in (("condition_failed", fails), ("condition_unknown", verdicts.unknown)):
                if products := [matrix.products[row] for row in np.flatnonzero(remaining & out).tolist()]:
                    set_aside.append(
                        SetAside(message(key, count=len(products), condition=verdicts.understood), products)
                    )
            remaining &= verdicts.passes
        return matrix if remaining.all() else matrix.take(np.flatnonzero(remaining).tolist())

    matrix = narrow(matrix, [clause for clause in clauses if clause not in on_price])
    for column in [column for column in matrix.columns if column.attribute.kind == "price"]:
        is_the_price = column.attribute.name == "price"
        try:
            column, own_exchange, own_notes = unify(column, currency, rates)
        except BadInput:
            if is_the_price and (needs_price or on_price):
                raise
            column = text_column(column.attribute, Header(column.headers[0]), column.texts)
        else:
            exchange, notes = (own_exchange, own_notes) if is_the_price else (exchange, notes)
        matrix = matrix.with_column(column)
    matrix = narrow(matrix, on_price)
    return Candidates(matrix, _labels(matrix.products), exchange, conditions, set_aside, notes)


def _title(product: Product) -> str:
    brand, name = product.brand, product.name
    return f"{brand} {name}" if brand and brand.lower() not in name.lower() else name


def _labels(products: Sequence[Product]) -> list[str]:
    """Short enough for a sentence, and with the id wherever two would read alike."""
    titles = [shorten(_SPEC_LIST.sub("", _title(product)), 48) for product in products]
    repeats = Counter(titles)
    return [
        title if repeats[title] == 1 else f"{title} #{shorten(product.id, 24)}"
        for title, product in zip(titles, products, strict=True)
    ]
