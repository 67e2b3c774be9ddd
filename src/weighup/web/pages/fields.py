"""The fields that several pages have."""

from weighup.web.pages.forms import Field

WHERE = Field(
    "Only products with", "Such as: weight < 3 lb, brand = Acme", "where", "bad_condition unit_needed"
)
RATES = Field("Exchange rates", "What 1 of another currency is worth: EUR=1.10", "rate")
REGION = Field("Country of the prices", "It settles $ and ¥, such as CA.", "region", "unknown_region")
OF_TABLES = {
    "map": Field("What a column is", "Kosten=price, Remarks=ignore", "map", "unknown_column unknown_field"),
    "sheet": Field("Sheet of the workbook", flags="sheet", codes="unknown_sheet"),
    "encoding": Field("Text encoding", "Such as cp1251.", "encoding"),
    "layout": Field(
        "Each record is",
        flags="layout",
        kind="choice",
        choices=[("", "As it seems"), ("rows", "A row"), ("columns", "A column")],
    ),
    "decimal": Field(
        "Decimal mark",
        flags="decimal",
        kind="choice",
        choices=[("", "As it seems"), (".", "A dot: 1.5"), (",", "A comma: 1,5")],
    ),
}
