"""A plot in a result: which columns of a table are drawn against which. The terminal does the drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from tool_agent.core.tables import Column, cell_text
from tool_agent.errors import ToolError
from tool_agent.quantities.values import Amount, Day, Moment

MAX_SERIES = 6


@dataclass(frozen=True)
class Plot:
    """Each of the `series` holds amounts in one unit. `plot_of` makes one, and checks that."""

    along: Column
    series: Sequence[Column]
    has_bars: bool


def plot_of(columns: Sequence[Column], *, bars: bool = False) -> Plot:
    """Plot lines if the first column holds numbers, days or moments, and bars otherwise.

    Every later column of amounts is a series, and the other columns label the bars. A lone column is drawn
    against the positions of its items. `bars` asks for bars whatever the first column holds. Raises ToolError
    if there is nothing to plot.
    """
    if len(columns) == 1:
        positions = [Amount(Fraction(n + 1)) for n in range(len(columns[0].cells))]
        columns = [Column("item", positions), *columns]
    first, series, labels = _by_role(columns)
    _require_plottable(series)
    if _is_scale(first) and not bars:
        return Plot(first, series, has_bars=False)
    rows = zip(*(column.cells for column in (first, *labels)), strict=True)
    names = [", ".join(filter(None, (cell_text(cell, readable=True) for cell in row))) for row in rows]
    return Plot(Column(", ".join(c.heading for c in (first, *labels)), names), series, has_bars=True)


def _by_role(columns: Sequence[Column]) -> tuple[Column, list[Column], list[Column]]:
    """The column to plot against, the columns of amounts, and any further columns of labels."""
    first, *rest = columns
    series = [column for column in rest if _has_amounts(column)]
    labels = [column for column in rest if any(column.cells) and not _has_amounts(column)]
    if not series and labels and _has_amounts(first):  # The amounts come first, and their labels after.
        return labels[0], [first], labels[1:]
    return first, series, labels


def _require_plottable(series: list[Column]) -> None:
    if not series:
        raise ToolError("There are no numbers to plot.")
    if len(series) > MAX_SERIES:
        raise ToolError(f"A plot can have {MAX_SERIES} columns of numbers, and this has {len(series)}.")
    if mixed := next((column for column in series if column.unit is None), None):
        name = f"The column {mixed.heading!r}" if mixed.heading else "The list"
        raise ToolError(f"{name} cannot be plotted, as its items are not all numbers in one unit.")


def _has_amounts(column: Column) -> bool:
    return any(isinstance(cell, Amount) for cell in column.cells)


def _is_scale(column: Column) -> bool:
    """Whether the column can be an axis: its cells are of one kind and are not all equal."""
    kinds = {type(cell) for cell in column.cells}
    is_of_a_kind = kinds in ({Day}, {Moment}) or (kinds == {Amount} and column.unit is not None)
    return is_of_a_kind and any(cell != column.cells[0] for cell in column.cells)
