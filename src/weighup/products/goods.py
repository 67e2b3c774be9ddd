"""What a product is to a customs officer or a tax collector."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from weighup import data
from weighup.values.text import name_key


@dataclass(frozen=True, slots=True)
class Goods:
    name: str
    hts: str | None = None
    tax_class: str | None = None
    mail_band: str = "usual"


@lru_cache(maxsize=1024)
def goods_named(text: str) -> Goods | None:
    """For an everyday word or an HTS code. A word must match whole: a "laptop bag" is no laptop."""
    if re.fullmatch(r"\d{4}[\d. ]{0,10}", text.strip()):
        digits = re.sub(r"\D", "", text)
        known = next(
            (one for one in _by_name().values() if one.hts and digits.startswith(one.hts.replace(".", ""))),
            None,
        )
        tax_class = "clothing" if digits[:2] in ("61", "62", "64") else known.tax_class if known else None
        return Goods(text.strip(), digits, tax_class, known.mail_band if known else "usual")
    key = name_key(text)
    return _by_name().get(key) or _by_name().get(key.removesuffix("s"))


def goods_names() -> list[str]:
    return list(data.load("goods"))


@cache
def _by_name() -> dict[str, Goods]:
    return {
        name_key(word): Goods(name, row.get("hts"), row.get("class"), row.get("mail", "usual"))
        for name, row in data.load("goods").items()
        for word in (name, *data.items(row["names"]))
    }
