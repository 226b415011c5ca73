"""A table's rows, written out evenly for DuckDB to read, with the line that each came from."""

import csv
import re
import unicodedata
from array import array
from typing import TextIO

from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.tables.cells import SUMMARY_LABEL, is_figure
from tool_agent.tools.tables.header import Layout, Row
from tool_agent.tools.tables.table import excerpt


class Body:
    """`left_out` has the short rows that are no data, each with what it is."""

    def __init__(self, out: TextIO, layout: Layout, separator: str) -> None:
        self.layout, self.separator = layout, separator
        self.lines = array("I")
        self.left_out: list[tuple[Row, str]] = []
        self.empty = 0
        self._out = out
        self._writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        self._width = len(layout.names)
        self._note: Row | None = None

    def add(self, row: Row) -> None:
        cells, width = row.cells, self._width
        if not any(cells):
            self.empty += 1
        elif len(cells) == width or (len(cells) == self.layout.length and not any(cells[width:])):
            self._require_no_note()
            self._writer.writerow(cells if len(cells) == width else (cells + [""] * width)[:width])
            self.lines.append(row.line)
        elif len(row.filled) < width and re.search(SUMMARY_LABEL, row.filled[0]):
            self.left_out.append((row, "a total"))
        elif len(row.filled) == 1 and not is_figure(row.filled[0]) and self._is_apart(row):
            self.left_out.append((row, "a note"))
            self._note = self._note or row
        else:
            raise self._ragged(row)

    def add_even(self, text: str, first: int, lines: int) -> None:
        """Lines that are each one whole row already."""
        self._require_no_note()
        self._out.write(text)
        self.lines.extend(range(first, first + lines))

    def _is_apart(self, row: Row) -> bool:
        """A lone word straight after the rows may be a row that was cut short."""
        is_next = bool(self.lines) and row.line == self.lines[-1] + 1
        return not is_next or bool(re.match(r"[#*`=-]|\S+ \S+ \S", row.filled[0]))

    def _require_no_note(self) -> None:
        """A short line is a note only below the table."""
        if self._note:
            raise self._ragged(self._note)

    def _ragged(self, row: Row) -> ToolError:
        cells, shown = len(row.cells), excerpt(self.separator.join(row.cells))
        advice = (
            f"Put quotes around a cell that has {self.separator!r} in it"
            if cells > self._width
            else "Add the missing cells, or delete the line"
        )
        return ToolError(
            f"line {row.line} ({shown}) has {count(cells, 'cell')}, "
            f"but the table has {self._width} columns. {advice}."
        )


def evened(text: str) -> str:
    """With ordinary spaces, and one form for each accented letter, so that equal words compare equal."""
    if text.isascii():
        return text
    for space in "\xa0\u2009\u202f":
        text = text.replace(space, " ")
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))
