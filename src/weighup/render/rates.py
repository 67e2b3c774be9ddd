"""The rate tables as blocks."""

from weighup.messages import say
from weighup.render.blocks import Block, Document, Line, Lines, Table, Value
from weighup.schemas.rates import RateRow, RatesResult


def rates_document(result: RatesResult, language: str = "en", *, summary: bool = False) -> Document:
    def speak(key: str, /, **params: object) -> str:
        return say(f"rates.{key}", language, **params)

    total, due = sum(one.rows for one in result.tables), sum(one.due for one in result.tables)
    blocks: list[Block] = [Lines([Line(speak("valid", count=total, due=due, day=result.as_of), "strong")])]
    if summary:
        rows = [[one.name, *map(str, (one.rows, one.review_days, one.due, one.own))] for one in result.tables]
        headers = [speak(key) for key in ("table", "rows", "review_days", "due", "own")]
        blocks += [Table(headers, rows, frozenset({1, 2, 3, 4})), Lines([Line(speak("hint"), "quiet")])]
    elif result.rows:
        sources = list(dict.fromkeys(row.source_url for row in result.rows if row.source_url))

        def standing(row: RateRow) -> str:
            said = [
                speak(row.standing),
                *[speak("not_in_effect")] * (not row.in_effect),
                *[speak("own")] * row.own,
            ]
            return ", ".join(said)

        rows = [
            [
                f"{row.table} {row.key}",
                _figures(row),
                row.verified_date or "–",
                standing(row),
                f"[{sources.index(row.source_url) + 1}]" if row.source_url else "",
            ]
            for row in result.rows
        ]
        blocks.append(
            Table([speak(key) for key in ("row", "figures", "verified", "standing", "source")], rows)
        )
        notes = [Line(f"{row.key}: {row.note}", mark="•") for row in result.rows if row.note]
        notes += [Line(f"[{number}] {url}", "quiet") for number, url in enumerate(sources, 1)]
        blocks += [Lines(notes)] if notes else []
    fields = (
        "table",
        "key",
        "verified_date",
        "review_due",
        "effective_from",
        "effective_to",
        "standing",
        "source_url",
        "note",
    )
    data: list[list[Value]] = [
        [*fields, "figures"],
        *([*(getattr(row, name) for name in fields), _figures(row)] for row in result.rows),
    ]
    return Document(speak("title"), blocks, data, language)


def _figures(row: RateRow) -> str:
    parts = [f"{name} {value}" for name, value in row.figures.items()]
    if row.effective_from or row.effective_to:
        parts.append(f"{row.effective_from or ''}..{row.effective_to or ''}")
    return ", ".join(parts)
