"""Rewrites a table's rows with equal numbers of cells for DuckDB, and records each one's line."""

import csv
import re
from array import array
from functools import cached_property
from typing import TextIO

from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.tools.tables.cells import is_date, is_figure
from tool_agent.tools.tables.header import FileRow, HeaderLayout
from tool_agent.tools.tables.labels import is_balance, is_summary, is_total
from tool_agent.tools.tables.table import excerpt


class Body:
    """The data rows of a table. `left_out` has the short rows that are not data, each with what it is."""

    def __init__(self, out: TextIO, layout: HeaderLayout, separator: str) -> None:
        self.layout, self.separator = layout, separator
        self.lines = array("I")
        self.left_out: list[tuple[FileRow, str]] = []
        self.empty = 0
        self._out = out
        self._writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        self._width = len(layout.names)
        self._note: FileRow | None = None

    def add(self, row: FileRow) -> None:
        cells, width = row.cells, self._width
        if not any(cells):
            self.empty += 1
        elif (
            len(cells) == width
            or (len(cells) == self.layout.length and not any(cells[width:]))
            or (self._only_lacks_its_end(cells) and not self._note)
        ):
            self._write(row)
        elif len(row.filled) < width and self._is_summary(row):
            self.left_out.append((row, "a total"))
        elif self._is_heading(row):
            self.left_out.append((row, "a note"))
        elif self._is_note(row):
            self.left_out.append((row, "a note"))
            self._note = self._note or row
        else:
            raise self._ragged(row)

    @property
    def caveats(self) -> list[str]:
        """A warning if a note has rows below it, since they may be of another account or kind."""
        last = self.lines[-1] if self.lines else 0
        return [
            f"{excerpt(row.filled[0])} in line {row.line} may head a section. Every section is counted."
            for row, kind in self.left_out
            if kind == "a note" and row.line < last
        ][:1]

    def add_even(self, text: str, first: int, lines: int) -> None:
        """Add text in which each line is already one whole row."""
        self._require_no_note()
        self._out.write(text)
        self.lines.extend(range(first, first + lines))

    def _write(self, row: FileRow) -> None:
        self._require_no_note()
        self._writer.writerow((row.cells + [""] * self._width)[: self._width])
        self.lines.append(row.line)

    def _is_summary(self, row: FileRow) -> bool:
        """Whether a short row is a total.

        "Total Wine" may be a payee, but not where other rows have a date.
        """
        label = row.filled[0]
        is_misplaced = row.cells[0] == label and self._shares_of_figures[0] != 0
        return is_total(label) or is_balance(label) or (is_summary(label) and is_misplaced)

    def _only_lacks_its_end(self, cells: list[str]) -> bool:
        """Whether a short row only lacks its last cells: none is shifted, and no usual figure is missing."""
        if len(cells) >= self._width or not any(cells[1:]):
            return False
        shares = self._shares_of_figures
        is_shifted = is_figure(cells[-1]) and shares[len(cells) - 1] == 0
        lacks_figure = any(share == 1 for share in shares[len(cells) :])
        return not is_shifted and not (lacks_figure and any(map(is_figure, cells)))

    @cached_property
    def _shares_of_figures(self) -> list[float | None]:
        """For each column, the share of the first whole rows that have a figure in it, or None if unknown."""
        rows = [row.cells for row in self.layout.first_rows]
        whole = [cells for cells in rows if len(cells) >= self._width]
        shares: list[float | None] = []
        for index in range(self._width):
            figures = [is_figure(cells[index]) for cells in whole]
            is_empty = not any(cells[index] for cells in whole)
            is_usual = len(whole) * 2 >= len(rows)
            share = None if is_empty else sum(figures) / len(figures)
            shares.append(None if share == 1 and not is_usual else share)
        return shares

    def _is_heading(self, row: FileRow) -> bool:
        """Whether the row is one cell with no date or amount in it, in a table whose rows have both."""
        text, *rest = row.filled
        has_figure = is_figure(text) or re.search(r"\d[-.,/]\d|^\d\d?\b", text)
        return not rest and not has_figure and self._is_dated and self._shares_of_figures[0] == 1

    @cached_property
    def _is_dated(self) -> bool:
        rows = [row for row in self.layout.first_rows if row.filled[1:]]
        return all(any(map(is_date, row.cells)) for row in rows[:2])

    def _is_note(self, row: FileRow) -> bool:
        """Whether an uneven row is a note: one cell of words, or in a dated table a label and a figure.

        A row right after the others may be one that was cut short, unless it reads as a remark.
        """
        is_next = bool(self.lines) and row.line == self.lines[-1] + 1
        if len(row.filled) == 1 and not is_figure(row.filled[0]):
            return not is_next or bool(re.match(r"[#*`=-]|\S+ \S+ \S", row.filled[0]))
        is_short = len(row.cells) < self._width and len(row.filled) == 2 and bool(row.cells[0])
        return is_short and self._is_dated and not is_next and not any(map(is_date, row.cells))

    def _require_no_note(self) -> None:
        """Only a heading may have rows below it. Any other note there is an error."""
        if self._note:
            raise self._ragged(self._note)

    def _ragged(self, row: FileRow) -> ToolError:
        cells, shown = len(row.cells), excerpt(self.separator.join(row.cells))
        advice = (
            f"Put quotes around a cell that has {self.separator!r} in it"
            if cells > self._width
            else "Add the missing cells, or delete the line"
        )
        advice += ". If the table's header is on another line, give --header-row"
        return ToolError(
            f"line {row.line} ({shown}) has {count(cells, 'cell')}, "
            f"but the table has {self._width} columns. {advice}."
        )
