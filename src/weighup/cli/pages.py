"""Saved pages among a command's files."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from weighup.cli import files
from weighup.errors import BadInput, suggest
from weighup.values.links import is_address, page_name
from weighup.values.text import valid

if TYPE_CHECKING:
    from weighup.jobs.context import Context


def content_or_address(path: str) -> Mapping[str, Any]:
    return {"name": page_name(path), "url": valid(path)} if is_address(path) else files.content_of(path)


def page_file(
    path: str, content: Mapping[str, Any], given: Mapping[str, Any], context: "Context"
) -> dict[str, Any]:
    from weighup.values.dates import Calendar, parse_time

    if is_address(path):
        return dict(content)
    page = {"name": content["name"], "content": content["content"], "encoding": given.get("encoding")}
    if path != files.STDIN and files.user_path(path).is_file():
        page["modified_at"] = datetime.fromtimestamp(max(0, files.user_path(path).stat().st_mtime), UTC)
    if typed := given.get("saved_at"):
        page["saved_at"] = parse_time(typed, Calendar(context.now, context.settings.region or ""))
        if page["saved_at"] is None:
            raise BadInput("bad_option", flag="--saved-at", text=typed, example="2026-03-04T14:30Z")
    return page


def page_files(
    contents: Mapping[str, Mapping[str, Any]], given: Mapping[str, Any], context: "Context"
) -> list[dict[str, Any]]:
    """By path. `--url` names a page by its path or its name."""
    pages = {path: page_file(path, content, given, context) for path, content in contents.items()}
    typed: Sequence[str] = given["url"]
    for text in typed:
        name, _, url = text.partition("=")
        if len(pages) == 1 and "://" in name:
            name, url = next(iter(pages)), text
        named = [page for path, page in pages.items() if name in (path, page["name"])]
        if not url or "://" in name:
            raise BadInput("bad_option", flag="--url", text=text, example="a.html=https://shop.example/a")
        if not named:
            raise BadInput("unknown_page", name=name, hint=suggest(name, pages))
        named[0]["url"] = url
    return [*pages.values()]
