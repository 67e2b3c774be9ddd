"""The last few results, whole, for `get_details`. To run a job again would ask every shop again."""

import secrets
import textwrap
from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from weighup.errors import BadInput, suggest
from weighup.mcp.briefs import DETAIL_LENGTH, MOST_BYTES, size
from weighup.mcp.tool import Call, Tool, arguments
from weighup.products.access import Token
from weighup.schemas.common import Model
from weighup.values.text import shorten

_KEPT = 32


class Details(Model):
    section: str
    items: list[Any] = Field(description="A list's entries, or a text's parts, from `offset`.")
    total: int
    next_offset: int | None


def _entries(value: Any, steps: Sequence[str]) -> list[Any]:
    """At the end of a path, in which `*` is every entry of a list, as `omitted` has it."""
    if not steps:
        if isinstance(value, str):
            return textwrap.wrap(value, DETAIL_LENGTH, break_on_hyphens=False)
        return value if isinstance(value, list) else [value]
    step, *rest = steps
    if step == "*" and isinstance(value, list):
        return [entry for one in value for entry in _entries(one, rest)]
    parts = {str(at): one for at, one in enumerate(value)} if isinstance(value, list) else value
    if not isinstance(parts, dict) or step not in parts:
        hint = suggest(step, parts) if isinstance(parts, dict) else ""
        raise BadInput("unknown_section", name=shorten(step, 40), hint=hint)
    return _entries(parts[step], rest)


class Kept(NamedTuple):
    tool: Tool
    result: BaseModel


class Results:
    """Each token has its own."""

    def __init__(self) -> None:
        self._kept: dict[Token | None, OrderedDict[str, Kept]] = {}
        self._lock = Lock()

    def keep(self, tool: Tool, result: BaseModel, call: Call) -> str:
        """Under a name that no other caller could guess."""
        name = secrets.token_urlsafe(9)
        with self._lock:
            own = self._kept.setdefault(call.context.caller.token, OrderedDict())
            own[name] = Kept(tool, result)
            if len(own) > _KEPT:
                own.popitem(last=False)
        return name

    def find(self, name: str, call: Call) -> Kept:
        own = self._kept.get(call.context.caller.token, OrderedDict())
        if (found := own.get(name)) is None:
            raise BadInput("unknown_result", name=shorten(name, 40), count=_KEPT)
        return found

    def _details(self, asked: Any, call: Call) -> Details:
        whole = self.find(asked.result_id, call).result.model_dump(mode="json")
        entries = _entries(whole, [*filter(None, asked.section.removesuffix(".*").split("."))])
        items: list[Any] = []
        room = MOST_BYTES - 600
        for one in entries[asked.offset : None if asked.full else asked.offset + 50]:
            if (room := room - size(one) - 1) < 0 and items and not asked.full:
                break
            items.append(one)
        end = asked.offset + len(items)
        return Details(
            section=asked.section,
            items=items,
            total=len(entries),
            next_offset=end if end < len(entries) else None,
        )

    def tool(self) -> Tool:
        return Tool(
            "get_details",
            "Get more of a result",
            "Any part of an earlier result, with all its fields, a page at a time. Use it for what "
            "`omitted` lists, and for the workings: 'ranking.0.lines', 'sources', 'self_check', "
            "'confidence', 'comparison_matrix.cells'.",
            arguments(
                Model,
                "",
                result_id=(str, Field(description="From the earlier reply.")),
                section=(
                    str,
                    Field(
                        description="A field, or a path of fields and indexes joined by dots.", max_length=200
                    ),
                ),
                offset=(int, Field(0, ge=0, description="Where in a list to start.")),
            ),
            Details,
            self._details,
        )
