"""Gives each column its type, from every one of its cells."""

import re
from dataclasses import replace

from tool_agent.quantities.units import Unit
from tool_agent.reading.spelling import unaccented
from tool_agent.tools.tables.cells import find_money, find_unit, has_no_value, is_date, is_number
from tool_agent.tools.tables.date_columns import Dates
from tool_agent.tools.tables.header import Layout
from tool_agent.tools.tables.number_columns import Numbers, of_mixed_money
from tool_agent.tools.tables.saved_cells import Raw
from tool_agent.tools.tables.table import Caveat, Column, Hints, excerpt

MAX_CATEGORIES = 200

_CODES = re.compile(r"(?i)(\b|_)(id|no|nr|ref|reference|code|zip|postcode|plz|phone|version|sku|account)\b")
_DOTTED = re.compile(r"(?i)(\b|_)(ip|version)(\b|_)")
_DAYS = re.compile(r"(?i)date|datum|fecha|(\b|_)day\b|tag\b")
_CURRENCY = re.compile(r"(?i)currency|ccy|w(ä|ae)hrung|devise|moneda")
_MONEY = re.compile(r"(?i)(amount|betrag|montant|importe|debit|credit|price|total|net|gross|fee|balance)")


def find_columns(raw: Raw, layout: Layout, hints: Hints, usual_mark: str | None) -> list[Column]:
    """What one column leaves in doubt is settled by the user, the other columns, or the `usual_mark`.

    With None, the columns are not taken to be written alike.
    """
    counts = raw.all(f"SELECT {', '.join(f'count({cell})' for cell in raw.cells)} FROM raw")[0]
    rows = raw.one("SELECT count(*) FROM raw")
    headings = layout.header.cells if layout.header else layout.names
    found = {
        index: _look_at(raw, raw.cells[index], name, counts[index])
        for index, name in enumerate(layout.names)
        if counts[index] or headings[index]
    }
    marks = {each.settled for each in found.values() if isinstance(each, Numbers)} - {""}
    orders = {each.settled for each in found.values() if isinstance(each, Dates)} - {""}
    mark = "" if usual_mark is None or len(marks) > 1 else next(iter(marks), usual_mark)
    order = next(iter(orders)) if len(orders) == 1 else ""
    columns = []
    for index, each in found.items():
        if isinstance(each, Numbers):
            first, *rest = each.columns(hints.decimal_mark or mark)
            stated = layout.units.cells[index : index + 1] if layout.units else []
            if first.type != "VARCHAR" and (empty := rows - counts[index]):
                first = replace(first, notes=(*first.notes, f"{empty:,} with no {first.name}"))
            columns += [_as_headed(raw, first, "".join(stated)), *rest]
        else:
            columns.append(each.column(hints.date_order or order) if isinstance(each, Dates) else each)
    return _with_currency(raw, columns)


def _look_at(raw: Raw, cell: str, name: str, filled: int) -> Column | Dates | Numbers:
    """A sample says what the column is meant to be. Then every cell is held against that."""
    sample = raw.sample(cell, filled)
    values = [text for text in sample if not has_no_value(text)]
    is_code = bool(_CODES.search(name)) and not _DAYS.search(name)
    is_compact = bool(_DAYS.search(name)) and all(
        re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d", v) for v in values
    )
    if values and not is_code and (is_compact or 2 * sum(map(is_date, values)) >= len(values)):
        return Dates(raw, cell, name)
    numbers = 0 if _DOTTED.search(name) else sum(map(is_number, values))
    if numbers and (numbers == len(values) if is_code else 2 * numbers >= len(values)):
        found = Numbers(raw, cell, name, values)
        if not found.is_identifier:
            return found
    return Column(name, "VARCHAR", cell, caveats=_near_twins(raw, cell, name, sample))


def _near_twins(raw: Raw, cell: str, name: str, sample: list[str]) -> tuple[Caveat, ...]:
    """Of a column with few values, two that = tells apart although a person would not."""
    if len(set(sample)) > MAX_CATEGORIES:
        return ()
    seen: dict[str, str] = {}
    for (text,) in sorted(raw.all(f"SELECT DISTINCT {cell} FROM raw WHERE {cell} <> '' LIMIT 1000")):
        twin = seen.setdefault(" ".join(unaccented(text).split()).rstrip("."), text)
        if twin != text:
            return (
                Caveat(f"{name} has both {excerpt(twin)} and {excerpt(text)}, which are not equal.", name),
            )
    return ()


def _as_headed(raw: Raw, column: Column, stated: str) -> Column:
    """With the unit that its heading gives, as in "Amount (EUR)" or "price_usd", or a row of units."""
    if column.type == "VARCHAR" or column.unit or (column.caveats[-1:] and column.caveats[-1].way_out):
        return column
    if _DAYS.search(column.name) and raw.one(
        f"SELECT bool_and({column.sql} BETWEEN 20000 AND 60000) FROM raw"
    ):
        cause = f"{column.name} seems to hold a spreadsheet's day numbers, not dates."
        return replace(column, caveats=(Caveat(f"{cause} Add them to DATE '1899-12-30'.", column.name),))
    bracketed = re.search(r"[(\[](?:in )?([^()\[\]]+)[)\]]$", column.name)
    ending = re.search(r"[ _]([A-Za-z]{3}|[^\w\s])$", column.name)
    unit: Unit | None = None
    if stated or bracketed:
        unit = find_unit(stated.strip("()[]") or (bracketed[1] if bracketed else ""))
    elif ending and (ending[1].isupper() or _MONEY.search(column.name) or not ending[1].isalpha()):
        unit = find_money(ending[1])
    return replace(column, unit=unit) if unit and unit.kind == "money" else column


def _with_currency(raw: Raw, columns: list[Column]) -> list[Column]:
    """A column of currencies says what the amounts are in."""
    named = [c for c in columns if _CURRENCY.fullmatch(c.name) and c.type == "VARCHAR"]
    if len(named) != 1:
        return columns
    signs = [
        sign for (sign,) in raw.all(f"SELECT DISTINCT {named[0].sql} FROM raw ORDER BY 1 LIMIT 9") if sign
    ]
    unit = find_money(signs[0]) if len(signs) == 1 else None

    def amended(column: Column) -> Column:
        if column.type == "VARCHAR" or column.unit or not _MONEY.fullmatch(column.name):
            return column
        if len(signs) < 2:
            return replace(column, unit=unit or column.unit)
        return of_mixed_money(column, signs, named[0].name)

    return list(map(amended, columns))
