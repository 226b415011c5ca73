"""Finds the rows that are no data: totals, a header that comes again, and notes below the table."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import reduce
from typing import Any, NamedTuple

from tool_agent.tools.tables.cells import (
    BALANCE_LABEL,
    SUM_LABEL,
    SUMMARY_LABEL,
    find_unit,
    is_date,
    is_figure,
    is_number,
)
from tool_agent.tools.tables.header import Layout, Row
from tool_agent.tools.tables.saved_cells import Raw
from tool_agent.tools.tables.table import Caveat, Column, excerpt, literal

LAST_ROWS = 12
MAX_CAVEATS = 3
MAX_SUSPECTS = 20_000


class Findings(NamedTuple):
    """`left_out` has each row with what it is, by its number in the raw table."""

    left_out: dict[int, tuple[Row, str]]
    caveats: list[Caveat]


class _Suspect(NamedTuple):
    """It `is_bare` if it lacks something that the ordinary rows have."""

    row: Row
    label: str
    is_dated: bool
    is_bare: bool
    is_last: bool

    @property
    def is_summary(self) -> bool:
        """Whether it cannot be data, whatever its numbers are."""
        words = [c for c in self.row.filled if c != self.label and not is_figure(c) and find_unit(c) is None]
        is_alone = bool(self.label) and not words and not self.is_dated
        return is_alone and (self.is_bare or (self.says_total and self.is_last))

    @property
    def says_total(self) -> bool:
        return bool(re.search(SUM_LABEL, self.label))

    @property
    def may_be_total(self) -> bool:
        """Small whole numbers add up by chance, as 1, 2 and 3 do, and a payment can settle all before it."""
        numbers = list(filter(is_number, self.row.filled))
        return bool(numbers) and bool(self.label or (not self.is_dated and max(map(len, numbers)) > 2))


def find_non_data(raw: Raw, layout: Layout, columns: list[Column]) -> Findings:
    """A payee can be called Total, so a label is not enough: the row must also be bare, or add up."""
    last = _rows(raw, f"true ORDER BY rowid DESC LIMIT {LAST_ROWS}")
    left_out, caveats = dict(_notes_below(last)), []
    if not last:
        return Findings({}, [])
    final = max(last.keys() - left_out.keys())
    rows = _suspect_rows(raw, layout, columns) | {final: last[final]}
    header = layout.header.cells if layout.header else []
    left_out |= {number: (row, "the header again") for number, row in rows.items() if row.cells == header}
    usual = _usual_kinds(raw, set(rows))
    suspects = {
        number: _Suspect(
            row, _label(row), any(map(is_date, row.cells)), _is_bare(row, usual), number == final
        )
        for number, row in sorted(rows.items())
        if number not in left_out
    }
    suspects = {number: suspect for number, suspect in suspects.items() if suspect.may_be_total}
    adding_up = _adding_up(raw, columns, suspects)
    for number, suspect in suspects.items():
        row, label = suspect.row, suspect.label
        named = f"{excerpt(label or row.filled[0])} in {raw.place(row.line)}"
        if number in adding_up and (label or suspect.is_bare):
            left_out[number] = (row, "a total")
        elif suspect.is_summary:
            left_out[number] = (row, "a total" if suspect.says_total else "a summary")
            if suspect.says_total and suspect.is_last and number > 1:
                caveats.append(
                    f"{named} is not the sum of the rows above it. It is left out; are some missing?"
                )
        elif number in adding_up:
            caveats.append(f"{named} is counted as data, though it is the sum of the rows above it.")
        elif re.search(BALANCE_LABEL, label) or (suspect.says_total and not suspect.is_dated):
            caveats.append(f"{named} is counted as data, though it may be a summary.")
    return Findings(left_out, list(map(Caveat, caveats[:MAX_CAVEATS])))


def _rows(raw: Raw, where: str) -> dict[int, Row]:
    found = raw.all(f"SELECT rowid, * FROM raw WHERE {where}")
    return {n: Row(raw.lines[n], [cell or "" for cell in cells]) for n, *cells in found}


def _suspect_rows(raw: Raw, layout: Layout, columns: list[Column]) -> dict[int, Row]:
    """Rows with a total's label or with numbers alone, unless there are so many that they are the data."""
    texts = [column.sql for column in columns if column.sql in raw.cells]
    dates = [raw.cells[layout.names.index(column.name)] for column in columns if column.has_dates]
    tests = [
        " OR ".join(f"regexp_matches({cell}, {literal(SUMMARY_LABEL)})" for cell in texts) or "false",
        " AND ".join(f"{cell} IS NULL" for cell in texts + dates) or "false",
    ]
    if layout.header:
        pairs = zip(raw.cells, layout.header.cells, strict=True)
        tests.append(" AND ".join(f"{cell} = {literal(heading)}" for cell, heading in pairs if heading))
    found = (_rows(raw, f"{test} LIMIT {MAX_SUSPECTS + 1}") for test in tests)
    return {n: row for rows in found if len(rows) <= MAX_SUSPECTS for n, row in rows.items()}


