"""Which currency each column of amounts is in: by its heading, or by a column of currencies beside it."""

import re
from dataclasses import replace

from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.reading.spelling import unaccented
from tool_agent.tools.tables.cells import find_money, find_unit
from tool_agent.tools.tables.saved_rows import Sample, SavedRows
from tool_agent.tools.tables.table import FileColumn, Split

MAX_CURRENCY_LENGTH = 24
MAX_SIGN_LENGTH = 6

CODE_HEADING = re.compile(
    r"(?i)(\b|_)(id|no|nr|ref|reference|code|zip|postcode|plz|phone|version|sku|account)\b"
)
RATE_HEADING = re.compile(r"(?i)rate|\bfx\b|kur[sz]|koers|taux|cambio|курс|汇率")
_CURRENCY_HEADING = re.compile(r"(?i)currency|ccy|w(ä|ae)hrung|devise|moneda")
QUANTITY_HEADING = re.compile(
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
    """The column with the currency given by its heading ("Amount (EUR)", "price_usd") or a row of units."""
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
    """The columns that may hold money. Integers count as codes or counts, unless there is nothing else."""
    numbers = [
        c for c in columns if c.is_number and c.unit.kind in ("", "money") and "%" not in "".join(c.notes)
    ]
    numbers = [
        c for c in numbers if c.unit or _MONEY_HEADING.search(c.name) or not QUANTITY_HEADING.search(c.name)
    ]
    likely = [c for c in numbers if c.places or c.unit or c.splits or _MONEY_HEADING.search(c.name)]
    return likely or [column for column in numbers if not CODE_HEADING.search(column.name)]


def with_currencies(saved: SavedRows, columns: list[FileColumn]) -> list[FileColumn]:
    """Give each amount the currency that a column beside it names, whatever that column's heading is."""
    found = {c.name: codes for c in columns if c.is_text and c.cell and (codes := _currencies(saved, c))}
    if not found:
        return columns
    columns = [replace(column, is_currency=True) if column.name in found else column for column in columns]
    places = {column.name: index for index, column in enumerate(columns)}
    amounts = _amounts_near_currencies(columns, [places[name] for name in found])
    own = {name: _own_amounts(saved, columns[places[name]], amounts) for name in found}
    for amount in filter(_lacks_currency, amounts):
        at, nearest = places[amount.name], _nearest_currencies(amount, own, places)
        is_money = bool(amount.unit or _MONEY_HEADING.search(amount.name)) or len(amounts) == 1
        for by in nearest:
            is_sure = (is_money or bool(own[by])) and all(found[name] == found[by] for name in nearest)
            columns[at] = _in_currencies(saved, columns[at], columns[places[by]], found[by], is_sure=is_sure)
    return columns


def _amounts_near_currencies(columns: list[FileColumn], currency_places: list[int]) -> list[FileColumn]:
    """The columns of amounts. Yen and the like have no decimals, so integers beside a currency count too."""
    amounts = amounts_among(columns)
    for at in currency_places:
        beside = [
            c for c in columns[max(at - 1, 0) : at + 2] if c.is_number and not QUANTITY_HEADING.search(c.name)
        ]
        if not any(column in amounts for column in beside):
            amounts += [column for column in beside if not CODE_HEADING.search(column.name)]
    return amounts


def _nearest_currencies(
    amount: FileColumn, own: dict[str, list[FileColumn]], places: dict[str, int]
) -> list[str]:
    """The closest currency columns among those that belong to this amount, or else to no amount."""
    named = [name for name in own if amount in own[name]] or [name for name in own if not own[name]]
    distances = {name: abs(places[name] - places[amount.name]) for name in named}
    return [name for name in named if distances[name] == min(distances.values())]


def _currencies(saved: SavedRows, column: FileColumn) -> set[str]:
    """The column's codes, if it is a column of currencies. A few may be unknown, such as BTC."""
    cells = saved.distinct(column.cell)
    if not cells or max(map(len, cells)) > MAX_CURRENCY_LENGTH:
        return set()
    units = {cell: find_money(cell) for cell in cells}
    known = [cell for cell, unit in units.items() if unit is not None]
    are_codes = all(re.fullmatch("[A-Z]{3,5}|[a-z]{3,5}", cell) for cell in cells if cell not in known)
    # Beside a sign such as € or руб., other short cells are signs too.
    are_signs = not all(map(str.isascii, known)) and max(map(len, cells)) <= MAX_SIGN_LENGTH
    is_headed = bool(_CURRENCY_HEADING.search(column.name))
    if (
        len(known) == len(cells)
        or ((are_codes or are_signs) and 2 * len(known) >= len(cells))
        or (is_headed and (known or are_codes))
    ):
        return {unit.name() if unit and cell.isalpha() else cell for cell, unit in units.items()}
    return set()


def _own_amounts(saved: SavedRows, currency: FileColumn, amounts: list[FileColumn]) -> list[FileColumn]:
    """The amounts that belong to this currency column.

    They share a word with it ("Original Amount" and "Original Currency"), or are empty in the same rows.
    """

    def words(column: FileColumn) -> set[str]:
        return set(re.findall(r"[^\W\d_]{3,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name).lower()))

    headed = [c for c in amounts if words(c) & words(currency) and not RATE_HEADING.search(c.name)]
    if headed or not saved.has(f"{currency.cell} IS NULL"):
        return headed
    return [c for c in amounts if not saved.has(f"{currency.cell} IS NULL AND {c.sql} <> 0")]


def _in_currencies(
    saved: SavedRows, amount: FileColumn, by: FileColumn, codes: set[str], *, is_sure: bool
) -> FileColumn:
    unnamed = saved.share(f"{by.cell} IS NULL", among=f"{amount.sql} <> 0")
    if is_sure and unnamed >= 0.5:  # Only the foreign amounts have their currency named.
        codes = codes | {"none stated"}
    if len(codes) > 1:
        return replace(
            amount, unit=PLAIN, splits=(*amount.splits, currency_split(amount.name, by.name, list(codes)))
        )
    if is_sure and not unnamed:
        return replace(amount, unit=(unaccented(min(codes)) != "¥" and find_money(min(codes))) or amount.unit)
    return amount


def _lacks_currency(amount: FileColumn) -> bool:
    """Whether its currency is still open: it has none, or only a sign that several share, such as $."""
    if amount.splits:
        return False
    return not amount.unit or bool(amount.unit.terms[0].unit.note) or amount.unit.terms[0].typed == "¥"
