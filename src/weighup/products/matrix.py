"""Products by attributes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from weighup.products.attributes import Vocabulary
from weighup.products.columns import Column
from weighup.values.text import name_key


@dataclass(frozen=True, slots=True)
class Product:
    id: str
    name: str
    brand: str | None = None
    category: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class AttributeMatrix:
    products: Sequence[Product]
    columns: Sequence[Column]
    vocabulary: Vocabulary

    def take(self, rows: Sequence[int]) -> "AttributeMatrix":
        products = [self.products[row] for row in rows]
        return AttributeMatrix(products, [column.take(rows) for column in self.columns], self.vocabulary)

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.attribute.name == name), None)

    def with_column(self, changed: Column) -> "AttributeMatrix":
        name = changed.attribute.name
        return replace(self, columns=[changed if one.attribute.name == name else one for one in self.columns])

    def find(self, name: str) -> list[Column]:
        """The columns that answer to a name the user typed. "battery" may be both mAh and Wh."""
        key = name_key(name)
        meaning = self.vocabulary.meanings.get(key)
        options = meaning.options if meaning else ()
        own = [column for column in self.columns if not column.held]
        by_header = [column for column in own if key in map(name_key, column.headers)]
        return (
            [column for column in own if key in map(name_key, (column.attribute.name, *column.names))]
            or [column for column in by_header if len(column.headers) == 1]
            or by_header
            or [column for column in self.columns if {column.attribute.name, *column.names} & {*options}]
        )

    def names(self) -> list[str]:
        return [column.attribute.name for column in self.columns]
