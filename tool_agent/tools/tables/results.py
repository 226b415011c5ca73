"""A query's rows as a result: text cut to fit, a value for scripts, and a quantity for each figure."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tool_agent.core.tool import Result
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.digits import significant
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount, Clock, Columns, Day, Value
from tool_agent.reading.units.vocabulary import vocabulary
from tool_agent.tools.tables.grid import ROUGH_DIGITS, cell_text, grid, plain
from tool_agent.tools.tables.header import unique_names
from tool_agent.tools.tables.traces import Trace

MAX_ROWS = 10_000
MAX_ROWS_SHOWN = 100
MAX_CELLS_SHOWN = 1000
MAX_CHARACTERS_SHOWN = 12_000
MAX_CELL_SHOWN = 500
CUT = "… (cut)"

Cells = Sequence[object]


@dataclass(frozen=True)
class _Interval:
    """An SQL interval. `text` is how DuckDB prints it. `microseconds` is its length if `months` is 0."""

    text: str
    months: int
    microseconds: int

    def __str__(self) -> str:
        return self.text


def _with_offset(local: datetime | str, seconds: float) -> datetime | str:
    """The time with its UTC offset. One whose year Python cannot hold arrives as text, and stays so."""
    return (
        local
        if isinstance(local, str)
        else local.replace(tzinfo=timezone(timedelta(seconds=round(seconds or 0))))
    )


class Carried(NamedTuple):
    """How to fetch a type that Python would get wrong.

    `sql` takes the value, written #, apart in the query. `read` puts the parts together again.
    """

    sql: str
    read: Callable[..., object]


CARRIED = {
    "INTERVAL": Carried(
        "CASE WHEN # IS NOT NULL THEN row(#::VARCHAR, 12 * year(#) + month(#), epoch_us(#)) END", _Interval
    ),
    "TIMESTAMP WITH TIME ZONE": Carried(
        "CASE WHEN # IS NOT NULL THEN row(#::TIMESTAMP, epoch(#::TIMESTAMP) - epoch(#)) END",
        _with_offset,
    ),
}


def result_of(
    names: list[str], sources: list[Trace], rows: Sequence[Cells], is_whole: bool, caveats: list[str]
) -> Result:
    names = unique_names(names)
    shown = _as_many_as_fit(rows, sources)
    quantities = [
        q for n, row in enumerate(rows[: len(shown)], 1) for q in _quantities(names, sources, row, n)
    ]
    is_cut = len(shown) < len(rows) or any(cell.endswith(CUT) for row in shown for cell in row)
    if (lone := _lone_value(quantities) if len(rows) == 1 else None) is not None:
        quantities[lone] = quantities[lone]._replace(names=(LAST,))
    elif len(rows) * len(names) > 1:
        table = Columns(tuple(names), _by_column(rows if is_whole else (), sources), is_cut, not is_whole)
        quantities.append(Quantity("the result", table, names=(LAST,)))
    if len(rows) != 1 and is_whole:
        quantities.append(Quantity("rows in the result", Amount(Fraction(len(rows)))))
    text = _as_text(names, sources, rows, shown)
    cut = [] if is_whole else [f"The result was cut to its first {len(rows):,} rows."]
    remarks = _count_remarks(len(shown), len(rows), is_whole)
    remarks += (f"⚠ {caveat}" for caveat in caveats)
    return Result(
        "\n\n".join(filter(None, [text, "\n".join(remarks)])),
        [dict(zip(names, map(plain, row), strict=True)) for row in rows],
        footnote="\n".join([*caveats, *cut]),
        quantities=tuple(quantities),
        is_cut=is_cut,
        clears=(LAST,),
    )


def _as_text(names: list[str], sources: list[Trace], rows: Sequence[Cells], shown: list[list[str]]) -> str:
    """One line for a single cell, and otherwise a grid with each unit in its heading."""
    has_figures = [any(_is_number(row[i]) for row in rows[: len(shown)]) for i in range(len(names))]
    units = [
        source.unit.name() if source.unit and has else ""
        for source, has in zip(sources, has_figures, strict=True)
    ]
    if len(rows) == len(names) == 1:
        sign = "" if shown[0][0].startswith("≈") and has_figures[0] else "= "
        return f"{cell_text(names[0])} {sign}{shown[0][0]} {units[0]}".rstrip()
    return grid([f"{n} ({unit})" if unit else n for n, unit in zip(names, units, strict=True)], shown)


def _lone_value(quantities: list[Quantity]) -> int | None:
    """The index of a row's only amount, or of its only value if it has no amount. It becomes `ans`."""
    amounts = [i for i, quantity in enumerate(quantities) if isinstance(quantity.value, Amount)]
    candidates = amounts or range(len(quantities))
    return candidates[0] if len(candidates) == 1 else None


