"""Polynomials and their real roots. Sturm's theorem counts the roots, and bisection narrows each one down."""

import math
from fractions import Fraction
from itertools import pairwise, zip_longest

from tool_agent.quantities.reals import ONE, PRECISIONS, ZERO, Real, Reals

MAX_DEGREE = 30
MAX_SIZE = 8000  # The limit on the degree times the bits of the longest coefficient.
_ROOT_BITS = 150  # A root is narrowed down to this many bits.

Polynomial = tuple[Real, ...]  # Coefficients, from the constant up.
_IntegerPolynomial = list[int]  # Coefficients, from the highest power down.


class TooLong(Exception):
    """The degree or the coefficients are beyond what is solved exactly."""


def add(reals: Reals, a: Polynomial, b: Polynomial) -> Polynomial:
    return tuple(reals.add(x, y) if x and y else x or y for x, y in zip_longest(a, b, fillvalue=ZERO))


def multiply(reals: Reals, a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) + len(b) - 2 > MAX_DEGREE:
        raise TooLong
    if (ONE,) in (a, b):
        return b if a == (ONE,) else a
    total: Polynomial = ()
    for power, x in enumerate(a):
        total = add(reals, total, (ZERO,) * power + tuple(reals.multiply(x, y) for y in b))
    return total


def real_roots(reals: Reals, polynomial: Polynomial) -> list[Real]:
    """Return the distinct real roots in order. Rational ones are exact. Some coefficient must be non-zero."""
    terms = [x if reals.sign(x) else ZERO for x in reversed(polynomial)]
    figures = [x if isinstance(x, Fraction) else reals.settled(x).bounds[0] for x in terms]  # type: ignore[union-attr]
    common = math.lcm(*(x.denominator for x in figures))
    whole = _primitive([int(x * common) for x in figures])
    if len(whole) > 2 and len(whole) * max(map(abs, whole)).bit_length() > MAX_SIZE:
        raise TooLong
    if figures == terms:
        return [_real_between(low, high) for low, high in _bracket_roots(reals, whole)]
    return [_real_between(x - abs(x) / 10**36, x + abs(x) / 10**36) for x in _approximate_roots(reals, whole)]


def _real_between(low: Fraction, high: Fraction) -> Real:
    if low == high:
        return low
    from tool_agent.quantities.intervals import Interval

    return Interval.between(low, high, PRECISIONS[0])


def _approximate_roots(reals: Reals, p: _IntegerPolynomial) -> list[Fraction]:
    """Find the roots of a polynomial whose coefficients were rounded.

    Rounding may split a repeated root in two or remove it, so repeated roots are found from the derivative.
    """
    if len(p) < 2:
        return []
    repeated = [
        x
        for x in _approximate_roots(reals, _derivative(p))
        if abs(_scaled_value_at(p, *x.as_integer_ratio())) * 10**50
        <= _scaled_value_at(list(map(abs, p)), *abs(x).as_integer_ratio())
    ]
    single = [x for x, _ in _bracket_roots(reals, p) if all(abs(x - y) * 10**8 > abs(y) for y in repeated)]
    return sorted(repeated + single)


def _bracket_roots(reals: Reals, p: _IntegerPolynomial) -> list[tuple[Fraction, Fraction]]:
    """Return a close lower and upper bound for each root. The two are equal for a rational root."""
    if len(p) < 3:
        return [(Fraction(-p[1], p[0]),) * 2] if p[1:] else []
    chain = [p, _derivative(p)]
    while rest := _divided(chain[-2], chain[-1])[1]:
        reals.spend_on(Fraction(rest[0]), weight=len(rest))
        chain.append([-x for x in rest])
    if chain[-1][1:]:  # Divide out the factor shared with the derivative, which holds the repeated roots.
        return _bracket_roots(reals, _divided(p, chain[-1])[0])

    def changes(top: int, bottom: int) -> int:
        reals.spend_on(Fraction(top * chain[-2][0]), weight=len(p) ** 2 / 8)
        signs = [value > 0 for each in chain if (value := _scaled_value_at(each, top, bottom))]
        return sum(a != b for a, b in pairwise(signs))

    bound = 1 << (max(map(abs, p)) // abs(p[0]) + 1).bit_length()
    found, spans = [], [(-bound, bound, 1, changes(-bound, 1), changes(bound, 1))]
    while spans:
        low, high, bottom, before, after = spans.pop()
        if before - after == 1:
            found.append(_narrow_root(reals, p, low, high, bottom))
        elif before > after:
            middle = changes(low + high, 2 * bottom)
            spans.append((low + high, 2 * high, 2 * bottom, middle, after))
            spans.append((2 * low, low + high, 2 * bottom, before, middle))
    return found


def _narrow_root(
    reals: Reals, p: _IntegerPolynomial, low: int, high: int, bottom: int
) -> tuple[Fraction, Fraction]:
    """Narrow down by bisection the one root above `low / bottom` and up to `high / bottom`."""
    lead, at_high, may_be_rational = abs(p[0]), _scaled_value_at(p, high, bottom), True
    while at_high and (may_be_rational or (high - low) << _ROOT_BITS > abs(high)):
        if may_be_rational and (high - low) * lead < bottom:
            # A rational root is a whole number over the leading coefficient, and only one of those is left.
            top, may_be_rational = high * lead // bottom, False
            if top * bottom > low * lead and not _scaled_value_at(p, top, lead):
                return Fraction(top, lead), Fraction(top, lead)
        value = _scaled_value_at(p, middle := low + high, bottom := 2 * bottom)
        if not value or (value > 0) == (at_high > 0):
            low, high, at_high = 2 * low, middle, value
        else:
            low, high = middle, 2 * high
    reals.spend_on(Fraction(bottom), weight=bottom.bit_length() * len(p) ** 2)
    return Fraction(low if at_high else high, bottom), Fraction(high, bottom)


def _scaled_value_at(p: _IntegerPolynomial, top: int, bottom: int) -> int:
    """Evaluate the polynomial at `top / bottom`, times the power of `bottom` that makes it whole."""
    total, power = 0, 1
    for coefficient in p:
        total, power = total * top + coefficient * power, power * bottom
    return total


def _derivative(p: _IntegerPolynomial) -> _IntegerPolynomial:
    return _primitive([x * (len(p) - index) for index, x in enumerate(p[:-1], 1)])


def _divided(p: _IntegerPolynomial, by: _IntegerPolynomial) -> tuple[_IntegerPolynomial, _IntegerPolynomial]:
    """The quotient and the remainder, each times some positive number."""
    rest, quotient = [x * abs(by[0]) ** (len(p) - len(by) + 1) for x in p], []
    while len(rest) >= len(by):
        quotient.append(times := rest[0] // by[0])
        rest = [x - times * y for x, y in zip_longest(rest, by, fillvalue=0)][1:]
    return _primitive(quotient), _primitive(rest)


def _primitive(p: _IntegerPolynomial) -> _IntegerPolynomial:
    """Remove any leading zeros and any common factor from the coefficients."""
    common, first = math.gcd(*p), next((index for index, x in enumerate(p) if x), len(p))
    return [x // common for x in p[first:]]
