"""The shops and servers that the settings name."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from weighup import data
from weighup.products.retailers import Channel
from weighup.schemas.common import Model

Address = Annotated[str, Field(pattern=r"^https?://[^/\s]", max_length=2000)]


def _one_of(known: Collection[str], name: str) -> str:
    if name not in known:
        raise ValueError(f"it should be one of {', '.join(known)}")
    return name


def _key_name(name: str) -> str:
    from weighup.products.sources import key_variables  # most runs need no sources

    return _one_of(key_variables(), name)


def _service_name(name: str) -> str:
    return _one_of([key for key, row in data.load("sources")["services"].items() if "address" in row], name)


KeyName = Annotated[str, AfterValidator(_key_name)]
ServiceName = Annotated[str, AfterValidator(_service_name)]


class Shop(Model):
    url: Address
    name: str | None = None
    platform: Literal["shopify", "woocommerce", "ucp"] | None = None
    search: Annotated[str, Field(pattern=r"^https?://.*\{query\}")] | None = None
    control: str | None = None
    channel: Channel | None = None
    ships_from: Annotated[str, Field(pattern=r"^[A-Z]{2}$")] | None = None
    regions: list[str] = []


class McpMapping(Model):
    command: str | None = Field(default=None, repr=False)
    url: Address | None = Field(default=None, repr=False)
    token_env: str | None = None
    env: dict[str, str] = Field(default={}, repr=False)
    role: Literal["offers", "web_search"] = "offers"
    regions: list[str] = []
    tool: str | None = None
    arguments: dict[str, Any] = {"query": "{query}"}
    then_tool: str | None = None
    then_arguments: dict[str, str] = Field(default={}, description="Each is a path in the first reply.")
    results: str = ""
    fields: dict[Literal["title", "price", "currency", "url", "retailer", "text"], str] = {}
    history_tool: str | None = None
    history_arguments: dict[str, Any] = {"url": "{url}"}
    history_fields: dict[str, str] = {}
