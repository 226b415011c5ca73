"""Round ticks for the axes of a plot, and the lines that show them under it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import count, pairwise

from tool_agent.core.tables import may_be_year
from tool_agent.quantities.digits import magnitude, significant, to_places
from tool_agent.quantities.printing import grouped

# Each tick's place on its axis, with its label. On an axis of time, a place is a day's ordinal.
Ticks = dict[Fraction, str]

# A difference smaller than this share of the values would need labels too long to tell apart.
FINEST = Fraction(1, 10**9)
MAX_PLAIN_POWER = 12
LABEL_GAP = 2
MINUTES_A_DAY = 1440


def round_steps(least: Fraction) -> Iterator[Fraction]:
    """The steps 1, 2 and 5 times each power of ten, starting from the first that is at least `least`."""
    steps = (digit * Fraction(10) ** power for power in count(magnitude(least)) for digit in (1, 2, 5))
    return (step for step in steps if step >= least)


def covering_ticks(low: Fraction, high: Fraction, most: int) -> Ticks:
    """Evenly spaced ticks that cover `low` to `high` in at most `most` steps."""
    size = max(abs(low), abs(high))
    if high - low <= size * FINEST:
        low, high = low - (size / 10 or 1), high + (size / 10 or 1)
    steps = round_steps((high - low) / most)
    step = next(step for step in steps if math.ceil(high / step) - math.floor(low / step) <= most)
    return _labelled(range(math.floor(low / step), math.ceil(high / step) + 1), step, has_years=False)


def number_ticks(low: Fraction, high: Fraction, most: int, *, is_whole: bool) -> Iterator[Ticks]:
    """Possible sets of ticks between `low` and `high`, from the finest to the coarsest."""
    for step in round_steps(max((high - low) / most, max(abs(low), abs(high)) * FINEST, Fraction(is_whole))):
        yield _labelled(_multiples(low, high, step), step, has_years=True)


def time_ticks(low: Fraction, high: Fraction, most: int, *, is_whole: bool) -> Iterator[Ticks]:
    """Possible sets of ticks, finest first: minutes and hours, days, Mondays, months and years.

    If `is_whole`, every point is a whole day, so minutes and hours are skipped.
    """
    least = (high - low) / most
    for minutes in () if is_whole else (1, 5, 15, 30, 60, 120, 180, 360, 720):
        if (step := Fraction(minutes, MINUTES_A_DAY)) >= least:
            yield {n * step: _time_label(n * minutes) for n in _multiples(low, high, step)}
    for days in (1, 2, 7, 14):
        if days >= least:  # The day with the ordinal 1 was a Monday.
            ordinals = (n * days + 1 for n in _multiples(low - 1, high - 1, Fraction(days)))
            yield {Fraction(ordinal): date.fromordinal(ordinal).isoformat() for ordinal in ordinals}
    first, last = (day.year * 12 + day.month - 1 for day in map(date.fromordinal, (int(low), int(high))))
    for years in round_steps(max(least / 366, Fraction(1))):
        for months in (1, 2, 3, 6, 12) if years == 1 else (12 * int(years),):
            numbers = (n * months for n in _multiples(Fraction(first), Fraction(last), Fraction(months)))
            starts = [date(number // 12, number % 12 + 1, 1) for number in numbers]
            label = slice(7 if months < 12 else 4)
            yield {Fraction(d.toordinal()): d.isoformat()[label] for d in starts if d.toordinal() >= low}


def axis_lines(choices: Iterable[Ticks], column_of: Callable[[Fraction], int], rule: str) -> list[str]:
    """The axis line `rule` and its line of labels, using the first set of ticks whose labels fit."""
    for ticks in choices:
        spots = [(column_of(place), label) for place, label in ticks.items()]
        starts = [max(0, min(column - len(label) // 2, len(rule) - len(label))) for column, label in spots]
        placed = [(start, label) for start, (_, label) in zip(starts, spots, strict=True)]
        if all(one + len(label) + LABEL_GAP <= other for (one, label), (other, _) in pairwise(placed)):
            break
    marks, labels = list(rule), ""
    for (column, label), start in zip(spots, starts, strict=True):
        marks[column] = "┬"
        labels = labels.ljust(start) + label
    return ["".join(marks), labels]


def _multiples(low: Fraction, high: Fraction, step: Fraction) -> range:
    return range(math.ceil(low / step), math.floor(high / step) + 1)


def _labelled(multiples: Sequence[int], step: Fraction, *, has_years: bool) -> Ticks:
    places = [n * step for n in multiples]
    power = magnitude(max(map(abs, places), default=step) or step)
    if abs(power) > MAX_PLAIN_POWER:
        return {x: f"{significant(x / Fraction(10) ** power, 12)}e{power}" if x else "0" for x in places}
    is_plain = has_years and all(map(may_be_year, places))
    digits = {x: to_places(x, max(0, -magnitude(step))) for x in places}
    return digits if is_plain else {x: grouped(text) for x, text in digits.items()}


def _time_label(minutes: int) -> str:
    return f"{datetime.min + timedelta(days=-1, minutes=minutes):%m-%d %H:%M}"
