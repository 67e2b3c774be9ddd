"""A result becomes blocks once; blocks become a terminal page, Markdown, HTML, CSV or a workbook."""
