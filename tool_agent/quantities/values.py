"""The kinds of value: amounts, days and times, and truths, lists, tables and functions."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from fractions import Fraction
from math import prod
from typing import Literal, NamedTuple

from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Names
from tool_agent.quantities.reals import ONE, Real
from tool_agent.quantities.units import PLAIN, Named, Unit

Style = Literal["", "clock", "fraction", "hex", "binary", "octal", "roman"]


class Amount(NamedTuple):
    """A number with its unit. A plain number, a percentage, money and a duration are all amounts.

    Only the number and the unit are compared. The other fields say how to show it, or hold what is needed for
    dates, ingredients and interest rates.
    """

    number: Real
    unit: Unit = PLAIN
    is_rough: bool = False  # It depends on an inexact figure, such as an exchange rate or a density.
    style: Style = ""
    steps: tuple[Named, ...] = ()  # The mixed units to show it in as well, such as feet and inches.
    # Its parts as they were written: 1 month and 3 days, and not just 33.4375 days.
    parts: tuple["Amount", ...] = ()
    start: date | None = None  # The day from which these days were counted.
    substance: str = ""
    marks: tuple[str, ...] = ()  # Words for what it is, such as an APR.
    factors: tuple[Real, ...] = ()  # The plain numbers that multiplied it.
    # While a unit such as pounds is undecided, these are its meanings, and `unit` is the likeliest. Another
    # is chosen if the amount is added to, or converted to, a unit that needs it.
    meanings: list[Unit] | None = None
    blend: "Blend | None" = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Amount) and self.number == other.number and self.unit == other.unit

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.number, self.unit))

    @property
    def figure(self) -> Fraction:
        """The number as a fraction.

        If it is not exact, the fraction agrees to far more digits than are shown.
        """
        return self.number if isinstance(self.number, Fraction) else self.number.bounds[0]

    @property
    def figures(self) -> list[Fraction]:
        """Each of `factors` as a fraction."""
        return [Amount(factor).figure for factor in self.factors]

    @property
    def scaled_by(self) -> Fraction:
        return prod(self.figures, start=ONE)

    @property
    def is_exact(self) -> bool:
        return isinstance(self.number, Fraction) and not self.is_rough

    @property
    def is_percentage(self) -> bool:
        return self.unit.key == (("percent", 1, 1),)


def meanings_of(amount: Amount) -> list[Unit]:
    """The units that it may be in, the likeliest first."""
    return amount.meanings or [amount.unit]


class Blend(NamedTuple):
    """Says how an intermediate result was made from temperature readings.

    `weight` counts the readings in it, with subtracted ones as negative. A weight of 1, as in a weighted
    mean, is a reading, and a weight of 0 is a difference, wherever the scale has its zero. `source` is the
    reading that was multiplied, if the value is more than a sum.
    """

    weight: Fraction
    source: Amount | None


@dataclass(frozen=True)
class Day:
    """A date.

    `written` keeps words such as Friday or 1 May, which may mean either the last one or the next. A holiday
    with no year is the next, and `days_since_last` leads back to the last.
    """

    date: date
    written: str = field(default="", compare=False)
    days_since_last: int = field(default=0, compare=False)


class Clock(NamedTuple):
    """A time of day with no date. Arithmetic can carry it into another day."""

    since_midnight: timedelta


class Zone(NamedTuple):
    tz: tzinfo
    label: str
    # The offset that a name such as EST strictly means. `tz` may have it for only part of the year.
    named_offset: timedelta | None = None
    note: str = ""


@dataclass(frozen=True)
class Moment:
    """An instant, in the local time of the place that `place` names.

    If it was written out, `written` has the words for its day, which are empty if it had none.
    """

    at: datetime
    place: str = field(default="", compare=False)
    written: str | None = field(default=None, compare=False)


class Period(NamedTuple):
    """Whole days, from the first to the last."""

    first: date
    last: date


class Truth(NamedTuple):
    """What a comparison gives."""

    holds: bool


class Items(NamedTuple):
    """A list."""

    values: tuple["Value", ...]


class Columns(NamedTuple):
    """A table. A cell of a query's result may also be a text, or None where it is empty.

    `is_cut` means that it holds more of a user's file than was shown, so its cells are never stored.
    `is_lost` means that the cells are missing: either it is such a table loaded from storage, or the result
    was too long to fetch.
    """

    headings: tuple[str, ...]
    cells: tuple[tuple["Value | str | None", ...], ...]  # Column by column.
    is_cut: bool = False
    is_lost: bool = False

    def check_at_hand(self) -> None:
        if self.is_lost:
            raise ToolError(
                "That table is not all at hand. Run its query again, and narrow it if it is very long."
            )


@dataclass(frozen=True)
class Formula:
    """A user's function. `captured` has what the names in its body meant where it was defined."""

    name: str
    parameters: tuple[str, ...]
    body: str
    captured: "Names | None" = field(default=None, compare=False, repr=False)


Value = Amount | Day | Clock | Moment | Period | Zone | Truth | Items | Columns | Formula
