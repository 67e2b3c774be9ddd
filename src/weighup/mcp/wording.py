"""A message names the command line's flags. To an agent it must name the tool's arguments."""

import re
from collections.abc import Callable, Collection

_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*)(?: ('[^']*=[^']*'|[^\s']+=[^\s,;]*[^\s,;.]|free\b))?")
# Where the argument is not simply the flag with underscores, the first of these that the tool has.
_ARGUMENTS = {
    "add": ("changes",),
    "remove": ("changes",),
    "prefer": ("changes",),
    "weights": ("weights", "changes"),
    "condition": ("conditions",),
    "direction": ("directions",),
    "from": ("products", "path"),
    "member": ("memberships",),
    "offers": ("offers",),
    "order": ("attributes",),
    "promo": ("promotions",),
    "quantity": ("quantities", "quantity"),
    "rate": ("rates",),
    "refundable": ("refundable_only",),
    "set": ("corrections",),
    "shop": ("shops",),
    "tested": ("tested_promotions",),
    "yes": ("summaries_confirmed",),
}
_PHRASES = {"no-car": "car=false", "choose": "record_choice", "explain": "get_details"}
_LISTS = ("promotions", "tested_promotions")


def rewording(arguments: Collection[str], lists: Collection[str] = _LISTS) -> Callable[[str], str]:
    """`lists` take a flag's NAME=VALUE as it is, where the others take an object.

    >>> rewording(["rates", "ship_to"])("Add --ship-to, or --rate EUR=1.10.")
    'Add ship_to, or rates {"EUR": "1.10"}.'
    """

    def argument(found: re.Match[str]) -> str:
        flag, value = found[1], (found[2] or "").strip("'")
        name = next(
            (one for one in (*_ARGUMENTS.get(flag, ()), flag.replace("-", "_")) if one in arguments), None
        )
        if name is None:
            return _PHRASES.get(flag, found[0])
        key, sign, rest = value.rpartition("=")
        if name == "attributes" and sign:
            return f'attributes {{"{key}": {{"order": ["BEST", "NEXT"]}}}}'
        if not value or name == "changes":
            return name
        return f'{name} ["{value}"]' if name in lists or not sign else f'{name} {{"{key}": "{rest}"}}'

    return lambda text: _FLAG.sub(argument, text) if "--" in text else text
