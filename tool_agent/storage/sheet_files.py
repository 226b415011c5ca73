"""A conversation's sheet as a file: a worksheet that can be opened again, or rows for a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from tool_agent.core.tables import Cell, Table, unit_name
from tool_agent.quantities.printing import all_digits, as_typed, script_value, show
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.sheet import SheetLine, lasting, sources
from tool_agent.quantities.values import Amount, Columns, Day, Formula, Items, Truth

Plain = str | Decimal | date | bool | None

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_worksheet(lines: Sequence[SheetLine]) -> str:
    """The sheet as a .calc file: its lasting lines, and the lines that they depend on.

    A line that depends on something that cannot be typed, such as a query's result, is written as its value.
    """
    texts: list[str] = []
    unwritten: set[int] = set()
    needed = sources(lines, lasting(lines))
    for at, uses in needed.items():
        line = lines[at]
        if line.role == "break" or (line.text and unwritten.isdisjoint(uses.values())):
            texts.append(line.text)
        elif (
            line.quantity and (value := as_typed(line.quantity.value)) and (line.name or line.role == "item")
        ):
            head = f"{line.name}{':' if line.role in ('item', 'subtotal') else ' ='} " * bool(line.name)
            texts.append(f"{head}{value}  # {' '.join((line.text or line.quantity.label).split())}")
        else:
            unwritten.add(at)
            texts += [f"# {line.text}"] * bool(line.name and line.text)
    return "\n".join(texts).strip() + "\n"


def working_of(line: SheetLine) -> str:
    """What follows the line's name, without its comment."""
    text = line.text.partition("#")[0].strip()
    if line.quantity and isinstance(line.quantity.value, Formula):
        return text
    signs = [at for sign in ":=" if (at := text.find(sign)) >= 0] if line.name else []
    return text[min(signs) :].lstrip(":= ") if signs else text


def rows_of_sheet(lines: Sequence[SheetLine]) -> list[list[Plain]]:
    """A list has a row for each item. A table is only described."""
    rows: list[list[Plain]] = [["name", "value", "unit", "working", "comment"]]
    for at in sources(lines, lasting(lines)):
        line = lines[at]
        comment = line.text.partition("#")[2].strip()
        if not line.quantity:
            rows += [[None, None, None, None, comment]] * bool(comment)
        elif line.name or line.text or line.quantity.names != (LAST,) or line.role == "item":
            value = line.quantity.value
            for each in value.values if isinstance(value, Items) else [value]:
                rows.append([line.name, _plain(each), _unit(each), working_of(line), comment])
    return rows


def rows_of_table(table: Table) -> list[list[Plain]]:
    """A unit goes in its column's heading, or in a column of its own if the cells differ."""
    columns: list[list[Plain]] = []
    for column in table.columns:
        units = [_unit(cell) for cell in column.cells]
        shared = next(filter(None, units), "") if column.unit is not None else ""
        columns.append(
            [f"{column.heading} ({shared})" if shared else column.heading, *map(_plain, column.cells)]
        )
        columns += [[f"{column.heading} unit", *units]] * (any(units) and not shared)
    return list(map(list, zip(*columns, strict=True)))


def as_csv(rows: list[list[Plain]]) -> bytes:
    """CSV with a byte order mark, for Excel. An apostrophe keeps a text from being run as a formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [
            f"'{cell}"
            if isinstance(cell, str) and cell.lstrip(" ").startswith(_STARTS_A_FORMULA)
            else f"{cell:f}"
            if isinstance(cell, Decimal)
            else cell
            for cell in row
        ]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def as_workbook(rows: list[list[Plain]]) -> bytes:
    from xlsxwriter import Workbook

    out = io.BytesIO()
    as_text = dict.fromkeys(("strings_to_formulas", "strings_to_urls"), False)
    with Workbook(out, {"in_memory": True, "default_date_format": "yyyy-mm-dd", **as_text}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str) or not _fits_a_workbook(cell):
                    sheet.write_string(number, column, str(cell), None if number else bold)
                else:
                    sheet.write(number, column, cell)
        sheet.autofit()
    return out.getvalue()


def _fits_a_workbook(cell: Plain) -> bool:
    """Whether Excel can hold the value: its numbers are doubles, and its dates start in 1900."""
    if isinstance(cell, Decimal):
        return abs(cell.adjusted()) < 300
    return not isinstance(cell, date) or cell >= date(1900, 3, 1)


def _plain(cell: Cell) -> Plain:
    match cell:
        case Amount():
            return Decimal(all_digits(cell))
        case Day(day):
            return day
        case Truth(holds):
            return holds
        case Columns() | Formula():
            return show(cell) if isinstance(cell, Columns) else None
    return cell if cell is None or isinstance(cell, str) else script_value(cell)


def _unit(cell: Cell) -> str:
    return unit_name(cell.unit) if isinstance(cell, Amount) else ""
