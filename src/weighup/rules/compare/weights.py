"""How much each criterion counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from weighup.errors import BadInput
from weighup.messages import Message, message
from weighup.products.columns import Column
from weighup.products.matrix import AttributeMatrix
from weighup.rules.compare.criteria import GROUPS, Criterion, named_criteria, other_criteria, resolve

Weights = Mapping[str, float]
_Shares = dict[Column, float]

_PRIORITIES = ("high", "medium", "low")


@dataclass(frozen=True, slots=True)
class Wishes:
    """What the caller said about criteria and weights."""

    criteria: Sequence[str]
    weights: Weights
    preset: Weights
    preset_named: bool

    def __post_init__(self) -> None:
        for name, weight in self.weights.items():
            if weight < 0:
                raise BadInput("bad_weight.negative", name=name)
        if self.weights and not (
            any(self.weights.values()) or self.uses_preset or self.criteria[len(self.weights) :]
        ):
            raise BadInput("bad_weight.all_zero")

    @property
    def uses_preset(self) -> bool:
        """Weights that total under 1 leave the rest to a preset. One weight alone can mean nothing else."""
        is_open = self.preset_named or (not self.criteria and len(self.weights) < 2)
        return is_open and sum(self.weights.values()) < 1

    def involve_price(self, matrix: AttributeMatrix) -> bool:
        names = self.criteria or (() if self.uses_preset else list(self.weights))
        return not names or any(
            one.attribute.name == "price" for name in names for one in resolve(name, matrix)
        )


def weigh(wishes: Wishes, matrix: AttributeMatrix) -> tuple[list[Criterion], list[Message]]:
    """Named criteria come in the caller's order; otherwise by weight, then priority."""
    named, notes = named_criteria(wishes.criteria or wishes.weights, matrix)
    others, other_notes = ([], []) if wishes.criteria else other_criteria(named, matrix)
    columns = {criterion.column for criterion in named}
    for name in wishes.weights if wishes.criteria else ():
        if (
            (weighted := resolve(name, matrix))
            and columns.isdisjoint(weighted)
            and any(one.known for one in weighted)
        ):
            raise BadInput("bad_weight.not_a_criterion", name=name)
    scorable = [one for one in (*named, *others) if one.not_scored is None]

    shares = _spread(wishes.weights, [one.column for one in scorable], matrix)
    rest = [one for one in scorable if one.column not in shares]
    if wishes.uses_preset:
        by_preset = _by_preset(wishes.preset, [one.column for one in rest], matrix)
        factor = (1 - sum(shares.values())) / (sum(by_preset.values()) or 1)
        shares |= {column: share * factor for column, share in by_preset.items()}
        notes += other_notes
    elif rest and wishes.criteria:
        left = [name for name in wishes.criteria if any(one.column in resolve(name, matrix) for one in rest)]
        each = _weight_for_the_rest(list(wishes.weights.values()), len(left))
        shares |= _spread(dict.fromkeys(left, each), [one.column for one in rest], matrix)
        notes += [message("weights_assumed", names=left, weight=each)] if wishes.weights else []
    elif rest:
        notes.append(message("only_weighted", labels=[one.label for one in rest[:6]]))

    total = sum(shares.values())
    criteria = [
        replace(one, weight=shares[one.column] / total)
        if shares.get(one.column)
        else replace(one, not_scored=one.not_scored or message("no_weight"))
        for one in (*named, *others)
    ]
    return criteria if wishes.criteria else sorted(criteria, key=_prominence), notes


def _prominence(criterion: Criterion) -> tuple[float, int, bool]:
    attribute = criterion.column.attribute
    return -round(criterion.weight, 9), _PRIORITIES.index(attribute.priority), attribute.name != "price"


def _spread(weights: Weights, scorable: Sequence[Column], matrix: AttributeMatrix) -> _Shares:
    """Each name's weight, shared equally among its columns. An attribute's outranks its group's."""
    resolved = {name: resolve(name, matrix) for name in weights}
    shares: _Shares = {}
    for name in sorted(weights, key=lambda name: len(resolved[name])):
        members = [column for column in resolved[name] if column in scorable and column not in shares]
        shares |= {column: weights[name] / len(members) for column in members}
    return shares


def _weight_for_the_rest(given: Sequence[float], count: int) -> float:
    """What remains of 1, or else half the smallest weight: to name a criterion is to care more for it."""
    return (1 - sum(given)) / count if sum(given) < 1 - 1e-9 else min(filter(None, given)) / 2


def _by_preset(preset: Weights, scorable: Sequence[Column], matrix: AttributeMatrix) -> _Shares:
    shares = _spread(
        {name: weight for name, weight in preset.items() if name not in GROUPS}, scorable, matrix
    )
    for group in GROUPS:
        members = [column for column in scorable if column.attribute.group == group and column not in shares]
        shares |= {column: preset.get(group, 0) / len(members) for column in members}
    return shares
