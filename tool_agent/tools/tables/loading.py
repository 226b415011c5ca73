"""From rows of text to a typed table, with an account of how they were read."""

import os
from pathlib import Path

from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.tables.columns import find_columns
from tool_agent.tools.tables.engine import engine
from tool_agent.tools.tables.even_rows import Body
from tool_agent.tools.tables.header import Layout, Row
from tool_agent.tools.tables.saved_cells import Raw
from tool_agent.tools.tables.table import Caveat, Column, Hints, Table, excerpt, quoted
from tool_agent.tools.tables.totals import find_non_data

MAX_ROWS_NAMED = 4


def load(name: str, file: Path, body: Body, hints: Hints, *, is_sheet: bool) -> Table:
    """`file` is where the body was written."""
    layout = body.layout
    # Where 12,50 is a number, programs do not put commas between the cells.
    usual_mark = None if is_sheet else "point" if body.separator == "," else ""
    with engine().cursor() as cursor:
        raw = Raw(cursor, file, body, "row" if is_sheet else "line")
        file.unlink()
        empty = body.empty + raw.one(f"DELETE FROM raw WHERE coalesce({', '.join(raw.cells)}) IS NULL")
        columns = find_columns(raw, layout, hints, usual_mark)
        findings = find_non_data(raw, layout, columns)
        if findings.left_out:
            raw.all(f"DELETE FROM raw WHERE rowid IN (SELECT unnest({list(findings.left_out)}))")
            columns = find_columns(raw, layout, hints, usual_mark)
        stored = f"files.t{os.urandom(8).hex()}"
        typed = ", ".join(f"{column.sql} AS {quoted(column.name)}" for column in columns)
        rows = raw.one(f"CREATE TABLE {stored} AS SELECT {typed} FROM raw")
        notes = [note for column in columns for note in _notes(column)]
        notes = [*(["no header"] * (not layout.header)), *dict.fromkeys(notes)]
        if left_out := _left_out(raw, layout, [*body.left_out, *findings.left_out.values()], empty):
            notes.append(f"left out {left_out}")
        caveats = [*findings.caveats, *(caveat for column in columns for caveat in column.caveats)]
        caveats += [Caveat("There are no rows below the header.")] * (not rows and len(columns) > 1)
        above = [" ".join(row.filled)[:200] for row in [*layout.above, *filter(None, [layout.units])]]
        table = engine().keep(Table(name, stored, columns, rows, notes, caveats, above))
        _require_every_cell(raw, table, layout)
    return table


def _notes(column: Column) -> list[str]:
    """A sign that several currencies share is worth a word."""
    money = column.unit.terms[0] if column.unit.kind == "money" else None
    return [*column.notes, *([f"{money.typed} as {money.unit.name}"] if money and money.unit.note else [])]


def _left_out(raw: Raw, layout: Layout, rows: list[tuple[Row, str]], empty: int) -> str:
    rows = [*((row, "above the table") for row in layout.above), *rows]
    rows += [(layout.units, "units")] if layout.units else []
    parts = []
    for kind in dict.fromkeys(kind for _, kind in sorted(rows)):
        first, *more = sorted(row for row, each in rows if each == kind)
        lines = "".join(f", {row.line}" for row in more[:MAX_ROWS_NAMED])
        rest = f" and {len(more) - MAX_ROWS_NAMED:,} more" * (len(more) > MAX_ROWS_NAMED)
        place = raw.place(first.line).replace(" ", "s " if more else " ")
        parts.append(f"{place}{lines}{rest} ({kind}: {excerpt(first.filled[0])})")
    return ", ".join(parts + [count(empty, "empty row")] * bool(empty))


def _require_every_cell(raw: Raw, table: Table, layout: Layout) -> None:
    """A cell that its column's format did not fit would otherwise be missing without a word."""
    for column in (column for column in table.columns if column.type != "VARCHAR"):
        cell = raw.cells[layout.names.index(column.name)]
        lost = f"SELECT count({cell}) - (SELECT count({quoted(column.name)}) FROM {table.stored}) FROM raw"
        if raw.one(lost) != column.blanks:
            groups = raw.groups(cell, "1", f"{column.sql} IS NULL AND regexp_matches({cell}, '^[^#]*\\d')")
            raise ToolError(f"{raw.example(groups)} does not fit the rest of {column.name}. Correct it.")
