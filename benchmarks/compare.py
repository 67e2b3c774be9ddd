"""Speed of `compare` and its parts."""

import compileall
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from timing import growth_row, medians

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

    return growth_row("Compare 100,000 rows", job, 10_000)


BENCHMARKS = (whole_process, spec_parsing, *[corpus_spec_parsing] * SPEC_CORPUS.exists(), scoring, growth)
