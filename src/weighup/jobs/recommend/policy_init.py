"""Writes a first policy, with what the catalog suggests for it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import count

import tomlkit

from weighup import data
from weighup.errors import NeedsConfirmation
from weighup.jobs.context import Context
from weighup.jobs.recommend.shop import policy_path
from weighup.messages import message
from weighup.products.documents import label, last_noun
from weighup.products.query import Among, Every, Lexicon, Words
from weighup.products.terms import stems
from weighup.rules.recommend.constraints import FOR_SALE
from weighup.rules.recommend.glossary import Glossary
from weighup.rules.recommend.words import stemmed, stems_of
from weighup.schemas.common import Model, note
from weighup.schemas.policy import Mapped, PolicyInitRequest, PolicyInitResult, Selection
from weighup.store.files import replace_files
from weighup.values.text import printable

_MOST = 30


def init_policy(request: PolicyInitRequest, context: Context) -> PolicyInitResult:
    path, backup = policy_path(context), None
    if path.exists() and not request.overwrite:
        raise NeedsConfirmation("policy_exists", file=str(path))
    with context.catalog() as catalog, catalog.view(context.seconds) as view:
        glossary, is_empty = Glossary(view.index), not catalog.products.feeds()
        synonyms, uses = dict(_synonyms(glossary, view.index)), dict(_uses(glossary, view.index))
    restricted = {
        name: Selection(**_filed(words, glossary, is_thing=name == "age"))
        for name, words in data.load("recommend")["restricted"]["proposed"].items()
    }
    example = '# [attributes."use case".hiking]\n# tags = ["Trail"]\n# synonyms = ["trekking"]'
    parts = {
        "restricted": _tables(("restricted", name, one) for name, one in restricted.items()),
        "attributes": _tables(('attributes."use case"', name, one) for name, one in uses.items()) or example,
        "synonyms": "\n".join(f"# {tomlkit.dumps({name: own}).strip()}" for name, own in synonyms.items()),
    }
    text = files("weighup.data").joinpath("policy.toml").read_text(encoding="utf-8")
    text = "".join(
        f"{parts[line[2:-1]]}\n".lstrip() if line.startswith("#<") else f"{line}\n"
        for line in text.splitlines()
    )
    contents = {path: [text.encode()]}
    if path.is_file():
        backup = next(one for n in count(1) if not (one := path.with_name(f"{path.name}.{n}.bak")).exists())
        contents = {backup: [path.read_bytes()]} | contents
    replace_files(contents)
    proposed = {name: one for name, one in restricted.items() if not one.is_empty}
    warnings = [] if proposed else [message("empty_catalog" if is_empty else "nothing_restricted.init")]
    return PolicyInitResult(
        file=str(path),
        backup=str(backup) if backup else None,
        restricted=proposed,
        attributes={"use case": uses} if uses else {},
        synonyms=synonyms,
        warnings=[note(one, "en") for one in warnings],
    )


def _filed(words: str, glossary: Glossary, is_thing: bool = False) -> dict[str, list[str]]:
    """The categories and tags that have any of the words. Wine glasses are no wine."""
    found = [
        one
        for word in map(stems_of, data.items(words))
        for one in glossary.containing(word)
        if not is_thing or last_noun(one.part) == word[-1]
    ]
    fields = {"categories": "category", "tags": "tag"}
    return {
        key: sorted({one.text for one in found if one.field == field})[:_MOST]
        for key, field in fields.items()
    }


def _uses(glossary: Glossary, lexicon: Lexicon) -> Iterator[tuple[str, Mapped]]:
    for name, others in data.load("recommend")["uses"].items():
        rule = Mapped(**_filed(f"{name}, {others}", glossary), synonyms=[*data.items(others)])
        if not rule.is_empty:
            # Or else the mapping would hide a "Yoga Pant" that is in no such category.
            words = [word for word in (name, *rule.synonyms) if lexicon.has(Words("name", stems(word)))]
            yield name, rule.model_copy(update={"words": words})


def _synonyms(glossary: Glossary, lexicon: Lexicon) -> Iterator[tuple[str, list[str]]]:
    """What most products of a category are called, where that is not its name. Only the merchant can say."""
    leaves = glossary.texts.get("leaf", [])
    taken = {last_noun(stems_of(one)) for one in leaves} | stemmed("accessories")
    for leaf in leaves[:_MOST]:
        within = Every([FOR_SALE, Among("labels", [label("leaf", leaf)])])
        for noun, variants in lexicon.starting("noun", "", 1, within):
            spelt = Counter(dict(lexicon.starting("words", noun[:-1], 20, within)))
            words = [one for one, _ in spelt.most_common() if stems_of(one) == (noun,)][:1]
            if words and noun not in taken and variants > 2 and 2 * variants > lexicon.variants(within):
                yield printable(leaf).lower(), words


def _tables(rules: Iterable[tuple[str, str, Model]]) -> str:
    tables = []
    for section, name, rule in rules:
        fields = rule.model_dump(exclude_defaults=True) or {"categories": [], "tags": []}
        tables.append(f"[{section}.{tomlkit.key(name).as_string()}]\n{tomlkit.dumps(fields)}")
    return "\n".join(tables).strip()
