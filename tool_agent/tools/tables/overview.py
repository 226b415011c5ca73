"""What the model and the user are told of a file's tables."""

from tool_agent.core.attachments import Opened
from tool_agent.plurals import count
from tool_agent.tools.tables.engine import engine
from tool_agent.tools.tables.grid import cell_text, grid
from tool_agent.tools.tables.guards import doubts_of
from tool_agent.tools.tables.table import FileColumn, FileTable
from tool_agent.tools.tables.views import RAW

SMALL_ROWS = 50
SAMPLE_ROWS = 5
MAX_CHARACTERS = 8000  # of rows, over all of a file's tables
MAX_SAMPLE_CELL = 80

_AS_TEXT = ("INTERVAL", "TIMESTAMPTZ")


def described(name: str, tables: list[FileTable]) -> Opened:
    note = f"Read {name} as {'; and as '.join(map(_how_read, tables))}."
    text = "\n\n".join(_shown(table, MAX_CHARACTERS // len(tables)) for table in tables)
    warnings = tuple(f"{table.name}: {text}" for table in tables for text in _warnings(table))
    outline = " ".join(f"The attached table {outlined(t)} has {count(t.rows, 'row')}." for t in tables)
    raw = f"{engine().written(tables[0].name + RAW)}(line, column1, column2, …) has every line as text."
    return Opened("\n".join([note, *warnings, raw, text]), outline, note, warnings, tables)


def outlined(table: FileTable) -> str:
    return f"{engine().written(table.name)}({', '.join(map(_declared, table.columns))})"


def _warnings(table: FileTable) -> list[str]:
    texts = [caveat.text for column in table.columns for caveat in column.caveats]
    texts += (split.text for column in table.columns for split in column.splits)
    return [*table.caveats, *([doubts_of(table)] if table.doubts else []), *texts]


def _declared(column: FileColumn) -> str:
    unit = f" in {column.unit.name()}" if column.unit else ""
    return f"{engine().written(column.name)} {column.type.partition('(')[0]}{unit}"


def _how_read(table: FileTable) -> str:
    size = f"{count(table.rows, 'row')}, {count(len(table.columns), 'column')}"
    return f"the table {engine().written(table.name)}: {'; '.join([size, *table.notes])}"


def _shown(table: FileTable, room: int) -> str:
    """All of a small table, and of any other as many of its first few rows as there is room for."""
    with engine().cursor() as cursor:
        limit = SMALL_ROWS if table.rows <= SMALL_ROWS else SAMPLE_ROWS
        cells = ", ".join(c.cell + "::VARCHAR" * (c.type in _AS_TEXT) for c in table.columns)
        found = cursor.execute(f"SELECT {cells} FROM {table.stored} LIMIT {limit}").fetchall()
    rows = [list(map(cell_text, row)) for row in found]
    names, lead = [column.name for column in table.columns], f"All of {table.name}:"
    if len(rows) < table.rows or len(grid(names, rows)) > room:
        rows = [[c if len(c) <= MAX_SAMPLE_CELL else f"{c[:MAX_SAMPLE_CELL]}…" for c in row] for row in rows]
        rows = rows[:SAMPLE_ROWS]
        while rows and len(grid(names, rows)) > room:
            rows.pop()
        lead = f"Only the start of {table.name}, which has {count(table.rows, 'row')}:"
    return "\n".join(
        [*(f"Above the rows: {line[:200]}" for line in table.above[:10]), lead, grid(names, rows)]
    )
