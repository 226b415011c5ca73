"""The program that workbooks.py runs. It reads a workbook on stdin, and prints its sheets as JSON Lines."""

import io
import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.tables import sheet_markup
from tool_agent.tools.tables.sheet_markup import Markup
from tool_agent.tools.tables.source import BLOCK, MAX_BYTES, TOO_BIG, UNSAVED, with_certain_point

MAX_CELLS = 50_000_000
TOO_MANY_CELLS = f"a sheet spans more than the limit of {MAX_CELLS:,} cells."

Place = tuple[int, int]


def main(megabytes: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system has such a limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6, megabytes * 10**6))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        for message in _messages(sys.stdin.buffer.read()):
            print(json.dumps(message))
    except MemoryError:
        return
    except ToolError as error:
        print(json.dumps({"error": str(error)}))
    except Exception as error:  # Each library has its own errors for a damaged file.
        cause = f"it is not a workbook, or is damaged or locked ({str(error)[:100]})"
        is_too_big = "Cell limit exceeded" in str(error)
        print(
            json.dumps(
                {"error": TOO_MANY_CELLS if is_too_big else f"{cause}. Save it again with no password."}
            )
        )


def _messages(data: bytes) -> Iterator[object]:
    markups = _markups(data)
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        sheets = [about for about in workbook.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        visible = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        hidden = len(sheets) - len(visible)
        for name in visible:
            markup = markups.get(name, Markup())
            rows = _rows(workbook, name, markup)
            kept = [i for i in range(len(rows[0]) if rows else 0) if any(row[i] != "" for row in rows)]
            unseen = len(markup.hidden_columns.intersection(kept))
            kept = [i for i in range(kept[0], kept[-1] + 1) if i not in markup.hidden_columns] if kept else []
            notes = [
                f"left out {count(n, what)}"
                for n, what in ((hidden, "hidden sheet"), (unseen, "hidden column"))
                if n
            ]
            caveats = [
                f"The sheet has {count(markup.hidden_rows, 'hidden row')}, and hidden rows are counted."
            ]
            yield {
                "name": name,
                "notes": notes,
                "caveats": caveats * bool(markup.hidden_rows),
                "summed": [row + 1 for row in markup.summed],
            }
            yield from ([_text(row[index]) for index in kept] for row in rows)
            yield None
    yield {}


def _markups(data: bytes) -> dict[str, Markup]:
    if not data.startswith(b"PK"):
        return sheet_markup.of_xls(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise ToolError(TOO_BIG)
        for part in archive.infolist():  # This fails if a part is bigger than it claims to be.
            with archive.open(part) as content:
                while content.read(BLOCK):
                    pass
        names = set(map(str.lower, archive.namelist()))
        if "content.xml" in names:
            return sheet_markup.of_ods(archive)
        if not names & {"xl/workbook.xml", "xl/workbook.bin"}:
            raise ToolError("it is a zip archive, not a workbook. Unpack it first.")
        return sheet_markup.of_xlsx(archive) if "xl/workbook.xml" in names else sheet_markup.of_xlsb(archive)


def _rows(workbook: CalamineWorkbook, name: str, markup: Markup) -> list[list[Any]]:
    """The rows from cell A1 on. A text merged down several rows is repeated in each, but a number is not."""
    sheet, merged = _sheet(workbook, name)
    ends = [*markup.unsaved, *([sheet.end] if sheet.end else [])]
    height, width = (max((end[axis] + 1 for end in ends), default=0) for axis in (0, 1))
    if height * width > MAX_CELLS:
        raise ToolError(TOO_MANY_CELLS)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows += ([] for _ in range(height - len(rows)))
    for row in rows:
        row += [""] * (width - len(row))
    for (number, column), sign in markup.signs.items():
        if number < height and column < width and type(value := rows[number][column]) in (int, float):
            rows[number][column] = f"{_text(value)} {sign}"
    for number, column in markup.unsaved:
        rows[number][column] = UNSAVED
    for (first, column), (last, end) in merged:
        if column == end < width and first < height and isinstance(label := rows[first][column], str | date):
            for row in rows[first + 1 : last + 1]:
                row[column] = row[column] or label
    return rows


def _sheet(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[tuple[Place, Place]]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            # A spreadsheet shows 15 digits. Beyond them is the noise of binary fractions.
            digits = f"{Decimal(f'{value + 0:.15g}' if abs(value) < 10**15 else repr(value)):f}"
            return with_certain_point(digits.removesuffix(".0"))
        case CellError():
            return value.value
        case timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case date() | time():
            return value.isoformat().replace("T", " ")
    return str(value)


if __name__ == "__main__":
    main(int(sys.argv[1]))
