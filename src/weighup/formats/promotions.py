"""Reads promotions as shops write them: 满300减30, 跨店每满300减50, "$15 off $75 + 10% student"."""

import re
from collections import Counter
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from weighup.formats.offer_cells import Amounts, flag
from weighup.formats.promotion_clauses import Clause, is_sound, read_clause, speaks_of_a_saving
from weighup.products.offers import Percent
from weighup.products.promotions import Kind, Layer, Promotion
from weighup.values.text import is_blank, plain, shorten

_LONGEST = 500
_STACKED = re.compile(
    r"""\ \+\  | \ plus\ (?!会员) | (?<!可)(?<!不)叠加(?=[^\s)用使])
    | (?<=[\d元折邮券件价%)f])\+(?=[^\s,;)])     # but not that of "$50+" """,
    re.VERBOSE | re.IGNORECASE,
)
_CLAUSE = re.compile(
    r""",\  | ; | 。 | \ [/|]\  | (?<=\d)/(?=\d+[减-]|每?满)
    | (\ or\ (?!more)|或者?)                     # kept, since it makes what follows an alternative
    | \ and\ (?!get|save|receive|take)
    | (?<=[\d元折邮])(?<!双11)(?<!双12)(?<!618)\ ?(?=(?:跨店|店铺|平台)?每?满|\d+件(?<=\D\d件))  # tiers
    | (?<=\d)\ (?=\d+[减-]\d)""",
    re.VERBOSE | re.IGNORECASE,
)


class Terms(NamedTuple):
    promotions: list[Promotion]
    unread: list[str]


@dataclass(frozen=True, slots=True)
class _Said:
    wording: str
    clause: Clause | None
    is_alternative: bool


def read_promotions(text: str, amounts: Amounts) -> Terms:
    """Those joined by "+" stack. Others of one kind, such as tiers, are alternatives."""
    text = re.sub(r"([减-]\d+),(?=\d+[减-])|,(?=[^\d ])", r"\1, ", plain(text))
    text = re.sub(r"(?i)(\b(?:buy|nimm) \w+\+?(?: or more)?),", r"\1", text)
    if is_blank(text) or flag(text) is False:
        return Terms([], [])
    if len(text) > _LONGEST:
        return Terms([], [text])
    promotions: list[Promotion] = []
    unread = []
    earlier: Counter[tuple[Layer | None, Kind]] = Counter()
    for part in filter(None, map(str.strip, _STACKED.split(text))):
        own: list[Promotion] = []
        for said in _promises(part, amounts):
            if said.clause and "gift" in said.clause.roles and is_sound(said.clause):
                own.append(_promotion(said, said.clause, own[-1] if own else None))
            else:
                unread.append(said.wording)
        promotions += [replace(one, stack=earlier[one.layer, one.kind]) for one in own]
        earlier.update({(one.layer, one.kind) for one in own})
    return Terms(promotions, unread)


def _promises(part: str, amounts: Amounts) -> list[_Said]:
    """Clauses join until a role comes again, as in "Spend $50, get $10 off, max $20"."""
    pieces = _CLAUSE.split(part)
    found: list[_Said] = []
    for text, joint in zip(pieces[::2], [None, *pieces[1::2]], strict=True):
        if not (text := text.strip(" ,")):
            continue
        clause, last = read_clause(text, amounts), found[-1] if found else None
        if last and last.clause and clause and not (joint or last.clause.roles & clause.roles):
            joined = {
                one.name: getattr(last.clause, one.name) or getattr(clause, one.name)
                for one in fields(Clause)
            }
            found[-1] = replace(last, wording=f"{last.wording}, {text}", clause=Clause(**joined))
        elif last and not joint and (_is_condition(clause, text) or _is_condition(last.clause, last.wording)):
            found[-1] = replace(last, wording=f"{last.wording}, {text}", clause=None)
        else:
            found.append(_Said(text, clause, bool(joint)))
    return found


def _is_condition(clause: Clause | None, wording: str) -> bool:
    """Not understood, and no saving of its own. So it may limit the one beside it."""
    return clause is None and not speaks_of_a_saving(wording)


def _promotion(said: _Said, clause: Clause, previous: Promotion | None) -> Promotion:
    """A tier, or an alternative, is of the layer and kind of the one before it."""
    form: Kind = "share" if isinstance(clause.saving, Percent) else "every" if clause.repeats else "amount"
    kind: Kind = "shipping" if clause.ships_free else "coupon" if clause.is_coupon else form
    own = Promotion(
        shorten(said.wording, 80),
        clause.saving,
        "failed" if clause.is_expired else "unverified",
        clause.minimum,
        stacks=not clause.is_alone,
        cap=clause.cap,
        repeats=clause.repeats,
        layer=clause.layer,
        kind=kind,
        pieces=clause.pieces,
        cheap_pieces=clause.cheap_pieces,
        campaign=clause.campaign,
    )
    if previous is None or "shipping" in (kind, previous.kind):
        return own
    is_alike = (type(previous.saving), previous.repeats) == (type(own.saving), own.repeats)
    is_tier = is_alike and "threshold" in clause.roles and not clause.layer and kind in (form, previous.kind)
    if not (is_tier or said.is_alternative):
        return own
    return replace(
        own, layer=own.layer or previous.layer, kind=previous.kind, campaign=own.campaign or previous.campaign
    )
