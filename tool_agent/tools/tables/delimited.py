"""CSV and its kin: which separator a text has, whether it is a table at all, and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from tool_agent.core.decoding import NOT_TEXT, is_damaged
from tool_agent.errors import ToolError
from tool_agent.tools.tables.cells import is_number
from tool_agent.tools.tables.even_rows import Body, evened
from tool_agent.tools.tables.header import HEAD_ROWS, Row

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
MAX_CELL_CHARACTERS = 1_000_000
BLOCK_CHARACTERS = 1 << 17

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def find_separator(lines: list[str]) -> str:
    """The one that gives the most lines the same number of cells. A single column goes as tabs."""
    if lines and (stated := re.fullmatch(r'"?sep=([\t;,|])"?[\t;,|]*\s*', lines[0])):
        return stated[1]
    filled = [line.strip() for line in lines if line.strip()]
    if (
        filled[1:]
        and all(map(is_number, filled[1:]))
        and ("," not in filled[0] or all(re.search(r",\d\d(?!\d)", line) for line in filled))
    ):
        return "\t"

    def lines_alike(separator: str) -> int:
        lengths = Counter(len(row.cells) for row in head_rows(lines, separator) if row.filled)
        count, length = max(((n, size) for size, n in lengths.items() if size > 1), default=(0, 0))
        return count if count * 4 >= len(filled) or length > 2 else 0

    return max(SEPARATORS, key=lines_alike)  # Commas are also found inside cells, so they lose a tie.


def head_rows(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(ToolError):  # The last may be cut short. Any other fault comes up again with the rest.
        rows.extend(_rows(lines, separator, 1))
    return rows


def read_rows(lines: list[str], separator: str) -> list[Row]:
    """The first rows. If not even one can be read, ToolError says why."""
    return head_rows(lines, separator) or list(_rows(lines, separator, 1))


def read_head(text: TextIO) -> list[str]:
    return list(islice(text, HEAD_ROWS))


def copy_rows(head: list[str], rest: TextIO, body: Body) -> None:
    """A block of lines that are all whole, tidy rows is passed on unparsed, which is many times faster."""
    line, block = body.layout.start, head[body.layout.start - 1 :] or rest.readlines(BLOCK_CHARACTERS)
    while block:
        text = "".join(block)
        if is_damaged(text):
            damaged = line + text.count("\n", 0, text.index("\0"))
            raise ToolError(f"line {damaged} has a NUL or a stray byte, so {NOT_TEXT}. Save it as UTF-8.")
        if _is_even(text := evened(text), body.separator, len(body.layout.names), len(block)):
            body.add_even(text, line, len(block))
            line += len(block)
        else:
            line = _copy_parsed(block, rest, body, line)
        block = rest.readlines(BLOCK_CHARACTERS)


def _copy_parsed(block: list[str], rest: TextIO, body: Body, first: int) -> int:
    """Returns the number of the next line. A quoted cell may run on past the block."""
    taken = 0

    def lines() -> Iterator[str]:
        nonlocal taken
        for line in chain(block, rest):
            taken += 1
            yield line

    for row in _rows(lines(), body.separator, first):
        body.add(row)
        if taken >= len(block):
            break
    return first + taken


def _rows(lines: Iterable[str], separator: str, first: int) -> Iterator[Row]:
    spare = re.compile(rf'(?<=")[ ]+(?=[{separator}]|$)')
    tidied = (
        spare.sub("", line) if '" ' in line and _is_padded(line, separator) else line
        for line in map(evened, lines)
    )
    reader = csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield Row(line, [cell.strip() for cell in cells], reader.line_num + first - line)
            line = first + reader.line_num
    except csv.Error as error:
        if "limit" in str(error):
            raise ToolError(f"line {line} has a cell of over {MAX_CELL_CHARACTERS:,} characters.") from None
        raise ToolError(
            f"line {line} has a quote that does not close at the end of its cell. "
            'Put quotes around the whole cell, and write a quote inside it as "".'
        ) from None


def _is_padded(line: str, separator: str) -> bool:
    return bool(re.search(rf'[^"]" +([{separator}]|$)', line))


def _is_even(text: str, separator: str, width: int, count: int) -> bool:
    if '"' in text:
        if '" ' in text or ' "' in text:
            return False
        edge = rf"[^{separator}\n]"
        text = re.sub(rf'"(?<!{edge}")[^"\n]*(?:""[^"\n]*)*"(?!{edge})', "x", text)
    untidy = (f" {separator}", f"{separator} ", " \n", "\n ", "\n\n")
    if text.startswith((" ", "\n")) or any(pair in text for pair in untidy):
        return False
    others = bytes(set(range(256)) - set(f'{separator}\n\t"'.encode()))
    return text.encode().translate(None, others) == f"{separator * (width - 1)}\n".encode() * count
