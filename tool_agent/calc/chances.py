"""Distributions. Each cdf is the chance of a value at or below the one given."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tool_agent.calc.function_row import THREE_ARGUMENTS, TWO_ARGUMENTS, Function
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work
from tool_agent.errors import ToolError
from tool_agent.quantities.reals import HALF, ONE, ZERO, Real
from tool_agent.quantities.values import Amount

MAX_TRIALS = 10_000
MAX_FREEDOM = 100_000
MAX_STANDARD_SCORE = 400
WORK_A_FUNCTION = 1500  # At the lowest precision.


def _special(work: Work, compute: Callable[..., Any], x: Real, *others: Fraction) -> Real:
    """Works out a function with mpmath.

    It must only rise with x, so that the ends of an interval give the ends of its value.
    """
    from tool_agent.quantities.intervals import Interval

    reals = work.reals
    ends = [x] if isinstance(x, Fraction) else reals.bounds(x)
    reals.spend(len(ends) * WORK_A_FUNCTION * (reals.bits / 192) ** 2)
    try:
        bounds = [Interval.of_special(compute, (end, *others), reals.bits).bounds for end in ends]
    except (ArithmeticError, ValueError):
        raise ToolError("this chance is too extreme to work out") from None
    return Interval.between(bounds[0][0], bounds[-1][1], reals.bits)


def _moderate(work: Work, x: Real) -> Real:
    if abs(Amount(x).figure) > MAX_STANDARD_SCORE:
        raise ToolError(f"that is over {MAX_STANDARD_SCORE} standard deviations from the mean")
    return x


def _scale(work: Work, mean: Operand, deviation: Operand) -> tuple[Amount, Real]:
    """The mean, and the standard deviation in its unit."""
    middle, spread = work.paired(mean, deviation)
    if work.reals.sign(spread.number) <= 0:
        raise ToolError("a standard deviation must be above zero")
    return middle, work.arithmetic.rescale(spread, middle.unit).number


def _normcdf(work: Work, value: Operand, *shape: Operand) -> Amount:
    if len(shape) == 1:
        raise ToolError("give both the mean and the standard deviation, or neither")
    if shape:
        mean, spread = _scale(work, *shape)
        score = work.reals.divide(
            work.reals.subtract(work.alike([mean, value])[1].number, mean.number), spread
        )
    else:
        score = work.number(value)
    return Amount(HALF if score == 0 else _special(work, lambda mp, x: mp.ncdf(x), _moderate(work, score)))


def _invnorm(work: Work, value: Operand, *shape: Operand) -> Amount:
    if len(shape) == 1:
        raise ToolError("give both the mean and the standard deviation, or neither")
    chance = work.number(value)
    if not Fraction(1, 10**30) <= Amount(chance).figure <= 1 - Fraction(1, 10**30):
        raise ToolError("the chance must lie between 0 and 1")
    score = (
        ZERO if chance == HALF else _special(work, lambda mp, p: mp.sqrt(2) * mp.erfinv(2 * p - 1), chance)
    )
    mean, spread = _scale(work, *shape) if shape else (Amount(ZERO), ONE)
    return Amount(work.reals.add(mean.number, work.reals.multiply(score, spread)), mean.unit)


def _erf(work: Work, value: Operand) -> Amount:
    x = work.number(value)
    return Amount(ZERO if x == 0 else _special(work, lambda mp, x: mp.erf(x), _moderate(work, x)))


def _freedom(work: Work, value: Operand) -> Fraction:
    degrees = Amount(work.number(value)).figure
    if not 0 < degrees <= MAX_FREEDOM:
        raise ToolError(f"the degrees of freedom must be above 0, and at most {MAX_FREEDOM:,}")
    work.reals.spend(float(degrees))
    return degrees


def _tcdf(work: Work, value: Operand, freedom: Operand) -> Amount:
    def chance(mp: Any, t: Any, degrees: Any) -> Any:
        tail = mp.betainc(degrees / 2, 0.5, 0, degrees / (degrees + t * t), regularized=True) / 2
        return tail if t < 0 else 1 - tail

    t, degrees = work.number(value), _freedom(work, freedom)
    return Amount(HALF if t == 0 else _special(work, chance, _moderate(work, t), degrees))


def _chi2cdf(work: Work, value: Operand, freedom: Operand) -> Amount:
    def chance(mp: Any, x: Any, degrees: Any) -> Any:
        return mp.gammainc(degrees / 2, 0, x / 2, regularized=True)

    x, degrees = work.number(value), _freedom(work, freedom)
    if Amount(x).figure > 10 * MAX_FREEDOM:
        raise ToolError("this chance is too extreme to work out")
    return Amount(ZERO if work.reals.sign(x) <= 0 else _special(work, chance, x, degrees))


def _binomial(work: Work, trials: Operand, chance: Operand, successes: Operand, *, up_to: bool) -> Amount:
    n, p, k = work.whole(trials), work.number(chance), work.whole(successes)
    if not isinstance(p, Fraction) or not 0 <= p <= 1 or not 0 <= n <= MAX_TRIALS:
        raise ToolError(
            f"give the trials, up to {MAX_TRIALS:,}, then an exact chance from 0 to 1, then a count"
        )
    hit, miss, most = p.numerator, p.denominator - p.numerator, min(k, n)
    bits = n * p.denominator.bit_length()
    work.reals.spend((max(most, 0) if up_to else 1) * (1 + bits / 1000) + bits**2 / 200_000)
    if k < 0 or (k > n and not up_to) or not miss:
        return Amount(Fraction(not miss and (k >= n if up_to else k == n)))
    first = 0 if up_to else k
    term = total = math.comb(n, first) * hit**first * miss ** (n - first)
    for count in range(first, most):
        term = term * (n - count) * hit // ((count + 1) * miss)
        total += term
    return Amount(work.reals.checked(Fraction(total, p.denominator**n)))


FUNCTIONS = (
    Function("normcdf", _normcdf, "normcdf(71, 71, 12) = 0.5", range(1, 4)),
    Function("invnorm", _invnorm, "round(invnorm(0.975), 2) = 1.96", range(1, 4)),
    Function("tcdf", _tcdf, "round(tcdf(1, 1), 9) = 0.75", TWO_ARGUMENTS),
    Function("chi2cdf", _chi2cdf, "round(chi2cdf(3.84, 1), 2) = 0.95", TWO_ARGUMENTS),
    Function("erf", _erf, "round(erf(1), 4) = 0.8427"),
    Function(
        "binompdf",
        lambda w, *x: _binomial(w, *x, up_to=False),
        "binompdf(4, 0.5, 2) = 0.375",
        THREE_ARGUMENTS,
    ),
    Function(
        "binomcdf",
        lambda w, *x: _binomial(w, *x, up_to=True),
        "binomcdf(4, 0.5, 2) = 0.6875",
        THREE_ARGUMENTS,
    ),
)
