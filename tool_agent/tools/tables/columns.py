"""Gives each column its type, from every kind of cell in it."""

import re
from collections.abc import Callable
from dataclasses import replace

from tool_agent.core.attachments import Hints
from tool_agent.reading.month_names import months_named
from tool_agent.reading.spelling import unaccented
from tool_agent.tools.tables.cells import DURATION, is_date, is_duration, read_shape, shape_of
from tool_agent.tools.tables.date_columns import Dates
from tool_agent.tools.tables.days import looks_like_day, readings
from tool_agent.tools.tables.header import HeaderLayout
from tool_agent.tools.tables.money import CODE_HEADING, with_headed_unit
from tool_agent.tools.tables.number_columns import Numbers, shape_sql, unsaved
from tool_agent.tools.tables.saved_rows import Cells, Sample, SavedRows
from tool_agent.tools.tables.source import UNSAVED
from tool_agent.tools.tables.table import Caveat, FileColumn, excerpt

MAX_CELLS_JUDGED = 100

_DOTTED = re.compile(r"(?i)(\b|_)(ip|version)(\b|_)")
_DAYS = re.compile(r"(?i)date|datum|fecha|\bdat[ao]\b|дата|日|(\b|_)day\b|tag\b")


def find_columns(
    sample: Sample, layout: HeaderLayout, hints: Hints, usual_mark: str | None
) -> list[FileColumn]:
    """Type each column.

    If a column does not show its decimal mark or date order, that comes from the user's hints, then from the
    other columns, then from `usual_mark`. If `usual_mark` is None, columns do not share a decimal mark.
    """
    found = [_classify(Cells(sample, index, name)) for index, name in enumerate(layout.names)]
    marks = {each.settled for each in found if isinstance(each, Numbers)} - {""}
    orders = {each.settled for each in found if isinstance(each, Dates)} - {""}
    mark = "" if usual_mark is None or len(marks) > 1 else next(iter(marks), usual_mark)
    order = next(iter(orders)) if len(orders) == 1 else ""
    columns = []
    for index, each in enumerate(found):
        if isinstance(each, Numbers):
            first, *rest = each.columns(
                hints.decimal_mark or ("" if each.is_money_with_points and not marks else mark)
            )
            stated = layout.units.cells[index : index + 1] if layout.units else []
            columns += [with_headed_unit(first, "".join(stated)), *rest]
        elif isinstance(each, Dates):
            # No country writes both 12,50 and the month first in 01.03.2026.
            implied = "dmy" if each.has_points and marks == {"comma"} and not orders else order
            columns.append(each.column(hints.date_order or implied))
        else:
            columns.append(each)
    return columns


def with_remarks(saved: SavedRows, column: FileColumn) -> FileColumn:
    """Add the caveats that need the whole column: gaps, day numbers for dates, or near-equal texts."""
    if column.cell == "c0" and not column.figures and _has_dittos(saved):
        cause = f"{column.name} is empty in many rows, where it may mean the same as in the row above."
        column = replace(column, caveats=(*column.caveats, Caveat(cause)))
    if column.is_number and _DAYS.search(column.name):
        if not saved.has(f"{column.sql} NOT BETWEEN 20000 AND 60000"):
            cause = f"{column.name} seems to hold a spreadsheet's day numbers, not dates."
            return replace(column, caveats=(Caveat(f"{cause} Add them to DATE '1899-12-30'."),))
    elif column.is_text and column.cell:
        seen: dict[str, str] = {}
        if (texts := saved.distinct(column.cell)) == []:
            return replace(column, is_empty=True)
        for text in texts or ():
            if (twin := seen.setdefault(" ".join(unaccented(text).split()).rstrip("."), text)) != text:
                cause = f"{column.name} has both {excerpt(twin)} and {excerpt(text)}, which are not equal."
                return replace(column, caveats=(*column.caveats, Caveat(cause)))
    return column


def _has_dittos(saved: SavedRows) -> bool:
    """Whether the first column is filled in the first row, but left empty in many of the others."""
    firsts = [row.cells[0] for row in saved.typical.values()]
    return firsts.count("") >= max(2, len(firsts) / 4) and saved.has("rowid = 0 AND c0 IS NOT NULL")


