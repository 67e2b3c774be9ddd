"""WooCommerce's product export. Its headers are translated, but its values and their order are not."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from weighup.formats.feeds.entries import BY_SKU, HIDDEN, Entry, Log, Record, Role, bind, filled, pick
from weighup.formats.feeds.rows import Rows
from weighup.formats.feeds.stock import flagged_stock

NAME = "woocommerce-csv"

_NAMES = {
    "id": "ID, Identyfikator",
    "sku": "SKU, Artikelnummer, UGS, Артикул, REF, Artikelnr",
    "gtin": """GTIN UPC EAN or ISBN, GTIN UPC EAN oder ISBN, GTIN UPC EAN ou ISBN, GTIN UPC EAN o ISBN,
        GTIN UPC EAN или ISBN""",
    "name": "Name, Nom, Nombre, Nome, Naam, Nazwa, Имя, Название, Назва, Ім'я, 名称, 名前",
    "status": """Published, Veröffentlicht, Publié, Publicado, Pubblicato, Gepubliceerd, Opublikowano,
        Опубликован, Опубліковано, 已发布""",
    "summary": """Short description, Kurzbeschreibung, Description courte, Descripción corta,
        Breve descrizione, Descrição curta, Korte omschrijving, Korte beschrijving, Krótki opis,
        Краткое описание, Короткое описание, Короткий опис, 简短描述""",
    "description": """Description, Beschreibung, Descripción, Descrizione, Descrição, Beschrijving,
        Opis, Описание, Опис, 描述""",
    "sale_from": """Date sale price starts, Datum an dem Angebotspreis beginnt, Date de début de promo,
        Дата начала действия скидки""",
    "sale_until": """Date sale price ends, Datum an dem Angebotspreis endet, Date de fin de promo,
        Дата окончания действия скидки""",
    "stock": """In stock, Vorrätig, En stock, En inventario, Existencias, Em estoque, Op voorraad,
        W magazynie, В наличии, В наявності, 有货""",
    "quantity": """Stock, Bestand, Lager, Lagerbestand, Inventario, Magazzino, Estoque, Voorraad,
        Stan magazynowy, Запасы, Запаси, 库存""",
    "backorders": "Backorders allowed, Lieferrückstände erlaubt, Возможен ли предзаказ",
    "sale_price": """Sale price, Angebotspreis, Tarif promo, Precio rebajado, Prezzo in offerta,
        Preço promocional, Actieprijs, Cena promocyjna, Акционная цена, Цена распродажи,
        Ціна зі знижкою, 促销价格""",
    "regular_price": """Regular price, Regulärer Preis, Tarif régulier, Precio normal,
        Prezzo di listino, Preço, Reguliere prijs, Cena, Базовая цена, Звичайна ціна, 常规售价""",
    "category": """Categories, Kategorien, Catégories, Categorías, Categorie, Categorieën, Kategorie,
        Категории, Категорії, 分类""",
    "tags": "Tags, Schlagwörter, Étiquettes, Etiquetas, Tag, Tagi, Метки, Позначки, 标签",
    "brand": "Brands, Brand, Marken, Marques, Marcas, Marchi, Merken, Marki, Бренды, Бренди, 品牌",
    "image": """Images, Bilder, Imágenes, Immagini, Imagens, Afbeeldingen, Obrazki, Изображения,
        Зображення, 图片""",
    "parent": """Parent, Übergeordnetes Produkt, Superior, Genitore, Ascendente, Hoofd, Nadrzędny,
        Родительский, Батьківський, 父级""",
    "url": "External URL, Externe URL, URL externe, URL externa, Внешний URL",
}
# A full export in any language, counted from the column of visibility and from that of weight.
_FROM_VISIBILITY = {"name": -3, "status": -2, "summary": 1, "description": 2, "sale_from": 3, "sale_until": 4}
_FROM_VISIBILITY |= {"stock": 7, "quantity": 8}
_FROM_WEIGHT = {
    "backorders": -2,
    "sale_price": 6,
    "regular_price": 7,
    "category": 8,
    "tags": 9,
    "image": 11,
    "parent": 14,
}
_TYPE = re.compile(
    r"(?:simple|variable|variation|grouped|external|bundle|composite|subscription)\b[-_, a-z]*"
)
_MEASURE = re.compile(r"\D+\((\w{1,6})\)")
_DATED = re.compile(r"(?i)\b(?:dat[aeu]|d[ií]a\b|fecha|дата)|日期|datum")


def recognises(document: object) -> bool:
    if not isinstance(document, Rows) or document.has("product_type") or document.has("handle"):
        return False
    bound, attributes = _bound(document, log := Log(""))[0], _attributes(document.headers)
    if _type_column(document):
        return bool(_visibility(document)) or "regular_price" in bound
    # Without its types, an export is known by having little but WooCommerce's own columns.
    others = [one for one in document.headers if one not in log.columns and not re.search(r"\d|\?$", one)]
    return (
        {"name", "regular_price"} <= bound.keys() and not others[1:] and bool(attributes or "parent" in bound)
    )


def read(rows: Rows, log: Log) -> Iterator[Entry]:
    kind = _type_column(rows) or ""
    bound, measures = _bound(rows, log)
    attributes = _attributes(rows.headers)
    visibility = _visibility(rows) or "Visibility in catalog"
    log.columns |= ({kind: "type"} if kind else {}) | {
        header: "option" for pair in attributes for header in pair
    }
    for line, record in rows.records:
        fields = {name: text.removeprefix("'") or text for name, text in pick(record, bound).items()}
        if record.get(visibility) == "hidden":
            fields[HIDDEN] = "yes"
        key, parent = fields.pop("id", "") or fields.get("sku", ""), fields.pop("parent", "")
        parent = parent[3:] if parent.startswith("id:") else parent and BY_SKU + parent
        stated = filled({record[name]: record[value].replace("\\,", ",") for name, value in attributes})
        specs = {
            name: f"{record[header]} {unit}" for name, (header, unit) in measures.items() if record[header]
        }
        if record.get(kind, "variation").startswith("variation") and parent:
            fields.pop("description", None)
            yield Entry(line, key, _fields(fields), specs, stated, parent)
        else:
            role: Role = "head" if record.get(kind, "").startswith("variable") else "row"
            yield Entry(line, key, _fields(fields), specs | stated, role=role)


def _fields(fields: Record) -> Record:
    prose = dict.fromkeys(fields.pop(name, "").replace("\\n", "\n") for name in ("summary", "description"))
    lists: Record = {
        name: "\n".join(one.strip().replace("\\,", ",") for one in re.split(r"(?<!\\),", fields[name]))
        for name in ("category", "tags")
        if name in fields
    }
    count = fields.get("quantity", "")
    stock = flagged_stock(fields.get("stock"), count, fields.pop("backorders", "") in ("1", "notify"))
    if "status" in fields:
        fields["status"] = "active" if fields["status"].lower() in ("1", "true") else "draft"
    return filled(
        {
            **fields,
            **lists,
            "description": "\n".join(filter(None, prose)),
            "stock": stock,
            "quantity": None if count == "parent" else count,
        }
    )


def _column_of(rows: Rows, headers: Sequence[str], pattern: re.Pattern[str]) -> str | None:
    def fits(header: str) -> bool:
        return 2 * sum(bool(pattern.fullmatch(record[header])) for record in rows.sample) > len(rows.sample)

    return next(filter(fits, headers), None)


def _type_column(rows: Rows) -> str | None:
    return _column_of(rows, rows.headers[:4], _TYPE)


def _visibility(rows: Rows) -> str | None:
    return _column_of(rows, rows.headers[:10], re.compile("visible|hidden|catalog|search"))


def _bound(rows: Rows, log: Log) -> tuple[dict[str, str], dict[str, tuple[str, str]]]:
    """The header of each field, and of each measure with its unit."""
    headers, bound = [*rows.headers], bind(_NAMES, rows.headers, log)
    units = {
        header: found[1] for header in headers if (found := _MEASURE.fullmatch(header)) and ":" not in header
    }
    names = [header.partition("(")[0].strip() for header in units]
    visibility = _visibility(rows)
    if visibility and len(units) >= 4:
        start, weight = headers.index(visibility), headers.index(next(iter(units)))
        if weight - start in (11, 12) and len(headers) > weight + 14 and start > 4:
            bound |= {field: headers[start + step] for field, step in _FROM_VISIBILITY.items()}
            bound |= {field: headers[weight + step] for field, step in _FROM_WEIGHT.items()}
            bound |= {"id": headers[0], "sku": headers[2]} | ({"gtin": headers[3]} if start == 7 else {})
            names[:4] = "Weight", "Length", "Width", "Height"
    # A sale's start and end are the only dates in an export, and stand side by side.
    dated = [one for one in headers if _DATED.search(one) and not re.search("(?i)creat|modif|updat|:", one)]
    if "sale_until" not in bound and "sale_price" in bound and len(dated) == 2:
        bound |= {"sale_from": dated[0], "sale_until": dated[1]}
    measures = dict(zip(names, units.items(), strict=True))
    log.columns |= {header: field for field, header in bound.items()}
    log.columns |= {header: f"={name}" for name, (header, _) in measures.items()}
    return bound, measures


def _attributes(headers: Sequence[str]) -> list[tuple[str, str]]:
    """Columns with the same number in a row: a name, its values, and flags. A download has an address."""

    def number(header: str) -> list[str]:
        is_other = header.startswith(("Meta", "Мета")) or re.search(
            "download|загруз|descarga|télécharg", header.lower()
        )
        return [] if is_other else re.findall(r"\d+", header)

    runs = [list(run) for numbers, run in groupby(headers, key=number) if len(numbers) == 1]
    return [(run[0], run[1]) for run in runs if run[1:] and "URL" not in run[1]]
