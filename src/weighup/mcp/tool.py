"""What a tool is, and how its schemas follow from a job's own request and result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from weighup.errors import BadInput, suggest
from weighup.jobs.context import Context
from weighup.mcp.folders import Folders
from weighup.mcp.wording import rewording
from weighup.messages import Message
from weighup.products.access import Permission
from weighup.schemas.common import Model
from weighup.values.text import shorten

# A field of a result to keep, as pydantic's `include` has it.
Kept = dict[Any, Any]
_Request = TypeVar("_Request", bound=BaseModel)


class _Arguments(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a model sends a budget or an id as a number


@dataclass(frozen=True, slots=True)
class Call:
    context: Context
    folders: Folders
    is_attended: bool = False  # the person has just been asked, and has agreed
    upload: Path | None = None  # the body of an HTTP request, where that is a file


def call_in(context: Context, folders: Folders, is_attended: bool = False) -> Call:
    return Call(context, folders if context.may("files") else Folders(None, is_barred=True), is_attended)


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: type[Model]
    result: type[BaseModel]
    run: Callable[[Any, Call], BaseModel]
    brief: Kept | None = None  # all of it, by default
    # What to put to the person first, where the client can ask them.
    question: Callable[[Any, Call], Message] | None = None
    permission: Permission = "advice"
    is_read_only: bool = True
    is_idempotent: bool = True
    is_destructive: bool = False
    is_open_world: bool = False

    @cached_property
    def reword(self) -> Callable[[str], str]:
        return rewording(self.arguments.model_fields, self.lists)

    @cached_property
    def lists(self) -> list[str]:
        return [
            name for name, one in self.arguments.model_fields.items() if get_origin(one.annotation) is list
        ]

    def checked(self, given: Mapping[str, Any]) -> BaseModel:
        """Models send null for what they mean to leave out, and one entry for a list of one."""
        own = {
            name: [value] if name in self.lists and not isinstance(value, list) else value
            for name, value in given.items()
            if value is not None
        }
        return self.arguments.model_validate(own)

    def fault(self, error: ValidationError) -> BadInput:
        first = error.errors()[0]
        said = {"origin": self.name, "field": shorten(".".join(map(str, first["loc"])), 80)}
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            return BadInput(
                "bad_field.argument", hint=suggest(said["field"], self.arguments.model_fields), **said
            )
        if first["type"] in ("extra_forbidden", "model_type") and (names := self._fields_at(first["loc"])):
            return BadInput("bad_field.record", names=names, **said)
        return BadInput("bad_field", reason=first["msg"], **said)

    def _fields_at(self, steps: Sequence[int | str]) -> list[str]:
        """Of the innermost record on the way to an argument's part."""
        schema = self.input_schema()
        names: list[str] = []
        for step in steps:
            is_index = isinstance(step, int)
            schema = schema.get("items", {}) if is_index else schema.get("properties", {}).get(step, {})
            names = [*schema.get("properties", names)]
        return names

    def input_schema(self) -> dict[str, Any]:
        return _plain(self.arguments.model_json_schema())  # type: ignore[no-any-return]

    def output_schema(self) -> dict[str, Any]:
        """A brief reply leaves fields out, so none is required."""
        whole = self.result.model_json_schema(mode="serialization")
        properties = {
            name: _outline(one, whole.get("$defs", {})) for name, one in whole["properties"].items()
        }
        return {"type": "object", "properties": properties | _ADDED}


_ADDED = {
    "result_id": {"type": "string", "description": "For get_details."},
    "omitted": {"type": "object", "description": "How many entries each list lost to keep the reply small."},
}


def kept(names: str, **parts: Any) -> Kept:
    """These fields whole, and `parts` of others."""
    return dict.fromkeys(names.split(), True) | parts


def rows(names: str, **parts: Any) -> Kept:
    return {"__all__": kept(names, **parts)}


def arguments(kind: type[BaseModel], names: str, /, **own: Any) -> type[Model]:
    """The named fields of a job's request. Each of `own` is a further field, or text for a named one."""
    taken: dict[str, Any] = {}
    for name in names.split():
        info = kind.model_fields[name]
        said = own.pop(name, None) or info.description
        taken[name] = (info.rebuild_annotation(), Field(info.default, description=said))
    full = (bool, Field(False, description="The whole result, however large, as the command's JSON."))
    return create_model("Arguments", __base__=_Arguments, **own, **taken, full=full)


def request(kind: type[_Request], asked: BaseModel, **others: Any) -> _Request:
    """Of those arguments that are its own fields, and `others`."""
    own = asked.model_fields_set & kind.model_fields.keys()
    return kind(**{name: getattr(asked, name) for name in own} | others)


def _plain(schema: Any, definitions: Mapping[str, Any] | None = None) -> Any:
    """With no titles, references or nullable unions: they cost tokens, and some clients refuse them."""
    if isinstance(schema, list):
        return [_plain(one, definitions) for one in schema]
    if not isinstance(schema, dict):
        return schema
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    own = {key: value for key, value in schema.items() if key not in ("$defs", "$ref", "title")}
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]] | own, definitions)
    if choices := [one for one in own.pop("anyOf", ()) if one.get("type") != "null"]:
        is_decimal = [one.get("type") for one in choices] == ["number", "string"] and "pattern" in choices[1]
        return (
            _plain(choices[0] | own, definitions)
            if is_decimal or not choices[1:]
            else own | {"anyOf": _plain(choices, definitions)}
        )
    if own.get("default", 1) in (None, "", [], {}) or own.get("default") is False:
        del own["default"]
    if "prefixItems" in own:
        own["items"] = own.pop("prefixItems")[0]
    return {
        key: {name: _plain(one, definitions) for name, one in value.items()}
        if key == "properties"
        else _plain(value, definitions)
        for key, value in own.items()
    }


def _outline(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    """A field's types, and in words the fields of its records. A client checks every reply against this."""
    choices = [
        definitions[one["$ref"].rpartition("/")[2]] if "$ref" in one else one
        for one in schema.get("anyOf", [schema])
    ]
    inner = choices[0].get("items", choices[0])
    record = definitions[inner["$ref"].rpartition("/")[2]] if "$ref" in inner else inner
    fields = ", ".join(record.get("properties", ()))
    said = " ".join(filter(None, [schema.get("description"), fields and f"Fields: {fields}."]))
    types = [*dict.fromkeys(one["type"] for one in choices if "type" in one)]
    typed = {"type": types if types[1:] else types[0]} if types else {}
    return typed | ({"description": said} if said else {})
