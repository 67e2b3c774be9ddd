"""One verdict: which product, from which shop, at what cost, how sure, and what was not checked."""

from collections.abc import Iterator

from weighup.messages import say
from weighup.render.blocks import Block, Document, Heading, Line, Lines, Table, Value
from weighup.render.common import bullets, filled, money
from weighup.render.report import Voice, as_number, cost_lines
from weighup.schemas.buy import BuyResult, Finalist

_FEW = 3


def buy_document(result: BuyResult, *, brief: bool = False) -> Document:
    voice = Voice("en", brief)
    blocks: list[Block] = [Lines([*_answer(result, brief)])]
    if result.finalists:
        reasons = bullets(f"{one.name}: {one.reason.message}" for one in result.finalists if one.reason)
        blocks += [Heading(say("buy.finalists")), _table(result, voice), reasons]
    for one in result.finalists[: 1 if brief else None]:
        if (offer := one.offer) and (
            lines := cost_lines(offer.lines, offer.currency, filter(None, [offer.fx]), voice)
        ):
            blocks.append(
                Lines([Line(voice("behind", retailer=f"{offer.retailer} ({one.name})"), "quiet"), *lines])
            )
    if unchecked := [one.message for one in (*result.not_checked, *result.risks)]:
        blocks += [Heading(say("buy.not_checked")), bullets(unchecked)]
    return Document(say("buy.title", region=result.ship_to_name), filled(blocks), _data(result))


def _answer(result: BuyResult, brief: bool) -> Iterator[Line]:
    yield Line(result.message, "strong")
    if verdict := result.verdict:
        if verdict.listed_as not in (None, verdict.name) and verdict.price_standing != "doubtful":
            yield Line(say("buy.listed_as", title=verdict.listed_as), "quiet")
        if verdict.source_url:
            yield Line(verdict.source_url, "quiet", is_whole=True, link=verdict.source_url)
        yield from (Line(one, "good", "+") for one in verdict.highlights[: _FEW if brief else None])
        yield from (Line(one, "bad", "-") for one in verdict.considerations)
        yield Line(say("buy.sure.product", text=verdict.how_sure))
        yield Line(say("buy.sure.price", text=say(f"buy.price.{verdict.price_standing}")))
    if result.question:
        yield Line(result.question.message, mark="→")
    yield from (Line(one.message, mark="→") for one in result.next_steps)
    yield from (Line(one.message, "caution", "!") for one in result.warnings)
    meanings = [
        say("meaning.most", amount=one.value) if one.kind == "budget" and one.value else one.meaning
        for one in result.understood
    ]
    meanings += [say(f"word.{one}") for one in result.conditions if result.conditions != ["new"]]
    meanings += [say("buy.need_by", day=result.need_by)] if result.need_by else []
    if meanings:
        yield Line(say("buy.understood", parts=meanings), "quiet")


def _table(result: BuyResult, voice: Voice) -> Table:
    def row(one: Finalist) -> list[str]:
        total = money(one.at_least, result.currency) + ("+" if one.at_least and not one.landed_cost else "")
        score = "" if one.score is None else f"{one.score:.1f}"
        return [
            str(one.rank or ""),
            one.name,
            one.offer.retailer if one.offer else "",
            score,
            money(one.price, one.price_currency),
            total or "?",
        ]

    headers = [
        voice("column.rank"),
        say("buy.column.product"),
        voice("column.retailer"),
        *(say(f"buy.column.{name}") for name in ("score", "listed", "landed")),
    ]
    return Table(headers, [*map(row, result.finalists)], frozenset({0, 3, 4, 5})).without_empty()


def _data(result: BuyResult) -> list[list[Value]]:
    header: list[Value] = [
        "rank",
        "product_id",
        "name",
        "retailer",
        "score",
        "price",
        "price_currency",
        "landed_cost",
        "at_least",
        "currency",
        "source_url",
        "note",
    ]
    rows: list[list[Value]] = [
        [
            one.rank,
            one.product_id,
            one.name,
            one.offer.retailer if one.offer else None,
            one.score,
            as_number(one.price),
            one.price_currency,
            as_number(one.landed_cost),
            as_number(one.at_least),
            result.currency,
            one.offer.source_url if one.offer else None,
            one.reason.message if one.reason else result.message,
        ]
        for one in result.finalists
    ]
    remarks = [one.message for one in result.next_steps]
    remarks += [one.message for one in (*result.warnings, *result.not_checked)]
    for text in remarks if rows else [result.message, *remarks]:
        rows.append([*[None] * (len(header) - 1), text])
    return [header, *rows]
