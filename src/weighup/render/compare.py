"""A comparison as blocks: the verdict first, then the matrix, then what to be wary of."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from weighup.messages import message, say
from weighup.render.blocks import (
    Block,
    Chart,
    Document,
    Heading,
    Line,
    Lines,
    Matrix,
    MatrixRow,
    Table,
    Tone,
    Value,
)
from weighup.render.common import cautions, filled
from weighup.render.compare_workings import workings
from weighup.schemas.compare import (
    CompareResult,
    ComparisonMatrix,
    CriterionColumn,
    MatrixCell,
    Recommendation,
)
from weighup.values.money import Money
from weighup.values.text import is_blank, name_key, shorten

Speak = Callable[..., str]

SYMBOLS = {"best": "★", "good": "●", "average": "○", "below_average": "△", "worst": "▽"}
_TONES: dict[str | None, Tone] = {"best": "good", "worst": "bad", None: "quiet"}
_WORDY = ("text", "ordered", "flag", "box", "resolution")
_MOST_UNSCORED = 4
_MOST_SIDE_BY_SIDE = 20
_MOST_SERIES = 10
_MOST_PICKS = 5


def compare_document(result: CompareResult, language: str = "en", *, explain: bool = False) -> Document:
    def speak(key: str, /, **params: object) -> str:
        return say(f"view.{key}", language, **params)

    matrix = result.comparison_matrix
    blocks: list[Block] = [Lines(list(_verdict(result, speak)))]
    if matrix.products:
        blocks += _side_by_side(result, speak, explain)
    if result.winner and result.winner.score is not None:
        blocks.append(_chart(matrix, speak))
    blocks += other_picks(result, speak, explain)
    blocks += cautions(one for one in result.warnings if not _is_in_verdict(one.code))
    if explain:
        blocks += workings(result, speak)
    else:
        blocks.append(Lines([Line(text, "quiet") for text in _footnotes(result, speak)]))
    return Document(speak("title", file=matrix.metadata.file), filled(blocks), _data(result), language)


def _is_in_verdict(code: str) -> bool:
    return code in ("no_match", "one_match", "no_winner")


def _money(matrix: ComparisonMatrix, amount: str | None) -> str:
    about = matrix.metadata
    return "" if amount is None else str(Money(Decimal(amount), about.currency, about.currency_sign))


def _verdict(result: CompareResult, speak: Speak) -> Iterator[Line]:
    matrix = result.comparison_matrix
    yield from (Line(one.message, "strong") for one in result.warnings if _is_in_verdict(one.code))
    if result.winner and result.confidence:
        best = result.recommendations[0]
        price = _money(matrix, best.price)
        key = "tied" if result.winner.tied_with else "winner" if price else "winner_no_price"
        yield Line(speak(key, product=best.product_label, score=best.score, price=price), "strong")
        yield from _reasons(best)
        yield from (Line(one.message, "caution", "!") for one in result.winner.caveats)
        yield Line(speak("how_sure", sentence=result.confidence.message))
    elif not matrix.products:
        yield from (Line(one.message, mark="-") for one in result.set_aside)


def _reasons(pick: Recommendation, most: int = 4) -> Iterator[Line]:
    yield from (Line(text, "good", "+") for text in pick.highlights[:most])
    yield from (Line(text, "bad", "-") for text in pick.considerations[:most])


def _side_by_side(result: CompareResult, speak: Speak, explain: bool) -> Iterator[Block]:
    matrix = result.comparison_matrix
    products, count = matrix.products, matrix.metadata.products_scored
    scores = ["–" if one.total_score is None else f"{one.total_score:.1f}" for one in products]
    is_list = len(products) > _MOST_SIDE_BY_SIDE or count > len(products) > 4
    if count > len(products):
        yield Heading(speak("best_few", shown=len(products), count=count))
    if is_list:
        headers = [speak(key) for key in ("rank", "product", "id", "price", "score")]
        rows = [
            [
                str(one.rank),
                one.label.removesuffix(f" #{one.product_id}"),
                one.product_id,
                _money(matrix, one.price),
                score,
            ]
            for one, score in zip(products, scores, strict=True)
        ]
        yield Table(headers, rows, frozenset({0, 3, 4})).without_empty()

    totals = [
        Line(speak("incomplete", score=score) if one.incomplete else score)
        for one, score in zip(products, scores, strict=True)
    ]
    lines = (
        [MatrixRow(speak("score"), "", totals, "strong")]
        if any(one.scored for one in matrix.criteria)
        else []
    )
    for index in _visible(matrix, explain):
        criterion = matrix.criteria[index]
        label = shorten(criterion.label[:1].upper() + criterion.label[1:], 40)
        weight = (
            f"{criterion.weight:.0%}" if criterion.weight >= 0.005 else "<1%" if criterion.scored else "–"
        )
        cells = [_cell(row[index], criterion) for row in matrix.cells]
        note = speak("same_for_all") if criterion.same_for_all else ""
        lines.append(MatrixRow(label, weight, cells, "plain" if criterion.scored else "quiet", note))
    heads = [f"{one.rank}. {one.label}" if one.total_score is not None else one.label for one in products]
    yield Matrix(("", speak("weight")), heads, lines, first_page_only=is_list)
    if any(one.scored for one in matrix.criteria):
        yield Lines([Line(speak("legend", **SYMBOLS), "quiet")])


def _visible(matrix: ComparisonMatrix, explain: bool) -> list[int]:
    """The scored criteria, and the first few others, that say something of the leading products."""
    criteria, leaders = matrix.criteria, matrix.cells[:6]
    if explain:
        return list(range(len(criteria)))
    scored = [index for index, one in enumerate(criteria) if one.scored]
    others = [index for index, one in enumerate(criteria) if not one.scored]
    most = _MOST_UNSCORED if scored else 3 * _MOST_UNSCORED
    if len(others) > most:
        least = min(2, len(leaders))
        others = [
            index for index in others if not criteria[index].same_for_all and _stated(leaders, index) >= least
        ]
    if matrix.metadata.products_scored > _MOST_SIDE_BY_SIDE:
        scored = [index for index in scored if _stated(leaders, index)]
    return sorted(scored + others[:most])


def _stated(rows: Sequence[Sequence[MatrixCell]], index: int) -> int:
    return sum(not is_blank(row[index].display_value) for row in rows)


def _cell(cell: MatrixCell, criterion: CriterionColumn) -> Line:
    text = shorten(cell.display_value, 40)
    if is_blank(text) and not is_blank(cell.raw_value or ""):
        text = f"{text} ({shorten(cell.raw_value or '', 20)})"
    if criterion.same_for_all:
        return Line(text, "quiet")
    return Line(text, _TONES.get(cell.indicator, "plain"), SYMBOLS.get(cell.indicator or "", ""))


def other_picks(result: CompareResult, speak: Speak, explain: bool) -> Iterator[Block]:
    """One entry a product, however many things it is best for, and then the best of each price tier."""
    matrix = result.comparison_matrix
    labels = {one.name: one.label for one in matrix.criteria}
    by_product: dict[str, list[Recommendation]] = {}
    for pick in result.recommendations[1:]:
        by_product.setdefault(pick.product_id, []).append(pick)
    entries = sorted(by_product.values(), key=lambda picks: all(one.category for one in picks))
    rows, reasons = [], []
    for picks in entries if explain else entries[:_MOST_PICKS]:
        titles = [one.label for one in picks if not one.category]
        if best_for := [labels.get(one.category, one.category) for one in picks if one.category]:
            titles.append(speak("best_for", labels=best_for))
        pick, title = picks[0], speak("titles", titles=titles)
        rows.append([title, pick.product_label, _money(matrix, pick.price), f"{pick.score:.1f}"])
        if explain and pick.product_id != result.recommendations[0].product_id:
            reasons += [
                Line(speak("pick", titles=title, product=pick.product_label), "strong"),
                *_reasons(pick, 2),
            ]
    for tier in result.price_tiers if any(tier.count > 1 for tier in result.price_tiers) else ():
        title = speak(
            "tier" if tier.count > 1 else "tier_single",
            low=_money(matrix, tier.low),
            high=_money(matrix, tier.high),
        )
        rows.append([title, tier.product_label, _money(matrix, tier.price), f"{tier.score:.1f}"])
    if rows:
        headers = [speak(key) for key in ("other_picks", "product", "price", "score")]
        yield Table(headers, rows, frozenset({2, 3})).without_empty()
        yield Lines(reasons)


def _chart(matrix: ComparisonMatrix, speak: Speak) -> Chart:
    by_weight = sorted(
        (i for i, one in enumerate(matrix.criteria) if one.scored), key=lambda i: -matrix.criteria[i].weight
    )
    own = by_weight if len(by_weight) <= _MOST_SERIES else by_weight[: _MOST_SERIES - 1]
    groups = [[index] for index in own]
    if rest := by_weight[len(own) :]:
        groups.append(rest)
    series = [
        matrix.criteria[group[0]].label if len(group) == 1 else speak("other_criteria") for group in groups
    ]
    bars = [
        (product.label, [sum(cells[index].contribution or 0 for index in group) for group in groups])
        for product, cells in zip(matrix.products[:_MOST_SIDE_BY_SIDE], matrix.cells, strict=False)
        if product.total_score is not None
    ]
    totals = [one.total_score for one in matrix.products if one.total_score is not None]
    return Chart(speak("chart"), series, bars, totals[: len(bars)])


def _footnotes(result: CompareResult, speak: Speak) -> Iterator[str]:
    matrix = result.comparison_matrix
    if matrix.products:
        yield from (one.message for one in result.set_aside if one.code != "ranked_lower")
        yield from (one.message for one in result.not_checked if one.code == "not_scored")
    scored = {name_key(name) for one in matrix.criteria if one.scored for name in (one.label, one.name)}
    # Only the readings that a person might not expect: "Weight" as the weight goes without saying.
    surprises = [
        message("view.read_as", header=shorten(one.header, 30), meaning=one.message)
        for one in sorted(result.columns, key=lambda one: not one.unit_assumed)
        if any(
            name_key(name.removesuffix("_capacity")) in scored or name_key(name) in scored
            for name in one.read_as
        )
        if one.unit_assumed or name_key(one.header) not in scored
    ]
    if result.pages:
        yield speak("next_steps.pages", count=len(result.pages), id=result.pages[0].product_id.split()[0])
        return
    read = speak("read", count=matrix.metadata.products_read, file=matrix.metadata.file)
    if times := [one.snapshot_ts for one in result.sources if one.source == "product_catalog"]:
        read += " " + speak("imported", day=min(times)[:10])
    if surprises:
        read += " " + speak("understood" if len(surprises) <= 6 else "understood_more", columns=surprises[:6])
    yield read
    yield speak("next_steps.catalog" if result.sources else "next_steps")


def _data(result: CompareResult) -> list[list[Value]]:
    """Column names are the JSON's, not the reader's language: scripts depend on them."""
    matrix = result.comparison_matrix
    header: list[Value] = ["rank", "product_id", "name", "total_score"]
    for one in matrix.criteria:
        header.append(f"{one.name} ({one.unit})" if one.unit and one.kind not in _WORDY else one.name)
        header += [f"{one.name} score"] * one.scored
    records = [header]
    for product, cells in zip(matrix.products, matrix.cells, strict=True):
        record: list[Value] = [product.rank, product.product_id, product.name, product.total_score]
        for criterion, cell in zip(matrix.criteria, cells, strict=True):
            is_number = criterion.kind not in _WORDY
            text = None if is_blank(cell.display_value) else cell.display_value
            record += [cell.normalized_value if is_number else text] + [cell.score] * criterion.scored
        records.append(record)
    return records


def sheet_document(result: CompareResult) -> Document:
    """The sheet that was made of pages, as `--from` reads it."""
    rows = [{**one.cells, "url": one.url} for one in result.pages]
    return Document("", [], [[*rows[0]], *([*row.values()] for row in rows)])
