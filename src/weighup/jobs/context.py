"""What a job needs beyond its request, resolved once: flag, environment, settings.toml, default."""

import os
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from weighup.errors import BadInput, Forbidden, WeighupError
from weighup.formats.decoding import decode
from weighup.messages import message
from weighup.products.access import Caller, Permission
from weighup.products.attributes import Vocabulary, built_in, extend
from weighup.schemas.common import AttributeChanges, Model, validate
from weighup.schemas.source_settings import Address, KeyName, McpMapping, ServiceName, Shop
from weighup.store.files import replace_files
from weighup.store.stores import Cluster, Stores

if TYPE_CHECKING:
    from weighup.products.sources import Attempt
    from weighup.store.catalog import Catalog, Progress
    from weighup.store.desk import Desk
    from weighup.store.state import State

Language = Literal["en", "zh", "ru"]

_IN_ENVIRONMENT = (
    "currency",
    "region",
    "ship_to",
    "language",
    "details_url",
    "model_url",
    "model",
    "database_url",
    "search_url",
)


class Settings(Model):
    currency: str | None = None
    region: str | None = None
    ship_to: str | None = None
    language: Language = "en"
    memberships: list[str] = []
    frankfurter_url: str = "https://api.frankfurter.dev"
    exchangerate_url: str = "https://open.er-api.com"
    database_url: Annotated[str, Field(pattern=r"^postgres(ql)?://")] | None = Field(default=None, repr=False)
    search_url: Annotated[str, Field(pattern=r"^https?://(.*@)?[^/?#\s]+(/[\w-]*)?$")] | None = Field(
        default=None, repr=False
    )
    details_url: Annotated[str, Field(pattern=r"^https?://.*\{id\}")] | None = None
    model_url: Annotated[str, Field(pattern=r"^https?://.")] | None = None
    model: str | None = None
    accounts: list[str] = []
    keys: dict[KeyName, str] = Field(default={}, repr=False)
    addresses: dict[ServiceName, Address] = {}
    shops: list[Shop] = []
    mcp: dict[str, McpMapping] = {}
    skip: list[str] = []
    allow_hosts: list[str] = []
    allow_folders: list[str] = []
    ucp_profile: Address | None = None
    browser: str | None = None
    timeout: float = Field(default=10, gt=0, le=120)
    presets: dict[str, dict[str, Annotated[float, Field(ge=0, le=1e12)]]] = {}
    attributes: dict[str, AttributeChanges] = {}


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    now: datetime
    home: Path
    offline: bool = False
    language: str = "en"
    progress: "Progress" = lambda stage, done, total: None
    attempted: "Callable[[Attempt], None]" = lambda attempt: None  # as a source is asked, and as it answers
    project: Path = Path()  # the folder that `decide` reads and writes
    policy_file: Path | None = None  # instead of policy.toml in the data folder
    is_local: bool = False  # the request was typed by the owner, who may name a private host
    kept_open: "Catalog | None" = None  # by a caller that runs many jobs
    caller: Caller = Caller()  # noqa: RUF009 (it is frozen)

    def may(self, permission: Permission) -> bool:
        return permission in self.caller.permissions

    def require(self, permission: Permission) -> None:
        if not self.may(permission):
            raise Forbidden("forbidden", role=self.caller.role, what=message(f"permission.{permission}"))

    def discreet(self, error: WeighupError) -> WeighupError:
        """A fault in the data folder is not the caller's, and only the owner is told what it is."""
        if error.message.key in ("store_failed.cluster", "index_failed.cluster") and not self.may("files"):
            return WeighupError(
                "unavailable.database" if error.code == "store_failed" else "unavailable.index"
            )
        places = (error.message.params.get(name) for name in ("file", "folder", "origin"))
        if not any(
            isinstance(one, str) and (Path(one).is_relative_to(self.home) or Path(one) == self.policy_file)
            for one in places
        ):
            return error
        return (
            WeighupError("unavailable.owner", why=error.message)
            if self.may("files")
            else WeighupError("unavailable")
        )

    @property
    def stores(self) -> Stores:
        database, search = self.settings.database_url, self.settings.search_url
        if bool(database) != bool(search):
            raise WeighupError("cluster_half_set", missing="search_url" if database else "database_url")
        return Cluster(database, search) if database and search else self.home

    @property
    def has_state(self) -> bool:
        from weighup.store.state import has_state

        return has_state(self.stores)

    @property
    def seconds(self) -> int:
        return int(self.now.timestamp())

    def vocabulary(self, extra: Mapping[str, AttributeChanges] | None = None) -> Vocabulary:
        vocabulary = built_in()
        for name, changes in (*self.settings.attributes.items(), *(extra or {}).items()):
            vocabulary = extend(vocabulary, name, changes.model_dump(exclude_defaults=True))
        return vocabulary

    @contextmanager
    def catalog(self, create: bool = False) -> Iterator["Catalog"]:
        from weighup.store.catalog import open_catalog

        kept = self.kept_open
        opened = (
            nullcontext(kept) if kept and kept.exists else open_catalog(self.stores, self.progress, create)
        )
        with opened as catalog, catalog.failures_named():
            yield catalog

    def state(self) -> AbstractContextManager["State"]:
        from weighup.store.state import open_state

        return open_state(self.stores)

    @contextmanager
    def desk(self, cookie: str) -> Iterator["Desk"]:
        with self.state() as state:
            yield state.desk(cookie, self.caller.token.number if self.caller.token else 0)