def _notes_below(last: dict[int, Row]) -> Iterator[tuple[int, tuple[Row, str]]]:
    """Lone texts at the end, after a gap or a total, or where the rows above have figures."""
    numbers = sorted(last)
    notes = []
    while numbers[1:] and len(last[numbers[-1]].filled) == 1 and not is_figure(last[numbers[-1]].filled[0]):
        notes.append(numbers.pop())
    for before, number in zip([numbers[-1], *notes[::-1]] if notes else [], notes[::-1], strict=False):
        row, above = last[number], last[numbers[-1]]
        is_misplaced = is_figure(above.cells[row.cells.index(row.filled[0])])
        if len(above.filled) > 1 and (
            row.line > last[before].line + 1 or is_misplaced or _label(last[before])
        ):
            yield from ((n, (last[n], "a note")) for n in notes if n >= number)
            return


def _label(row: Row) -> str:
    return next((cell for cell in row.cells if re.search(SUMMARY_LABEL, cell)), "")


def _usual_kinds(raw: Raw, but: set[int]) -> list[str]:
    """For each column: "figure" or "text" if nearly every ordinary row has one there."""
    rows = [row for n, row in _rows(raw, "true ORDER BY rowid LIMIT 50").items() if n not in but]
    kinds = []
    for cells in zip(*(row.cells for row in rows), strict=True):
        enough = 0.9 * len(cells)
        is_filled = sum(map(bool, cells)) >= enough
        kinds.append("figure" if sum(map(is_figure, cells)) >= enough else "text" if is_filled else "")
    return kinds


def _is_bare(row: Row, usual: list[str]) -> bool:
    """Whether it lacks something that the ordinary rows have."""
    pairs = zip(row.cells, usual, strict=False)
    return any(not is_figure(cell) if kind == "figure" else kind and not cell for cell, kind in pairs)


def _adding_up(raw: Raw, columns: list[Column], suspects: dict[int, _Suspect]) -> set[int]:
    """Those with a number that is the sum of the rows of data: all, those above, or those since a total."""
    found = set()
    stops = f"(SELECT unnest({list(suspects)}) AS stop)"
    for figures in (column.figures for column in columns if column.figures and suspects):
        own = dict(raw.all(f"SELECT rowid, {figures} FROM raw WHERE rowid IN {stops}"))
        others = f"(SELECT rowid AS number, {figures} AS figure FROM raw WHERE rowid NOT IN {stops})"
        if len(suspects) == 1:  # The usual case, which needs no join.
            runs = (
                f"SELECT *, CASE WHEN number < {min(suspects)} THEN {min(suspects)} END AS stop FROM {others}"
            )
        else:
            runs = f"FROM {others} ASOF LEFT JOIN {stops} ON number < stop"
        totals = raw.all(f"SELECT stop, coalesce(sum(figure), 0), count(*) FROM ({runs}) GROUP BY stop")
        before = {stop: _Sum(total, count) for stop, total, count in totals}
        whole, above, run = reduce(_Sum.plus, before.values(), _Sum()), _Sum(), _Sum()
        for number, suspect in suspects.items():
            above, run = (each.plus(before.get(number, _Sum())) for each in (above, run))
            if own[number] and any(each.agrees_with(own[number]) for each in (run, above, whole)):
                found.add(number)
            if number in found or suspect.is_summary:
                run = _Sum()
            else:
                above, run = (each.plus(_Sum(own[number] or 0, 1)) for each in (above, run))
    return found


class _Sum(NamedTuple):
    total: Any = 0
    rows: int = 0

    def plus(self, other: "_Sum") -> "_Sum":
        return _Sum(self.total + other.total, self.rows + other.rows)

    def agrees_with(self, stated: Decimal | float) -> bool:
        """To the 15 digits that a spreadsheet keeps. One row's amount may well come twice."""
        return self.rows > 1 and math.isclose(stated, self.total, rel_tol=1e-14)
