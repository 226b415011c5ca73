"""Finds where a function changes sign, and narrows each place down until its digits are certain."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from tool_agent.errors import ToolError
from tool_agent.quantities.reals import PRECISIONS, Real

MAX_ROOTS = 6
_WIDTH = Fraction(1, 10**36)
_MAX_STEPS = 200

# None where the function is undefined.
Sampled = Callable[[Fraction], Fraction | None]


def find_roots(f: Sampled, grid: Sequence[Fraction]) -> list[Real]:
    """The roots at and between the points, in order. One that only touches zero between two is not seen."""
    samples = [(x, f(x)) for x in grid]
    brackets = [(x, x) for x, y in samples if y == 0]
    for (a, fa), (b, fb) in pairwise(samples):
        if (fa is None) != (fb is None):  # The domain ends here, and a root may lie just inside it.
            a, b = _inside(f, a, b) if fb is None else _inside(f, b, a)
            fa, fb = f(a), f(b)
            brackets += [(b, b)] if fb == 0 and a != b else []
        brackets += [(min(a, b), max(a, b))] if fa and fb and (fa < 0) != (fb < 0) else []
    if len(brackets) > MAX_ROOTS:
        raise ToolError("there are many solutions, or every number is one")
    return [root for a, b in sorted(brackets) if (root := a if a == b else _narrow(f, a, b)) is not None]


def _inside(f: Sampled, defined: Fraction, undefined: Fraction) -> tuple[Fraction, Fraction]:
    edge = defined
    for _ in range(24):
        middle = (edge + undefined) / 2
        edge, undefined = (edge, middle) if f(middle) is None else (middle, undefined)
    return defined, edge


def _narrow(f: Sampled, low: Fraction, high: Fraction) -> Real | None:
    """Narrows a change of sign to a root, or gives None if it is a jump or a pole.

    It takes secant steps, and halves the interval whenever they are slow.
    """
    from tool_agent.quantities.intervals import Interval

    f_low, f_high = f(low) or Fraction(0), f(high) or Fraction(0)
    size, last, before = min(abs(f_low), abs(f_high)), (low, f_low), (high, f_high)
    for step in range(_MAX_STEPS):
        least = max(abs(low), abs(high)) * _WIDTH
        if high - low <= least:
            break
        x = (low + high) / 2
        if step % 4 != 3 and last[1] != before[1]:
            guess = last[0] - last[1] * (last[0] - before[0]) / (last[1] - before[1])
            guess = Fraction(round(guess / least * 8)) * least / 8
            x = min(max(guess, low + least / 2), high - least / 2) if low <= guess <= high else x
        x = x.limit_denominator(10**60)
        if (y := f(x)) is None:
            return None
        if y == 0:
            return x
        last, before = (x, y), last
        low, f_low, high, f_high = (x, y, high, f_high) if (y < 0) == (f_low < 0) else (low, f_low, x, y)
    if max(abs(f_low), abs(f_high)) > size / 10**6:
        return None
    simple = low.limit_denominator(10**12)
    return simple if f(simple) == 0 else Interval.between(low, high, PRECISIONS[0])
