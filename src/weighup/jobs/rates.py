"""Which tax, duty and shipping figures are in use, and which are due for review?"""

from decimal import Decimal

from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.jobs.rate_book import load_rates
from weighup.products.goods import goods_named
from weighup.schemas.rates import RateRow, RatesRequest, RatesResult, RateTable
from weighup.values.rates import Rate, RateBook


def rates(request: RatesRequest, context: Context) -> RatesResult:
    book = load_rates(request.rates_file, context)
    rows = [_row(rate, book) for rate in book.rows.values()]
    days = {rate.table: rate.review_days for rate in book.rows.values()}
    tables = []
    for name, review_days in days.items():
        own = [row for row in rows if row.table == name]
        due, changed = sum(row.due for row in own), sum(row.own for row in own)
        tables.append(RateTable(name=name, review_days=review_days, rows=len(own), due=due, own=changed))
    for word in request.search:
        hts = goods.hts if (goods := goods_named(word)) else None
        rows = [
            row
            for row in rows
            if word.lower() == row.table or word.lower() in row.key.lower() or row.key == hts
        ]
        if not rows:
            raise BadInput("unknown_rate", name=word, hint=suggest(word, days))
    return RatesResult(
        as_of=book.today.isoformat(),
        tables=tables,
        rows=[row for row in rows if row.due or not request.due_only],
    )


def _row(rate: Rate, book: RateBook) -> RateRow:
    due, start, end = rate.review_due, rate.effective_from, rate.effective_to
    return RateRow(
        table=rate.table,
        key=rate.key,
        figures={
            name: f"{value:f}" if isinstance(value, Decimal) else value
            for name, value in rate.figures.items()
        },
        source_url=rate.source,
        verified_date=rate.verified,
        review_due=due.isoformat() if due else None,
        effective_from=start.isoformat() if start else None,
        effective_to=end.isoformat() if end else None,
        in_effect=rate.holds_on(book.today),
        standing=rate.standing(book.today),
        due=(due is None or due < book.today) and (end is None or end >= book.today),
        own=rate.own,
        note=rate.note,
    )
