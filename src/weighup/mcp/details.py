"""The last few results, whole, for `get_details`. To run a job again would ask every shop again."""

import json
import secrets
import textwrap
from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock
from typing import Any

from pydantic import BaseModel, Field

from weighup.errors import BadInput, suggest
from weighup.mcp.briefs import DETAIL_LENGTH, MOST_BYTES, size
from weighup.mcp.tool import Call, Tool, arguments
from weighup.products.access import Token
from weighup.schemas.common import Model
from weighup.values.text import shorten

_KEPT = 32


class Details(Model):
    tool: str = Field(description="Whose result it is.")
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


class Results:
    """Each token has its own. Where there are several servers, the next call may go to another."""

    def __init__(self) -> None:
        self._kept: dict[Token | None, OrderedDict[str, tuple[str, BaseModel]]] = {}
        self._lock = Lock()

    def keep(self, tool: Tool, result: BaseModel, call: Call, is_of_shops: bool) -> str:
        """Under a name that no other caller could guess. What shops answered may not be stored."""
        if call.context.settings.database_url and not is_of_shops:
            with call.context.desk("") as desk:
                return desk.put("result", tool.name, result.model_dump_json().encode())
        name = secrets.token_urlsafe(9)
        with self._lock:
            own = self._kept.setdefault(call.context.caller.token, OrderedDict())
            own[name] = tool.name, result
            if len(own) > _KEPT:
                own.popitem(last=False)
        return name

    def find(self, name: str, call: Call) -> tuple[str, Any]:
        """The name of its tool, and its JSON."""
        if found := self._kept.get(call.context.caller.token, OrderedDict()).get(name):
            return found[0], found[1].model_dump(mode="json")
        if call.context.settings.database_url:
            with call.context.desk("") as desk:
                if (paper := desk.paper(name)) and (content := desk.content(name)):
                    return paper.name, json.loads(content)
        raise BadInput("unknown_result", name=shorten(name, 40), count=_KEPT)

    def _details(self, asked: Any, call: Call) -> Details:
        tool, whole = self.find(asked.result_id, call)
        entries = _entries(whole, [*filter(None, asked.section.removesuffix(".*").split("."))])
        items: list[Any] = []
        room = MOST_BYTES - 600
        for one in entries[asked.offset : None if asked.full else asked.offset + 50]:
            if (room := room - size(one) - 1) < 0 and items and not asked.full:
                break
            items.append(one)
        end = asked.offset + len(items)
        return Details(
            tool=tool,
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
