"""Speed of `offers`."""

import random

from timing import growth_row

from weighup.jobs.context import load_context
from weighup.jobs.offers import offers
from weighup.schemas.offers import OffersRequest


def growth():
    def job(count):
        rng = random.Random(count)
        rows = [
            f"Shop {n},${rng.uniform(80, 120):.2f},{rng.choice(('free', '4.99', ''))},Seller {n},"
            f"{rng.choice(('E1', 'E1', 'E1', 'E2'))},2026-12-01T09:{n % 60:02}Z,"
            f"{rng.choice(('US', 'US', 'CN'))},"
            f"{rng.choice(('', '10%'))},yes,acme|h5|black||new"
            for n in range(count)
        ]
        header = "shop,price,shipping,seller,grade,time,ships from,coupon,coupon verified,variant"
        file = {"content": "\n".join([header, *rows]).encode()}
        request = OffersRequest(files=[file], ship_to="US-NY", category="headphones", save=False)
        return lambda: offers(request, load_context(as_of="2026-12-01T10:00Z")).model_dump_json()

    return growth_row("Rank 10,000 offers", job, 1_000)


BENCHMARKS = (growth,)
