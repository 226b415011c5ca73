"""The sheets of an Excel or OpenDocument workbook, with each cell as text."""

import io
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
)

from tool_agent.errors import ToolError
from tool_agent.tools.tables.even_rows import evened
from tool_agent.tools.tables.header import Row

MAX_UNPACKED_BYTES = 10**9
MAX_CELLS = 50_000_000

Place = tuple[int, int]


def read_sheets(data: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise ToolError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB.")
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    yield about.name, _rows(workbook, about.name)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ToolError(
            f"it is not a workbook, or is damaged or locked ({error}). Save it again with no password."
        ) from None


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[Row]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return _filled_in(workbook.get_sheet_by_name(name, load_merged_cells=False), [])
    return _filled_in(sheet, sheet.merged_cell_ranges)


def _filled_in(sheet: CalamineSheet, merged: list[tuple[Place, Place]]) -> Iterator[Row]:
    """A text that is merged down several rows belongs to each. A number counts once."""
    if sheet.start is None:
        return
    if sheet.height * sheet.width > MAX_CELLS:
        raise ToolError(f"the sheet {sheet.name} spans more than the limit of {MAX_CELLS:,} cells.")
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start
    for (first, column), (last, end) in merged:
        is_inside = 0 <= first - top < len(rows) and 0 <= column - left < sheet.width
        if column == end and is_inside and isinstance(label := rows[first - top][column - left], str | date):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = row[column - left] or label
    for number, row in enumerate(rows, top + 1):
        yield Row(number, list(map(_text, row)))


def _text(value: object) -> str:
    match value:
        case str():
            return evened(value).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()
        case bool():
            return str(value).upper()
        case float():
            # A spreadsheet shows 15 digits. Beyond them is the noise of binary fractions.
            digits = f"{Decimal(f'{value + 0:.15g}' if abs(value) < 10**15 else repr(value)):f}"
            # With a fourth decimal, 1.234 cannot be taken for a thousand and more.
            return f"{digits}0" if digits[-4:-3] == "." else digits.removesuffix(".0")
        case CellError():
            return value.value
        case timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case date() | time():
            return value.isoformat().replace("T", " ")
    return str(value)
