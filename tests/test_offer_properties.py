import contextlib
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from depth import draws
from hypothesis import given, settings
from hypothesis import strategies as st

from weighup import BadInput, data
from weighup.jobs.context import Context, Settings
from weighup.jobs.offers import offers
from weighup.render.offers import offers_document
from weighup.render.terminal import to_terminal
from weighup.schemas.offers import OffersRequest

CONTEXT = Context(Settings(), datetime(2026, 12, 1, 10, tzinfo=UTC), Path("home"), offline=True)
CELLS = {
    "shop": ["A", "Walmart"],
    "price": ["19.99", "20.49", "33.335 CHF", "160"],
    "shipping": ["0", "0", "4.99", ""],
    "grade": ["E1", "E1", "E1", "E2", "E3"],
    "time": ["2026-12-01T09:00Z", "2026-12-01T09:10Z", "2026-12-01T09:20Z", "2026-12-01T05:00Z", ""],
    "stock": ["in stock", "in stock", "", "sold out"],
    "variant": ["k", "k", "k", "other"],
    "coupon": ["", "15%", "500"],
    "coupon_verified": ["yes", "no"],
    "cashback": ["", "3.3%"],
    "ships_from": ["", "", "CN"],
}
rows = st.lists(
    st.fixed_dictionaries({name: st.sampled_from(values) for name, values in CELLS.items()}),
    min_size=1,
    max_size=9,
)
places = st.sampled_from(["US-NJ", "US-HI", "US-NY", "DE", "GB", "CA-ON", "AU", "CN"])


def result_for(rows, place):
    content = "\n".join(["\t".join(rows[0]), *("\t".join(row[name] for name in rows[0]) for row in rows)])
    request = OffersRequest(
        files=[{"content": content}],
        ship_to=place,
        variant="k",
        category="t-shirt",
        rates={"CHF": "1.137"},
        save=False,
    )
    return offers(request, CONTEXT)


@settings(max_examples=draws(150))
@given(rows, places)
def test_lines_sum_to_the_total_and_an_unknown_one_leaves_none(rows, place):
    for offer in result_for(rows, place).ranking:
        amounts = [line.amount for line in offer.lines]
        if None in amounts:
            assert offer.landed_cost is None
        else:
            assert sum(map(Decimal, amounts)) == Decimal(offer.landed_cost) >= 0
            assert Decimal(offer.checkout_total) - Decimal(offer.cashback) == Decimal(offer.landed_cost)


@settings(max_examples=draws(150))
@given(rows, places, st.randoms())
def test_input_order_changes_nothing(rows, place, random):
    lines = {"sources": {"__all__": {"line"}}}
    one, other = (
        result_for(some, place).model_dump(exclude=lines) for some in (rows, random.sample(rows, len(rows)))
    )
    assert one == other


@settings(max_examples=draws(300))
@given(rows, st.sampled_from(["A", "Walmart"]))
def test_a_winner_rests_on_two_fresh_live_reads_of_this_variant_in_stock(rows, shop):
    # A sound pair is always among them, so that there often is a winner for the rest to spoil.
    sound = [
        {name: values[0] for name, values in CELLS.items()} | {"shop": shop, "price": "20.49", "time": time}
        for time in CELLS["time"][:2]
    ]
    if winner := result_for(rows + sound, "US-NJ").winner:
        own = [
            row
            for row in rows + sound
            if (row["shop"], row["variant"], row["grade"]) == (winner.retailer, "k", "E1")
        ]
        fresh = [row for row in own if "T09" in row["time"]]
        newest = [row for row in fresh if row["time"] == max(one["time"] for one in fresh)]
        assert (winner.evidence_grade, winner.variant_key, "stale" in winner.flags) == ("E1", "k", False)
        assert len({row["time"] for row in fresh if row["stock"] != "sold out"}) >= 2
        assert all(row["stock"] != "sold out" for row in newest)


PIECES = [
    *"0123456789.,%$€-+/: ",
    "free",
    "over",
    "off",
    "yes",
    "E1",
    "CN",
    "2026-12-01",
    "days",
    "kg",
    "1e99",
    "满",
    "减",
    "Dec",
    "9" * 30,
]
texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@settings(max_examples=draws(400))
@given(st.dictionaries(st.sampled_from(list(data.load("offers")["fields"])), texts, max_size=3), places)
def test_any_cells_are_answered_or_refused(cells, place):
    with contextlib.suppress(BadInput):
        result = result_for([{"retailer": "A", "sticker": "10", "shipping": "1"} | cells], place)
        assert to_terminal(offers_document(result, "zh"))
