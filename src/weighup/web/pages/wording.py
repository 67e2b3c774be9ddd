"""A message speaks of flags and commands. On a page it must speak of the page's fields."""

import re
from collections.abc import Iterable
from dataclasses import replace

from weighup.render.blocks import Block, Lines, Table
from weighup.render.flags import without_flags
from weighup.web.pages.forms import Fields

_FLAG = re.compile(
    r"(?<![\w-])--([a-z][a-z-]*)"
    r"(?: ('[^']*'|[^\s']+=[^\s,;]*[^\s,;.]"
    r"|(?:[A-Z][A-Z\d]*|0|columns|availability|preorder|(?:new|refurb|used),?)+\b))?"
)
# Each pattern, and what the page says in its place. They apply in this order, before the flags.
PHRASES = {
    r"Add --yes if they are right, or --set FIELD=VALUE to correct one": (
        "If they are right, tick “The figures are right” and rank again. Else correct one under “Corrections”"
    ),
    r", and add --shipping '[^']*=COST'": ", and type it below",
    r"add --condition [\w,]+": "change --condition",
    r"--condition takes refurb and used too": "Change that under --condition",
    r"Add --overwrite to": "Tick --overwrite to",
    r"[Aa]dd --(cart-test|tax-included)": r"tick --\1",
    r"With a car, add --car": "With a car, say so under --car",
    r"Without a car, add --no-car": "Without a car, say so under --car",
    r"Add --ship-to with a": "Give a",
    r"give that file to weighup decide": "open the saved table",
    r"[Gg]ive it to weighup decide with --overwrite": "open it here and confirm it with --overwrite",
    r" Give them in a file, or run weighup decide at a terminal\.": "",
    r"Put scores in the workbook or the file, run this at a terminal.*": "Give them above.",
    r"Make one with weighup decide.*": "Confirm the weights first.",
    r" Give it like --add .*": "",
    r"(?:Add one like --add|To use them instead, give weights).*": "Add it above, with a weight.",
    r"Leave out --offline, or unset WEIGHUP_OFFLINE": "Save the pages yourself, and drop the files here",
    r"Fill it with: weighup import FILE": "Its merchant can fill it under Import.",
    r"Give a sheet with --from FILE .*": "Drop a sheet instead.",
    r"run `weighup stay [^`]*`": "use the Stays page",
    r"give that to `weighup stay`": "rank that here",
    r"(?:to|with) `?weighup (?:offers|read)`?(?= |\.|$)": "here",
    r"^`offers` is": "This page is",
    r"Say what the shopper wants, as in: weighup recommend ('.*') *": r"Say what you want, such as \1.",
    r" Fixed bounds \(--bounds\) prevent this.*": "",
    r"--explain and --top show them|--top shows more": "the downloads list them",
    r"--format json lists (.*) more": r"There are \1 more",
    r" Pass the data inline, move the file.*": "",
    r"Say which with (--\w+), such as --\w+ ": r"Say which under \1, such as ",
    r"(?<=…) --rate ": ",",
    r", with --by NAME": "",
    r"(?<=each score independent of the other products)\. Add these.*": ". Set them under --bounds.",
    r"[Дд]обавьте --overwrite": "Отметьте --overwrite",
    r"it counts once its `coupon verified` column says yes": "it counts once its row says that it worked",
    r"a column tax_included, or --tax-included": "in its row, or for all by ticking --tax-included",
    r"^--where: ": "",
}
_PHRASES = [(re.compile(pattern), said) for pattern, said in PHRASES.items()]
_ANY = re.compile("|".join(["--", *PHRASES]))


def flagged(text: str, fields: Fields) -> str | None:
    """The first field that a message names."""
    names = _by_flag(fields)
    return next((names[one[1]] for one in _FLAG.finditer(text) if one[1] in names), None)


def reworded(text: str, fields: Fields) -> str:
    """
    >>> from weighup.web.pages.forms import Field
    >>> fields = {"rates": Field("Rates", flags="rate")}
    >>> reworded("Add --rate EUR=1.10. It is assumed; --decimal settles it.", fields)
    'Add EUR=1.10 under “Rates”. It is assumed.'
    """
    if not _ANY.search(text):
        return text
    names = _by_flag(fields)

    def named(found: re.Match[str]) -> str:
        if found[1] not in names:
            return found[0]
        label = f"“{fields[names[found[1]]].label}”"
        return f"{found[2]} under {label}" if found[2] else label

    for pattern, said in _PHRASES:
        text = pattern.sub(said, text)
    text = re.sub(r"(?<=\. )tick|^tick", "Tick", text)
    return without_flags(_FLAG.sub(named, text))


def reworded_blocks(blocks: Iterable[Block], fields: Fields) -> list[Block]:
    """Without the lines that are a command to copy."""

    def own(block: Block) -> Block:
        if isinstance(block, Table):
            return replace(block, rows=[[*row[:-1], reworded(row[-1], fields)] for row in block.rows])
        if not isinstance(block, Lines):
            return block
        lines = (one for one in block.lines if one.link or not one.text.startswith(("weighup ", "--")))
        return Lines([one if one.link else replace(one, text=reworded(one.text, fields)) for one in lines])

    return [one for one in map(own, blocks) if not isinstance(one, Lines) or one.lines]


def _by_flag(fields: Fields) -> dict[str, str]:
    return {flag: name for name, one in fields.items() for flag in one.flags.split()}
