"""Which sources can be used, how to set up the rest, and the user's own shops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from weighup.errors import BadInput, WeighupError, suggest
from weighup.jobs.context import Context, editing_settings
from weighup.jobs.live import setup
from weighup.jobs.live.observing import cause_of
from weighup.jobs.live.planning import advice
from weighup.messages import Message, message, say
from weighup.products.sources import Observation, Source, key_variables
from weighup.schemas import sources as schema
from weighup.schemas.common import note
from weighup.schemas.source_settings import Shop
from weighup.sources.claude import claude_servers
from weighup.sources.net import browser
from weighup.sources.net.threads import each
from weighup.sources.shops import clients, keepa
from weighup.sources.shops.visit import Buyer, visiting
from weighup.store import runs
from weighup.values.dates import stamp
from weighup.values.links import site_of
from weighup.values.places import Place, parse_place
from weighup.values.text import name_key


def sources(request: schema.SourcesRequest, context: Context) -> schema.SourcesResult:
    ship_to = request.ship_to or context.settings.ship_to
    place = parse_place(ship_to) if ship_to else None
    known, accounts = setup.sources(context), [*request.accounts, *context.settings.accounts]
    unready, skipped = setup.unready(context, known), setup.named(known, context.settings.skip)
    keys = {one.key for one in known}  # "ebay" is the API here, and not also the pages of every eBay
    asked = {key for name in request.names for key in ({name} & keys or setup.named(known, [name]))}
    shown = [one for one in known if one.key in asked] if asked else setup.of_the_region(known, place)
    warnings: list[Message] = [] if place or asked else [message("region_for_shops")]
    warnings += [message("honey")] if any("honey" in name_key(one) for one in accounts) else []
    log = runs.read(setup.log_path(context))[0]
    if request.check:
        due = [
            one
            for one in shown
            if one.key not in unready and not one.gate and (asked or one.key not in skipped)
        ]
        log += (checked := _checked(due, place, context))
        warnings += _logged(checked, context)
    last = {one.source: one for one in log if one.outcome != "coverage_gap" and not one.correction}

    def row(source: Source) -> schema.SourceState:
        seen = last.get(source.key)
        state: schema.State = "untested" if not seen else "failed" if seen.outcome == "dead" else "connected"
        text: Message | str = seen.detail if seen and state == "failed" else ""
        if source.key in unready:
            state, text = "needs_key" if source.keys else "needs_setup", advice(source, accounts)
        elif source.gate:
            state, text = "needs_person", message(f"gated.{source.gate}", source=source.name)
        elif source.key in skipped and not (request.check and asked):
            state = "skipped"
        elif source.kind == "ucp" and not (text or context.settings.ucp_profile):
            text = message("fallback.trial_profile")
        return schema.SourceState(
            key=source.key,
            name=source.name,
            kind=source.kind,
            state=state,
            evidence_grade=source.grade,
            regions=[*source.regions],
            keys=[key_variables()[key] for key in source.keys],
            kept_hours=source.kept_hours,
            last_verified=source.last_verified.isoformat() if source.last_verified else None,
            last_tried=stamp(seen.at) if seen else None,
            message=text if isinstance(text, str) else say(text, context.language),
        )

    servers = [] if asked or context.offline else [*_claude(warnings, context.language)]
    return schema.SourcesResult(
        region=place.country if place else None,
        sources=[*map(row, shown), *([] if asked else [_browser(context)])],
        claude_servers=servers,
        warnings=[note(one, context.language) for one in warnings],
    )


def _checked(due: Sequence[Source], place: Place | None, context: Context) -> list[Observation]:
    access = setup.access(context)

    def check(source: Source) -> None:
        own = place if place and source.serves(place.country) else Place((*source.regions, "US")[0])
        with visiting(source, Buyer(own), access) as visit:
            found = (
                keepa.check(visit)
                if source.kind == "keepa"
                else next(clients.search(visit, clients.control_words(visit)), None)
            )
        if not found:
            raise WeighupError("source_failed.control", source=source.name)

    def observed(source: Source, error: WeighupError | None) -> Observation:
        seen = Observation(context.now, source.domain, source.key, "verified", "")
        return (
            replace(seen, outcome="dead", detail=say(error.message), cause=cause_of(error.message))
            if error
            else seen
        )

    return [*map(observed, due, each(check, due))]


def _logged(observations: Sequence[Observation], context: Context) -> list[Message]:
    try:
        runs.append(setup.log_path(context), observations)
    except WeighupError as error:
        return [error.message]
    return []


def _other(name: str, kind: str, state: schema.State, text: str) -> schema.SourceState:
    blank: dict[str, Any] = dict.fromkeys(("evidence_grade", "kept_hours", "last_verified", "last_tried"))
    return schema.SourceState(
        key=name, name=name, kind=kind, state=state, regions=[], keys=[], message=text, **blank
    )


def _browser(context: Context) -> schema.SourceState:
    if context.settings.browser == "off":
        return _other("browser", "browser", "skipped", "")
    if not browser.is_installed():
        return _other("browser", "browser", "needs_setup", say("setup.browser", context.language))
    has_program = browser.program(context.settings.browser)
    text = "" if has_program else say("setup.chromium", context.language)
    return _other("browser", "browser", "connected" if has_program else "untested", text)


def _claude(warnings: list[Message], language: str) -> Iterator[schema.SourceState]:
    try:
        for name, state, words in claude_servers():
            is_biggo = "biggo" in name_key(name) and state == "connected"
            yield _other(name, "mcp", state, say("setup.from_claude", language) if is_biggo else words)
    except WeighupError as error:
        warnings.append(error.message)


def add_shop(shop: Shop, context: Context) -> schema.Change:
    """A shop that is there already is replaced."""
    import tomlkit

    setup.checked(shop.url)
    with editing_settings(context) as document:
        shops = document.setdefault("shops", tomlkit.aot())
        _drop(shops, site_of(shop.url))
        shops.append(shop.model_dump(exclude_defaults=True))
    return schema.Change(code="added", message=say("shop_added", context.language, name=site_of(shop.url)))


def remove_shop(name: str, context: Context) -> schema.Change:
    site = setup.as_key(name)
    own = {site_of(one.url): one for one in context.settings.shops}
    site = next((key for key, one in own.items() if (one.name or "").lower() == site), site)
    if site not in own:
        raise BadInput("unknown_source.own", name=name, hint=suggest(name, own) if own else "")
    with editing_settings(context) as document:
        _drop(document["shops"], site)
        if not document["shops"]:
            del document["shops"]
    return schema.Change(code="removed", message=say("shop_removed", context.language, name=site))


def _drop(shops: Any, site: str) -> None:
    for at in reversed([at for at, one in enumerate(shops) if site_of(one["url"]) == site]):
        del shops[at]
