"""Calls a `search_product(proname)` MCP tool, over stdio or streamable HTTP."""

import json
import logging
import os
import re
import shlex
import tempfile
from contextlib import AsyncExitStack
from typing import Any, TextIO, cast

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, TextContent

from weighup.errors import BadInput, WeighupError
from weighup.formats.records import DECODER
from weighup.values.text import shorten

SECONDS = 30.0
_TOOL = "search_product"
_NOT_FOUND = re.compile(r"(?<![\w.:/-])404(?![\w/-]|\.\d| ?(?:ms|s|sec\w*|bytes|times)\b)")


def is_address(server: str) -> bool:
    return server.lower().startswith(("http://", "https://"))


def search_product(server: str, name: str, term: str) -> list[Any]:
    """The reply's `data`. `server` is an address or a command line, and `name` stands for it in errors."""
    logging.getLogger("mcp").addHandler(logging.NullHandler())  # or it prints a traceback for each failure
    statuses: list[int] = []
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        try:
            result = anyio.run(_call, server, term, cast("TextIO", errors), statuses)
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, WeighupError):
                raise error from None
            if isinstance(error, MCPError) and error.error.code == 404:
                return []
            if isinstance(error, TimeoutError):
                raise WeighupError("source_failed.timeout", source=name) from None
            if statuses and statuses[-1] >= 400:
                key = "source_failed.token" if statuses[-1] in (401, 403) else "source_failed.status"
                raise WeighupError(key, source=name, status=statuses[-1]) from None
            errors.seek(0)
            last_words = errors.read(1_000_000).strip().rpartition("\n")[2]
            reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
            reason = shorten(f"{reason}; it said: {last_words}" if last_words else reason, 300)
            raise WeighupError("source_failed.server", source=name, reason=reason.rstrip(".")) from None
    if result is None:
        raise WeighupError("source_failed.tool", source=name)
    return _data(result, name)


async def _call(server: str, term: str, errors: TextIO, statuses: list[int]) -> CallToolResult | None:
    async def note(response: httpx2.Response) -> None:
        statuses.append(response.status_code)  # which the SDK's errors leave out

    with anyio.fail_after(SECONDS):
        async with AsyncExitStack() as stack:
            if is_address(server):
                token = os.environ.get("WEIGHUP_SERVER_TOKEN")
                http = httpx2.AsyncClient(
                    headers={"Authorization": f"Bearer {token}"} if token else {},
                    timeout=SECONDS,
                    event_hooks={"response": [note]},
                )
                transport = streamable_http_client(server, http_client=await stack.enter_async_context(http))
            else:
                transport = stdio_client(_command(server), errlog=errors)
            client = await stack.enter_async_context(Client(transport, validate_tool_results=False))
            listed = await client.list_tools()
            if listed.next_cursor is None and _TOOL not in (tool.name for tool in listed.tools):
                return None
            return await client.call_tool(_TOOL, {"proname": term})


def _command(line: str) -> StdioServerParameters:
    """Run without a shell, and with the user's environment, which is where such a server finds its keys."""
    try:
        program, *arguments = (word.strip('"') for word in shlex.split(line, posix=os.name != "nt"))
    except ValueError:
        raise BadInput("bad_server", text=shorten(line, 80)) from None
    return StdioServerParameters(command=program, args=arguments, env=dict(os.environ))


def _data(result: CallToolResult, name: str) -> list[Any]:
    text = "".join(block.text for block in result.content if isinstance(block, TextContent))
    if result.is_error:
        if _NOT_FOUND.search(text):
            return []
        raise WeighupError("source_failed.server", source=name, reason=shorten(text, 300).rstrip(".") or "?")
    reply = _decoded(json.dumps(result.structured_content) if result.structured_content else text)
    if isinstance(reply, dict) and [*reply] == ["result"]:  # how a server wraps what is no object
        reply = _decoded(reply["result"]) if isinstance(reply["result"], str) else reply["result"]
    if not isinstance(reply, dict):
        raise WeighupError("source_failed.fields", source=name)
    error = reply.get("error")
    status = error.get("status") if isinstance(error, dict) else None
    codes = [
        one.get(key)
        for one in (reply, error)
        if isinstance(one, dict)
        for key in ("status", "code", "statusCode", "status_code")
    ]
    if status in (True, "true") or "404" in codes or (isinstance(error, str) and _NOT_FOUND.search(error)):
        return []
    if error and not reply.get("data") and (status or not isinstance(error, dict) or "status" not in error):
        reason = error.get("message") or status or error if isinstance(error, dict) else error
        raise WeighupError("source_failed.server", source=name, reason=shorten(str(reason), 300).rstrip("."))
    failed = [
        code for code in codes if isinstance(code, str) and re.fullmatch(r"[45]\d\d|error|fail\w*", code)
    ]
    if not reply.get("data") and (failed or reply.get("success") is False):
        reason = str(reply.get("message") or next(iter(failed), "?"))
        raise WeighupError("source_failed.server", source=name, reason=shorten(reason, 300).rstrip("."))
    if not isinstance(data := reply.get("data"), list):
        raise WeighupError("source_failed.fields", source=name)
    return data


def _decoded(text: str) -> Any:
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
