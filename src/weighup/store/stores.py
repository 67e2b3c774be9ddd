"""Where a user's data is: in the data folder, or in PostgreSQL and OpenSearch."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from weighup.errors import WeighupError
from weighup.store import migrations

if TYPE_CHECKING:
    from weighup.store.postgres import Postgres


@dataclass(frozen=True, slots=True)
class Cluster:
    database_url: str
    search_url: str

    def __post_init__(self) -> None:
        for name, url in (("database_url", self.database_url), ("search_url", self.search_url)):
            # Otherwise part of the password would be taken for the host, and quoted in an error.
            if not re.fullmatch(r"\w+://(?:[^/?#@\[\]]*@)?[^@]*", url):
                raise WeighupError("cluster_address", name=name)

    def __repr__(self) -> str:
        return "Cluster"  # either address may hold a password

    def database(self, part: str) -> "Postgres":
        try:
            from weighup.store.postgres import Postgres
        except ImportError:
            raise WeighupError("cluster_missing") from None
        db = Postgres(self.database_url, part)
        db.migrate(migrations.PARTS[part])
        return db


Stores = Path | Cluster
