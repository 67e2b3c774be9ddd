"""All that a program may rely on, a fact to a line. Run this file to record what has been added."""

import dataclasses
import inspect
import pkgutil
import typing
from importlib import import_module
from pathlib import Path

import click
from manual import commands
from pydantic import BaseModel

import weighup
from weighup import schemas
from weighup.cli.app import app
from weighup.jobs.catalog.library import Catalog
from weighup.jobs.context import Settings
from weighup.mcp.details import Results
from weighup.mcp.server import TOOLS
from weighup.products import offers
from weighup.products.buying import gates
from weighup.products.catalog import StockState
from weighup.products.evidence import Grade, Origin
from weighup.products.retailers import Channel
from weighup.rules.offers import coverage
from weighup.schemas.policy import Policy
from weighup.web.api.openapi import description_of
from weighup.web.serving import routes_of

RECORD = Path(__file__).with_name("promises.txt")


def library():
    for name in weighup.__all__:
        yield from _thing(name, getattr(weighup, name))
    for name in ("search", "show", "recommend"):
        yield from _thing(f"open_catalog().{name}", getattr(Catalog, name))
    yield from _record(typing.get_type_hints(weighup.read_page)["return"])


def _thing(name, thing):
    yield f"library {name}"
    if not inspect.isclass(thing):
        for place, one in enumerate(inspect.signature(thing).parameters.values()):
            where = "by name" if one.kind is one.KEYWORD_ONLY else f"at {place}"
            default = "required" if one.default is one.empty else f"= {one.default!r}"
            yield f"library {name}({one.name}) {where} {default}"
    elif issubclass(thing, Exception):
        yield from (f"library {name} is {one.__name__}" for one in thing.__mro__[1:-3])
        yield f"library {name}.{thing.code.fget.__name__}"
    else:
        yield from _record(thing)


def _record(kind):
    is_tuple = hasattr(kind, "_fields")
    if is_tuple or dataclasses.is_dataclass(kind):
        for name, hint in typing.get_type_hints(kind).items():
            yield f"library {kind.__name__}.{name}"
            for inner in typing.get_args(hint):
                yield from _record(inner)
        yield from (
            f"library {kind.__name__}.{name}"
            for name, one in vars(kind).items()
            if isinstance(one, property) and name[0] != "_"
        )


def command_line():
    for words, command in [((), app), *commands()]:
        yield (name := " ".join(["command weighup", *words]))
        for place, one in enumerate(command.params):
            if isinstance(one, click.Argument):
                flags, takes = [f"argument {place + 1}"], "values" if one.nargs < 0 else "a value"
            else:
                flags = [*one.opts, *one.secondary_opts]
                takes = "nothing" if one.is_flag else "values" if one.multiple else "a value"
            for flag in flags:
                yield f"{name} {flag} takes {takes}{', required' * one.required}"
            yield from (f"{name} {flags[-1]} may be {word}" for word in getattr(one.type, "choices", ()))


def _shape(path, schema):
    for one in schema.get("anyOf", ()):
        yield from _shape(path, one)
    if "$ref" in schema:
        yield f"{path} is {schema['$ref'].rpartition('/')[2]}"
    if "type" in schema:
        yield f"{path} is {schema['type']}"
    yield from (f"{path} may be {word}" for word in schema.get("enum", ()))
    for key, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from _shape(path + step, schema[key])
    for name, one in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from _shape(f"{path}.{name}", one)


def _input(path, schema):
    yield from _shape(path, schema)
    yield f"{path} needs {', '.join(sorted(schema.get('required', ()))) or 'nothing'}"


def _model(label, kind, mode):
    whole = kind.model_json_schema(mode=mode)
    for name, schema in {kind.__name__: whole, **whole.get("$defs", {})}.items():
        yield from _shape(f"{label} {kind.__module__.rpartition('.')[2]}:{name}", schema)


def replies():
    for found in pkgutil.iter_modules(schemas.__path__):
        for name, kind in vars(import_module(f"weighup.schemas.{found.name}")).items():
            if inspect.isclass(kind) and issubclass(kind, BaseModel) and name.endswith("Result"):
                yield from _model("json", kind, "serialization")


def codes():
    """The words that a field of text may hold."""
    for name, kind in (
        ("condition", offers.Condition),
        ("stock_state", offers.Stock),
        ("stock_state", StockState),
        ("seller_tier", offers.Tier),
        ("coupon status", offers.CouponStatus),
        ("evidence_grade", Grade),
        ("origin", Origin),
        ("channel", Channel),
    ):
        yield from (f"code {name} may be {word}" for word in typing.get_args(kind))
    yield from (f"code reason may be {word}" for word in (*gates.REASONS, *coverage.REASONS))


def files():
    for kind in (Settings, Policy):
        yield from _model("toml", kind, "validation")


def tools():
    for one in (*TOOLS, Results().tool()):
        yield from _input(f"tool {one.name}", one.input_schema())
        yield f"tool {one.name} gives {one.result.__name__}"
        yield from _kept(
            f"tool {one.name} briefly gives ", one.brief or dict.fromkeys(one.result.model_fields)
        )


def _kept(path, fields):
    for name, parts in fields.items():
        yield from _kept(f"{path}{name}.", parts) if isinstance(parts, dict) else [f"{path}{name}"]


def routes():
    yield from (f"route {one.method} {one.path}" for one in routes_of())
    for path, methods in description_of("", None)["paths"].items():
        for method, one in methods.items():
            yield (name := f"operation {one['operationId']}") + f" is {method.upper()} {path}"
            given = one.get("parameters", ())
            required = [each["name"] for each in given if each.get("required")]
            yield from _input(
                name, {"properties": {each["name"]: each["schema"] for each in given}, "required": required}
            )
            for content in one.get("requestBody", {}).get("content", {}).values():
                yield from _input(f"{name} body", content.get("schema", {}))
            yield from _shape(
                f"{name} reply", one["responses"]["200"]["content"]["application/json"]["schema"]
            )


def made():
    """A name that has further facts needs no line of its own."""
    facts = {
        fact for kind in (library, command_line, replies, codes, files, tools, routes) for fact in kind()
    }
    return facts - {fact.partition(" is ")[0] for fact in facts if " is " in fact}


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(f"{one}\n" for one in sorted(made() | recorded())), encoding="utf-8")
