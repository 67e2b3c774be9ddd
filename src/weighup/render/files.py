"""A document in any format but the terminal's."""

from weighup.render.blocks import Document


def as_file(document: Document, output_format: str, is_saved: bool = True) -> bytes:
    """Each writer is imported only when it is used."""
    if output_format in ("markdown", "cart"):
        from weighup.render.markdown import to_markdown, to_piped_text

        return (to_markdown if output_format == "markdown" else to_piped_text)(document).encode()
    if output_format == "html":
        from weighup.render.html import to_html

        return to_html(document).encode()
    from weighup.render.spreadsheets import to_csv, to_xlsx

    if output_format == "xlsx":
        return to_xlsx(document)
    # Excel takes a file without a byte order mark for the local code page.
    return to_csv(document).encode("utf-8-sig" if is_saved else "utf-8")
