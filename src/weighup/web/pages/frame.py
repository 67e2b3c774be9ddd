"""Fills the templates, and serves what they load."""

from collections.abc import Iterable, Mapping
from functools import cache
from hashlib import blake2s
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from weighup.messages import say
from weighup.render.blocks import Block
from weighup.render.common import minute, money
from weighup.render.html import style_sheet, to_markup
from weighup.render.products import price_of, stock_of
from weighup.values.links import is_address, site_of
from weighup.values.text import printable, shorten
from weighup.web.pages.forms import Fields, Form
from weighup.web.pages.wording import reworded, reworded_blocks
from weighup.web.problems import Problem, Refusal
from weighup.web.routes import Visit

_STATIC = Path(__file__).resolve().parent.parent / "static"
_MEDIA_TYPES = {"site.css": "text/css", "site.js": "text/javascript", "icon.svg": "image/svg+xml"}
_LINKS = (
    ("/compare", "Compare", "advice"),
    ("/offers", "Offers", "advice"),
    ("/stays", "Stays", "advice"),
    ("/recommend", "Recommend", "advice"),
    ("/catalog", "Catalog", "product_search"),
    ("/import", "Import", "catalog"),
    ("/review", "Review", "review"),
    ("/decide", "Decide", "decide"),
)


@cache
def static_file(name: str) -> bytes:
    return style_sheet("blocks").encode() * (name == "site.css") + (_STATIC / name).read_bytes()


@cache
def _static_address(name: str) -> str:
    return f"/static/{name}?v={blake2s(static_file(name), digest_size=4).hexdigest()}"


async def static(visit: Visit) -> Response:
    if (name := visit.request.path_params["name"]) not in _MEDIA_TYPES:
        raise Refusal(404, "not_found")
    return Response(
        static_file(name), headers={"Cache-Control": "max-age=86400"}, media_type=_MEDIA_TYPES[name]
    )


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("weighup.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"say": say, "static": _static_address, "money": money}
    environment.filters |= {
        "minute": minute,
        "price": price_of,
        "stock": stock_of,
        "site": site_of,
        "line": lambda text, length=300: shorten(printable(text), length),
    }
    environment.tests["address"] = lambda text: bool(text) and is_address(text)
    return environment


def filled(template: str, visit: Visit | None, fields: Fields | None = None, /, **shown: Any) -> str:
    own = fields or {}

    def blocks(parts: Iterable[Block]) -> Markup:
        return Markup(to_markup(reworded_blocks(parts, own)))  # which escapes all that it is given

    def may(permission: Any) -> bool:
        return bool(visit and visit.context.may(permission))

    common = {
        "links": [(path, text) for path, text, permission in _LINKS if may(permission)],
        "path": visit.request.scope["path"] if visit else "",
        "token": visit and visit.context.caller.token,
        "form_token": visit.form_token if visit else "",
        "may": may,
        "fields": own,
        "blocks": blocks,
        "told": lambda text: printable(reworded(text, own)),
        "form": Form(),
        "errors": {},
    }
    return _templates().get_template(template).render(common | shown)


def failure_page(problem: Problem, headers: Mapping[str, str], visit: Visit | None) -> Response:
    template = "sign_in.html" if problem.status == 401 and visit and visit.cookie else "failure.html"
    return HTMLResponse(filled(template, visit, problem=problem), problem.status, headers)
