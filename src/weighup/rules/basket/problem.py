"""A basket as bare figures. Money is in the minor units of the buyer's currency."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from weighup.products.promotions import LAYERS, Layer

# How many pieces to buy of each option, by its index.
Plan = Mapping[int, int]


@dataclass(frozen=True, slots=True)
class Option:
    """One way to buy one piece of an item."""

    item: int | None  # None for a filler, which need not be bought
    parcel: int
    price: int
    # The price before it was rounded. Three at €10 reach a threshold of €30 in any currency.
    worth: Fraction
    most: int = 1
    tax: Fraction = Fraction(0)
    shipping_tax: Fraction = Fraction(0)
    duty: int = 0
    fees: int = 0
    carriage: int = 0  # where shipping is charged by the piece


@dataclass(frozen=True, slots=True)
class Parcel:
    """What an order ships on the same terms. Its threshold is tested on the whole order."""

    order: int
    fee: int | None = 0
    free_from: Fraction | None = None
    handling: int = 0


@dataclass(frozen=True, slots=True)
class Deal:
    """A promotion, and the options that count towards it."""

    layer: Layer
    group: int  # of which only the largest applies
    scope: frozenset[int]
    amount: int = 0
    share: Fraction | None = None  # in place of an amount
    step: Fraction = Fraction(0)  # the threshold
    counts_pieces: bool = False  # towards it, and not money
    repeats: bool = False
    cap: int | None = None

    def times(self, reached: Fraction | int) -> int:
        return int(reached // self.step) if self.repeats and self.step else int(reached >= self.step)


@dataclass(frozen=True, slots=True)
class Problem:
    quantities: Sequence[int]
    options: Sequence[Option]
    parcels: Sequence[Parcel]
    deals: Sequence[Deal]
    is_parallel: bool

    def order_of(self, option: int) -> int:
        return self.parcels[self.options[option].parcel].order

    def groups(self, layer: Layer) -> Iterator[list[int]]:
        """Fixed amounts before shares: that is the smaller saving, where a cart's own order is not known."""
        own = sorted((one.group, at) for at, one in enumerate(self.deals) if one.layer == layer)
        groups = [[at for _, at in members] for _, members in groupby(own, lambda pair: pair[0])]
        yield from sorted(groups, key=lambda group: any(self.deals[at].share for at in group))

    def lowers_thresholds(self, layer: Layer) -> bool:
        """Whether the later layers are tested on what this one leaves."""
        return layer == LAYERS[0] or not self.is_parallel


def half_up(amount: Fraction | int) -> int:
    return (2 * amount + 1) // 2
