"""A table in a result: columns of labels and values, and the lines that show them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from tool_agent.core.grid import TextColumn, aligned, cell_line
from tool_agent.plurals import count
from tool_agent.quantities.printing import show
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Columns, Day, Items, Value

MAX_WHOLE_ROWS = 20
ROWS_AT_EACH_END = 5
ANY_WIDTH = 10_000

Cell = Value | str | None
# A printed amount in three parts: any ≈, the whole part, and the decimals and exponent.
_NUMBER = re.compile(r"(≈ )?(-?[\d,]+)((?:\.\d+)?(?:e-?\d+)?)")


@dataclass(frozen=True)
class Column:
    """A cell is a value, a label, or None where it is empty."""

    heading: str
    cells: Sequence[Cell]

    @property
    def unit(self) -> Unit | None:
        """The unit of every cell that is not empty, if they are all amounts and share one."""
        units = {cell.unit if isinstance(cell, Amount) else None for cell in self.cells if cell is not None}
        return units.pop() if len(units) == 1 else None

    def as_text(self, indexes: Sequence[int], *, readable: bool) -> TextColumn:
        """The cells at these indexes, as text. A shared unit is given once, and decimal points line up."""
        heading, unit = cell_line(self.heading), self.unit
        cells = [self.cells[index] for index in indexes]
        texts = [cell_text(cell, readable=readable) for cell in cells]
        if unit is None:
            return TextColumn(heading, texts, has_values=not all(isinstance(c, str | None) for c in cells))
        parts = [match.groups("") if (match := _NUMBER.match(text)) else ("", "", "") for text in texts]
        signs, wholes, rests = (max((len(part[n]) for part in parts), default=0) for n in range(3))
        texts = [whole and f"{sign:{signs}}{whole:>{wholes}}{rest:{rests}}" for sign, whole, rest in parts]
        return TextColumn(heading, texts, unit_name(unit), has_values=True)


@dataclass(frozen=True)
class Table:
    """Its columns are equally long."""

    columns: Sequence[Column]

    def lines(self, width: int = ANY_WIDTH, *, readable: bool = False) -> list[str]:
        """The table as text. A long one shows only its first and last rows. `readable` groups the digits."""
        length = len(self.columns[0].cells)
        shown = ends(length)
        top, *rows = aligned([column.as_text(shown, readable=readable) for column in self.columns], width)
        return [*top, *without_middle(rows, length)]


def table_of(value: Columns | Items) -> Table:
    if isinstance(value, Items):
        return Table([Column("value", value.values)])
    value.check_at_hand()
    return Table(list(map(Column, value.headings, value.cells)))


def ends(length: int, most: int = MAX_WHOLE_ROWS, each_end: int = ROWS_AT_EACH_END) -> list[int]:
    """The indexes of the rows to show: all of them, or the first and last few if there are too many."""
    return list(range(length)) if length <= most else [*range(each_end), *range(length - each_end, length)]


def without_middle(rows: Sequence[Sequence[str]], length: int) -> list[str]:
    """The lines of the rows that `ends` kept, with a line in the middle that counts the rows left out."""
    half, left_out = len(rows) // 2, length - len(rows)
    middle = [[f"… {count(left_out, 'row')} not shown"]] * bool(left_out)
    return [line for row in (*rows[:half], *middle, *rows[half:]) for line in row]


def unit_name(unit: Unit) -> str:
    return re.sub(r"^percent\b", "%", unit.name()) + " difference" * unit.is_difference


def cell_text(cell: Cell, *, readable: bool) -> str:
    if cell is None or isinstance(cell, str):
        return cell_line(cell or "")
    if isinstance(cell, Day):
        return cell.date.isoformat()
    if isinstance(cell, Amount) and not cell.unit and may_be_year(cell.figure):
        return show(cell)
    return show(cell, readable=readable)


def may_be_year(figure: Fraction) -> bool:
    """Whether the number could be a year, which is printed with no thousands separator."""
    return figure.denominator == 1 and 0 <= figure <= 9999
