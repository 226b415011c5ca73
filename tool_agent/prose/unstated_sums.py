"""Verifies a figure that an answer works out from other figures, without writing out the sum.

A search of every sum would back a wrong figure by chance. So either the words must say which sum it is, or
the figure must be an aside to a verified result, and so few sums come near it that a hit is unlikely.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, combinations, permutations
from typing import NamedTuple

from tool_agent.prose.cues import Cues
from tool_agent.prose.measures import PERCENT, Measure, rough
from tool_agent.prose.mentions import Number, is_year

MAX_TERMS = 10  # the nearest figures
MAX_CHANCE = 0.03  # that a wrong figure of about the same size would be backed
_DIFFERENCE = re.compile(
    r"\b(?:differen\w+|left|remain\w+|balance|short|refund\w*|sav\w+|extra|additional|gap|change|more|less|other|rest)\b"
)
_COUNT = re.compile(r"(?<![\d.,$£€])\b(?:([2-9]|1\d)(?![\d.,:%/-])|(both|two|twice|doubles?)\b|(three)\b)")

_Sums = Iterator[tuple[Fraction, str]]  # Each is a value and its working.


class StatedAmount(NamedTuple):
    """A figure that a sum may use."""

    value: Fraction
    measure: Measure | None
    text: str
    is_cell: bool = False

    @property
    def is_percentage(self) -> bool:
        return self.measure is not None and self.measure.kind == PERCENT

    @property
    def is_incidental(self) -> bool:
        """Whether it is a year or a plain 1, which are in many answers and in few of their sums."""
        return not self.measure and (self.value == 1 or is_year(self.text))

    @property
    def factor(self) -> Fraction:
        return self.value / 100 if self.is_percentage else self.value

    def is_like(self, other: "StatedAmount") -> bool:
        if self.measure and other.measure:
            return self.measure.is_same(other.measure)
        return self.measure is other.measure


def worded_sum(cues: Cues, verified: list[Cues], *, is_aside: bool) -> str:
    """The total, difference or multiple that the words call for, if it gives this figure. Otherwise ""."""
    own = _term(cues)
    if cues.mention.numbers[0].step == 1 and abs(own.value) < (10 if own.measure or is_aside else 100):
        return ""
    like = [other for other in _nearest(cues, verified) if _term(other).is_like(own)][:MAX_TERMS]
    like.sort(key=lambda other: other.mention.start)
    terms = list(map(_term, like))
    totals = {_term(other) for other in like if other.is_aggregate}
    sums = chain(_totals(cues, terms), _differences(cues, terms, totals), _multiples(cues, terms))
    sums = chain(sums, _complements(terms) if is_aside and not cues.is_aggregate else ())
    return next((working for value, working in sums if value == own.value), "")


def one_step(cues: Cues, verified: list[Cues], given: list[StatedAmount]) -> str:
    """A sum of two figures that gives this one, or "". `given` is from the question or from a table."""
    own, number = _term(cues), cues.mention.numbers[0]
    nearest = list(dict.fromkeys(map(_term, _nearest(cues, verified))))
    others = given[:MAX_TERMS]
    for value, working in _complements(others):
        if value == own.value and own.is_percentage:
            return working
    for terms in nearest[:3], others, [*nearest[:MAX_TERMS], *others]:
        if working := _unlikely_hit(number, _steps(own, list(dict.fromkeys(terms)))):
            return working
    return ""


def _term(cues: Cues) -> StatedAmount:
    numbers = cues.mention.numbers  # Percentage points are read both bare and as a percentage.
    value, _, measures = numbers[-1] if cues.next_word in ("percentage", "pp") else numbers[0]
    return StatedAmount(value, measures[0] if measures else None, cues.written)


def _nearest(cues: Cues, others: list[Cues]) -> list[Cues]:
    return sorted(others, key=lambda other: abs(other.mention.start - cues.mention.start))


def _totals(cues: Cues, terms: list[StatedAmount]) -> _Sums:
    """The total of any two terms, and of any run of them."""
    if cues.is_aggregate:
        runs = (terms[first:last] for first, last in combinations(range(len(terms) + 1), 2))
        for group in (*combinations(terms, 2), *(run for run in runs if run[2:])):
            yield sum((term.value for term in group), Fraction()), " + ".join(term.text for term in group)


def _differences(cues: Cues, terms: list[StatedAmount], totals: set[StatedAmount]) -> _Sums:
    """The other part of a total needs no word such as "left" or "more"."""
    is_said = cues.is_difference or _DIFFERENCE.search(cues.nearby)
    for low, high in combinations(sorted(terms, key=lambda term: term.value), 2):
        if is_said or high in totals:
            yield high.value - low.value, f"{high.text} - {low.text}"


def _complements(terms: list[StatedAmount]) -> _Sums:
    """The 65% that 35% leaves, and the 1/3 that 2/3 leaves."""
    for term in terms:
        if 0 < term.factor < 1 and (term.is_percentage or "/" in term.text):
            yield term.value / term.factor - term.value, f"the rest after {term.text}"


def _multiples(cues: Cues, terms: list[StatedAmount]) -> _Sums:
    """Each term times each small count on the figure's line."""
    start = cues.mention.start
    before = cues.prose.lower[max(start - 100, 0) : start].rpartition("\n")[2]
    line = before + cues.after.partition("\n")[0]
    counts = {int(match[1] or (2 if match[2] else 3)) for match in _COUNT.finditer(line)}
    for term in terms:
        if cues.is_aggregate or term.text.lower() in line:
            yield from ((count * term.value, f"{count} * {term.text}") for count in counts)


