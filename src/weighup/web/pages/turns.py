"""Takes a page's turn. A browser with scripts is sent the progress, and then the same HTML as one without."""

import asyncio
import hmac
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse

from weighup.errors import BadInput, WeighupError
from weighup.jobs.context import Context
from weighup.messages import catalogue, say
from weighup.products.sources import Attempt
from weighup.store.desk import KEPT_HOURS
from weighup.values.text import printable, shorten, valid
from weighup.web import logs
from weighup.web.limits import FORM_BYTES
from weighup.web.pages.forms import Form, unpacked
from weighup.web.pages.frame import filled
from weighup.web.pages.wording import reworded
from weighup.web.pages.work import EXAMPLE, FORMATS, RESTORE, Page, StoppedError, Work
from weighup.web.problems import Refusal
from weighup.web.routes import Route, Visit

_EVENTS = "application/x-ndjson"
_MOST_FILES, _MOST_FIELDS = 100, 20_000
Uploads = Sequence[tuple[str, UploadFile]]


def routes_for(page: Page) -> list[Route]:
    return [
        Route("GET", page.path, page.permission, partial(_opened, page), is_page=True),
        Route(
            "POST", page.path, page.permission, partial(_sent, page), is_page=True, body_bytes=page.body_bytes
        ),
    ]


async def posted(visit: Visit) -> FormData:
    """Only from a form that this server gave to this browser."""
    try:
        data = await visit.request.form(
            max_files=_MOST_FILES, max_fields=_MOST_FIELDS, max_part_size=FORM_BYTES
        )
    except (HTTPException, MultiPartException, ValueError, LookupError) as error:
        raise BadInput("bad_body.form", reason=getattr(error, "detail", type(error).__name__)) from None
    sent = data.get("form_token")
    if not (
        isinstance(sent, str)
        and hmac.compare_digest(sent.encode(errors="replace"), visit.form_token.encode())
    ):
        await data.close()
        raise Refusal(403, "stale_form")
    return data


async def _opened(page: Page, visit: Visit) -> Response:
    query = visit.request.query_params

    def turn(context: Context) -> Response:
        form = Form(page.example.items() if "example" in query else query.multi_items())
        work = _work(page, visit, context, form, RESTORE)
        if draft := form.pop("draft"):
            with work.desk() as desk:
                paper = desk.paper(draft)
                if paper and (paper.kind, paper.name) == ("form", page.path):
                    work.form = unpacked(desk.content(draft) or b"[]")
                else:
                    work.shown["notice"] = say("draft_gone", hours=KEPT_HOURS)
        _take(work)
        return HTMLResponse(_html(work, visit), work.status)

    return await visit.site.workers.run(
        "general" if page.lane == "import" else page.lane, turn, visit.context
    )


async def _sent(page: Page, visit: Visit) -> Response:
    data = await posted(visit)
    form = Form((name, value) for name, value in data.multi_items() if isinstance(value, str))
    uploads = [
        (name, one) for name, one in data.multi_items() if isinstance(one, UploadFile) and one.filename
    ]
    action = form.pop("do")
    form.drop("form_token", "draft")

    def saved(context: Context, own: Form) -> str:
        with context.desk(visit.cookie) as desk:
            return desk.put("form", page.path, own.packed())

    if action == "save":  # what is typed, and not yet sent
        draft = await visit.site.workers.run("general", partial(saved, own=form), visit.context)
        return JSONResponse({"address": f"{page.path}?draft={draft}"})

    def turn(context: Context) -> tuple[Work, str, str]:
        work = _work(page, visit, context, form, action)
        _keep(uploads, work)
        _take(work)
        if work.download:
            return work, "", ""
        if action == "live":  # a slider would leave a draft for each step, so the script saves the last
            return work, _html(work, visit), ""
        return work, _html(work, visit, draft := saved(context, work.form)), f"{page.path}?draft={draft}"

    if _EVENTS in visit.request.headers.get("accept", ""):
        return StreamingResponse(
            _events(turn, page, visit), media_type=_EVENTS, headers={"X-Accel-Buffering": "no"}
        )
    work, html, _ = await visit.site.workers.run(page.lane, turn, visit.context)
    if file := work.download:
        return Response(
            file.content,
            headers={"Content-Disposition": f'attachment; filename="{file.name}"'},
            media_type=file.media_type,
        )
    return HTMLResponse(html, work.status)


