"""Which rows hold the sum of other rows."""

import math
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from tool_agent.tools.tables.saved_rows import SavedRows
from tool_agent.tools.tables.table import FileColumn

MAX_COLUMNS = 30
SMALL = 100  # Whole numbers below this add up by chance, as 1, 2 and 3 do.


class Sum(NamedTuple):
    """The sum of some rows: for each column of figures, their total and how many are not zero."""

    totals: tuple[Any, ...]
    counts: tuple[int, ...]

    def plus(self, other: "Sum", sign: int = 1) -> "Sum":
        return Sum(
            *(
                tuple(a + sign * b for a, b in zip(*pair, strict=True))
                for pair in zip(self, other, strict=True)
            )
        )


class SumMatch(NamedTuple):
    """How well a row matches the sum of `rows` rows: its `figures` that equal it, and how many do not."""

    figures: tuple[Any, ...] = ()
    misses: int = 0
    rows: int = 0

    def __bool__(self) -> bool:
        return bool(self.figures)


class Sums:
    """Sums of rows, for testing whether the rows with the given `numbers` are totals.

    `own` has the figures of each of those rows. `before` gives the sum of the other rows between one of them
    and the previous one.
    """

    def __init__(self, saved: SavedRows, columns: list[FileColumn], numbers: Collection[int]) -> None:
        figures = [f"coalesce({column.figures}, 0)" for column in columns if column.figures][:MAX_COLUMNS]
        self.zero = Sum((0,) * len(figures), (0,) * len(figures))
        named = ", ".join(["rowid AS number", *(f"{sql} AS f{i}" for i, sql in enumerate(figures))])
        stops = f"(SELECT unnest({list(numbers)}) AS stop)"
        chosen = "true" if saved.is_small else f"rowid IN {stops}"
        own = saved.all(f"SELECT {named} FROM {saved.name} WHERE {chosen}")
        self.own = {number: Sum(tuple(totals), tuple(map(bool, totals))) for number, *totals in own}
        self._before: dict[int | None, Sum] = {}
        if not saved.is_small:
            rows = f"(SELECT {named} FROM {saved.name})"
            totals = ", ".join(["count(*)", *(f"sum(f{i})" for i in range(len(figures)))])
            if len(numbers) < 10:  # The usual case, which needs no join.
                cases = " ".join(f"WHEN number <= {number} THEN {number}" for number in sorted(numbers))
                runs = f"(SELECT *, CASE {cases} END AS stop FROM {rows})"
            else:
                runs = f"{rows} ASOF LEFT JOIN {stops} ON number <= stop"
            for stop, size, *sums in saved.all(f"SELECT stop, {totals} FROM {runs} GROUP BY stop"):
                self._before[stop] = Sum(tuple(sums), (size,) * len(sums)).plus(
                    self.own.get(stop, self.zero), -1
                )

    def before(self, number: int) -> Sum:
        return self._before.get(number, self.zero)

    def of_all(self, but: Collection[int]) -> Sum:
        total = self.zero
        for part in (*self._before.values(), *(own for n, own in self.own.items() if n not in but)):
            total = total.plus(part)
        return total

    def match(self, number: int, sums: Iterable[Sum]) -> SumMatch:
        """The best fit, to the 15 digits that a spreadsheet keeps."""
        best = SumMatch()
        for each in sums:
            columns = [found for found in zip(self.own[number].totals, *each, strict=True) if found[0]]
            equal = [(own, rows) for own, total, rows in columns if math.isclose(own, total, rel_tol=1e-14)]
            rows = max((rows for _, rows in equal), default=0)
            if (len(equal), rows) > (len(best.figures), best.rows):
                best = SumMatch(tuple(own for own, _ in equal), len(columns) - len(equal), rows)
        return best

    def is_near(self, number: int, other: Sum, share: float = 0) -> bool:
        """Whether each figure is within this share of the sum, or within what rounding could lose."""
        columns = [found for found in zip(self.own[number].totals, *other, strict=True) if found[0]]
        return bool(columns) and all(
            rows > 1 and abs(own - total) <= max(share * abs(float(total)), rows * _half_step(own))
            for own, total, rows in columns
        )


def are_beyond_chance(totals: Iterable[Any]) -> bool:
    return any(abs(figure) >= SMALL or not isinstance(figure, int) for figure in totals)


def _half_step(figure: Any) -> float:
    exponent = figure.as_tuple().exponent if isinstance(figure, Decimal) else 0
    return 10.0**exponent / 2 if isinstance(exponent, int) and exponent < 0 else 0
