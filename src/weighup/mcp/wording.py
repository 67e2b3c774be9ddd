"""A message speaks of flags, commands and files. To an agent it must speak of the tool's arguments."""

import re
from collections.abc import Callable, Collection

from weighup.render.flags import without_flags

_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z-]*)(?: ('[^']*=[^']*'|[^\s']+=[^\s,;]*[^\s,;.]|free\b))?")
# Where the argument is not simply the flag with underscores, the first of these that the tool has.
_ARGUMENTS = {
    "add": ("changes",),
    "remove": ("changes",),
    "prefer": ("changes",),
    "weights": ("weights", "changes"),
    "condition": ("conditions",),
    "direction": ("directions",),
    "facet": ("facets",),
    "from": ("products", "path"),
    "member": ("memberships",),
    "order": ("attributes",),
    "promo": ("promotions",),
    "quantity": ("quantities", "quantity"),
    "rate": ("rates",),
    "set": ("corrections",),
    "shop": ("shops",),
    "tested": ("tested_promotions",),
    "yes": ("summaries_confirmed",),
}
_OTHER_FLAGS = {"no-car": "car=false", "choose": "record_choice", "explain": "get_details"}
# Each pattern, and what an agent is told in its place. They apply in this order, before the flags.
PHRASES = {
    r"run `weighup stay [^`]*`": "call rank_stays",
    r"Save or paste (Booking.*) give that to `weighup stay`": r"Take the text of \1 give that to rank_stays",
    r"to `weighup offers`": "to rank_offers",
    r"weighup offers 'BRAND MODEL' --shop ADDRESS": "give query",
    r"with weighup search": "with search_product",
    r"(with|it to) weighup decide": r"\1 draft_decision",
    r"give that file to weighup decide": "give that file as path",
    r"Put scores in the workbook or the file, run this at a terminal.*": "Give each prototype its scores.",
    r"Give it like --add '(.*)=20'": r'Give it in changes, as criteria [{"name": "\1", "weight": 20}]',
    r"with --only '[^']*'": "by listing their names in only",
    r"Leave out --offline, or unset WEIGHUP_OFFLINE": "Hand in what you read, with no query or address",
    r"Name a product, or give addresses, saved pages, or a file with": "Give query, paths, or offers with",
    r"Give a file with an item": "Give offers with an item",
    r"Give a file of quotes": "Give quotes",
    r"save the page under a new name, and give both files": "and give both reads",
    r"with:? (weighup (?:import|feeds)\b)": r"by having the owner run \1",
    r"Give a sheet with --from FILE \(- for stdin\)": "Give products or a path",
    r" Give them in a file, or run weighup decide at a terminal\.": "",
    r" Fixed bounds \(--bounds\) prevent this.*": "",
    r"as in: weighup recommend": "in text, such as",
    r"^`offers` is": "rank_offers is",
}
_PHRASES = [(re.compile(pattern), said) for pattern, said in PHRASES.items()]
_ANY_PHRASE = re.compile("|".join(PHRASES))
_NEXT_ENTRY = re.compile(r'(")\} (?:rates|map) \{')


def rewording(arguments: Collection[str], lists: Collection[str] = ()) -> Callable[[str], str]:
    """`lists` take a flag's NAME=VALUE as it is, where the others take an object.

    >>> rewording(["rates"])("Add --rate EUR=1.10. It is assumed; --decimal settles it.")
    'Add rates {"EUR": "1.10"}. It is assumed.'
    """

    def argument(found: re.Match[str]) -> str:
        flag, value = found[1], (found[2] or "").strip("'")
        name = next(
            (one for one in (*_ARGUMENTS.get(flag, ()), flag.replace("-", "_")) if one in arguments), None
        )
        if name is None:
            return _OTHER_FLAGS.get(flag, found[0])
        key, sign, rest = value.rpartition("=")
        if name == "attributes" and sign:
            return f'attributes {{"{key}": {{"order": ["BEST", "NEXT"]}}}}'
        if not value or name == "changes":
            return name
        return f'{name} ["{value}"]' if name in lists or not sign else f'{name} {{"{key}": "{rest}"}}'

    def reworded(text: str) -> str:
        if _ANY_PHRASE.search(text):
            for pattern, said in _PHRASES:
                text = pattern.sub(said, text)
        if "--" not in text:
            return text
        text = _NEXT_ENTRY.sub(r"\1, ", _FLAG.sub(argument, text))
        return without_flags(text)

    return reworded
