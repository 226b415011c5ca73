"""Where a table begins: its header, below any title, and a row of units under that."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tool_agent.errors import ToolError
from tool_agent.tools.tables.cells import find_unit, has_no_value, is_date, is_figure

HEAD_ROWS = 100
MAX_DETAILS = 12  # rows

_THOUSANDS = r"\(?(?:[^\d.,]+000|000s)s?\)?"  # as in £000


class FileRow(NamedTuple):
    line: int
    cells: list[str]
    height: int = 1  # in lines

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class HeaderLayout(NamedTuple):
    """The data begins at the line `start`. Rows have `length` cells, or as many as there are `names`.

    `may_be_header` says that the first row of data might be the header after all.
    """

    names: list[str]
    header: FileRow | None
    units: FileRow | None
    above: list[FileRow]
    start: int
    length: int
    first_rows: list[FileRow]
    may_be_header: bool


def find_layout(head: list[FileRow], header_row: int | None = None) -> HeaderLayout:
    """Find the header among a table's first rows, which are not all empty. `header_row` 0 means none."""
    rows = [row for row in head if row.filled]
    index = _top_row_index(rows, header_row)
    first, below = rows[index], rows[index + 1 :]
    header = first if header_row or (header_row is None and _is_header(first, below)) else None
    units = below.pop(0) if header and below[1:] and _is_units(below[0], below[1]) else None
    length = _usual_length(first, below)
    names = unique_names(first.cells if header else [""] * len(first.cells))
    start = (units or first).line + (units or first).height if header else first.line
    may_be_header = header_row is None and not header and all(map(is_year, filter(is_figure, first.cells)))
    data = below if header else [first, *below]
    return HeaderLayout(names, header, units, rows[:index], start, length, data, may_be_header)


def _top_row_index(rows: list[FileRow], header_row: int | None) -> int:
    if not header_row:
        sizes = Counter(len(row.filled) for row in rows)
        return _first_of_table(rows, max(sizes, key=lambda size: (sizes[size] * size**2, size)))
    for index, row in enumerate(rows):
        if row.line == header_row:
            return index
    raise ToolError(f"--header-row is {header_row}, but no row with cells in it begins there.")


def _usual_length(first: FileRow, below: list[FileRow]) -> int:
    """The commonest number of cells in a row, or the first row's if it has text beyond that."""
    lengths = Counter(len(row.cells) for row in below)
    length = max(lengths, key=lambda n: (lengths[n], n == len(first.cells)), default=len(first.cells))
    return len(first.cells) if any(first.cells[length:]) else length


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _first_of_table(rows: list[FileRow], usual: int) -> int:
    """The first row that is about as full as most, and is neither a caption nor above a better header."""
    for i, row in enumerate(rows):
        has_corner = not row.cells[0] and _heads_figures(rows, i)  # The first column may have no heading.
        if (len(row.filled) + has_corner) * 2 <= usual or _is_caption(row):
            continue
        if _heads_figures(rows, i + 1):
            has_groups = len(set(row.filled)) < len(row.filled) <= len(rows[i + 1].filled) and _are_labels(
                row
            )
            if has_groups or len(row.filled) < min(usual, len(rows[i + 1].filled)):
                continue
        headers = (j for j in range(i + 1, i + MAX_DETAILS) if _heads_figures(rows, j))
        return next((j for j in headers if _are_details(rows[i:j], rows[j], rows[j + 1], usual)), i)
    return 0


def _heads_figures(rows: list[FileRow], index: int) -> bool:
    return index + 1 < len(rows) and _are_labels(rows[index]) and not _are_labels(rows[index + 1])


def _are_details(rows: list[FileRow], header: FileRow, below: FileRow, usual: int) -> bool:
    """Whether the rows are details above the header, such as "Account, 1234", and not the first data."""
    if len(header.filled) < usual:
        return False
    if all(len(row.filled) < usual for row in rows):
        return True
    is_apart = header.line > rows[-1].line + rows[-1].height
    are_alike = all(_kinds(row) == _kinds(below) for row in rows[1:] or rows)
    return is_apart and not are_alike and (usual <= 2 or sum(len(row.filled) >= usual for row in rows) <= 2)


def _kinds(row: FileRow) -> list[tuple[bool, bool]]:
    return [(is_figure(cell), is_date(cell)) for cell in row.cells]


def _is_caption(row: FileRow) -> bool:
    first, *rest = row.filled
    is_detail = bool(rest) and first.endswith(":") and not rest[0].endswith(":")
    return is_detail or bool(re.match(r"# .*:|sep=|```", first))


def _are_labels(row: FileRow) -> bool:
    return not any(map(is_figure, row.filled))


def _is_header(row: FileRow, below: list[FileRow]) -> bool:
    """Whether the row is a header. Years and dates can be headings, unless more of them stand below."""
    if _counts_years(row) and not any(map(_counts_years, below[:10])):
        return True
    for index, cell in enumerate(row.cells):
        if not is_figure(cell):
            continue
        under = [each.cells[index] for each in below[:10] if index < len(each.cells) and each.cells[index]]
        is_heading = _is_period(cell) and not all(map(_is_period, under))
        if not is_heading and not _stands_out(row, below):
            return False
    return True


def _counts_years(row: FileRow) -> bool:
    """Whether its figures are three or more years, one after another."""
    figures = list(filter(is_figure, row.cells))
    if len(figures) < 3 or not all(map(is_year, figures)):
        return False
    return {int(b) - int(a) for a, b in pairwise(figures)} in ({1}, {-1})


def _is_period(cell: str) -> bool:
    return is_year(cell) or is_date(cell)


def _stands_out(row: FileRow, below: list[FileRow]) -> bool:
    """Whether it has words where every row below has a figure."""
    for index, cell in enumerate(row.cells):
        under = [each.cells[index] for each in below[:10] if index < len(each.cells)]
        if under[1:] and not re.search(r"\d", cell) and cell[3:] and all(map(is_figure, under)):
            return not re.match(r"(?i)#|null$|none$|pending$", cell)
    return False


def _is_units(row: FileRow, following: FileRow) -> bool:
    """Whether the row continues the header, with units or more headings where the next row has figures."""
    over = [cell for cell, under in zip(row.cells, following.cells, strict=False) if is_figure(under)]
    signs = [cell.strip("()[]") for cell in over if cell]
    if any(is_figure(cell) and not re.fullmatch(_THOUSANDS, cell) for cell in row.filled):
        return False
    if len(signs) > 1 and len(set(signs)) == len(over) and not any(map(has_no_value, signs)):
        return not any(re.search(r"\d", sign) for sign in signs) or all(map(_is_unit, signs))
    return all(map(_is_unit, signs)) and any(sign not in "-/." for sign in signs)


def _is_unit(sign: str) -> bool:
    return bool(re.fullmatch(rf"(?i)[-/.]|[dmy/.-]{{6,}}|{_THOUSANDS}", sign)) or find_unit(sign) is not None


def unique_names(headings: list[str]) -> list[str]:
    """SQL ignores case, so a name that is taken already gets a number."""
    names: dict[str, str] = {}
    for number, heading in enumerate(headings, 1):
        name = wanted = " ".join(heading.split())[:100] or f"column{number}"
        count = 1
        while name.lower() in names:
            name = f"{wanted}_{(count := count + 1)}"
        names[name.lower()] = name
    return list(names.values())
