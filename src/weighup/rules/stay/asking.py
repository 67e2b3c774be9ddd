"""A place as people word it."""

from weighup.errors import BadInput
from weighup.products.asks import check_scope, pattern
from weighup.values.text import plain

_ELSEWHERE = ("flight", "transport")


def read_place(words: str) -> str:
    """
    >>> read_place("cheapest hotel near the train station, Lyon"), read_place("Hotel Arts Barcelona")
    ('the train station, Lyon', 'Hotel Arts Barcelona')
    """
    text = plain(words)
    place, is_for_a_hotel = pattern("stay", "talk").subn("", text)
    if not is_for_a_hotel:
        check_scope(text, _ELSEWHERE)
        for kind in _ELSEWHERE:
            if pattern("stay", kind).search(text) and not pattern("stay", "landmark").search(text):
                raise BadInput(f"out_of_scope.{kind}")
    return place.strip() or text
