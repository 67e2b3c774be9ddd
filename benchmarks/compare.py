"""Speed of `compare` and its parts, each as a ratio to a peer in the same run: `make bench`."""

import compileall
import json
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import weighup
from weighup.jobs.compare import compare
from weighup.jobs.context import load_context
from weighup.schemas.compare import CompareRequest
from weighup.scoring.totals import rank, score

EXAMPLE = Path(__file__).parent.parent / "examples" / "laptops.csv"
SPEC_CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "specs" / "values.jsonl"
LAPS = 30  # so that our turn lasts about as long as the peer's, and meets as much noise
SPEC_FORMS = [
    ("Weight", "{a}.{b} kg"),
    ("Item Weight", "10{a} g (3.6{b} oz)"),
    ("Weight", "{a} lb {b} oz"),
    ("Gewicht", "{a},{b} kg"),
    ("Dimensions", "{n}.{a} x 7{a}.{b} x {a}.{b} mm"),
    ("Width", '{n}-7/8"'),
    ("Screen size", "1{a}.{b} inches"),
    ("Storage", "{n}GB SSD + {a}TB HDD"),
    ("RAM", "{n} GB"),
    ("Battery", "Removable Li-Ion {n}0 mAh battery"),
    ("Battery life", "up to {a} hours"),
    ("Warranty", "{n} months limited"),
    ("Processor speed", "Intel Core i5 {n}0U {a}.{b}GHz"),
    ("Мощность", "{n} Вт"),
    ("Volume", "{n} ml"),
]


def medians(*works, runs):
    """Seconds for each, taken in turn so that a busy moment slows all alike."""
    times = [[] for _ in works]
    for _ in range(runs):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def spec_parsing():
    rng = random.Random(0)
    cases = [
        (name, form.format(n=rng.randint(100, 499), a=rng.randint(1, 5), b=rng.randint(1, 9)))
        for name, form in SPEC_FORMS * 80
    ]
    assert all(weighup.parse_spec(name, text) for name, text in cases)
    return against_quantulum("Spec parsing, 15 made-up forms", cases)


def corpus_spec_parsing():
    rows = map(json.loads, SPEC_CORPUS.read_text(encoding="utf-8").splitlines())
    return against_quantulum(
        "Spec parsing, the spec corpus", [(row["name"], row["text"]) for row in rows] * 15
    )


def against_quantulum(title, cases):
    from quantulum3 import classifier, parser

    classifier.USE_CLF = False  # its rule-based mode, which is the faster

    def ours():
        # No value is ever cached, so this parses each string anew. A column's name is looked up once.
        for name, text in cases * LAPS:
            weighup.parse_spec(name, text)

    mine, theirs = medians(ours, lambda: [parser.parse(text) for _, text in cases], runs=9)
    mine /= LAPS
    figures = f"{len(cases) / mine:,.0f} a second; quantulum3 {len(cases) / theirs:,.0f}"
    return title, figures, f"{theirs / mine:.0f}x as fast", "at least 50x", theirs / mine >= 50


def scoring():
    import skcriteria
    from skcriteria.agg.simple import WeightedSumModel
    from skcriteria.preprocessing.scalers import MinMaxScaler

    rng = np.random.default_rng(0)
    values, weights = rng.uniform(1, 100, (1_000_000, 20)), rng.dirichlet(np.ones(20))
    found = {}

    def ours():
        found["ours"] = rank(score(values, weights, np.ones(20, dtype=bool)))

    def peer():
        matrix = skcriteria.mkdm(values, [max] * 20, weights=weights)
        found["peer"] = WeightedSumModel().evaluate(MinMaxScaler("matrix").transform(matrix)).rank_

    mine, theirs = medians(ours, peer, runs=3)
    assert found["ours"].argmin() == found["peer"].argmin()
    figures = f"{mine * 1000:,.0f} ms; scikit-criteria {theirs * 1000:,.0f} ms"
    ratio = theirs / mine
    return "Score and rank 1,000,000 x 20", figures, f"{ratio:.1f}x as fast", "at least 5x", ratio >= 5


def whole_process():
    command = [Path(sys.executable).with_name("weighup"), "compare", "air", "pro", "go", "--from", EXAMPLE]

    def run(words):
        return lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL)

    compileall.compile_dir(Path(weighup.__file__).parent, quiet=1)  # as an install does
    mine, bare = medians(run(command), run([sys.executable, "-c", "pass"]), runs=31)
    figures = f"{mine * 1000:.0f} ms; `python -c pass` {bare * 1000:.1f} ms"
    ratio = mine / bare
    return "Three products, whole process", figures, f"{ratio:.1f}x as long", "at most 30x", ratio <= 30


def growth():
    def job(count):
        rng = random.Random(count)
        rows = [
            f'{i},Model {i},"${rng.uniform(300, 3000):,.2f}",{rng.uniform(0.9, 4):.2f} kg,'
            f"{rng.choice((8, 16, 32))} GB,{rng.choice((256, 512))}GB SSD,{rng.uniform(4, 20):.1f} h,"
            f"{rng.uniform(3, 5):.1f}/5,{rng.randint(1, 3)} years"
            for i in range(count)
        ]
        text = "\n".join(["id,name,price,weight,ram,storage,battery life,rating,warranty", *rows])
        request = CompareRequest(source={"content": text.encode()})
        return lambda: json.loads(compare(request, load_context()).model_dump_json())

    short = job(10_000)
    large, small = medians(job(100_000), lambda: [short() for _ in range(10)], runs=5)
    small /= 10
    figures = f"{large:.2f} s; 10,000 rows {small:.2f} s"
    ratio = large / small
    return "100,000 rows, file to result", figures, f"{ratio:.1f}x as long", "at most 15x", ratio <= 15


def main():
    warnings.simplefilter("ignore")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Measured | Ratio | Target |\n|---|---|---|---|")
    missed = False
    with tempfile.TemporaryDirectory() as home:
        os.environ["WEIGHUP_HOME"] = home
        for benchmark in (
            whole_process,
            spec_parsing,
            *[corpus_spec_parsing] * SPEC_CORPUS.exists(),
            scoring,
            growth,
        ):
            *cells, met = benchmark()
            print(f"| {' | '.join(cells)}{'' if met else ' (missed)'} |", flush=True)
            missed |= not met
    return missed


if __name__ == "__main__":
    sys.exit(main())