def _by_column(rows: Sequence[Cells], sources: list[Trace]) -> tuple[tuple[Value | str | None, ...], ...]:
    return tuple(tuple(_cell(row[n], source) for row in rows) for n, source in enumerate(sources))


def _count_remarks(shown: int, rows: int, is_whole: bool) -> list[str]:
    if shown < rows or not is_whole:
        total = f"{rows:,}" if is_whole else f"more than {rows:,}"
        return [f"Cut: only the first {shown:,} of {total} rows are shown. Aggregate or filter them."]
    return [] if rows == 1 else [f"{rows:,} rows."]


def _as_many_as_fit(rows: Sequence[Cells], sources: list[Trace]) -> list[list[str]]:
    shown: list[list[str]] = []
    size = 0
    for row in rows[: min(MAX_ROWS_SHOWN, max(MAX_CELLS_SHOWN // len(sources), 1))]:
        cells = list(map(_shown, row, sources))
        size += sum(len(cell) + 3 for cell in cells)
        if shown and size > MAX_CHARACTERS_SHOWN:
            break
        shown.append(cells)
    return shown


def _cell(cell: object, source: Trace) -> Value | str | None:
    return None if cell is None else _value(cell, source) or cell_text(cell)


def _shown(cell: object, source: Trace) -> str:
    if isinstance(amount := _value(cell, source), Amount) and amount.is_rough:
        return f"≈ {significant(amount.figure, ROUGH_DIGITS) if isinstance(cell, float) else plain(cell)}"
    text = cell_text(cell)
    return text if len(text) <= MAX_CELL_SHOWN else f"{text[:MAX_CELL_SHOWN]}{CUT}"


def _quantities(names: list[str], sources: list[Trace], row: Cells, number: int) -> Iterator[Quantity]:
    """The row's values, labelled by its text and dates, or else by a leading integer such as a year."""
    keys: list[object] = [cell for cell in row if isinstance(cell, str | date)]
    keys = keys or [cell for cell in row[:1] if isinstance(cell, int) and number + len(row) > 3]
    label = ", ".join(cell_text(key)[:80] for key in keys[:4])
    for name, source, cell in zip(names, sources, row, strict=True):
        if (value := _value(cell, source)) is None:
            continue
        words, of = f"{name} of {label}" if label else name, {"row": label or f"row {number}", "column": name}
        yield Quantity(words, value, of, tuple(Amount(Fraction(n)) for n in source.constants))
        if isinstance(cell, datetime):
            yield Quantity(words, Clock(cell - cell.replace(hour=0, minute=0, second=0, microsecond=0)), of)


def _value(cell: object, source: Trace) -> Value | None:
    if isinstance(cell, date):
        return Day(cell.date() if isinstance(cell, datetime) else cell)
    if isinstance(cell, _Interval) and not cell.months:
        hours = Fraction(cell.microseconds, SECONDS_AN_HOUR * 10**6)
        if ":" in cell.text:
            return Amount(hours, Unit.of(vocabulary().unit("hour")), style="clock")
        return Amount(hours / 24, Unit.of(vocabulary().unit("day")))
    if not _is_number(cell):
        return None
    return Amount(
        Fraction(Decimal(str(plain(cell)))), source.unit or PLAIN, source.is_rough or isinstance(cell, float)
    )


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | Decimal | float) and not isinstance(cell, bool) and math.isfinite(cell)
