"""Each parser as a function of bytes, with the samples that a fuzzer starts from."""

from contextlib import suppress
from pathlib import Path

from click.testing import CliRunner

import weighup
from weighup.cli.app import app

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
_WORDS = """$ € ¥ £ % - + / : ; , . = < > ~ " ' ( ) [ ] { } | \t \n \0 0 00 1e999
    99999999999999999999 0.0000001 -1 NaN inf null true
    ² ½ ٣ ０ × – 万 折 满 减 每 元 kg oz GB mm free over from to per each and or not
    under 2026-02-30 0001-01-01 9999-12-31 tomorrow
    [] {} "" <a> </p> &#0; http:// USD JPY"""
_SPECS = ("weight", "storage", "dimensions", "battery", "warranty", "rating", "resolution", "screen", "other")


def attempt(parse, content):
    with suppress(weighup.WeighupError):
        parse(content)


def dictionary():
    words = (
        one.replace("\\t", "\t").replace("\\n", "\n").replace("\\0", "\0") for one in _WORDS.split(" ") if one
    )
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in one.encode()) + '"\n' for one in words)


def _run(*words, given=None):
    CliRunner().invoke(app, ["--as-of", "2026-12-01T10:00Z", *words], given, catch_exceptions=False)


def _text(content):
    return content.decode(errors="ignore").replace("\0", "")


def _files(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(EXAMPLES.glob(pattern))]


def _in_tests(*names, shortest=1, longest=200):
    """Every string there, which is mostly odd input."""
    import ast

    trees = (ast.parse((ROOT / f"tests/test_{name}.py").read_text(encoding="utf-8")) for name in names)
    texts = {one.value for tree in trees for one in ast.walk(tree) if isinstance(one, ast.Constant)}
    return sorted(
        one.encode(errors="ignore")
        for one in texts
        if isinstance(one, str) and shortest <= len(one) <= longest
    )


def _prices(content):
    weighup.parse_price(_text(content), region=(None, "DE", "CN")[len(content) % 3])


def _specs(content):
    for name in _SPECS:
        weighup.parse_spec(name, _text(content))


def _tables(content):
    _run("compare", "--from", "-", "--explain", given=content)


def _offers(content):
    _run(
        "offers",
        "--ship-to",
        ("US-NJ", "DE", "CN")[len(content) % 3],
        "--no-save",
        "--rate",
        "EUR=1.1",
        given=content,
    )
    _run("stay", "--nights", "2", "--yes", given=content)
    _run("basket", "--ship-to", "US-NJ", "--time-limit", "1", given=content)


def _feeds(content):
    kind = "fits" if b"fit" in content[:80] else "baskets" if b"order" in content[:80] else "products"
    _run("import", "--dry-run", "--as", kind, given=content)


def _pages(content):
    weighup.read_page(content, "https://shop.example/p?variant=1")


def _requests(content):
    text = _text(content)
    _run("recommend", "--", text)
    _run("search", "--", text)
    _run("search", f"--where={text}")
    _run("offers", "--plan", "--ship-to", "US-NJ", f"--product={text}")
    _run("basket", str(EXAMPLES / "cart-cn.csv"), f"--promo={text}")


def _decisions(content):
    _run("decide", "-", given=content)


def prepared(name):
    """The parser, its samples, and the most bytes to give it."""
    if name == "requests":
        _run("import", str(EXAMPLES / "outdoor.csv"), "--currency", "USD")
    long = {"shortest": 50, "longest": 3000}
    return {
        "prices": lambda: (_prices, _in_tests("prices"), 1200),
        "specs": lambda: (_specs, _in_tests("specs"), 700),
        "tables": lambda: (
            _tables,
            _files("laptops*.csv", "kettles*", "headphones*") + _in_tests("tables", **long),
            3000,
        ),
        "offers": lambda: (
            _offers,
            _files("offers*", "evidence*", "stay*", "your*", "basket*", "cart*")
            + _in_tests("stay", "basket", **long),
            3000,
        ),
        "feeds": lambda: (
            _feeds,
            _files("shop*", "stock*", "fits*", "orders*") + _in_tests("feed_formats", "import", **long),
            4000,
        ),
        "pages": lambda: (_pages, _files("pages/*") + _in_tests("pages", **long), 6000),
        "requests": lambda: (_requests, _in_tests("requests", "asking", "promotions", shortest=12)[::3], 300),
        "decisions": lambda: (_decisions, _files("prototypes*") + _in_tests("decide_input", **long), 3000),
    }[name]()
