"""`weighup read`."""

from typing import Any

import click

from weighup.cli import options
from weighup.cli.output import choose_format, write_result
from weighup.cli.pages import content_or_address, page_file


@click.command()
@click.argument("path", metavar="FILE|ADDRESS")
@click.option("--url", metavar="ADDRESS", help="Where it was saved from, which may pick the variant.")
@click.option("--saved-at", metavar="TIME", help="When; by default, the file's time.")
@click.option("--encoding", metavar="NAME", help="Such as cp1251.")
@click.option("--explain", is_flag=True, help="Every spec, and every candidate with its origin.")
@options.output_options
@options.context_options
def read(path: str, output_format: str | None, output: str | None, explain: bool, **given: Any) -> None:
    """Read the offer and the specs off a product page: saved as HTML or MHTML, or at an address; - is stdin.

    \b
    weighup read examples/pages/aster.html
    weighup read examples/pages/boreal.html --explain
    weighup read page.mhtml --url 'https://shop.example/phone?variant=2' --format json
    """
    from weighup.jobs.read import read as job
    from weighup.render.read import read_document
    from weighup.schemas.common import validate
    from weighup.schemas.read import ReadRequest

    output_format, given = choose_format(output_format, output, path), options.valid_values(given)
    context = options.job_context()
    page = {"url": given["url"]} | page_file(path, content_or_address(path), given, context)
    result = job(validate(ReadRequest, {"page": page}, "read"), context)
    write_result(result, lambda: read_document(result, explain), output_format, output)
