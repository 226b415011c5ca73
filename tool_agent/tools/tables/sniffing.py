"""Whether a text is a table, when its name does not say. Prose, code, JSON and logs have commas too."""

import re

from tool_agent.tools.tables.cells import is_figure, is_number
from tool_agent.tools.tables.delimited import find_separator, head_rows
from tool_agent.tools.tables.header import HeaderLayout, find_layout

MOST = 0.6
MAX_HEADING_WORDS = 6

_JSON_OR_MARKUP = re.compile(r'\s*(\{\s*("|$)|\[\s*([{"\[\d]|$)|<[?!\w])')
_CODE_OR_SENTENCE = re.compile(r"[={]|\w\(\w*$|...[.!:]$")


def looks_like_table(lines: list[str]) -> bool:
    separator = find_separator(lines)
    rows = [row for row in head_rows(lines, separator) if row.filled]
    if not rows or any(map(_JSON_OR_MARKUP.match, lines[:2])):
        return False
    layout = find_layout(rows)
    data = [row.cells for row in rows if row.line >= layout.start]
    even = [cells for cells in data if len(cells) == layout.length]
    if len(even) < max(len(layout.above) / 4, MOST * len(data), 1 if layout.header else 2):
        return False
    return _reads_as_data(even, layout, is_regular=len(even) == len(data) and f"{separator} " not in lines[0])


def _reads_as_data(even: list[list[str]], layout: HeaderLayout, *, is_regular: bool) -> bool:
    """Judge the rows of the usual length. If `is_regular`, all rows have it and none is spaced as prose."""
    columns = [[cell for cell in column if cell] for column in zip(*even, strict=True)]
    counts = is_figure if layout.header else is_number  # A log's lines begin with dates.
    has_figures = any(sum(map(counts, column)) > MOST * len(column) for column in columns)
    headings = layout.header.filled if layout.header else []
    if any(map(_is_no_heading, headings[:1] + headings[-1:])):
        return has_figures and len(even) > 3 and layout.length > 1
    if layout.length == 1:
        return has_figures and len(even) > 2 and all(map(is_figure, columns[0][:-1]))
    has_enough_rows = len(even) > (1 if layout.length > 2 else 4)
    return has_figures or (is_regular and len(headings) == layout.length and has_enough_rows)


def _is_no_heading(cell: str) -> bool:
    return len(cell.split()) > MAX_HEADING_WORDS or bool(_CODE_OR_SENTENCE.search(cell))
