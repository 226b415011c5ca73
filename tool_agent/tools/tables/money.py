"""Which currency each column of amounts is in: by its heading, or by a column of currencies beside it."""

import re
from dataclasses import replace

from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.reading.spelling import unaccented
from tool_agent.tools.tables.cells import find_money, find_unit
from tool_agent.tools.tables.saved_rows import Sample, SavedRows
from tool_agent.tools.tables.table import FileColumn, Split

MAX_CURRENCY_LENGTH = 24

CODE_HEADING = re.compile(
    r"(?i)(\b|_)(id|no|nr|ref|reference|code|zip|postcode|plz|phone|version|sku|account)\b"
)
RATE_HEADING = re.compile(r"(?i)rate|\bfx\b|kur[sz]|koers|taux|cambio|курс|汇率")
_CURRENCY_HEADING = re.compile(r"(?i)currency|ccy|w(ä|ae)hrung|devise|moneda")
_QUANTITY_HEADING = re.compile(
    r"(?i)qty|quantit|shares|units|volume|weight|hours|anzahl|stück|menge|a?antal|cantidad|数量|количество"
)
_MONEY_HEADING = re.compile(
    r"(?i)amount|betrag|montant|importe|debit|credit|price|cost|total|\bnet\b|gross|fee|balance"
)


def currency_split(name: str, by: str, codes: list[str]) -> Split:
    return Split(
        by, True, f"{name} mixes currencies ({', '.join(sorted(codes))[:60]}). Group or filter by {by}."
    )


def yen_or_yuan(sample: Sample, *, has_cents: bool) -> Unit:
    """What ¥ means in this file, or a plain number if nothing shows it."""
    text = " ".join(cell for row in sample.rows for cell in row.cells)
    is_yuan = has_cents or bool(re.search(r"\b(CNY|RMB)\b|人民币", text))
    is_yen = not has_cents and bool(re.search(r"\bJPY\b|[円\u3040-\u30ff\uff66-\uff9f]", text))
    unit = find_money("CNY" if is_yuan else "JPY") if is_yuan != is_yen else None
    return replace(unit, terms=(unit.terms[0]._replace(typed="¥"),)) if unit else PLAIN


def with_headed_unit(column: FileColumn, stated: str) -> FileColumn:
    """With the currency that its heading gives, as in "Amount (EUR)" or "price_usd", or a row of units."""
    if not column.is_number or column.unit or column.splits:
        return column
    bracketed = re.search(r"[(\[（](?:in )?([^()\[\]]+)[)\]）]$", column.name)
    edge = re.search(r"(?:^|[ _])([A-Za-z]{3}|[^\w\s])$", column.name) or re.match(
        r"([A-Z]{3})[ _]", column.name
    )
    unit: Unit | None = None
    if sign := stated.strip("()[]") or (bracketed[1] if bracketed else ""):
        unit = None if unaccented(sign) == "¥" else find_unit(sign)
    elif edge and (edge[1].isupper() or _MONEY_HEADING.search(column.name) or not edge[1].isalpha()):
        unit = None if unaccented(edge[1]) == "¥" else find_money(edge[1])
    return replace(column, unit=unit) if unit and unit.kind == "money" else column


def amounts_among(columns: list[FileColumn]) -> list[FileColumn]:
    """Those that may hold money. Whole numbers are counts or codes, unless there is nothing else."""
    numbers = [
        c for c in columns if c.is_number and c.unit.kind in ("", "money") and "%" not in "".join(c.notes)
    ]
    numbers = [
        c for c in numbers if c.unit or _MONEY_HEADING.search(c.name) or not _QUANTITY_HEADING.search(c.name)
    ]
    likely = [c for c in numbers if c.places or c.unit or c.splits or _MONEY_HEADING.search(c.name)]
    return likely or [column for column in numbers if not CODE_HEADING.search(column.name)]


