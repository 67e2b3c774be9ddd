"""Which feed a file belongs to, and which products its ids stand for."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2s
from itertools import chain, count
from urllib.parse import urlsplit

from weighup.errors import NeedsConfirmation
from weighup.formats.feeds.prose import one_line
from weighup.products import terms
from weighup.products.query import Words
from weighup.schemas.importing import ImportRequest
from weighup.store.catalog import Catalog
from weighup.store.products import Located, Products
from weighup.store.staging import Staging
from weighup.values.text import fold, printable

_SERIAL = re.compile(r"[1-9]\d{0,4}|0")


def origin_of(request: ImportRequest) -> str | None:
    origin = request.url or request.origin
    return origin and blake2s(origin.encode(errors="replace"), digest_size=8).hexdigest()


def stem_of(request: ImportRequest) -> str:
    name = urlsplit(request.url).path.rstrip("/").rpartition("/")[2] if request.url else request.name
    stem = re.sub(r"(?i)(?<=.)(?:\.\w{1,5})??(?:\.gz|\.zip)?$", "", name, count=1)
    return printable(stem.replace(":", "-"))[:100]


def default_name(request: ImportRequest, store: Products) -> str:
    """The file's stem. Many shops serve a products.xml, so the second of them has its host in front."""
    address, stem = urlsplit(request.url or ""), stem_of(request)
    if not request.url:
        return stem or "input"
    remembered = {one.url: one.feed for one in store.subscriptions()}
    host = (address.hostname or "").replace(":", "-")
    taken = {*remembered.values()}
    names = chain([stem or host, f"{host}-{stem}"[:100]], (f"{host}-{stem}"[:90] + f"-{n}" for n in count(2)))
    return remembered.get(request.url) or next(name for name in names if name not in taken)


def products_called(text: str, feed: str | None, catalog: Catalog) -> list[Located]:
    return next(each_called([text], feed, catalog))


def each_called(texts: Sequence[str], feed: str | None, catalog: Catalog) -> Iterator[list[Located]]:
    """By any code, in whichever case it is written, or else by the whole name."""
    for start in range(0, len(texts), 500):
        ways = [(text, text.lower(), text.upper()) for text in texts[start : start + 500]]
        locate = catalog.products.locator({*chain(*ways)})
        coded = [next(filter(None, (locate(code, feed, None) for code in own)), []) for own in ways]
        stems = [[] if found else terms.stems(own[0]) for own, found in zip(ways, coded, strict=True)]
        in_names = catalog.index.among("name", {*chain(*stems)})
        for (text, *_), found, own in zip(ways, coded, stems, strict=True):
            yield _named(text, own, feed, catalog) if own and in_names.issuperset(own) else found


def _named(text: str, stems: Sequence[str], feed: str | None, catalog: Catalog) -> list[Located]:
    products = catalog.products.load([number for number, _ in catalog.index.best(Words("name", stems), 30)])
    return [
        Located(number, None, one.feed)
        for number, one in products.items()
        if fold(one.name) == fold(text) and feed in (None, one.feed)
    ]


def match_to_stored(staging: Staging, feed: str, kind: str | None, store: Products) -> None:
    """For a file that lists variants without their products, or knows them only by their SKUs."""

    def find(code: str) -> tuple[str, str] | None:
        places = store.locate(code, feed, kind)
        if len(places) != 1 or places[0].place is None:
            return None
        variant, product = store.ids_of(places[0])
        is_meant = variant == code or kind is not None
        return (variant, product) if is_meant and {variant, product} != {code} else None

    if any(map(find, staging.sample(1000))):
        staging.rekey(find)


def feed_for(request: ImportRequest, sample: Mapping[str, str], store: Products) -> str:
    """Asks rather than double a shop under a second name, or overwrite one shop with another."""
    if request.feed:
        return request.feed
    name, feeds = default_name(request, store), {feed.name: feed for feed in store.feeds()}
    if name in feeds and feeds[name].origin == origin_of(request):
        return name
    locate = store.locator(sample)
    places = {key: locate(key, name if name in feeds else None, None)[:20] for key in sample}
    products = store.load([place.product for own in places.values() for place in own])

    def is_other_product(key: str, place: Located) -> bool:
        product = products[place.product]
        return bool(sample[key]) and one_line(sample[key]) not in {
            product.name,
            *(one.name for one in product.variants),
        }

    if name in feeds:
        known = [is_other_product(key, own[0]) for key, own in places.items() if own]
        if 2 * sum(known) > len(known) or (request.replace and not known):
            raise NeedsConfirmation("same_ids.namesake", file=request.name, name=name)
        return name
    # Every shop has a product 17, so a small number counts only under the same name.
    shared = Counter(
        feed
        for key, own in places.items()
        for feed in {one.feed for one in own if not (_SERIAL.fullmatch(key) and is_other_product(key, one))}
    )
    for other, matches in shared.most_common(1):
        if 2 * matches > len(sample):
            raise NeedsConfirmation("same_ids", file=request.name, other=other, name=name)
    return name