def _work(page: Page, visit: Visit, context: Context, form: Form, action: str) -> Work:
    return Work(page, replace(context, language="en"), visit.site.folders, visit.cookie, form, action)


def _keep(uploads: Uploads, work: Work) -> None:
    """A file field cannot be filled in again, so each file is kept, and comes back as a ticked box."""
    times = work.form.under("modified:")
    work.form.drop("modified:")
    for field, upload in uploads:
        with upload.file, work.desk() as desk:
            name, at = valid(upload.filename or ""), times.get(upload.filename or "", "")
            saved_at = min(int(at), work.context.seconds) if at.isdecimal() and len(at) < 12 else None
            shown = shorten(printable(PureWindowsPath(name).name), 200)
            key = desk.put("file", shown, upload.file.read(), saved_at=saved_at)
        work.form.set(field, *work.form.all(field), key)
        work.shown["dropped"] = [*work.shown.get("dropped", ()), key]


def _take(work: Work) -> None:
    try:
        with suppress(StoppedError):
            work.page.turn(work)
    except WeighupError as error:
        work.fail(error)


def _html(work: Work, visit: Visit, draft: str = "") -> str:
    page = work.page

    def listed(name: str, with_tabs: bool = False) -> list[tuple[Any, bool]]:
        ticked = work.papers(name)
        with work.desk() as desk:
            others = [one for one in desk.tabs() if one not in ticked] if with_tabs else []
        return [*((one, True) for one in ticked), *((one, False) for one in others)]

    if any(key.startswith(EXAMPLE) for key in work.form.all("files")) and "result" in work.shown:
        work.shown.setdefault("notice", say("example_shown"))
    own = {"form": work.form, "errors": work.errors, "draft": draft, "listed": listed, "formats": FORMATS}
    return filled(page.template, visit, page.fields, body_bytes=page.body_bytes, **own, **work.shown)


async def _events(
    turn: Callable[[Context], tuple[Work, str, str]], page: Page, visit: Visit
) -> AsyncIterator[str]:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any] | None]()

    def tell(**event: Any) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(queue.put_nowait, event)

    def progress(stage: str, done: int, total: int) -> None:
        tell(
            stage=say(f"progress.{stage}") if f"progress.{stage}" in catalogue() else stage,
            done=done,
            total=total,
        )

    def attempted(attempt: Attempt) -> None:
        why = reworded(say(attempt.why), page.fields) if attempt.why else ""
        text = why or say(f"attempt.{attempt.status}", count=attempt.offers)
        source = attempt.source
        tell(
            source=f"{source.key} {source.address}",
            name=source.name,
            state=attempt.status,
            text=printable(text),
        )

    context = replace(visit.context, progress=progress, attempted=attempted)
    running = asyncio.create_task(visit.site.workers.run(page.lane, turn, context))
    running.add_done_callback(lambda _: queue.put_nowait(None))
    while event := await queue.get():
        yield json.dumps(event) + "\n"
    try:
        _, html, address = running.result()
        yield json.dumps({"html": html, "address": address}) + "\n"
    except WeighupError as error:
        yield json.dumps({"detail": str(visit.context.discreet(error))}) + "\n"
    except Exception as error:  # the status has been sent, so the gate cannot say it
        logs.log("page_failed", id=visit.id, **logs.fault_of(error))
        yield json.dumps({"detail": say("internal_error", id=visit.id)}) + "\n"