def with_currencies(saved: SavedRows, columns: list[FileColumn]) -> list[FileColumn]:
    """A column of currencies, whatever its heading, says what the amounts beside it are in."""
    found = {c.name: codes for c in columns if c.is_text and c.cell and (codes := _currencies(saved, c))}
    if not found:
        return columns
    columns = [replace(column, is_currency=True) if column.name in found else column for column in columns]
    places = {column.name: index for index, column in enumerate(columns)}
    amounts = amounts_among(columns)
    for (
        name
    ) in found:  # Yen and the like have no decimals, so a whole number that stands beside one counts too.
        beside = [
            c
            for c in columns[max(places[name] - 1, 0) : places[name] + 2]
            if c.is_number and not _QUANTITY_HEADING.search(c.name)
        ]
        if not any(column in amounts for column in beside):
            amounts += [column for column in beside if not CODE_HEADING.search(column.name)]
    own = {name: _own_amounts(saved, columns[places[name]], amounts) for name in found}
    for amount in amounts:
        if amount.splits or (amount.unit and not _is_shared_sign(amount.unit)):
            continue
        named = [name for name in found if amount in own[name]] or [name for name in found if not own[name]]
        at = places[amount.name]
        distances = {name: abs(places[name] - at) for name in named}
        for by in (name for name in named if distances[name] == min(distances.values())):
            is_sure = bool(own[by] or amount.unit or _MONEY_HEADING.search(amount.name)) or len(amounts) == 1
            is_sure &= all(found[name] == found[by] for name in named if distances[name] == distances[by])
            columns[at] = _in_currencies(saved, columns[at], columns[places[by]], found[by], is_sure=is_sure)
    return columns


def _currencies(saved: SavedRows, column: FileColumn) -> set[str]:
    """Its codes, if it is a column of currencies. A few may be unknown, such as BTC."""
    cells = saved.distinct(column.cell)
    if not cells or max(map(len, cells)) > MAX_CURRENCY_LENGTH:
        return set()
    units = {cell: find_money(cell) for cell in cells}
    known = [cell for cell, unit in units.items() if unit is not None]
    are_codes = all(re.fullmatch("[A-Z]{3,5}|[a-z]{3,5}", cell) for cell in cells if cell not in known)
    is_headed = bool(_CURRENCY_HEADING.search(column.name))
    if (
        len(known) == len(cells)
        or (are_codes and 2 * len(known) >= len(cells))
        or (is_headed and (known or are_codes))
    ):
        return {unit.name() if unit and cell.isalpha() else cell for cell, unit in units.items()}
    return set()


def _own_amounts(saved: SavedRows, currency: FileColumn, amounts: list[FileColumn]) -> list[FileColumn]:
    """Those that it alone is for: "Original Amount" for "Original Currency", or those with the same gaps."""

    def words(column: FileColumn) -> set[str]:
        return set(re.findall(r"[^\W\d_]{3,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name).lower()))

    headed = [c for c in amounts if words(c) & words(currency) and not RATE_HEADING.search(c.name)]
    if headed or not saved.has(f"{currency.cell} IS NULL"):
        return headed
    return [c for c in amounts if not saved.has(f"{currency.cell} IS NULL AND {c.sql} <> 0")]


def _in_currencies(
    saved: SavedRows, amount: FileColumn, by: FileColumn, codes: set[str], *, is_sure: bool
) -> FileColumn:
    if len(codes) > 1:
        return replace(
            amount, unit=PLAIN, splits=(*amount.splits, currency_split(amount.name, by.name, list(codes)))
        )
    if is_sure and not saved.has(f"{by.cell} IS NULL AND {amount.sql} <> 0"):
        return replace(amount, unit=(unaccented(min(codes)) != "¥" and find_money(min(codes))) or amount.unit)
    return amount


def _is_shared_sign(unit: Unit) -> bool:
    return bool(unit.terms[0].unit.note) or unit.terms[0].typed == "¥"
