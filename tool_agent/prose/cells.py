"""What a file says about its own numbers: the row and column of each, and the scale that they are in."""

import re
from bisect import bisect_right
from fractions import Fraction
from typing import NamedTuple

from tool_agent.reading.prose_times import month_in

SCALE_NAMES = {Fraction(10**3): "thousand", Fraction(10**6): "million", Fraction(10**9): "billion"}
_SIZES = {"t": 10**3, "k": 10**3, "0": 10**3, "m": 10**6, "b": 10**9}
_CURRENCY = r"(?:[$£€¥₹]|\b(?:usd|eur|gbp|cad|aud|chf|jpy|inr))"
_WORD = r"(?:thousand|million|billion)s?"
_IN_PROSE = re.compile(
    rf"(?:\bin |\( ?|{_CURRENCY} ?)({_WORD})\b"
    rf"|{_CURRENCY} ?'?(k|mm?|mn|bn?|000s?)\b|(?<![\d,.])[(']'?(000)s?\b"
)
_IN_HEADING = re.compile(rf"(?<!\d)(?<!\d )(?<!per )\b({_WORD}|bn|mn|000s)\b")
_BAR = " | "


class StatedScale(NamedTuple):
    """The factors that a number may be short of. If `is_sure`, it would be wrong to quote it without one."""

    factors: frozenset[Fraction] = frozenset()
    is_sure: bool = False

    def joined(self, other: "StatedScale") -> "StatedScale":
        return (
            StatedScale(self.factors | other.factors, self.is_sure or other.is_sure)
            if other.factors
            else self
        )


NO_SCALE = StatedScale()


def scale_in(text: str, *, is_heading: bool = False) -> StatedScale:
    """The scale that words such as "in millions" or "(£000)" state."""
    lower = text.lower().replace("_", " ")
    found = [*_IN_PROSE.finditer(lower), *(_IN_HEADING.finditer(lower) if is_heading else ())]
    factors = frozenset(Fraction(_SIZES[match[match.lastindex or 0][0]]) for match in found)
    return StatedScale(factors, bool(factors))


class FileLayout:
    """A file as the model was shown it, where a table has a bar between its cells.

    A scale in a title or in the first column holds for the whole file. One in a column's heading, or in a
    row of units under it, holds for that column.
    """

    def __init__(self, text: str, asked: StatedScale) -> None:
        self._lines = text.split("\n")
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._headers: dict[int, int] = {}  # for each line of a table, the line of its headings
        self._columns: dict[tuple[int, int], StatedScale] = {}
        self._whole = asked
        for number, line in enumerate(self._lines):
            if _BAR in line:
                self._headers[number] = header = self._headers.get(number - 1, number)
                if number - header < 4:
                    self._read_headings(header, line.split(_BAR), is_top=number == header)
        in_columns = {factor for scale in self._columns.values() for factor in scale.factors}
        for line in (line for line in self._lines if _BAR not in line):  # A note may quote a column's scale.
            if (scale := scale_in(line)).factors - in_columns:
                self._whole = self._whole.joined(scale)

    def _read_headings(self, header: int, cells: list[str], *, is_top: bool) -> None:
        for column, cell in enumerate(cells):
            if not (scale := scale_in(cell, is_heading=is_top or len(cell) < 20)).factors:
                continue
            self._columns[header, column] = scale
            # A cell with nothing but the scale often stands over one column and speaks for them all.
            if not column or re.match(r"\W*(?:\w+ )?in |\(", cell.lower()):
                self._whole = self._whole.joined(scale._replace(is_sure=not column))

    def scale_of_query(self, query: str) -> StatedScale:
        """For a figure that a query took from this file."""
        scale = self._whole
        for (header, column), own in self._columns.items():
            heading = self._lines[header].split(_BAR)[column : column + 1]  # None, if its row is longer.
            is_named = any(name.lower() in query.lower() for name in heading)
            scale = scale.joined(own._replace(is_sure=is_named))
        return scale

    def cell_at(self, at: int) -> tuple[str, list[str], StatedScale]:
        """The column's heading, the row's keys and the scale, for the number at this place of the text."""
        number = bisect_right(self._starts, at) - 1
        if (header := self._headers.get(number, number)) == number:
            return "", [], self._whole._replace(is_sure=False)
        line, headings = self._lines[number], self._lines[header].split(_BAR)
        column, cells = line.count(_BAR, 0, at - self._starts[number]), line.split(_BAR, 8)[:8]
        keys = [x for n, x in enumerate(cells) if n != column and _is_key(x, is_first=not n)]
        heading = headings[column] if column < len(headings) else ""
        return heading, keys[:4], self._columns.get((header, column), self._whole)


def _is_key(cell: str, *, is_first: bool) -> bool:
    is_year = is_first and len(cell) == 4 and cell.isdecimal()
    return is_year or bool(re.match(r"[^\W\d]\w", cell) or month_in(cell))