def _classify(cells: Cells) -> FileColumn | Dates | Numbers:
    """Choose the column's type from its typical cells. Every cell is then checked against that type."""
    name, cell, values = cells.name, cells.sql, cells.typical
    if not values:
        caveats = (unsaved(cells),) if UNSAVED in cells.blanks else ()
        return FileColumn(name, "VARCHAR", cell, cell, shape_sql(cell), "false", caveats=caveats)
    is_code = bool(CODE_HEADING.search(name)) and not _DAYS.search(name)
    numbers = sum(n for text, n in values.items() if read_shape(shape_of(text)))
    if not is_code and _are_compact_dates(cells) and not (dates := Dates(cells)).odd and dates.orders:
        return dates
    is_numeric = numbers == values.total() if is_code else 2 * numbers >= values.total()
    if is_numeric and not _DOTTED.search(name):
        found = Numbers(cells)
        if not found.is_identifier(is_headed_as_code=is_code):
            return found
    elif not is_code and _are_mostly(cells, is_date):
        return Dates(cells)
    elif not is_code and _are_mostly(cells, is_duration):
        return _durations(cells)
    is_tidy = f"{cell} >= '#' AND NOT suffix({cell}, ' ')"  # The cell has no space or quote to strip.
    caveats = (unsaved(cells),) if UNSAVED in cells.blanks else ()
    return FileColumn(
        name,
        "VARCHAR",
        cell,
        cell,
        check=is_tidy,
        caveats=caveats or _unparsed_caveats(cells) * (not is_code),
        sorting=_sorting_caveats(cells) * (not is_code),
    )


def _unparsed_caveats(cells: Cells) -> tuple[Caveat, ...]:
    """A caveat for dates or amounts in an unknown form, which as text would sort in the wrong order."""
    for kind, way_out, is_such in (
        ("a date", "strptime", looks_like_day),
        ("a number", "replace", _looks_like_amount),
    ):
        if _are_mostly(cells, is_such) and not _DOTTED.search(cells.name):
            example = cells.at(next(filter(is_such, cells.typical)))
            cause = f"{cells.name} is left as text: {example} cannot be read as {kind}."
            return (Caveat(f"{cause} To sort or compare it, use {way_out} in the query.", "order", way_out),)
    return ()


def _sorting_caveats(cells: Cells) -> tuple[Caveat, ...]:
    """A warning for texts whose order may not be that of their letters: 9 baht, Q4 2025 or October."""
    sizes = {tuple(map(len, re.findall("[0-9]+", shape))) for shape in cells.shapes}
    is_uneven = len(sizes) > 1 and _are_mostly(cells, lambda text: bool(re.search("[0-9]", text)))
    if is_uneven or _are_mostly(
        cells, lambda text: bool(months_named(text) or re.search(r"\W20\d\d$", text))
    ):
        text = f"{cells.name} is text, so it is sorted and compared by its letters, not as numbers or dates."
        return (Caveat(text, casts=True),)
    return ()


def _looks_like_amount(cell: str) -> bool:
    return bool(
        re.fullmatch(r"\D{0,5}(\d+([.,' ]\d{3})*[.,]\d\d|\d{1,3}([.,']\d{3})+)\D{0,6}|[▲△▼▽][\d.,]+", cell)
    )


def _are_mostly(cells: Cells, is_such: Callable[[str], bool]) -> bool:
    judged = cells.typical.most_common(MAX_CELLS_JUDGED)
    return 2 * sum(n for text, n in judged if is_such(text)) >= sum(n for _, n in judged)


def _are_compact_dates(cells: Cells) -> bool:
    """Whether every cell is a date such as 20260131.

    Other orders count if the heading says date, or if the cells begin in many ways but end in a few years.
    """
    if not all(re.fullmatch("[0-9]{8}", text) for text in cells.typical):
        return False
    starts, ends = {text[:4] for text in cells.typical}, {int(text[4:]) for text in cells.typical}
    end_in_years = len(starts) > 2 and 2000 < min(ends) <= max(ends) < min(ends) + len(starts)
    wanted = {"dmy", "mdy", "ymd"} if _DAYS.search(cells.name) or end_in_years else {"ymd"}
    return all(wanted & readings(text, {}).keys() for text in cells.typical)


def _durations(cells: Cells) -> FileColumn:
    name, cell, blanks = cells.name, cells.sql, set(cells.blanks)
    fits = f"regexp_full_match({cell}, '{DURATION}')"
    sql = f"TRY_CAST(CASE WHEN {fits} THEN {cell} END AS INTERVAL)"
    column = FileColumn(name, "VARCHAR", cell, cell, f"{fits}, {shape_sql(cell)}", figures=f"epoch({sql})")
    if odd := [text for text in cells.counts if text not in blanks and not is_duration(text)]:
        cause = f"{name} is left as text: {cells.example(odd)} is not a time such as 7:30."
        return replace(
            column,
            caveats=(Caveat(f"{cause} Correct it, or use TRY_CAST in the query.", "order", casts=True),),
        )
    notes = (f"{name} as hours and minutes",) * any(shape.count(":") == 1 for shape in cells.shapes)
    caveats = (Caveat(f"{name} has no time for {cells.example(cells.blanks)}."),) if blanks else ()
    return replace(column, type="INTERVAL", sql=sql, notes=notes, caveats=caveats)
