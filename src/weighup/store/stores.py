"""Where a user's data is: in the data folder, or in PostgreSQL and OpenSearch."""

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
