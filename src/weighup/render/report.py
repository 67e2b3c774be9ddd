"""What the reports of `offers`, `stay` and `basket` share: their frame, their figures, and whole sections."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from weighup.messages import say
from weighup.render.blocks import Block, Heading, Line, Lines, Table, Value
from weighup.render.common import bullets, first_few, money
from weighup.schemas.common import Note
from weighup.schemas.report import Check, Conversion, CostLine, DisagreementRow, SourceRow
from weighup.values.dates import show_time


@dataclass(frozen=True, slots=True)
class Voice:
    language: str
    brief: bool = False
    narrow: bool = False

    def __call__(self, key: str, /, **params: object) -> str:
        return say(f"report.{key}", self.language, **params)

    def word(self, key: str) -> str:
        return say(f"word.{key}", self.language)


def moment(stamp: str | None) -> str:
    return show_time(datetime.fromisoformat(stamp)) if stamp else ""


def fetched(stamp: str | None, voice: Voice) -> str:
    return voice("fetched", time=moment(stamp)) if stamp else voice("untimed")


def as_number(amount: str | None) -> float | None:
    return None if amount is None else float(amount)


def report(answer: Lines, sections: Mapping[str, Sequence[Block]], voice: Voice) -> list[Block]:
    """The answer, then each section under its title. A brief one of one line takes only that line."""
    blocks: list[Block] = [answer]
    for name, parts in sections.items():
        title = voice(f"section.{name}")
        if voice.brief and len(parts) == 1 and isinstance(parts[0], Lines) and len(parts[0].lines) == 1:
            line = Line(voice("labelled", label=title, text=parts[0].lines[0].text), "quiet")
            previous = blocks[-1]
            if isinstance(previous, Lines) and previous.lines[-1].tone == "quiet":
                blocks[-1] = Lines([*previous.lines, line])
            else:
                blocks.append(Lines([line]))
        elif parts:
            blocks += [Heading(title), *parts]
    return blocks


def rectangle(
    columns: Sequence[str],
    main: str,
    figures: Sequence[Sequence[Value]],
    answer: Lines,
    sections: Mapping[str, Sequence[Block]],
    but_actually: Sequence[str] = (),
) -> list[list[Value]]:
    """For a spreadsheet: the `main` section as figures, and every other as text under `note`."""
    records: list[list[Value]] = [["section", *columns, "note"]]
    for name, blocks in {"answer": [answer], **sections}.items():
        if name == main:
            records += [[name, *row] for row in figures]
            name, blocks = "but_actually", [Lines([*map(Line, but_actually)])]
        records += [[name, *[None] * len(columns), text] for block in blocks for text in _texts(block)]
    return records


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [" | ".join(row) for row in block.rows]
    return [line.text for line in block.lines] if isinstance(block, Lines) else []


def is_material(line: CostLine) -> bool:
    return line.amount is None or Decimal(line.amount) != 0 or line.kind in ("shipping", "parking")


def figure(line: CostLine) -> str:
    if line.amount is None:
        return "?"
    return f"{Decimal(line.amount):,f}" + "*" * (line.standing in ("assumed", "stale") and is_material(line))


def starred(lines: Iterable[CostLine], voice: Voice) -> list[Line]:
    is_needed = any(figure(line).endswith("*") for line in lines)
    return [Line(voice("starred"), "quiet")] * is_needed


def flag_lines(
    rows: Sequence[tuple[str, Sequence[str]]], pressing: Collection[str], voice: Voice
) -> Iterator[Line]:
    """Each flag once, with the names of the rows that bear it. Briefly, only those that are `pressing`."""
    for flag in dict.fromkeys(flag for _, flags in rows for flag in flags):
        if flag in pressing or not voice.brief:
            names = [name for name, flags in rows if flag in flags]
            is_all = len(names) == len(rows) > 2
            named = voice("all") if is_all else voice("list", items=first_few([*dict.fromkeys(names)], 6))
            yield Line(voice("labelled", label=named, text=voice(f"flag.{flag}")), "caution", "!")


def cost_lines(
    lines: Iterable[CostLine], currency: str, conversions: Iterable[Conversion], voice: Voice
) -> list[Line]:
    """Briefly, only the lines that came from a rate or a guess."""
    texts = []
    for line in lines:
        if not voice.brief or (line.standing != "given" and is_material(line)):
            dates = dict.fromkeys(
                voice(
                    "cited",
                    host=(cite.source_url or "").split("/")[2] if cite.source_url else voice("unsourced"),
                    day=cite.verified_date or voice("undated"),
                )
                for cite in line.citations
            )
            amount = money(line.amount, currency) or "?"
            text = voice("line", kind=voice(f"column.{line.kind}"), amount=amount, basis=line.message)
            texts.append(text + (voice("sourced", sources=list(dates)) if dates else ""))
    texts += [one.message for one in conversions]
    return [Line(text, "quiet" if voice.brief else "plain", "•") for text in texts]


def more(count: int, voice: Voice) -> list[Line]:
    return [Line(voice("more", count=count), "quiet")] if count else []


def more_set_aside(counts: Mapping[str, int], shown: int, voice: Voice) -> list[Line]:
    rest, each = sum(counts.values()) - shown, [f"{reason} {count:,}" for reason, count in counts.items()]
    return [Line(voice("more_set_aside", count=rest, counts=each), "quiet")] if rest else []


def risks(notes: Iterable[Note]) -> Iterator[Block]:
    yield bullets(one.message for one in notes)


def disagreements(found: Sequence[DisagreementRow], voice: Voice) -> Iterator[Block]:
    rows = [
        [
            voice("price_at", retailer=one.retailer),
            one.source_a,
            one.source_b,
            voice(f"cause.{one.cause}"),
            one.lean,
        ]
        for one in found
    ]
    yield from table_or_none(voice, ("claim", "source_a", "source_b", "cause", "lean"), rows)


def _origin(source: SourceRow) -> str:
    return "lead" if source.origin == "fetched" and source.evidence_grade != "E1" else source.origin


def sources(rows: Sequence[SourceRow], costs: Iterable[CostLine], voice: Voice) -> Iterator[Block]:
    if voice.brief:
        leads_last = sorted(rows, key=lambda one: _origin(one) == "lead")
        origins = {one.file or one.retailer: _origin(one) for one in reversed(leads_last)}
        files = [f"{name} ({voice(f'origin.{origin}')})" for name, origin in sorted(origins.items())]
        yield Lines([Line(voice("sources_brief", files=files or [voice("none")]))])
        return
    lines = []
    for one in rows:
        where = one.source_url or (f"{one.file}:{one.line}" if one.line else one.file)
        about = [
            one.seller_tier,
            one.evidence_grade,
            moment(one.snapshot_ts),
            voice(f"origin.{_origin(one)}"),
            one.reader != "weighup" and one.reader,
            voice(f"status.{one.status}"),
            where,
        ]
        lines.append(voice("labelled", label=one.retailer, text=voice("list", items=[*filter(None, about)])))
    cited = {cite.source_url: cite.verified_date for line in costs for cite in line.citations}
    lines += [voice("rate_source", url=url, day=day or voice("undated")) for url, day in cited.items() if url]
    yield bullets(lines)


def self_check(checks: Sequence[Check], voice: Voice) -> Iterator[Block]:
    if voice.brief:
        yield Lines([Line(voice("checks", passed=sum(one.passed for one in checks), count=len(checks)))])
    else:
        yield Lines([*map(_check, checks)])


def _check(one: Check) -> Line:
    return Line(one.message, "good", "+") if one.passed else Line(one.message, "caution", "!")


def table_or_none(voice: Voice, columns: tuple[str, ...], rows: list[list[str]]) -> Iterator[Block]:
    yield (
        Table([voice(f"column.{name}") for name in columns], rows).without_empty()
        if rows
        else Lines([Line(voice("none"))])
    )
