"""A promotion as a shop states it. Which goods it covers is said beside it."""

from dataclasses import dataclass, fields
from typing import Literal, get_args

from weighup.products.offers import Coupon

# In the order in which they apply.
Layer = Literal["item", "shop", "cross_shop", "payment"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
# Of those of one kind and layer on the same goods, only one applies. A cart takes one coupon at a time.
Kind = Literal["amount", "every", "share", "coupon", "shipping"]


@dataclass(frozen=True, slots=True)
class Promotion(Coupon):
    """`code` is its wording."""

    layer: Layer | None = None  # where its words say so
    kind: Kind = "coupon"
    stack: int = 0  # those of one kind that are said to stack differ in this
    pieces: int | None = None  # a threshold, in place of a minimum
    cheap_pieces: int | None = None  # of every `pieces` of one item, those that the saving is on
    campaign: str = ""  # two campaigns never pool, however alike their terms


@dataclass(frozen=True, slots=True)
class Grant:
    """A promotion on everything in some shops, and not on one row."""

    promotion: Promotion
    shops: tuple[str, ...] = ()  # as they were named; none for all


def as_promotion(place: int, coupon: Coupon) -> Promotion:
    """Two codes that each worked alone prove nothing about the two together, so they do not stack."""
    if isinstance(coupon, Promotion):
        return coupon
    terms = {field.name: getattr(coupon, field.name) for field in fields(Coupon)}
    return Promotion(**terms, layer="shop", stack=place if coupon.stacks else 0)
