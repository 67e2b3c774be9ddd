"""The sources, keys and limits, from the settings and the environment."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Literal

from weighup import data
from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.products.retailers import retailer_named
from weighup.products.sources import GUESSED_CONTROL, Source, key_variables, known_sources, shop_family
from weighup.schemas.source_settings import McpMapping, Shop
from weighup.sources.net.web import Web
from weighup.sources.shops.visit import Access
from weighup.values.links import parts_of, root_of, site_of
from weighup.values.places import Place

_SECRET = re.compile(r"(?i)key|token|secret|pass")
_INLINE_SECRET = re.compile(r"""(?i)(?:key|token|secret|password|bearer)[=: ]+["']?([\w.~+/-]{8,})""")


def keys(context: Context) -> dict[str, str]:
    found = {
        name: os.environ.get(f"WEIGHUP_{name.upper()}_KEY")
        or os.environ.get(usual)
        or context.settings.keys.get(name)
        for name, usual in key_variables().items()
    }
    return {name: key.strip() for name, key in found.items() if key and key.strip()}


def mappings(context: Context) -> dict[str, McpMapping]:
    shipped = data.load("sources")["mappings"]
    found = {
        name: McpMapping.model_validate(shipped.get(name, {}) | own.model_dump(exclude_unset=True))
        for name, own in context.settings.mcp.items()
    }
    for name, mapping in found.items():
        if not (mapping.tool and (mapping.command or mapping.url)):
            raise BadInput("bad_mapping", name=name)
    return found


def sources(context: Context, given: Sequence[str] = ()) -> list[Source]:
    """All that are known, set up or not. `given` are the addresses of shops for this one request."""
    moved = context.settings.addresses
    known = [replace(one, address=moved.get(one.key, one.address).rstrip("/")) for one in known_sources()]
    servers = [
        Source(name, name, "mcp", "own", "claude-mcps", "E2", regions=tuple(one.regions), kept_hours=0)
        for name, one in mappings(context).items()
        if all(name != source.key for source in known)
    ]
    own = [shop_source(one, "own") for one in context.settings.shops]
    others = [shop_source(Shop(url=checked(url)), "given") for url in given]
    shops = {one.key: one for one in (*others, *own)}
    return [
        *shops.values(),
        *servers,
        *(one for one in known if one.origin == "service" or one.name not in shops),
    ]


def checked(url: str) -> str:
    """A shop may be typed without its scheme."""
    whole = url.strip() if "://" in url else f"https://{url.strip()}"
    if not parts_of(whole) or " " in site_of(whole) or len(whole) > 2000:
        raise BadInput("bad_address", text=url[:200])
    return whole


def shop_source(shop: Shop, origin: Literal["own", "given"]) -> Source:
    parts = parts_of(checked(shop.url))
    folder = parts.path.rstrip("/") if parts else ""
    return Source(
        site_of(shop.url),
        shop.name or site_of(shop.url),
        "page" if shop.search else shop.platform or "shop",
        origin,
        "oss-self-host",
        address=root_of(shop.url) + folder,
        regions=tuple(one.upper() for one in shop.regions),
        channel=shop.channel or retailer_named(shop_family(shop.url)).channel,
        search=shop.search,
        control=shop.control or GUESSED_CONTROL,
        ships_from=shop.ships_from,
    )


def page_source(url: str, known: Sequence[Source]) -> Source:
    """For one address. It counts as its shop's, where that is known."""
    site = site_of(url := checked(url))
    shop = next((one for one in known if one.origin != "service" and site_of(one.address) == site), None)
    shop = shop or Source(
        site, site, "page", "given", "oss-self-host", channel=retailer_named(shop_family(url)).channel
    )
    return replace(shop, kind="page", origin="given", address=url, gate=None)


def unready(context: Context, known: Sequence[Source]) -> set[str]:
    held, servers = keys(context), mappings(context)
    return {
        one.key
        for one in known
        if not {*one.keys} <= held.keys() or (one.kind == "mcp" and one.key not in servers)
    }


def as_key(name: str) -> str:
    """A source may be typed as its name or as an address."""
    return site_of(name) or name.lower().removeprefix("www.")


def named(known: Sequence[Source], names: Iterable[str]) -> set[str]:
    """The keys of those that answer to any of the names. "shipped" is every shop of weighup's own list."""
    found = set()
    for name in names:
        word = as_key(name)
        own = {
            one.key for one in known if word in (one.key.lower(), one.name.lower(), one.family, one.origin)
        }
        if not own:
            raise BadInput("unknown_source", name=name, hint=suggest(name, (one.key for one in known)))
        found |= own
    return found


def access(context: Context, typed: Iterable[str] = ()) -> Access:
    """A host that the owner typed or set is theirs to reach. One that a remote caller names is not."""
    settings, began = context.settings, time.monotonic()
    context.require("live_shops")
    if context.offline:
        raise BadInput("offline", source="a shop")
    own = (
        (*typed, *settings.addresses.values(), *(one.url for one in settings.shops))
        if context.is_local
        else ()
    )
    hosts = [
        f"{parts.hostname}:{port}"
        for parts in filter(None, (parts_of(checked(url)) for url in own))
        for port in ([parts.port] if parts.port else [80, 443])
    ]
    held, servers = keys(context), mappings(context)
    tokens = [os.environ.get(one.token_env or "") for one in servers.values()]
    passed = [pair for one in servers.values() for pair in one.env.items()]
    private = [os.path.expandvars(value) for name, value in passed if _SECRET.search(name)]
    private += [
        key for one in servers.values() for key in _INLINE_SECRET.findall(one.url or one.command or "")
    ]
    secrets = [
        one for one in (*held.values(), *tokens, *private) if one and len(one) > 5 and not one.isdecimal()
    ]
    return Access(
        Web([*hosts, *map(str.lower, settings.allow_hosts)], secrets, settings.timeout),
        lambda: context.now + timedelta(seconds=time.monotonic() - began),
        held,
        servers,
        settings.ucp_profile,
        settings.browser,
        context.attempted,
    )


def log_path(context: Context) -> Path:
    folder = os.environ.get("SHOPPING_AGGREGATOR_DATA_DIR")
    return (Path(os.path.expanduser(folder)) if folder else context.home) / "metrics" / "live-runs.jsonl"  # noqa: PTH111


def of_the_region(known: Sequence[Source], place: Place | None) -> list[Source]:
    return [one for one in known if (one.serves(place.country) if place else one.origin != "shipped")]
