"""The items of a list and the cells of a table, each as a quantity with a label of its own."""

from collections.abc import Iterator

from tool_agent.quantities.printing import show
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Columns, Items, Truth, Value

# A longer list or table gives quantities only for the first and last rows, which are all that is shown.
MAX_CELL_QUANTITIES = 2500
CELLS_AT_EACH_END = 5


def cells_of(whole: Quantity) -> Iterator[Quantity]:
    """A quantity for each item of a list or cell of a table. A row is labelled by its first cell."""
    match whole.value:
        case Items(values):
            for at in _quoted(len(values), 1):
                of = {**whole.of, "row": f"item {at + 1}"}
                yield from _cell(whole, f"item {at + 1} of {whole.label}", values[at], of)
        case Columns(headings, cells, is_cut):
            for at in _quoted(len(cells[0]), MAX_CELL_QUANTITIES if is_cut else len(cells)):
                key = cells[0][at]
                row = f"{headings[0]} {key if key is None or isinstance(key, str) else show(key)}"
                for heading, column in zip(headings, cells, strict=True):
                    of = {**whole.of, "row": row, "column": heading}
                    yield from _cell(whole, f"{heading} of {row}", column[at], of)


def _cell(whole: Quantity, label: str, value: Value | str | None, of: dict[str, str]) -> Iterator[Quantity]:
    if not (value is None or isinstance(value, str | Truth)):
        yield Quantity(label, value, of, whole.inputs, whole.uses)


def _quoted(rows: int, columns: int) -> list[int]:
    if rows * columns <= MAX_CELL_QUANTITIES:
        return list(range(rows))
    return sorted({*range(min(CELLS_AT_EACH_END, rows)), *range(max(rows - CELLS_AT_EACH_END, 0), rows)})
