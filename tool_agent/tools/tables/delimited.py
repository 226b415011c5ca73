"""Reads CSV and other delimited text: finds the separator, and splits the rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from operator import length_hint
from typing import BinaryIO

from tool_agent.errors import ToolError
from tool_agent.tools.tables.cells import is_number
from tool_agent.tools.tables.even_rows import Body
from tool_agent.tools.tables.header import HEAD_ROWS, FileRow
from tool_agent.tools.tables.source import TableSource, as_text

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
MAX_CELL_CHARACTERS = 1_000_000
BLOCK_CHARACTERS = 1 << 17

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def read_delimited(file: BinaryIO, header_row: int | None) -> TableSource:
    with as_text(file) as text:
        first = max((header_row or 0) - 1, 0)
        separator = find_separator(list(islice(text, first, first + HEAD_ROWS)))
    # Programs that write 12,50 do not put commas between cells, so commas imply a decimal point.
    return TableSource(file, separator, "line", "point" if separator == "," else "", header_row)


def find_separator(lines: list[str]) -> str:
    """The separator that gives the most lines the same number of cells. A single column counts as tabs."""
    if lines and (stated := re.fullmatch(r'"?sep=([\t;,|])"?[\t;,|]*\s*', lines[0])):
        return stated[1]
    filled = [line.strip() for line in lines if line.strip()]
    if (
        filled[1:]
        and all(map(is_number, filled[1:]))
        and ("," not in filled[0] or all(re.search(r",\d\d(?!\d)", line) for line in filled))
    ):
        return "\t"
    # A tab that touches a comma or a semicolon only pads its cell.
    unpadded = [re.sub(r"(?<!\t)\t(?=[,;])|(?<=[,;])\t(?!\t)", "", line) for line in lines]

    def lines_alike(separator: str) -> int:
        lengths = Counter(len(row.cells) for row in head_rows(unpadded, separator) if row.filled)
        count, length = max(((n, size) for size, n in lengths.items() if size > 1), default=(0, 0))
        return count if count * 4 >= len(filled) or length > 2 else 0

    return max(SEPARATORS, key=lines_alike)  # Commas are also found inside cells, so they lose a tie.


def head_rows(lines: list[str], separator: str) -> list[FileRow]:
    rows: list[FileRow] = []
    # The last row may be cut short. Any other fault is raised when the whole file is read.
    with suppress(ToolError):
        rows.extend(_rows(lines, separator, 1))
    return rows


def read_rows(source: TableSource, lines: int | None = None) -> Iterator[FileRow]:
    """The rows that begin within the first `lines` lines, or all the rows."""
    with as_text(source.file) as text:
        for row in _rows(text, source.separator, 1, source.place):
            yield row
            if lines is not None and row.line >= lines:
                return


def copy_rows(source: TableSource, body: Body) -> None:
    """Copy the data rows to `body`. A block of whole, tidy rows is copied unparsed, which is far faster."""
    with as_text(source.file) as text:
        line = body.layout.start
        if source.place == "line":
            deque(islice(text, line - 1), 0)
        else:
            deque(islice(_rows(text, source.separator, 1, source.place), line - 1), 0)
        while block := text.readlines(BLOCK_CHARACTERS):
            if _is_even(joined := "".join(block), body.separator, len(body.layout.names), len(block)):
                body.add_even(joined, line, len(block))
                line += len(block)
                continue
            waiting = iter(block)
            for row in _rows(chain(waiting, text), source.separator, line, source.place):
                body.add(row)
                line = row.line + row.height
                if not length_hint(waiting):  # A quoted cell may have run on past the block.
                    break


def _rows(lines: Iterable[str], separator: str, first: int, place: str = "line") -> Iterator[FileRow]:
    """Parse the rows, numbered from `first`.

    A cell of several lines counts as one unless `place` is "line".
    """
    tidied = (
        _escaped(_unpadded(line, separator), separator) if '"' in line and place == "line" else line
        for line in lines
    )
    reader = csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            height = reader.line_num + first - line if place == "line" else 1
            yield FileRow(line, [_unwrapped(cell) if "=" in cell else cell.strip() for cell in cells], height)
            line += height
    except csv.Error as error:
        if "limit" in str(error):
            raise ToolError(
                f"{place} {line} has a cell of over {MAX_CELL_CHARACTERS:,} characters."
            ) from None
        raise ToolError(
            f"line {line} has a quote that does not close at the end of its cell. "
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None


def _unpadded(line: str, separator: str) -> str:
    """The line without the spaces, tabs or equals sign outside each cell's quotes."""
    if not any(sign in line for sign in ('" ', '"\t', '\t"', '="')):
        return line
    pad, edge = "[ ]" if separator == "\t" else "[ \t]", rf"[^{separator}\n]"
    return re.sub(rf'(?<!{edge}){pad}*=?("[^"]*(?:""[^"]*)*"){pad}*(?!{edge})', r"\1", line)


def _escaped(line: str, separator: str) -> str:
    """Double the quotes inside cells, if the line quotes every cell but writes "The "Elm" Inn" as it is."""
    between = f'"{separator}"'
    if line.count('"') == 2 * line.count(between) + 2:
        return line
    if not (whole := re.fullmatch(rf'"([^"{separator}].*)("[{separator}]?\n?)', line)):
        return line
    cells = whole[1].split(between)
    if any(c.count('"') % 2 or f'"{separator}' in c or f'{separator}"' in c for c in cells):
        return line
    escaped = (c.replace('"', '""') if '"' in c.replace('""', "") else c for c in cells)
    return f'"{between.join(escaped)}{whole[2]}'


def _unwrapped(cell: str) -> str:
    """Programs write ="007" to keep a spreadsheet from changing a cell."""
    return re.sub(r'^="([^"]*)"$', r"\1", cell.strip()).strip()


def _is_even(text: str, separator: str, width: int, count: int) -> bool:
    if '"' in text:
        if '" ' in text or ' "' in text or '="' in text:
            return False
        edge = rf"[^{separator}\n]"
        text = re.sub(rf'"(?<!{edge}")[^"\n]*(?:""[^"\n]*)*"(?!{edge})', "x", text)
    untidy = (f" {separator}", f"{separator} ", " \n", "\n ", "\n\n")
    if text.startswith((" ", "\n")) or any(pair in text for pair in untidy):
        return False
    others = bytes(set(range(256)) - set(f'{separator}\n\t"'.encode()))
    return text.encode().translate(None, others) == f"{separator * (width - 1)}\n".encode() * count
