"""What a source is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from weighup.formats.offer_cells import listed_condition
from weighup.messages import Message
from weighup.products.evidence import Evidence
from weighup.products.offers import Coupon, Identity, Offer
from weighup.products.sources import Attempt, Source
from weighup.rules.offers.relevance import fit_of, without_options
from weighup.schemas.source_settings import McpMapping
from weighup.sources.net.web import Session, Web
from weighup.values.links import clean_link
from weighup.values.money import Money
from weighup.values.places import Place
from weighup.values.text import shorten

FIRST_READER = "weighup"


@dataclass(frozen=True, slots=True)
class Buyer:
    """All that a shop or a service is ever told."""

    place: Place
    postcode: str | None = None
    product: str | None = None
    conditions: tuple[str, ...] = ("new",)
    quantity: int = 1
    need_by: date | None = None  # only to choose among a cart's deliveries


@dataclass(frozen=True, slots=True)
class Access:
    """What the owner has set up."""

    web: Web
    clock: Callable[[], datetime]
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    mappings: Mapping[str, McpMapping] = field(default_factory=dict, repr=False)
    profile: str | None = None  # the address of a UCP profile
    browser: str | None = None  # its program, or "off"
    attempted: Callable[[Attempt], None] = lambda attempt: None


@dataclass(frozen=True, slots=True)
class Visit:
    source: Source
    buyer: Buyer
    access: Access
    session: Session
    reader: str
    fallbacks: list[Message] = field(default_factory=list)
    learnt: dict[str, Any] = field(default_factory=dict)  # of the shop, such as its currency

    def fits(self, title: str, identity: Identity | None = None) -> bool:
        return not self.buyer.product or fit_of(self.buyer.product, title, identity) != "no"

    def wants(self, offer: Offer) -> bool:
        return self.fits(offer.title or "", offer.identity)

    def may_fit(self, title: str, identity: Identity | None = None) -> bool:
        """For a result of a search, whose variants may supply what its title lacks."""
        if self.fits(title, identity):
            return True
        fewer = without_options(self.buyer.product or "")
        return fewer != self.buyer.product and fit_of(fewer, title, identity) == "yes"

    def evidence(self, url: str | None) -> Evidence:
        return Evidence(
            "fetched" if self.reader == FIRST_READER else "reread",
            self.source.grade,
            self.access.clock(),
            self.reader if self.source.grade == "E1" else self.source.name,
            url and clean_link(url)[:2000],
            kept_hours=self.source.kept_hours,
        )

    def offer(self, retailer: str, title: str, sticker: Money, url: str | None, **terms: Any) -> Offer:
        options = (terms.get("identity") or Identity()).options
        usual: dict[str, Any] = {
            "channel": self.source.channel,
            "ships_from": self.source.ships_from,
            "condition": listed_condition(title, options),
        }
        stated = {name: value for name, value in terms.items() if value is not None}
        return Offer(
            shorten(retailer, 80), sticker, self.evidence(url), title=shorten(title, 300), **usual | stated
        )

    def following(self) -> "Visit":
        """For the page that a lead points to, which is the shop's own and under nobody's terms."""
        source = replace(self.source, grade="E1", kept_hours=None, channel=None)
        return replace(self, source=source, learnt={})


@contextmanager
def visiting(source: Source, buyer: Buyer, access: Access, reader: str = FIRST_READER) -> Iterator[Visit]:
    """With a client that has seen nothing yet."""
    own = source.address if source.origin in ("own", "service") else ""
    session = Session(access.web, own, is_fresh=reader != FIRST_READER)
    try:
        yield Visit(source, buyer, access, session, reader)
    finally:
        session.close()


@dataclass(frozen=True, slots=True)
class Cart:
    """What a throwaway cart showed. Tax is for one piece, as on an offer."""

    price: Money
    coupons: Sequence[Coupon] = ()
    shipping: Money | None = None
    tax: Money | None = None
    tax_included: bool | None = None
    fees: Money | None = None
    delivery_date: date | None = None
    delivers: bool | None = None


@dataclass(frozen=True, slots=True)
class Found:
    """An offer read at its source, and the ways back to it."""

    offer: Offer
    source: Source
    again: Callable[[Visit], Offer]
    cart: Callable[[Visit, Sequence[str]], Cart] | None = None
    notes: Sequence[Message] = ()


@dataclass(frozen=True, slots=True)
class Hit:
    """A result of a search. It is ranked only as `read` finds it."""

    id: str
    title: str
    read: Callable[[Visit], Sequence[Found]]
    lead: Offer | None = None  # as the search priced it
    price: Decimal | None = None  # where there is no lead: only to choose which results to read

    @property
    def identity(self) -> Identity | None:
        return self.lead.identity if self.lead else None
