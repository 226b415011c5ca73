"""Loads rows of text into a typed table, with notes on how they were read.

Types are found from a sample, and then every cell is checked against them. A big file whose cells are all
plain is read in one pass, straight into its types. Any other is first read as text, so that its odd cells can
be examined.
"""

import os
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

import duckdb

from tool_agent.core.attachments import Hints
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.tables import delimited
from tool_agent.tools.tables.cells import is_figure
from tool_agent.tools.tables.columns import find_columns, with_remarks
from tool_agent.tools.tables.directions import with_directions, with_trades
from tool_agent.tools.tables.engine import Cursor, engine
from tool_agent.tools.tables.even_rows import Body
from tool_agent.tools.tables.header import HEAD_ROWS, FileRow, HeaderLayout, find_layout
from tool_agent.tools.tables.money import with_currencies
from tool_agent.tools.tables.saved_rows import SAMPLE_ROWS, Sample, SavedRows, read_csv
from tool_agent.tools.tables.scratch import path_of, scratch
from tool_agent.tools.tables.source import MAX_COLUMNS, TOO_WIDE, TableSource, as_text
from tool_agent.tools.tables.table import FileColumn, FileTable, excerpt
from tool_agent.tools.tables.totals import RowFindings, find_non_data

MAX_ROWS_NAMED = 4
MAX_KINDS = 200_000  # the most kinds of cell sampled in a column; no file has this many different days


def load(name: str, source: TableSource, hints: Hints) -> FileTable | None:
    """The loaded table, or None if the source has no cells."""
    head: list[FileRow] = []
    for row in delimited.read_rows(source):
        if len(row.cells) > MAX_COLUMNS:
            raise ToolError(TOO_WIDE)
        head += [row] * any(row.cells)
        if len(head) >= HEAD_ROWS and row.line >= (source.header_row or 0) + HEAD_ROWS:
            break
    if not head:
        return None
    with engine().loading() as cursor:
        return _Loader(cursor, source, find_layout(head, source.header_row), hints).table(name)


