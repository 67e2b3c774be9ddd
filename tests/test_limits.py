"""Input that is past a stated limit is refused by name, in a process that may not take a gigabyte."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from depth import slow

resource = pytest.importorskip("resource")
MB = 1_000_000


def packed(start, part, megabytes):
    """Members of a gzip file may simply follow one another."""
    return gzip.compress(start) + gzip.compress(part * (MB // len(part))) * megabytes


def workbook(*cells):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, column in ((0, 0), (1, 0), *cells):
            sheet.write(row, column, "name")
    return content.getvalue()


def swollen_workbook():
    """Its directory says that a sheet unzips to 2 GB."""
    with zipfile.ZipFile(content := io.BytesIO(workbook()), "a") as book:
        book.writestr("xl/worksheets/sheet2.xml", b"")
        book.filelist[-1].file_size = 2000 * MB
    return content.getvalue()


def lines(header, row, count):
    return "".join([header, *(row.format(number) for number in range(count))]).encode()


COMPARE, OFFERS, IMPORT = "compare --from", "offers --ship-to US-NJ", "import"
CASES = {
    "file": (COMPARE, 251 * MB, "250 MB"),
    "gzip": (COMPARE, lambda: packed(b"name,price\n", b"a,1\n", 5000), "250 MB"),
    "gzipped offers": (OFFERS, lambda: packed(b"shop,price\n", b"a,1\n", 5000), "250 MB"),
    "workbook": (COMPARE, swollen_workbook, "1,000 MB"),
    "stray cell": (COMPARE, lambda: workbook((10_000, 4000)), "nearly all empty"),
    "rows": (COMPARE, lambda: packed(b"name,price\n", b"a,1\n", 200), "2,000,000 rows"),
    "JSON rows": (COMPARE, lambda: packed(b"[", b'{"a":1},', 200) + gzip.compress(b"{}]"), "2,000,000 rows"),
    "JSON lines": (COMPARE, lambda: packed(b"", b'{"a":1}\n', 200), "2,000,000 rows"),
    "columns": (COMPARE, lambda: packed(b"name", b",ab", 200), "5,000 columns"),
    "cells": (COMPARE, lambda: packed(b"", b"ab," * 3999 + b"ab\n", 200), "50,000,000 cells"),
    "cell": (COMPARE, lambda: packed(b'name,price\n"', b"a", 200), "1,000,000 characters"),
    "nesting": (COMPARE, lambda: b'[{"a":' * MB, "32 levels"),
    "page": ("read", lambda: packed(b"<html>", b"<p>a</p>", 5000), "60 MB"),
    "prototypes": ("decide", lambda: lines("name,description\n", "p{},good\n", 501), "500 rows"),
    "brief": ("decide", lambda: b"## A\n" + b"word " * (10 * MB), "200,000 characters"),
    "record": (IMPORT, lambda: packed(b'id,name\n1,"', b"a", 100), "20,000,000 characters"),
    "JSON record": (IMPORT, lambda: packed(b'[{"id":1,"name":"', b"a", 100), "20,000,000 characters"),
    "variants": (IMPORT, lambda: lines("id,parent_id,name\n", "v{},p,Cap\n", 10_001), "10,000 variants"),
    "specs": (
        IMPORT,
        lambda: lines("", '{{"id":"p{0}","name":"Cap","k{0}":"a"}}\n', 50_001),
        "50,000 different",
    ),
}


QUICK = ("file", "nesting")


@pytest.mark.parametrize("case", [one if one in QUICK else slow(one) for one in CASES])
def test_it_is_refused(case):
    command, content, said = CASES[case]
    with Path("given").open("wb") as file:
        file.write(content()) if callable(content) else file.truncate(content)
    done = subprocess.run(
        [sys.executable, "-m", "weighup", *command.split(), "given"],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1000 * MB,) * 2),
    )
    assert done.returncode == 2 and said in done.stderr, done.stderr[-600:]
