"""Blocks as one HTML page that runs no script and loads nothing."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from html import escape
from pathlib import Path

from weighup.render.blocks import (
    Block,
    Chart,
    Document,
    Heading,
    Line,
    Lines,
    Matrix,
    MatrixRow,
    Series,
    Table,
)
from weighup.values.links import is_address
from weighup.values.text import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def to_html(document: Document) -> str:
    style, body = style_sheet("blocks") + style_sheet("page"), to_markup(document.blocks)
    return f"""<!doctype html>
<html lang="{_text(document.language)}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{_text(document.title)}</title>
<style>
{style}</style>
</head>
<body>
<main>
<h1>{_text(document.title)}</h1>
{body}
</main>
</body>
</html>
"""


def to_markup(blocks: Iterable[Block]) -> str:
    """For within a page that has the style sheet `blocks`."""
    return "\n".join(part for block in blocks for part in _parts(block))


def style_sheet(name: str) -> str:
    return Path(__file__).with_name(f"{name}.css").read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(printable(text))


def _line(line: Line, tag: str = "p") -> str:
    text = _text(line.text)
    if line.link and is_address(line.link):
        link = _text(line.link)
        text = f'{text.removesuffix(link)}<a href="{link}" rel="noreferrer">{link}</a>'
    if not line.mark and tag == "p":
        return f'<p class="{line.tone}">{text}</p>'
    mark = f'<span class="mark">{_text(line.mark.replace("-", "−"))}</span>'
    return f'<{tag} class="marked {line.tone}">{mark}{text}</{tag}>'


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Heading():
            yield f"<h2>{_text(block.text)}</h2>"
        case Lines():
            yield f"<section>{''.join(map(_line, block.lines))}</section>"
        case Table():
            rows = (f"<tr>{_cells('td', row, block.numeric)}</tr>" for row in block.rows)
            yield _table(_cells("th", block.headers, block.numeric), rows)
        case Matrix():
            for page in block.pages():
                yield _table(
                    _cells("th", [*page.corner, *page.heads], frozenset({1})), map(_matrix_row, page.rows)
                )
        case Series():
            yield from _series(block)
        case Chart():
            yield from _chart(block)


def _cells(tag: str, texts: Iterable[str], numeric: frozenset[int]) -> str:
    number = ' class="number"'
    return "".join(
        f"<{tag}{number * (index in numeric)}>{_text(text)}</{tag}>" if text else "<td></td>"
        for index, text in enumerate(texts)
    )


def _matrix_row(row: MatrixRow) -> str:
    margin = f'<th scope="row">{_text(row.title)}</th><td class="number quiet">{_text(row.weight)}</td>'
    return f'<tr class="{row.tone}">{margin}{"".join(_line(cell, "td") for cell in row.cells)}</tr>'


def _table(head: str, rows: Iterable[str]) -> str:
    body = "\n".join(rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
    return f'<div class="scroll" tabindex="0">{table}</div>'


def _chart(chart: Chart) -> Iterator[str]:
    yield f'<h2>{_text(chart.title)}</h2><ul class="legend">'
    size = 'width="12" height="12"'
    for index, name in enumerate(chart.series):
        yield f'<li><svg {size} aria-hidden="true"><rect class="s{index}" {size}/></svg>{_text(name)}</li>'
    yield '</ul><div class="bars">'
    for (label, parts), total in zip(chart.bars, chart.totals, strict=True):
        named = list(zip(chart.series, parts, strict=True))
        described = _text(", ".join(f"{name} {part:.1f}" for name, part in named))
        bar = f'<svg role="img" aria-label="{described}">{"".join(_segments(named))}</svg>'
        yield f'<span>{_text(label)}</span>{bar}<span class="strong number">{total:.1f}</span>'
    yield "</div>"


def _series(series: Series) -> Iterator[str]:
    """A step line, since a price holds until it changes."""
    days = [date.fromisoformat(day).toordinal() for day, _, _ in series.points]
    low, high = (pick(series.points, key=lambda point: point[1]) for pick in (min, max))
    xs = [90 + 690 * (day - days[0]) / (days[-1] - days[0] or 1) for day in days]
    ys = [
        165 - 145 * ((value - low[1]) / (high[1] - low[1]) if high[1] > low[1] else 0.5)
        for _, value, _ in series.points
    ]
    described = _text(f"{series.points[0][0]} – {series.points[-1][0]}: {low[2]} – {high[2]}")
    yield f'<svg class="series" viewBox="0 0 800 200" role="img" aria-label="{described}">'
    for y, point in {min(ys): high, max(ys): low}.items():
        yield f'<line x1="90" x2="780" y1="{y:.0f}" y2="{y:.0f}"/>'
        yield f'<text x="84" y="{y + 4:.0f}" text-anchor="end">{_text(point[2])}</text>'
    steps = "".join(f"H{x:.1f}V{y:.1f}" for x, y in zip(xs, ys, strict=True))
    yield f'<path d="M{xs[0]:.1f} {ys[0]:.1f}{steps}"/>'
    for x, y, point in zip(xs, ys, series.points, strict=True):
        size = 6 if point is series.points[-1] else 2.5
        title = f"<title>{point[0]} {_text(point[2])}</title>"
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size}">{title}</circle>'
    yield f'<text x="90" y="192">{series.points[0][0]}</text>'
    yield f'<text x="780" y="192" text-anchor="end">{series.points[-1][0]}</text></svg>'


def _segments(parts: Sequence[tuple[str, float]]) -> Iterator[str]:
    start = 0.0
    for index, (name, part) in enumerate(parts):
        if part:
            place = f'x="{start:.2f}%" width="{part:.2f}%" height="100%"'
            yield f'<rect class="s{index}" {place}><title>{_text(name)} {part:.1f}</title></rect>'
        if part >= 3:
            caption = _text(f"{name} {part:.0f}" if part > len(name) + 3.5 else f"{part:.0f}")
            yield f'<text x="{start + part / 2:.2f}%" y="65%" text-anchor="middle">{caption}</text>'
        start += part
