"""Which feed a file belongs to."""

import re
from collections import Counter
from collections.abc import Mapping
from hashlib import blake2s
from urllib.parse import urlsplit

from weighup.errors import NeedsConfirmation
from weighup.formats.feeds.prose import one_line
from weighup.schemas.importing import ImportRequest
from weighup.store.products import Products
from weighup.values.text import printable


def origin_of(request: ImportRequest) -> str | None:
    origin = request.url or request.origin
    return origin and blake2s(origin.encode(errors="replace"), digest_size=8).hexdigest()


def default_name(request: ImportRequest, store: Products) -> str:
    """The file's stem. Many shops serve a products.xml, so the second of them has its host in front."""
    address = urlsplit(request.url or "")
    name = address.path.rstrip("/").rpartition("/")[2] if request.url else request.name
    stem = printable(
        re.sub(r"(?i)(?<=.)(?:\.\w{1,5})??(?:\.gz|\.zip)?$", "", name, count=1).replace(":", "-")
    )[:100]
    if not request.url:
        return stem or "input"
    remembered = {one.url: one.feed for one in store.subscriptions()}
    host = (address.hostname or "").replace(":", "-")
    return remembered.get(request.url) or (
        f"{host}-{stem}"[:100] if stem in remembered.values() else stem or host
    )


def feed_for(request: ImportRequest, sample: Mapping[str, str], store: Products) -> str:
    """Asks rather than double a shop under a second name, or overwrite one shop with another."""
    if request.feed:
        return request.feed
    name, feeds = default_name(request, store), {feed.name: feed for feed in store.feeds()}
    if name not in feeds:
        shared = Counter(feed for key in sample for feed in {one.feed for one in store.locate(key)})
        for other, count in shared.most_common(1):
            if 2 * count > len(sample):
                raise NeedsConfirmation("same_ids", file=request.name, other=other, name=name)
    elif feeds[name].origin != origin_of(request):
        names = [
            (text, place.product) for key, text in sample.items() for place in store.locate(key, name)[:1]
        ]
        products = store.load([number for _, number in names])
        strangers = sum(
            bool(text)
            and one_line(text) not in {products[n].name, *(one.name for one in products[n].variants)}
            for text, n in names
        )
        if 2 * strangers > len(names):
            raise NeedsConfirmation("same_ids.namesake", file=request.name, name=name)
    return name
