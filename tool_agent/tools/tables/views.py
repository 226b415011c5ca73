"""The names by which a query can read a conversation's tables. They last for one connection."""

import csv
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.tools.tables.delimited import read_rows
from tool_agent.tools.tables.engine import Cursor, engine
from tool_agent.tools.tables.number_columns import NARROW_DIGITS
from tool_agent.tools.tables.saved_rows import read_csv
from tool_agent.tools.tables.scratch import path_of, scratch
from tool_agent.tools.tables.source import MAX_COLUMNS, TOO_WIDE, as_text
from tool_agent.tools.tables.statement import Statement
from tool_agent.tools.tables.table import FileColumn, FileTable, quoted
from tool_agent.tools.tables.traces import identity

RAW, WITH_DOUBTS, WITHOUT_DOUBTS = "_raw", "_with_doubts", "_without_doubts"


class TableView(NamedTuple):
    """A table under one of its names, which may have an `ending` that says which of its rows are meant."""

    name: str
    table: FileTable
    ending: str = ""

    def create(self, cursor: Cursor, also: Collection[str] = ()) -> None:
        """Create the view. Each column whose identity is in `also` appears again, named by its identity."""
        table = self.table
        if self.ending == RAW:
            rows = f"FROM {_raw(table)}"
        else:
            columns = [f"{_value(column)} AS {quoted(column.name)}" for column in table.columns]
            columns += [
                f"{c.cell} AS {quoted(n)}" for c in table.columns if (n := identity(table, c.name)) in also
            ]
            rows = f"SELECT {', '.join(columns)} FROM {table.stored}"
        if self.ending == WITHOUT_DOUBTS and table.doubts:
            rows += f" WHERE rowid NOT IN ({', '.join(map(str, table.doubts))})"
        cursor.execute(f"CREATE OR REPLACE TEMP VIEW {quoted(self.name)} AS {rows}")


def create_views(statement: Statement, tables: Sequence[FileTable], no_table: str) -> list[TableView]:
    """Create a view for each table that the query names. If it names none, as in SHOW TABLES, create all."""
    views = []
    for name in sorted(statement.tables) or dict.fromkeys(table.name for table in tables):
        found = _meanings(name, tables)
        if len(found) == 1:
            found[0].create(statement.cursor)
            views += found * (name in statement.tables)
        elif name in statement.tables and (
            name not in statement.own_tables or not name.replace(" ", "").isidentifier()
        ):
            listed = ", ".join(engine().written(table.name) for table in tables)
            cause = f"{'More than one table is' if found else 'No table is'} named {name[:80]}."
            raise ToolError(
                f"{cause} A query can only read the attached tables: {listed}." if tables else no_table
            )
    return views


def _value(column: FileColumn) -> str:
    """The SQL for a column in a view. An empty column is NULL, which fits any type.

    A narrow decimal is made one digit wider. A product of narrow decimals has to stay narrow, and would
    overflow. A decimal with all 38 digits would have no room for more places, and would be rounded beside one
    that has them.
    """
    if column.type.startswith(f"DECIMAL({NARROW_DIGITS},"):
        return f"{column.cell}::DECIMAL({NARROW_DIGITS + 1},{column.places})"
    return "NULL" if column.is_empty else column.cell


def _meanings(name: str, tables: Sequence[FileTable]) -> list[TableView]:
    for ending in ("", RAW, WITH_DOUBTS, WITHOUT_DOUBTS):
        if name.endswith(ending):
            stem = name.removesuffix(ending)
            named = [table for table in tables if table.name == stem]
            if found := named or [table for table in tables if stem in map(str.lower, table.aliases)]:
                return [TableView(name, table, ending) for table in found]
    return []


def _raw(table: FileTable) -> str:
    """The stored table of every line as text, which is made when it is first asked for."""
    source, stored = table.source, f"{table.stored}{RAW}"
    with source.lock, engine().loading() as cursor:
        made = "SELECT 1 FROM duckdb_tables() WHERE schema_name || '.' || table_name = ?"
        if cursor.execute(made, [stored]).fetchall():
            return stored
        if (width := max(len(row.cells) for row in read_rows(source))) > MAX_COLUMNS:
            raise ToolError(f"{table.name}{RAW} cannot be made: {TOO_WIDE}")
        with scratch() as file:
            with as_text(file) as out:
                rows = ([row.line, *row.cells, *[""] * (width - len(row.cells))] for row in read_rows(source))
                csv.writer(out, lineterminator="\n").writerows(rows)
            columns = ", ".join(["c0::BIGINT AS line", *(f"c{n} AS column{n}" for n in range(1, width + 1))])
            cursor.execute(
                f"CREATE TABLE {stored} AS SELECT {columns} FROM {read_csv(path_of(file), width + 1, ',')}"
            )
    return stored
