import contextlib
import math
from datetime import UTC, datetime
from pathlib import Path

import pytest
from depth import draws
from hypothesis import given, settings
from hypothesis import strategies as st

from weighup import BadInput, parse_price, parse_spec
from weighup.jobs.compare import compare
from weighup.jobs.context import Context, Settings
from weighup.products.attributes import built_in
from weighup.render.compare import compare_document
from weighup.render.terminal import to_terminal
from weighup.schemas.compare import CompareRequest

CONTEXT = Context(Settings(), datetime(2026, 1, 1, tzinfo=UTC), Path("home"), offline=True)
NAMES = [
    *built_in().attributes,
    "Memory",
    "Battery (Wh)",
    "Size",
    "Cable length",
    "Unheard of",
    "Rating /10",
    "name",
    "id",
]
PIECES = [
    *"0123456789.,'\"/-+x×()%$€¥:; \n½²٣",
    *[
        "000",
        "1,200",
        "1.349",
        "1e9",
        "kg",
        " g",
        "GB",
        "TB",
        "RAM",
        "SSD",
        "mAh",
        "Wh",
        "V",
        "in",
        "mm",
        "h",
        "year",
    ],
    *[
        "two",
        "yes",
        "no",
        "N/A",
        "万",
        "руб",
        "USD",
        "was",
        "/mo",
        "OLED",
        "4K",
        "★",
        "GHz",
        "&#34;",
        "[",
        "{",
    ],
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30)
products = st.lists(
    st.tuples(st.integers(1, 6), st.none() | st.integers(1, 6), st.none() | st.integers(1, 4)),
    min_size=2,
    max_size=7,
)


def result_for(content, **options):
    return compare(CompareRequest(source={"content": content}, **options), CONTEXT)


def outcome(rows):
    result = result_for("\n".join(["id\tprice\tweight\tstorage", *rows]))
    ranks = [(one.product_id, one.rank, one.total_score) for one in result.comparison_matrix.products]
    return ranks, [(one.type, one.product_id) for one in result.recommendations], result.confidence


def row(number, product, mass=("g", 1), data=("GB", 1)):
    price, weight, storage = product
    weight = "" if weight is None else f"{weight * 1133.98 / mass[1]:.7f} {mass[0]}"
    storage = "" if storage is None else f"{storage * 250 / data[1]:.4f} {data[0]}"
    return f"p{number}\t{price}00\t{weight}\t{storage}"


@settings(max_examples=draws(60))
@given(products, st.randoms())
def test_row_order_changes_nothing(products, random):
    rows = [row(*one) for one in enumerate(products)]
    assert outcome(rows) == outcome(random.sample(rows, len(rows)))


@settings(max_examples=draws(60))
@given(products, st.randoms())
def test_the_choice_of_unit_changes_nothing(products, random):
    masses = [("kg", 1000), ("lb", 453.592), ("oz", 28.3495), ("мг", 0.001)]
    sizes = [("TB", 1000), ("MB", 0.001), ("Go", 1)]
    mixed = [row(*one, random.choice(masses), random.choice(sizes)) for one in enumerate(products)]
    assert outcome(mixed) == outcome([row(*one) for one in enumerate(products)])


@settings(max_examples=draws(1500))
@given(st.sampled_from(NAMES) | texts, texts)
def test_any_text_gives_a_finite_value_or_none(name, text):
    spec, price = parse_spec(name, text), parse_price(text)
    assert spec is None or all(
        map(math.isfinite, spec.value if isinstance(spec.value, tuple) else [spec.value])
    )
    assert price is None or (price.amount.is_finite() and price.amount >= 0)


@pytest.mark.parametrize("piece", [*PIECES, "1,", "1 x ", "1 ", "(1", "1/", "a ", "$1 ", "1 GB + "])
def test_no_repeated_text_stalls_a_parser(piece):
    # A pattern that backtracks would not come back from these at all.
    for length in (590, 990, 100_000):
        text = piece * (length // len(piece)) + "!"
        results = [parse_price(text), parse_spec(text, "?"), *(parse_spec(name, text) for name in NAMES[::4])]
    assert not any(results)


@settings(max_examples=draws(250))
@given(
    st.lists(st.sampled_from(NAMES) | texts, min_size=1, max_size=4),
    st.lists(st.lists(texts, min_size=4, max_size=4), max_size=5),
)
def test_any_table_is_answered_or_refused(headers, cells):
    lines = [["name", *headers], *([f"p{n}", *line[: len(headers)]] for n, line in enumerate(cells))]
    content = "\n".join(",".join('"' + cell.replace('"', '""') + '"' for cell in line) for line in lines)
    with contextlib.suppress(BadInput):
        result = result_for(content.encode())
        assert all(0 <= (one.total_score or 0) <= 100 for one in result.comparison_matrix.products)
        assert to_terminal(compare_document(result, explain=True))


@settings(max_examples=draws(300))
@given(
    st.sampled_from([b"", b"PK\x03\x04", b"\x1f\x8b", b"\xff\xfe", b"[{", b"name,price\n"]),
    st.binary(max_size=60),
)
def test_any_bytes_are_answered_or_refused(start, rest):
    with contextlib.suppress(BadInput):
        assert result_for(start + rest).comparison_matrix.metadata.products_read > 1