class _Loader:
    def __init__(self, cursor: Cursor, source: TableSource, layout: HeaderLayout, hints: Hints) -> None:
        self._cursor, self._source, self._layout, self._hints = cursor, source, layout, hints
        self._stored, self._width = f"files.t{os.urandom(8).hex()}", len(layout.names)
        self._left_out: list[tuple[FileRow, str]] = []
        self._empty = 0
        self._caveats = list(source.caveats)

    def table(self, name: str) -> FileTable:
        source, layout = self._source, self._layout
        saved, columns = self._in_one_pass() or self._as_text()
        findings = (
            find_non_data(saved, layout, columns, source.summed) if source.may_have_totals else RowFindings()
        )
        saved.delete(findings.left_out)
        if findings.left_out and saved.is_text:
            columns = self._typed(saved)
        columns = [column for column in columns if self._is_used(saved, column)]
        columns = [with_remarks(saved, column) for column in with_currencies(saved, columns)]
        columns = with_trades(saved, with_directions(saved, columns))
        doubts = findings.doubts
        if saved.is_text:
            doubts = self._store(saved, columns, doubts)
            columns = [replace(column, cell=f"c{index}") for index, column in enumerate(columns)]
        separator = [delimited.SEPARATORS[source.separator]] * (source.place == "line" and self._width > 1)
        notes = [
            *source.notes,
            *separator,
            *(["no header"] * (not layout.header)),
            *self._notes(saved, columns),
        ]
        if left_out := self._describe_left_out([*self._left_out, *findings.left_out.values()]):
            notes.append(f"left out {left_out}")
        caveats = [*self._caveats, *findings.caveats]
        caveats += ["There are no rows below the header."] * (not saved.count and len(columns) > 1)
        above = [*source.above, *(" ".join(row.filled) for row in (*layout.above, layout.units) if row)]
        table = FileTable(name, self._stored, source, columns, saved.count, notes, caveats, doubts, above)
        return engine().keep(table)

    def _in_one_pass(self) -> tuple[SavedRows, list[FileColumn]] | None:
        """Load a big file straight into its types.

        Returns None if any row is uneven or any cell is unusual.
        """
        source, layout, start = self._source, self._layout, self._layout.start
        last, is_padded = source.measure()
        if len(lines := range(start, last + 1)) <= SAMPLE_ROWS or is_padded:
            return None
        head = list(delimited.read_rows(source, start + SAMPLE_ROWS))
        rows = [row for row in head if row.line >= start]
        if any(len(row.cells) != self._width for row in rows) or any(
            "\n" in c for r in head for c in r.cells
        ):
            return None
        columns = find_columns(Sample(rows, False, source.place), layout, self._hints, source.decimal_mark)
        if not all(column.check for column in columns):
            return None
        values = ", ".join(f"{column.sql} AS v{column.cell}" for column in columns)
        checked = ", ".join(
            f"CASE WHEN {c.check.replace('{value}', f'v{c.cell}')} THEN v{c.cell} "
            f"WHEN {c.cell} <> '' THEN error('This cell is of another kind.') END AS {c.cell}"
            for c in columns
        )
        # DuckDB would ignore an extra cell if it were NULL, so empty cells are read as text.
        text = read_csv(path_of(source.file), self._width, source.separator, start - 1, null="chr(0)")
        try:
            made = self._one(
                f"CREATE TABLE {self._stored} AS SELECT {checked} FROM (SELECT *, {values} FROM {text})"
            )
        except duckdb.InvalidInputException:
            return None
        if made != len(lines):
            self._cursor.execute(f"DROP TABLE {self._stored}")
            return None
        return self._saved(self._stored, lines, is_text=False), columns

    def _as_text(self) -> tuple[SavedRows, list[FileColumn]]:
        source, cells = self._source, ", ".join(f"c{index} VARCHAR" for index in range(self._width))
        with scratch() as file:
            with as_text(file) as out:
                delimited.copy_rows(source, body := Body(out, self._layout, source.separator))
            self._cursor.execute(f"CREATE TEMP TABLE raw ({cells})")
            text = read_csv(path_of(file), self._width, source.separator)
            if body.lines and self._one(f"INSERT INTO raw FROM {text}") != len(body.lines):
                raise ToolError("its rows could not all be read. Save it again as CSV.")
        self._left_out, self._empty = body.left_out, body.empty
        self._caveats += body.caveats
        saved = self._saved("raw", body.lines, is_text=True)
        return saved, self._typed(saved)

    def _saved(self, name: str, lines: Sequence[int], *, is_text: bool) -> SavedRows:
        """The loaded rows, with the empty ones deleted."""
        saved = SavedRows(self._cursor, name, lines, self._width, self._source.place, is_text=is_text)
        if saved.is_small:
            empty = [number for number, row in saved.typical.items() if not any(row.cells)]
        else:
            empty = [number for (number,) in saved.all(f"SELECT rowid FROM {name} WHERE COLUMNS(*) IS NULL")]
        saved.delete(empty)
        self._empty += len(empty)
        return saved

    def _typed(self, saved: SavedRows) -> list[FileColumn]:
        """Type the columns, adding a row to the sample for each new kind of cell until no type changes."""
        sample, surveyed = Sample(list(saved.typical.values()), saved.is_small, saved.place), {""}
        while True:
            columns = find_columns(sample, self._layout, self._hints, self._source.decimal_mark)
            if sample.is_whole or not (keys := {column.key for column in columns} - surveyed):
                return columns
            firsts = " UNION ALL ".join(
                f"(SELECT min(rowid) FROM raw GROUP BY {k} LIMIT {MAX_KINDS})" for k in keys
            )
            sample = replace(sample, rare=[*sample.rare, *saved.rows(f"rowid IN ({firsts})").values()])
            surveyed |= keys

    def _is_used(self, saved: SavedRows, column: FileColumn) -> bool:
        """False for a column with no heading and no cells, as when each line ends in a separator."""
        header = self._layout.header
        if not (header and column.cell) or header.cells[int(column.cell[1:])] or not column.is_text:
            return True
        return saved.distinct(column.cell, 0) is None

    def _store(self, saved: SavedRows, columns: list[FileColumn], doubts: dict[int, str]) -> dict[int, str]:
        """Store the typed table. Returns the doubts, renumbered to allow for the deleted rows."""
        typed = ", ".join(f"{column.sql} AS c{index}" for index, column in enumerate(columns))
        self._one(f"CREATE TABLE {self._stored} AS SELECT {typed} FROM raw")
        return {number - bisect(saved.deleted, number): reason for number, reason in doubts.items()}

    def _notes(self, saved: SavedRows, columns: list[FileColumn]) -> list[str]:
        numbers = [column for column in columns if column.is_number]
        counts = saved.all(f"SELECT count(COLUMNS(*)) FROM {self._stored}")[0] if numbers else ()
        notes = [note for column in columns for note in column.notes]
        for column in numbers:
            money = column.unit.terms[0] if column.unit.kind == "money" else None
            if money and (money.unit.note or money.typed == "¥"):  # Several currencies share its sign.
                notes.append(f"{money.typed} as {money.unit.name}")
            if empty := saved.count - counts[int(column.cell[1:])]:
                notes.append(f"{empty:,} with no {column.name}")
        return list(dict.fromkeys(notes))

    def _describe_left_out(self, rows: list[tuple[FileRow, str]]) -> str:
        """Say which rows were left out, and why."""
        layout = self._layout
        rows = [*((row, "above the table") for row in layout.above), *rows]
        rows += [(layout.units, "the rest of the header")] if layout.units else []
        parts = []
        for kind in dict.fromkeys(kind for _, kind in sorted(rows)):
            first, *more = sorted(row for row, each in rows if each == kind)
            lines = "".join(f", {row.line}" for row in more[:MAX_ROWS_NAMED])
            rest = f" and {len(more) - MAX_ROWS_NAMED:,} more" * (len(more) > MAX_ROWS_NAMED)
            words = next((cell for cell in first.filled if not is_figure(cell)), first.filled[0])
            parts.append(
                f"{self._source.place}{'s' * bool(more)} {first.line}{lines}{rest} ({kind}: {excerpt(words)})"
            )
        return ", ".join(parts + [count(self._empty, "empty row")] * bool(self._empty))

    def _one(self, sql: str) -> int:
        return int(self._cursor.execute(sql).fetchall()[0][0])