def load_context(
    *,
    as_of: str | None = None,
    offline: bool = False,
    language: str | None = None,
    home: Path | None = None,
    policy_file: Path | None = None,
) -> Context:
    home = home or data_folder()
    settings = validate(Settings, read_toml(home / "settings.toml"), str(home / "settings.toml"))
    if given := {
        name: text for name in _IN_ENVIRONMENT if (text := os.environ.get(f"WEIGHUP_{name.upper()}"))
    }:
        settings = validate(Settings, settings.model_dump(exclude_unset=True) | given, "WEIGHUP_*")
    offline = offline or os.environ.get("WEIGHUP_OFFLINE", "").lower() not in ("", "0", "false", "no")
    # Only `decide` speaks Russian, and it chooses its language itself.
    spoken = language or ("en" if settings.language == "ru" else settings.language)
    return Context(settings, _clock(as_of), home, offline, spoken, policy_file=policy_file)


def remember(context: Context, name: str, value: str) -> None:
    with editing_settings(context) as document:
        document[name] = value


@contextmanager
def editing_settings(context: Context) -> Iterator[Any]:
    """The user's comments and layout stay as they are."""
    import tomlkit

    path = context.home / "settings.toml"
    try:
        document = tomlkit.parse(decode(path.read_bytes(), str(path))[0] if path.exists() else "")
        yield document
        # It may come to hold keys.
        replace_files({path: [tomlkit.dumps(document).encode()]}, 0o666 if path.exists() else 0o600)
    except OSError as error:
        raise WeighupError("write_failed", file=str(path), reason=error.strerror) from None


def data_folder() -> Path:
    if home := os.environ.get("WEIGHUP_HOME"):
        return Path(os.path.expanduser(home))  # noqa: PTH111 (Path's raises on an unknown user)
    from platformdirs import user_data_path

    return user_data_path("weighup", appauthor=False)


def read_toml(path: Path) -> dict[str, Any]:
    """A file in the data folder, which need not exist."""
    try:
        return parse_toml(path.read_bytes(), str(path))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise BadInput("unreadable_file", file=str(path), reason=error.strerror) from None


def parse_toml(content: bytes | str, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(content if isinstance(content, str) else decode(content, file)[0])
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput("bad_settings", file=file, reason=str(error)) from None


def _clock(as_of: str | None) -> datetime:
    if as_of is None:
        return datetime.now(UTC)
    try:
        moment = datetime.fromisoformat(as_of)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise BadInput("bad_time", text=as_of) from None