def _steps(own: StatedAmount, terms: list[StatedAmount]) -> _Sums:
    """Every sum of two terms that can be in this figure's unit. A file's bare cells may be in any unit."""
    for a, b in permutations((term for term in terms if term.value and not term.is_incidental), 2):
        a_fits = a.is_like(own) or (a.is_cell and not (a.measure or own.is_percentage))
        if a_fits and b.is_like(a) and a.is_cell == b.is_cell:
            yield a.value + b.value, f"{a.text} + {b.text}"
            yield a.value - b.value, f"{a.text} - {b.text}"
        if a_fits and not (b.measure and b.is_like(own)):
            yield a.value * b.factor, f"{a.text} * {b.text}"
            yield a.value / b.factor, f"{a.text} / {b.text}"
        yield from _in_new_unit(own, a, b)


def _in_new_unit(own: StatedAmount, a: StatedAmount, b: StatedAmount) -> _Sums:
    """A share of one amount in another, or a product such as a speed times a time."""
    if own.is_percentage and a.is_like(b):
        yield 100 * a.value / b.value, f"{a.text} / {b.text}"
    elif own.measure and own.measure.size and a.measure and b.measure:
        unit = a.measure.unit.times(b.measure.unit)
        if unit.dimension == own.measure.unit.dimension:
            ratio = unit.size.factor / own.measure.unit.size.factor
            yield a.value * b.value * Fraction(ratio), f"{a.text} * {b.text}"


def _unlikely_hit(number: Number, sums: Iterable[tuple[Fraction, str]]) -> str:
    """The sum that gives the number, unless the sums would back too many of those from half to twice it.

    A sum is rounded only for a number of three digits or more.
    """
    step = number.step
    while step < 1 and number.value % (step * 10) == 0:  # $40.00 is no harder to hit than $40.
        step *= 10
    digits = rough(number.value / step)
    if not 0 < digits < 1e15:
        return ""
    backed: dict[int, str] = {}
    may_round = digits >= 100 and step == number.step
    for value, working in sums:
        steps = value / step
        if digits / 2 <= steps <= digits * 2 and (may_round or steps.denominator == 1):
            backed.setdefault(round(steps), working)
    return backed.get(round(digits), "") if len(backed) <= MAX_CHANCE * digits * 1.5 else ""
