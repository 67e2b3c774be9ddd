"""Values, and differences between them, as a shopper would say them."""

from weighup.messages import Message, catalogue, message
from weighup.products.columns import Column
from weighup.values.money import Money
from weighup.values.numbers import show_number
from weighup.values.text import is_blank, shorten
from weighup.values.units import show_quantity

MISSING = "N/A"
_BRIEF = 22


def show_cell(column: Column, row: int) -> str:
    """As it was written if that is brief and clear, with its conversion where the column's units differ."""
    attribute, reading = column.attribute, column.readings[row]
    raw = shorten(column.texts[row], 200)
    if reading is None:
        return raw if attribute.kind == "text" and not is_blank(raw) else MISSING
    if reading.quotes:
        price, *rest = reading.quotes
        return f"{price} ({rest[0]})" if rest and column.unit else str(price)
    is_brief = len(raw) <= _BRIEF and not column.held and "(" not in raw
    if reading.words:
        if attribute.kind != "flag" and is_brief and "×" not in reading.words:
            return raw
        start = raw.lower().find(reading.words) if attribute.kind != "flag" else -1
        return reading.words if start < 0 else raw[start : start + len(reading.words)]
    unit, written = attribute.unit, reading.written
    if reading.sides:
        size = written.size / unit.size if unit and written else 1
        sides = " × ".join(show_number(side / size, 4) for side in reading.sides)
        return f"{sides} {written.symbol}" if written else sides
    if unit is None or written is None:
        return show_number(reading.value, 6)
    usual = show_quantity(reading.value, unit, like=column.habit)
    if attribute.kind == "rating":
        return f"{raw} ({usual})" if is_brief and written is not column.habit else usual
    if not (is_brief and any(map(str.isalpha, raw))) or ", " in raw:
        return usual
    is_foreign = column.habit is not None and written.imperial != column.habit.imperial
    return f"{raw} ({usual})" if is_foreign or reading.doubtful else raw


def difference(column: Column, row: int, other: int, other_label: str) -> Message:
    """How one product differs from another, where both are known: "340 g lighter than Beta"."""
    attribute, mine, theirs = column.attribute, column.readings[row], column.readings[other]
    assert mine and theirs
    way = "more" if mine.value > theirs.value else "less"
    if attribute.kind == "flag":
        key = f"difference.{attribute.name}.{way}"
        return message(
            key if key in catalogue() else f"difference.flag.{way}", label=attribute.label, other=other_label
        )
    if mine.quotes and theirs.quotes:
        price = mine.quotes[0]
        amount = str(Money(abs(price.amount - theirs.quotes[0].amount), price.currency, price.sign))
    elif attribute.kind == "measure" and attribute.unit and column.unit:
        amount = show_quantity(abs(mine.value - theirs.value), attribute.unit, column.habit)
    else:
        values = {
            "mine": shorten(show_cell(column, row), 30),
            "theirs": shorten(show_cell(column, other), 30),
        }
        label = attribute.label[:1].upper() + attribute.label[1:]
        return message("difference.against", label=label, other=other_label, **values)
    key = f"difference.{attribute.name}.{way}"
    return message(
        key if key in catalogue() else f"difference.{way}",
        amount=amount,
        label=attribute.label,
        other=other_label,
    )
