"""An agent's data, inline or by path, as the files that requests carry."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from weighup.errors import BadInput
from weighup.formats.evidence_units import claims_a_read
from weighup.formats.offer_rows import NO_PRICE
from weighup.formats.pages.saved import is_page
from weighup.mcp.folders import Folders, Opened
from weighup.schemas.common import PageFile, TableFile
from weighup.values.links import is_address, page_name

Rows = list[dict[str, Any]]
LAYOUT: dict[str, Any] = {
    "map": (
        dict[str, str],
        Field({}, description="What a column is, where its name does not say: {'Kosten': 'price'}."),
    ),
    "sheet": (str | None, Field(None, description="Which sheet of a workbook.")),
}


def inline(description: str) -> Any:
    return Rows, Field([], description=description, max_length=10_000)


def paths(description: str) -> Any:
    return list[str], Field([], description=description, max_length=100)


def path(description: str) -> Any:
    return str | None, Field(None, description=description)


def table_of_rows(name: str, rows: Rows, mapping: Mapping[str, str] | None = None) -> TableFile:
    return TableFile(name=name, content=json.dumps(rows), by_agent=True, map=dict(mapping or {}))


def tables_of_reads(name: str, arguments: Any) -> list[TableFile]:
    """The rows under `name`: the agent's reads, its failures, and the bare prices that it passes on."""
    parts: dict[str, Rows] = {}
    for row in getattr(arguments, name):
        if str(row.get("status")).lower() in NO_PRICE:
            parts.setdefault("failures", []).append({"prices": []} | row)
        else:
            parts.setdefault("reads" if claims_a_read(row) else "prices", []).append(row)
    return [table_of_rows(name, rows, arguments.map) for rows in parts.values()]


def table_of_file(file: Opened, arguments: Any) -> TableFile:
    sheet = arguments.sheet if file.content.startswith(b"PK") else None
    return TableFile(name=file.name, content=file.content, map=arguments.map, sheet=sheet)


def one_table(name: str, arguments: Any, folders: Folders) -> TableFile | None:
    """From the rows under `name`, or from `path`."""
    rows = getattr(arguments, name)
    if rows and arguments.path:
        raise BadInput("inline_or_path", inline=name, path="path")
    if arguments.path:
        return table_of_file(folders.open(arguments.path), arguments)
    return table_of_rows(name, rows, arguments.map) if rows else None


def page_of_file(file: Opened, url: str | None = None) -> PageFile:
    return PageFile(name=file.name, content=file.content, modified_at=file.modified_at, url=url)


def page_at(place: str, folders: Folders) -> PageFile:
    if not is_address(place):
        return page_of_file(folders.open(place))
    return PageFile(name=page_name(place)[:200], url=place)


def pages_at(places: Sequence[str], folders: Folders) -> list[PageFile]:
    return [page_at(one, folders) for one in dict.fromkeys(places)]


def tables_and_pages(
    name: str, places: Sequence[str], arguments: Any, folders: Folders
) -> tuple[list[TableFile], list[PageFile]]:
    """The rows under `name`, and the files and addresses at `places`."""
    tables, pages = tables_of_reads(name, arguments), []
    for place in dict.fromkeys(places):
        if is_address(place):
            pages.append(page_at(place, folders))
        elif is_page((file := folders.open(place)).name, file.content):
            pages.append(page_of_file(file))
        else:
            tables.append(table_of_file(file, arguments))
    return tables, pages
