"""Takes up a file that is a table or a workbook, and describes it for the model and the user."""

from itertools import chain, islice
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, TextIO

from tool_agent.core.attachments import Offer, Opened
from tool_agent.core.decoding import NOT_TEXT, decode_gradually, is_damaged
from tool_agent.core.threads import in_thread
from tool_agent.errors import ToolError
from tool_agent.tools.tables import delimited
from tool_agent.tools.tables.even_rows import Body
from tool_agent.tools.tables.header import HEAD_ROWS, Layout, Row, find_layout
from tool_agent.tools.tables.sniffing import looks_like_table
from tool_agent.tools.tables.table import Hints, Table, sql_name

if TYPE_CHECKING:
    from tool_agent.tools.tables.engine import Engine

MAX_BYTES = 10**9
MAX_COLUMNS = 1000

_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_UNSAID = ("", ".txt", ".dat")
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GLANCE = 1 << 18


async def open_tables(offer: Offer, hints: Hints) -> Opened | None:
    suffix = PurePath(offer.name).suffix.lower()
    is_workbook = offer.start.startswith(_PACKED) and suffix in (*_WORKBOOKS, *_DELIMITED, "")
    # Banks also give the name .xls to text with tabs.
    may_be_table = suffix in (*_UNSAID, *_WORKBOOKS)
    if not (
        is_workbook or suffix in _DELIMITED or (may_be_table and await in_thread(lambda: _is_table(offer)))
    ):
        if suffix in _WORKBOOKS:
            cause = (
                "it is not a workbook. Open it in a spreadsheet and save it again"
                if offer.start
                else "it is empty"
            )
            raise ToolError(f"Cannot read {offer.name}: {cause}.")
        return None
    data = await offer.read(MAX_BYTES)
    with (await in_thread(_engine)).scratch() as file:
        return await in_thread(lambda: _open(offer.name, data, file, hints, is_workbook))


def _engine() -> "Engine":
    from tool_agent.tools.tables.engine import engine

    return engine()


def _is_table(offer: Offer) -> bool:
    is_whole = len(offer.start) <= _GLANCE
    lines = delimited.read_head(decode_gradually(offer.start[:_GLANCE], is_whole=is_whole))
    return not any(map(is_damaged, lines)) and looks_like_table(lines)


def _open(name: str, data: bytes, file: Path, hints: Hints, is_workbook: bool) -> Opened:
    import duckdb

    from tool_agent.tools.tables.engine import explained
    from tool_agent.tools.tables.overview import described

    stem = PurePath(name).stem
    try:
        tables = _sheets(stem, data, file, hints) if is_workbook else _delimited(stem, data, file, hints)
        if not tables:
            raise ToolError("it is empty.")
        return described(name, tables)
    except ToolError as error:
        raise ToolError(f"Cannot read {name}: {error}") from None
    except duckdb.Error as error:
        raise ToolError(f"Cannot load {name}. {explained(error)}") from None
    except OSError as error:
        raise ToolError(f"Cannot load {name}, for want of a scratch file: {error.strerror}.") from None


def _delimited(stem: str, data: bytes, file: Path, hints: Hints) -> list[Table]:
    from tool_agent.tools.tables.loading import load

    text = decode_gradually(data)
    head = delimited.read_head(text)
    if any(map(is_damaged, head[:1])):
        raise ToolError(f"{NOT_TEXT}.")
    separator = delimited.find_separator(head)
    if not (layout := _layout(delimited.read_rows(head, separator))):
        return []
    with _written(file) as out:
        delimited.copy_rows(head, text, body := Body(out, layout, separator))
    table = load(sql_name(stem, "data"), file, body, hints, is_sheet=False)
    encoding = [text.encoding.upper()] * (text.encoding != "utf-8")
    table.notes[:0] = [*encoding, *[delimited.SEPARATORS[separator]] * (len(layout.names) > 1)]
    table.aliases = [stem]
    return [table]


def _sheets(stem: str, data: bytes, file: Path, hints: Hints) -> list[Table]:
    """Each is named after the file and the sheet, but the only real table after the file alone."""
    from tool_agent.tools.tables.loading import load
    from tool_agent.tools.tables.workbooks import read_sheets

    tables: list[Table] = []
    for number, (sheet, rows) in enumerate(read_sheets(data), 1):
        head = list(islice((row for row in rows if row.filled), HEAD_ROWS))
        if not (layout := _layout(head)):
            continue
        with _written(file) as out:
            body = Body(out, layout, ",")
            for row in chain(head, rows):
                if row.line >= layout.start:
                    body.add(row)
        name = sql_name(f"{stem} {sheet}", f"sheet{number}")
        name += f"_{number}" * any(name == table.name for table in tables)
        table = load(name, file, body, hints, is_sheet=True)
        table.notes.insert(0, f"sheet {sheet}")
        table.aliases = [name, sheet, sql_name(sheet, name)]
        tables.append(table)
    real = [t for t in tables if t.columns[1:] and any(c.figures or c.has_dates for c in t.columns)]
    if len(main := real or tables) == 1:
        main[0].name = sql_name(stem, "data")
        main[0].aliases.append(stem)
    return tables


def _layout(head: list[Row]) -> Layout | None:
    if any(len(row.cells) > MAX_COLUMNS for row in head):
        raise ToolError(f"it has more than the limit of {MAX_COLUMNS:,} columns.")
    return find_layout(head) if any(row.filled for row in head) else None


def _written(file: Path) -> TextIO:
    return file.open("w", encoding="utf-8", newline="")
