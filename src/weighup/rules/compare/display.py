"""Values, and differences between them, as a shopper would say them."""

import re

from weighup.messages import Message, message
from weighup.products.columns import Column
from weighup.values.money import Money
from weighup.values.numbers import NUMBER, show_number
from weighup.values.text import is_blank, shorten
from weighup.values.units import UNITS, show_quantity

MISSING = "N/A"
_BRIEF = 22


def show_value(column: Column, row: int) -> str:
    """What a cell was read as, in the unit that its column mostly uses."""
    reading, unit = column.readings[row], column.attribute.unit
    if reading is None:
        return MISSING
    if reading.quotes:
        return str(reading.quotes[0])
    if reading.words:
        start = column.texts[row].lower().find(reading.words)
        return reading.words if start < 0 else column.texts[row][start : start + len(reading.words)]
    if reading.sides:
        size = reading.written.size / unit.size if unit and reading.written else 1
        sides = " × ".join(show_number(side / size, 4) for side in reading.sides)
        return f"{sides} {reading.written.symbol}" if reading.written else sides
    if unit is None or reading.written is None:
        return show_number(reading.value, 6)
    return show_quantity(reading.value, unit, like=column.habit)


def show_cell(column: Column, row: int) -> str:
    """As it was written if that is brief and clear, with its conversion where the column's units differ."""
    kind, reading = column.attribute.kind, column.readings[row]
    raw, value = shorten(column.texts[row], 200), show_value(column, row)
    if reading is None:
        return raw if kind == "text" and not is_blank(raw) else MISSING
    if reading.quotes:
        return f"{value} ({reading.quotes[1]})" if reading.quotes[1:] and column.unit else value
    if len(raw) > _BRIEF or column.held or "(" in raw or ", " in raw or kind in ("box", "resolution"):
        return value
    if reading.words:
        return value if raw in ("0", "1") else raw
    written, habit = reading.written, column.habit
    if kind == "rating":
        return value if written is habit else f"{raw} ({value})"
    if written is None or habit is None or not any(map(str.isalpha, raw)):
        return value
    is_plain = len(re.findall(NUMBER, raw)) == 1 or written.minor or "+" in raw
    is_foreign = written.imperial != habit.imperial
    return f"{raw} ({value})" if is_foreign or reading.doubtful or not is_plain else raw


def difference(column: Column, row: int, other: int, other_label: str) -> Message:
    """How one product differs from another, where both are known: "340 g lighter than Beta"."""
    attribute, mine, theirs = column.attribute, column.readings[row], column.readings[other]
    assert mine and theirs
    way = f"{'more' if mine.value > theirs.value else 'less'}.{attribute.name}"
    said = {"label": attribute.label, "other": other_label}
    if attribute.kind == "flag":
        return message(f"difference.flag.{way}", **said)
    if mine.quotes and theirs.quotes:
        price = mine.quotes[0]
        amount = str(Money(abs(price.amount - theirs.quotes[0].amount), price.currency, price.sign))
    elif attribute.kind == "measure" and attribute.unit and column.unit:
        gap, like = abs(mine.value - theirs.value), column.habit
        if like and like.imperial and like.minor and gap * attribute.unit.size < like.size:
            like = UNITS[like.minor]  # "1.4 oz heavier", and not "0.09 lb"
        amount = show_quantity(gap, attribute.unit, like)
    else:
        said["label"] = attribute.label[:1].upper() + attribute.label[1:]
        return message(
            "difference.against", mine=show_value(column, row), theirs=show_value(column, other), **said
        )
    return message(f"difference.{way}", amount=amount, **said)
