"""The requests and results of `sources`."""

from typing import Literal

from pydantic import Field

from weighup.schemas.common import Model, Note

State = Literal[
    "connected", "failed", "needs_key", "needs_setup", "needs_person", "untested", "skipped", "unknown"
]


class SourcesRequest(Model):
    ship_to: str | None = None
    accounts: list[str] = []
    check: bool = Field(default=False, description="Ask each for its control word.")
    names: list[str] = []


class SourceState(Model):
    key: str
    name: str
    kind: str
    state: State
    evidence_grade: str | None
    regions: list[str]
    keys: list[str]
    kept_hours: int | None = Field(description="How long its prices are stored; null for two years.")
    last_verified: str | None
    last_tried: str | None
    message: str = Field(description="Why it failed, or how to set it up and what that costs.")


class SourcesResult(Model):
    region: str | None
    sources: list[SourceState]
    claude_servers: list[SourceState]
    warnings: list[Note]


class LogLine(Model):
    ts: str
    domain: str
    source: str
    outcome: str
    detail: str
    user_correction: str | None
    cause: str | None


class Change(Model):
    code: str
    message: str


class Recheck(Model):
    domain: str
    source: str
    priority: int
    events: int
    last_verified: str | None
    overdue: bool
    message: str


class Reliability(Model):
    source: str
    runs: int
    outcomes: dict[str, int]
    causes: dict[str, int]
    message: str


class RefreshResult(Model):
    recheck: list[Recheck]
    notes: list[Reliability] = Field(description="Safe to share.")
    warnings: list[Note]
