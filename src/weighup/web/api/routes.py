"""Reads an operation's arguments from a request, runs it, and replies with its result."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json, to_json
from starlette.requests import Request
from starlette.responses import Response

from weighup.errors import BadInput, WeighupError, suggest
from weighup.jobs.context import Context
from weighup.jobs.recommend.shop import load_policy
from weighup.mcp.tool import Call
from weighup.values.money import currency_code
from weighup.values.text import shorten
from weighup.web.api.openapi import BASE, description_of
from weighup.web.api.operations import OPERATIONS, Operation
from weighup.web.limits import FEED_BYTES, JSON_BYTES
from weighup.web.problems import Refusal
from weighup.web.routes import Route, Visit

_JSON = "application/json"
# The fields that hold weighup's own sentences, which may name a flag.
_SENTENCES = ("message", "not_checked", "but_actually", "question")


async def _operate(operation: Operation, visit: Visit) -> Response:
    with ExitStack() as stack:
        try:
            asked = await _arguments(operation, visit.request)
            upload = await _spooled(visit.request, stack) if operation.takes_file else None

            def job(context: Context) -> tuple[BaseModel, bytes]:
                call = Call(context, replace(visit.site.folders, is_barred=True), upload=upload)
                result = operation.tool.run(asked, call)
                return result, _reply(result, operation.reword)

            result, body = await visit.site.workers.run(operation.lane, job, visit.context)
        except ValidationError as error:
            raise operation.tool.fault(error) from None
    return Response(body, headers=_links(operation, asked, result, visit.request), media_type=_JSON)


async def _arguments(operation: Operation, request: Request) -> Any:
    given: dict[str, Any]
    if operation.method == "GET" or operation.takes_file:
        query = request.query_params
        lists = operation.tool.lists
        given = {name: query.getlist(name) if name in lists else query[name] or None for name in query}
        given |= request.path_params
    else:
        given = await _object(request)
    for name in given.keys() - {*operation.names}:
        hint = suggest(name, operation.names) if operation.names else ""
        raise BadInput("bad_field.argument", origin=operation.tool.name, field=shorten(name, 80), hint=hint)
    return operation.tool.checked(given | {"full": True})


async def _object(request: Request) -> dict[str, Any]:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != _JSON:
        raise Refusal(415, "bad_media_type", kind=_JSON)
    try:
        given = from_json((await request.body()).removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise BadInput("bad_body", reason=str(error)) from None
    if not isinstance(given, dict):
        raise BadInput("bad_body", reason=f"it is {'a list' if isinstance(given, list) else 'a bare value'}")
    return given


async def _spooled(request: Request, stack: ExitStack) -> Path:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise Refusal(415, "bad_media_type", kind="the file itself, and not a form")
    path = Path(stack.enter_context(TemporaryDirectory(prefix="weighup-"))) / "upload"
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
    return path


def _reply(result: BaseModel, reword: Callable[[str], str]) -> bytes:
    def reworded(value: Any, name: str) -> Any:
        if isinstance(value, dict):
            return {key: reworded(one, key) for key, one in value.items()}
        if isinstance(value, list):
            return [reworded(one, name) for one in value]
        return reword(value) if isinstance(value, str) and name in _SENTENCES else value

    body = result.model_dump_json().encode()
    return to_json(reworded(from_json(body), "")) if b"--" in body or b"weighup " in body else body


def _links(operation: Operation, asked: Any, result: Any, request: Request) -> dict[str, str]:
    if operation.deepest is None:
        return {}
    reach = min(result.total, operation.deepest // asked.limit * asked.limit)
    has_next = asked.page * asked.limit < reach
    pages = {"prev": asked.page - 1, "next": asked.page + 1 if has_next else None}
    others = [one for one in request.query_params.multi_items() if one[0] != "page"]
    links = [
        f'<{BASE}{operation.path}?{urlencode([*others, ("page", page)])}>; rel="{name}"'
        for name, page in pages.items()
        if page
    ]
    return {"Link": ", ".join(links)} if links else {}


async def _description(visit: Visit) -> Response:
    permissions = visit.context.caller.permissions if visit.is_admitted else None
    description = description_of(visit.site.hosts.origin(visit.request), permissions)
    return Response(to_json(description), media_type=_JSON)


async def _health(_: Visit) -> Response:
    return Response(to_json({"status": "ok"}), media_type=_JSON)


async def _ready(visit: Visit) -> Response:
    def check(context: Context) -> None:
        load_policy(context)
        if context.settings.currency:
            currency_code(context.settings.currency)
        with context.state(), context.catalog() as catalog, catalog.view(context.seconds):
            pass

    try:
        await visit.site.workers.run("probe", check, visit.site.load())
    except WeighupError as error:
        key = visit.context.discreet(error).message.key
        raise Refusal(503, key if key.startswith("unavailable") else "unavailable") from error
    return await _health(visit)


ROUTES = [
    *(
        Route(
            one.method,
            BASE + one.path,
            one.tool.permission,
            partial(_operate, one),
            reword=one.reword,
            body_bytes=FEED_BYTES if one.takes_file else JSON_BYTES,
        )
        for one in OPERATIONS
    ),
    Route("GET", f"{BASE}/openapi.json", None, _description),
    Route("GET", f"{BASE}/health", None, _health, is_probe=True),
    Route("GET", f"{BASE}/ready", None, _ready, is_probe=True),
]
