"""Prototypes in Markdown or plain text: under headings, in a list, in tables, or a line each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from weighup.formats.decision.labels import columns_of, label_of
from weighup.formats.decision.openers import is_aside, opening, spans, split_marked, strays
from weighup.formats.decision.score_lines import of_line, scored_apart, scores_in, with_closing_scores
from weighup.formats.decision.tables import brief_of_table
from weighup.formats.decision.weight_lines import listed_weights, weights_in_labels
from weighup.formats.outline import Heading, Piece, Rows, Text, labelled, read_outline, title_of
from weighup.messages import message
from weighup.products.decision.briefs import Brief, Described, Entry, merged
from weighup.products.decision.criteria import is_standard
from weighup.products.decision.figures import parse_score
from weighup.products.decision.prototypes import FEWEST, sentences
from weighup.products.decision.vocabulary import listed, meaning
from weighup.values.text import fold

_STAMP = re.compile(r"(?m)^\[[\d:., /-]{4,22}(?:[AP]M)?\] *")  # of a pasted chat
_LAST_SENTENCE = re.compile(r"(?:^|(?<=[.!?;] ))[^.!?;]{1,200}[.!?]?$")
# What a person says of the comparison, and would not say of one prototype.
_ASKS = re.compile(
    r"(?i)\b(?:(?:is|are) (?:the )?(?:more|most) important|matters? (?:the )?(?:more|most)|важнее)\b"
    r"|^(?:which|какой)\b.*\?|^(?:add|добав)\w* .*\d ?%|\bshould (?:be|weigh|count(?: for)?) \d+ ?%.*\d ?%"
    r"|^(?:для нас|нам) (?:главное|важн)"
)


def brief_of_prose(text: str, file: str) -> Brief:
    outline = read_outline(_STAMP.sub("", text))
    criteria, pieces = listed_weights([part for piece in outline for part in split_marked(piece)])
    closing, pieces = _closing_request(pieces)
    tables = {at: _table(one, file) for at, one in enumerate(pieces) if isinstance(one, Rows)}
    found = list(spans(pieces, [one.name for brief in tables.values() for one in brief.prototypes]))
    own = [_prototype(pieces[span.start], pieces[span.start + 1 : span.stop], file) for span in found]
    taken = {at for span in found for at in span}
    passed = strays(pieces, found)
    brief = merged(
        [
            *(brief for at, brief in tables.items() if at not in taken),
            *_sorted_out([one for brief in own for one in brief.prototypes]),
            Brief(criteria=criteria, notes=(message("no_prototype.section", names=passed),) * bool(passed)),
            *(Brief(criteria=brief.criteria) for brief in own if brief.criteria),
        ]
    )
    scores, rest = scored_apart(
        [one for at, one in enumerate(pieces) if at not in taken and not isinstance(one, Rows)],
        [one.name for one in brief.prototypes],
    )
    return merged([brief, scores, _remarks([*rest, *closing])])


def _closing_request(pieces: list[Piece]) -> tuple[list[Text], list[Piece]]:
    """A last "UX is more important" is not about the prototype that happens to stand before it."""
    closing: list[Text] = []
    while len(closing) < 5 and pieces and isinstance(last := pieces[-1], Text):
        found = _LAST_SENTENCE.search(last.text, max(0, len(last.text) - 200))
        if not found or not _ASKS.search((labelled(Text(found[0], 0)) or found)[0]):
            break
        closing.insert(0, Text(found[0], last.line))
        rest = [replace(last, text=last.text[: found.start()].strip())] if found.start() else []
        pieces = [*pieces[:-1], *rest]
    return closing, pieces


def _sorted_out(found: Sequence[Described]) -> list[Brief]:
    """Notes are passed over, and a name that comes back with only scores adds them to the first."""
    first: list[Described] = []
    again = []
    for one in found:
        if not one.description and any(fold(one.name) == fold(other.name) for other in first):
            again.append(Brief((one,)))
        else:
            first.append(one)
    kept = [one for one in first if one.entries or not is_aside(one.name)]
    kept = kept if len(kept) >= FEWEST else first
    skipped = [one.name for one in first if one not in kept]
    return [
        Brief(tuple(kept), notes=(message("no_prototype.section", names=skipped),) * bool(skipped)),
        *again,
    ]


def _table(table: Rows, file: str) -> Brief:
    """One that is not under a prototype's heading. A table of something else is passed over."""
    header, at = table.rows[0], columns_of(table.rows[0])
    if len(header) == 2 and any(meaning(row[0], "facts") for row in table.rows):
        return Brief(facts={fact: value for label, value in table.rows if (fact := meaning(label, "facts"))})
    labels = [label_of(cell).name for cell in (*header, *(row[0] for row in table.rows))]
    has_criteria = "criterion" in at or sum(map(is_standard, labels)) > (len(header) == 2)
    has_criteria = has_criteria and not is_standard(labels[0])  # or it has no names, and is one prototype's
    is_ours = "name" in at or (has_criteria and "score" not in at)
    return brief_of_table(table.rows, table.lines, file) if is_ours else Brief()


