"""Columns of text, aligned for a terminal."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tool_agent.reading.spelling import width_of

MIN_COLUMN_WIDTH = 8
GAP = "  "

_FIGURE = re.compile(r"(≈ )?-?[\d.,]+|NULL")
_FIGURE_OR_DATE = re.compile(r"[-\d.,:T≈ ]+")


class TextColumn(NamedTuple):
    """A column to align. Its `unit` goes under its heading. If it `has_values`, its cells are never cut."""

    heading: str
    cells: Sequence[str]
    unit: str = ""
    has_values: bool = False

    @property
    def least_width(self) -> int:
        kept = [cell for cell in self.cells if self.has_values or _FIGURE_OR_DATE.fullmatch(cell)]
        return max(MIN_COLUMN_WIDTH, *map(width_of, [self.unit, *kept]))


def aligned(columns: Sequence[TextColumn], width: int) -> list[list[str]]:
    """The lines of the headings, then the lines of each row. Words are cut to fit, but figures never are.

    If the columns cannot fit side by side, each cell gets a line of its own, after its heading.
    """
    rows = list(zip(*(column.cells for column in columns), strict=True))
    widths = [max(map(width_of, [column.heading, column.unit, *column.cells])) for column in columns]
    floors = [column.least_width for column in columns]
    while sum(widths) + len(GAP) * (len(widths) - 1) > width:
        loose = [i for i in range(len(widths)) if widths[i] > floors[i]]
        if not loose:
            return [
                [],
                *([""] * bool(n) + list(map(_with_heading, columns, row)) for n, row in enumerate(rows)),
            ]
        widths[max(loose, key=widths.__getitem__)] -= 1
    to_the_right = [
        bool(c.unit) or all(_FIGURE.fullmatch(_single_spaced(x) or "0") for x in c.cells) for c in columns
    ]

    def line(cells: Sequence[str]) -> str:
        return GAP.join(map(fitted, cells, widths, to_the_right)).rstrip()

    top = [[c.heading for c in columns], [c.unit for c in columns], ["─" * size for size in widths]]
    return [[line(cells) for cells in top if any(cells)], *([line(row)] for row in rows)]


def fitted(text: str, width: int, to_the_right: bool = False) -> str:
    """The text, cut or padded to `width` terminal columns."""
    if width_of(text) > width:
        text = text[:width]
        while text and width_of(text) >= width:
            text = text[:-1]
        text += "…"
    padding = " " * (width - width_of(text))
    return padding + text if to_the_right else text + padding


def cell_line(text: str) -> str:
    """The text on one line with control codes escaped, so that a cell cannot look like another row."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _with_heading(column: TextColumn, cell: str) -> str:
    text = _single_spaced(cell) if column.has_values else cell
    return f"{column.heading}: {text} {cell and column.unit}".rstrip()


def _single_spaced(cell: str) -> str:
    return " ".join(cell.split())
