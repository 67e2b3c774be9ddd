"""A message, for a door that has no flags."""

import re

_FLAG = re.compile(r"(?<![\w-])--[a-z]")
_CLAUSE = re.compile(r"(?=, or |; | \(--)")


def without_flags(text: str) -> str:
    """Advice to use a flag that nothing there stands for is dropped, unless it is for the owner."""
    if not _FLAG.search(text):
        return text
    sentences = []
    for sentence in re.split(r"(?<=[.?]) (?=[A-Z-])", text):
        first, *clauses = _CLAUSE.split(sentence.removesuffix("."))
        if "owner" in sentence or not _FLAG.search(sentence):
            sentences.append(sentence)
        elif not (_FLAG.search(first) and sentences):
            sentences.append("".join([first, *(one for one in clauses if not _FLAG.search(one))]) + ".")
    return " ".join(sentences)
