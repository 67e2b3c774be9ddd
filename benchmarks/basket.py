"""`weighup basket` on 20 items in 10 shops, whole process, against the same command's start-up."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import medians

SEEDS = range(10)


def sheet(seed, is_chinese, items=20, shops=10):
    """Every shop has every item, within 15% of one price, and has a threshold for free shipping."""
    pick = random.Random(seed)
    prices = [pick.uniform(15, 150) if is_chinese else pick.uniform(4, 40) for _ in range(items)]
    lines = ["item,shop,price,shipping,free over,promotion"]
    for shop in range(shops):
        if is_chinese:
            terms = [pick.choice([6, 8, 10]), pick.choice([59, 88, 99, 199])]
            terms.append(pick.choice(["", "满99减10", "满199减20", "满300减30", "满199减20，满399减50"]))
        else:
            terms = [pick.choice([5.99, 6.99, 8]), pick.choice([35, 49, 75])]
            terms.append(pick.choice(["", "", "$15 off $75", "10% off over $50"]))
        for item, price in enumerate(prices):
            own = round(price * pick.uniform(0.88, 1.15), 1 if is_chinese else 2)
            lines.append(",".join(map(str, [f"item {item}", f"shop {shop}", own, *terms])))
    return "\n".join(lines)


def run(*words):
    command = [str(Path(sys.executable).with_name("weighup")), "basket", *map(str, words)]
    return subprocess.run(command, capture_output=True, check=True).stdout


def twenty_items(title, is_chinese, *options):
    with tempfile.TemporaryDirectory() as folder:
        least, path = Path(folder, "least.csv"), Path(folder, "basket.csv")
        least.write_text(sheet(0, is_chinese, 1, 1), encoding="utf-8")
        replies, times = [], []
        for seed in SEEDS:
            path.write_text(sheet(seed, is_chinese), encoding="utf-8")
            works = (
                lambda: replies.append(json.loads(run(path, *options, "--format", "json"))),
                lambda: run(least, *options, "--format", "json"),
                lambda: run("--help"),
            )
            times.append(medians(*works, runs=1))
    whole, start, helped = map(statistics.median, zip(*times, strict=True))
    slowest, proved = max(one[0] for one in times), sum(one["exact"] for one in replies)
    return (
        f"20 items in 10 shops, {title}",
        f"{whole:.2f} s (slowest {slowest:.1f} s; {proved} of {len(SEEDS)} proved); "
        f"1 item {start:.2f} s; --help {helped:.2f} s",
        f"{whole / start:.1f}x 1 item (slowest {slowest / start:.1f}x); {whole / helped:.0f}x --help",
        "at most 10x 1 item",
        whole / start <= 10,
    )


def in_dollars():
    return twenty_items("dollars and sales tax", False, "--ship-to", "US-NJ")


def in_yuan():
    options = ("--ship-to", "CN", "--promo", "跨店每满300减50", "--stacking")
    return [
        twenty_items(f"每满减, {stacking}", True, *options, stacking)
        for stacking in ("parallel", "sequential")
    ]


BENCHMARKS = (in_dollars, in_yuan)
