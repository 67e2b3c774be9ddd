"""Who may do what. Every route and tool names one permission of this table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

Role = Literal["shopper", "merchandiser", "SUPERUSER"]
Permission = Literal[
    "advice", "product_search", "live_shops", "catalog", "review", "history", "decide", "files"
]
# A policy may say who has these. The others keep the merchant's and the owner's data from a shopper.
Grantable = Literal["product_search", "live_shops"]

# Beside SUPERUSER, who has them all.
PERMISSIONS: Mapping[Permission, Collection[Role]] = {
    "advice": ("shopper", "merchandiser"),
    "product_search": (),
    "live_shops": ("merchandiser",),
    "catalog": ("merchandiser",),
    "review": ("merchandiser",),
    "history": (),
    "decide": (),
    "files": (),
}


@dataclass(frozen=True, slots=True)
class Token:
    """All that is known of one, which is not its secret."""

    number: int
    name: str
    role: Role
    made_at: int
    revoked_at: int | None


@dataclass(frozen=True, slots=True)
class Caller:
    """By default, the person at this machine."""

    role: Role = "SUPERUSER"
    permissions: frozenset[Permission] = frozenset(PERMISSIONS)
    token: Token | None = None


def caller_with(token: Token, policy: Mapping[Grantable, Collection[Role]]) -> Caller:
    table = dict[str, Collection[Role]]([*PERMISSIONS.items(), *policy.items()])
    held = (name for name in PERMISSIONS if token.role == "SUPERUSER" or token.role in table[name])
    return Caller(token.role, frozenset(held), token)
