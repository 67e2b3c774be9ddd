"""Parking and resort fees are the hotel's, whoever sells the room. So a blank is filled from elsewhere."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from weighup import data
from weighup.products.stays import Charge, FeeRow, Quote, hotel_words
from weighup.values.money import Money
from weighup.values.text import name_words

_OF_THE_HOTEL = ("parking", "resort_fee")
_Words = tuple[str, ...]


def names_one(
    words: _Words, known: Collection[_Words], spare: Collection[str] | None = None
) -> _Words | None:
    """The known name that is this hotel's, though either may end in further words, if `spare`."""

    def extends(longer: _Words, shorter: _Words) -> bool:
        return longer[: len(shorter)] == shorter and (spare is None or {*longer[len(shorter) :]} <= {*spare})

    shorter = max((one for one in known if extends(words, one)), key=len, default=None)
    longer = [one for one in known if extends(one, words)]
    return shorter or (longer[0] if len(longer) == 1 else None)


def _spare_words(quotes: Sequence[Quote], sheets: Sequence[FeeRow], place: str | None) -> set[str]:
    """The town's name, as far as anything tells it, and such words as "resort"."""
    counts = Counter(word for row in sheets for word in {*hotel_words(row.hotel)})
    towns = {place, *(one.city for one in quotes), *(one.file for one in sheets)}
    return {
        *(word for word, count in counts.items() if count > 2),
        *(word for town in towns for word in name_words(town or "")),
        *data.items(data.load("stay")["words"]["dispensable"]),
    }


def mentions_parking(quotes: Iterable[Quote]) -> bool:
    """A summary's "free parking" is only the hotel's boast, and no sign of a car."""
    return any(
        one.kind == "parking" and (quote.evidence.origin != "saved" or _is_something(one))
        for quote in quotes
        for one in quote.charges
    )


def with_fees(
    quotes: Sequence[Quote], sheets: Sequence[FeeRow], place: str | None
) -> tuple[list[Quote], list[str]]:
    """And the hotels that the sheets do not list."""
    listed: dict[_Words, list[Charge]] = {}
    for row in sheets:
        listed.setdefault(hotel_words(row.hotel), []).extend(
            replace(one, taken_from=row.source) for one in row.charges
        )
    quoted: dict[tuple[_Words, str | None, str], list[Charge]] = {}
    for quote in sorted(quotes, key=lambda one: one.evidence.precedence):
        for kind in _OF_THE_HOTEL if quote.evidence.grade == "E1" else ():
            own = [one for one in quote.charges if one.kind == kind and one.amount]
            # A total that has the fee in it shows none beside it, which says nothing of other channels.
            if own and (kind == "parking" or any(_is_something(one) for one in own)):
                taken = [
                    replace(one, taken_from=quote.channel or quote.hotel, is_included=False) for one in own
                ]
                quoted.setdefault((hotel_words(quote.hotel), quote.city, kind), taken)
    spare = _spare_words(quotes, sheets, place)
    rows = {words: names_one(words, listed, spare) for words in {hotel_words(one.hotel) for one in quotes}}
    kinds = dict.fromkeys(one.kind for row in sheets for one in row.charges)
    filled = []
    for quote in quotes:
        words, charges = hotel_words(quote.hotel), [*quote.charges]
        in_sheet = [_in_currency(one, quote) for one in listed.get(rows[words] or (), [])]
        # Where fees are common enough for a sheet, a hotel that it omits may well have one.
        in_sheet += [Charge(kind, None) for kind in kinds if not rows[words] and kind != "parking"]
        for kind in dict.fromkeys([*_OF_THE_HOTEL, *(one.kind for one in in_sheet)]):
            others = quoted.get((words, quote.city, kind)) or [one for one in in_sheet if one.kind == kind]
            if others and _lacks(quote, kind):
                charges = [one for one in charges if one.kind != kind] + others
        filled.append(replace(quote, charges=tuple(charges)))
    unlisted = [
        one.hotel
        for one in quotes
        if sheets and not rows[hotel_words(one.hotel)] and one.evidence.grade == "E1"
    ]
    return filled, [*dict.fromkeys(unlisted)]


def _is_something(charge: Charge) -> bool:
    return not isinstance(charge.amount, Money) or bool(charge.amount.amount)


def _in_currency(charge: Charge, quote: Quote) -> Charge:
    amount = charge.amount
    if isinstance(amount, Money) and not amount.currency:
        return replace(charge, amount=replace(amount, currency=quote.price.currency))
    return charge


def _lacks(quote: Quote, kind: str) -> bool:
    """A confirm page lists every fee, and what is due at the hotel holds them."""
    if any(one.kind == kind and one.amount for one in quote.charges):
        return False
    is_whole = (
        quote.fees_included
        or quote.evidence.origin == "saved"
        or any(one.kind == "due_at_hotel" for one in quote.charges)
    )
    return kind == "parking" or not is_whole