def _remarks(pieces: Iterable[Heading | Text]) -> Brief:
    """What is about no prototype: facts such as "Project: Checkout", and the person's own request."""
    facts: dict[str, str] = {}
    request, is_for_later = [], False
    for piece in pieces:
        if isinstance(piece, Heading) or piece.text.endswith(":"):
            is_for_later = fold(title_of(piece)).endswith(listed("outline", "later"))
        label, value = (labelled(piece) if isinstance(piece, Text) else None) or ("", "")
        if fact := meaning(label, "facts"):
            facts.setdefault(fact, value.strip("\"'"))
        elif not (is_for_later or meaning(title_of(piece), "outline")):
            request.append(piece.text)
    return Brief(request=sentences(request), facts=facts)


def _prototype(opener: Piece, body: Sequence[Piece], file: str) -> Brief:
    name, first = opening(opener)
    first, entries = with_closing_scores(first, opener.line if isinstance(opener, Text) else 0)
    told, tables = [first], [Brief(criteria=tuple(dict.fromkeys(weights_in_labels(body))))]
    for before, piece in pairwise([opener, *body]):
        if isinstance(piece, Rows) and {"criterion", "score"} <= columns_of(piece.rows[0]).keys():
            tables.append(brief_of_table(piece.rows, piece.lines, file, name))
        elif isinstance(piece, Rows):
            entries += _of_table(piece)
        elif isinstance(piece, Heading):
            entries += scores_in(piece)
        elif isinstance(before, Heading) and is_standard(title_of(before)) and parse_score(piece.text):
            entries.append(Entry(title_of(before), piece.text, line=piece.line))
        elif isinstance(before, Heading) and before is not opener and scores_in(before):
            entries[-1] = replace(entries[-1], rationale=piece.text)
        else:
            label, value = labelled(piece) or ("", piece.text)
            if scores := of_line(piece):
                entries += scores
            elif meaning(label) == "rationale" and entries:
                entries[-1] = replace(entries[-1], rationale=value)
            elif value and not (meaning(label) == "computed" and parse_score(value)):
                text = value if meaning(label) == "description" else piece.text
                text, scores = with_closing_scores(text, piece.line)
                entries += scores
                is_wrapped = not (piece.opens or label) and told[-1]
                told.append(f"{told.pop()} {text}" if is_wrapped else text)
    return merged([Brief((Described(name, sentences(told), tuple(entries)),)), *tables])


def _of_table(table: Rows) -> Iterator[Entry]:
    """Under a prototype's heading, with its labels along the top or down the side."""
    is_across = sum(is_standard(label_of(cell).name) for cell in table.rows[0]) > 1
    for row, line in zip(table.rows[1:], table.lines[1:], strict=True):
        pairs = (
            zip(table.rows[0], row, strict=True)
            if is_across
            else [(row[0], ": ".join(filter(None, row[1:])))]
        )
        yield from (Entry(label_of(label).name, text, line=line) for label, text in pairs)
