"""Which field of a product a column's name stands for."""

import re
from functools import cache

from weighup import data
from weighup.formats.spec_sheet import may_be_a_name
from weighup.products.attributes import Vocabulary
from weighup.products.headers import Match
from weighup.products.spec_batches import header_of
from weighup.values.text import name_key


@cache
def field_names() -> dict[str, tuple[str, int]]:
    table = data.load("feeds")["fields"]
    names = {name_key(field): (field, -1) for field in table}
    return names | {
        name_key(name): (field, place)
        for field in table
        for place, name in enumerate(data.items(table[field]))
    }


def field_of(name: str, vocabulary: Vocabulary) -> tuple[str, int] | None:
    """The field that a column's name stands for, and its rank among the names for that field."""
    if found := field_names().get(name_key(name)):
        return found
    header = header_of(name, vocabulary)
    if found := field_names().get(name_key(re.sub(r"\s*[(\[].*|[ _]%$", "", name))):
        return found[0], found[1] + 50
    if header.field and header.field != "ignore":
        return header.field, header.place + 100
    if header.meaning is None or header.match > Match.QUALIFIED:
        return None
    rank = 100 + 100 * header.match + header.meaning.place
    match header.meaning.options[0]:
        case "price":
            return "sale_price" if header.meaning.place < 0 else "price", rank
        case "availability":
            return "stock", rank
    return None


def is_known_column(name: str, vocabulary: Vocabulary) -> bool:
    if not may_be_a_name(name):
        return False
    return name_key(name) in field_names() or header_of(name, vocabulary).match <= Match.QUALIFIED
