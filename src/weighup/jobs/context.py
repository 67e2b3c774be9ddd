"""What a job needs beyond its request, resolved once: flag, environment, settings.toml, default."""

import os
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field

from weighup.errors import BadInput
from weighup.formats.decoding import decode
from weighup.schemas.common import AttributeChanges, Model, validate


class Settings(Model):
    currency: str | None = None
    region: str | None = None
    presets: dict[str, dict[str, Annotated[float, Field(ge=0, le=1e12)]]] = {}
    attributes: dict[str, AttributeChanges] = {}


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    now: datetime
    offline: bool = False
    language: str = "en"


def load_context(*, as_of: str | None = None, offline: bool = False) -> Context:
    settings = _read_settings(data_folder() / "settings.toml")
    given = {
        name: value for name in ("currency", "region") if (value := os.environ.get(f"WEIGHUP_{name.upper()}"))
    }
    offline = offline or os.environ.get("WEIGHUP_OFFLINE", "").lower() not in ("", "0", "false", "no")
    return Context(settings.model_copy(update=given), _clock(as_of), offline)


def data_folder() -> Path:
    if home := os.environ.get("WEIGHUP_HOME"):
        return Path(os.path.expanduser(home))  # noqa: PTH111 (Path's raises on an unknown user)
    from platformdirs import user_data_path

    return user_data_path("weighup", appauthor=False)


def _read_settings(path: Path) -> Settings:
    try:
        text, _ = decode(path.read_bytes(), str(path))
        return validate(Settings, tomllib.loads(text), str(path))
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise BadInput("unreadable_file", file=str(path), reason=error.strerror) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput("bad_settings", file=str(path), reason=str(error)) from None


def _clock(as_of: str | None) -> datetime:
    if as_of is None:
        return datetime.now(UTC)
    try:
        moment = datetime.fromisoformat(as_of)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise BadInput("bad_time", text=as_of) from None
