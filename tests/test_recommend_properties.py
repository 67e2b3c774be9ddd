"""On random catalogs, by any path, nothing is offered that a filter forbids."""

import random
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

import pytest
from depth import draws
from hypothesis import given, settings
from hypothesis import strategies as st

import weighup
from weighup import data
from weighup.jobs.catalog.importing import import_feed
from weighup.jobs.context import Context, Settings
from weighup.schemas.importing import ImportRequest

THINGS, COLORS = ("stove", "pot", "lid"), ("red", "blue", "green")
MARGIN = "0.3719"


class Row(NamedTuple):
    id: str
    parent_id: str
    name: str
    category: str
    tags: str
    color: str
    price: str
    stock: str
    restricted: str
    margin: str = MARGIN


def made_up_shop(rng, home):
    rows = []
    for number in range(14):
        thing, tags = rng.choice(THINGS), rng.choice(["", "", "", "flammable"])
        for color in rng.sample(COLORS, rng.randint(1, 3)):
            price, stock = (
                rng.choice(["", *map(str, range(10, 70, 5))]),
                rng.choice(["0", "", "backorder", *"3456"]),
            )
            own = (f"p{number}-{color}", f"p{number}", f"Model{number} {thing}", f"{thing}s", tags, color)
            rows.append(Row(*own, price, stock, rng.choice(["", "", "", "", "no", "age"])))
    ids = sorted({code for row in rows for code in (row.id, row.parent_id, row.parent_id)})
    fits = [
        (*rng.sample(ids, 2), rng.choice(["fits", "fits", "works with", "does not fit"])) for _ in range(260)
    ]
    orders = [(str(order), code) for order in range(30) for code in rng.sample(ids, 3)]
    tables = {
        "products": [Row._fields, *rows],
        "fits": [("id", "host", "relation"), *fits],
        "baskets": [("order", "sku"), *orders],
    }
    for kind, table in tables.items():
        content = "\n".join(map(",".join, table)).encode()
        request = ImportRequest(name=f"{kind}.csv", content=content, kind=kind, currency="USD")
        import_feed(request, Context(Settings(), datetime.now(UTC), home))
    (home / "policy.toml").write_text('[restricted.hazardous]\ntags = ["flammable"]')
    return rows, fits


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_nothing_forbidden_is_offered_and_nothing_allowed_is_missed(home, seed):
    rng = random.Random(seed)
    rows, fits = made_up_shop(rng, home)
    by_id, outcomes = {row.id: row for row in rows}, set()

    def relations(one, other):
        ends = {one.id, one.parent_id}, {other.id, other.parent_id}
        return {
            kind for a, b, kind in fits if (a in ends[0] and b in ends[1]) or (b in ends[0] and a in ends[1])
        }

    def is_allowed(row, budget, host):
        is_free = row.restricted != "age" and not row.tags and row.stock not in ("0", "backorder")
        is_fit = host is None or (
            host.parent_id != row.parent_id
            and relations(row, host)
            and "does not fit" not in relations(row, host)
        )
        return is_free and is_fit and (budget is None or (row.price and int(row.price) <= budget))

    with weighup.open_catalog(home) as catalog:
        for _ in range(60):
            (thing, other), color = rng.sample(THINGS, 2), rng.choice(["", *COLORS])
            budget, host = rng.choice([None, 30, 60, 110]), rng.choice([None, rng.choice(rows)])
            form = rng.choice(
                ["{}", "{}", "compare {}", "{} vs " + other, "{} and " + other, "{} bundle", "{}, 10% off"]
            )
            text = form.format(f"{color} {thing}") + (f", under ${budget}" if budget else "")
            reply = catalog.recommend(text, 50, fits=host and host.id)
            offered = [by_id[one.variant_id] for one in reply.items]
            outcomes.add(reply.outcome)
            assert all(is_allowed(row, budget, host) for row in offered), text
            assert [one.price for one in reply.items] == [
                f"{row.price}.00" if row.price else None for row in offered
            ]
            assert not any(secret in reply.model_dump_json().lower() for secret in ("margin", MARGIN))
            if reply.outcome == "bundle":
                assert all(row.stock for row in offered) and Decimal(reply.bundle.total) <= (budget or 1000)
                assert not any(
                    "does not fit" in relations(a, b) for a in offered for b in offered if a is not b
                )
                assert host or all(relations(offered[0], row) for row in offered[1:])
            if form == "{}":
                wanted = (row for row in rows if thing in row.name and color in ("", row.color))
                assert {row.parent_id for row in offered} == {
                    row.parent_id for row in wanted if is_allowed(row, budget, host)
                }
    assert {"ranked", "table", "bundle"} <= outcomes


OTHERS = """shoes pot stove wide black leather size 10 10.5 1/2 xl eu $ € 120 1,200.5 0 9e9 3kg 2l 15" % off
, . - / ( ) ; + and or vs compare bundle fits ember x2 pro under over between around stretch free lightest
耳机 ² ٣ İ"""
PIECES = [
    *(word for listed in data.load("recommend")["words"].values() for word in data.items(listed)[:8]),
    *OTHERS.split(),
]


def test_any_words_get_an_answer(outdoor, home):
    with weighup.open_catalog(home) as catalog:

        @settings(max_examples=draws(300))
        @given(
            st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12),
            st.sampled_from([" ", " ", ""]),
        )
        def answered(words, joint):
            reply = catalog.recommend(joint.join(words).strip() or "?")
            assert bool(reply.items) == (reply.outcome in ("ranked", "table", "bundle"))
            assert "knife" not in [one.product_id for one in reply.items]

        answered()
