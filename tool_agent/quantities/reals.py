"""Arithmetic on real numbers: on exact fractions where possible, and otherwise on intervals."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias, Union

from tool_agent.effort import check_in
from tool_agent.errors import ToolError
from tool_agent.quantities.digits import SIGNIFICANT_DIGITS

if TYPE_CHECKING:
    from tool_agent.quantities.intervals import Interval

Real: TypeAlias = Union[Fraction, "Interval"]

ZERO, HALF, ONE, TWO = Fraction(0), Fraction(1, 2), Fraction(1), Fraction(2)

PRECISIONS = (192, 1024, 8192)  # In bits. Each is tried in turn until one settles the result.
MAX_DIGITS = 50_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
MAX_DENOMINATOR_BITS = 40_000  # A fraction with a longer denominator becomes an interval.
MAX_ROOT_BITS = 10_000  # No exact root is sought for a number longer than this.
# In estimated microseconds. Work is counted and not timed, so that every machine refuses the same input.
MAX_WORK = 300_000
LEAST_WORK = 2  # Of one operation.
# A fraction whose numerator and denominator are below this is far from every limit, so it needs no check.
# It is a power of two, so `a | b < _SMALL` tests that both numbers are below it.
_SMALL = 2**128

# An interval around zero counts as zero only if it is this narrow at the last precision, and no number
# on the way was large or small enough to hide a true difference there, as in (1 + exp(-9000)) - 1.
ZERO_PLACES = 1200
ORDINARY_BITS = 1000

TOO_LARGE = f"the number is too large. The limit is {MAX_DIGITS} digits"
TOO_SMALL = f"the number is too close to zero. The limit is {MAX_DIGITS} decimal places"


class Unsettled(Exception):
    """The precision is too low to decide."""

    place = -1  # The position in the line, once that is known.


class Reals:
    """The arithmetic of one calculation, with its current precision and its allowance of work."""

    def __init__(self, bits: int = PRECISIONS[0], longest_exact: int = MAX_BITS) -> None:
        """A power of over `longest_exact` bits is worked out as an interval."""
        self._longest_exact = longest_exact
        self.bits = bits
        self.assumed_zero = False
        self.work = 0.0
        self._saw_extreme_number = False

    def add(self, a: Real, b: Real) -> Real:
        if isinstance(a, Fraction) and isinstance(b, Fraction):
            (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
            if abs(p) | q | abs(r) | s < _SMALL:
                self.spend(LEAST_WORK)
                return Fraction(p * s + r * q, q * s)
            self.spend_on(a, b)
            return self.checked(a + b)
        return self.checked(self._interval(a) + self._interval(b))

    def subtract(self, a: Real, b: Real) -> Real:
        return self.add(a, -b)

    def multiply(self, a: Real, b: Real) -> Real:
        if isinstance(a, Fraction) and isinstance(b, Fraction):
            (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
            if abs(p) | q | abs(r) | s < _SMALL:
                self.spend(LEAST_WORK)
                return Fraction(p * r, q * s)
            self.spend_on(a, b)
            return self.checked(a * b)
        if not a or not b:  # An interval is never false.
            return ZERO
        return self.checked(self._interval(a) * self._interval(b))

    def divide(self, a: Real, b: Real) -> Real:
        if self.sign(b) == 0:
            raise ToolError("division by zero")
        if isinstance(b, Fraction):
            return self.multiply(a, 1 / b)
        return ZERO if a == 0 else self.checked(self._interval(a) / b)

    def quotient(self, a: Real, b: Real) -> Fraction:
        """Division rounded down."""
        if isinstance(a, Fraction) and isinstance(b, Fraction) and b != 0:
            self.spend_on(a, b)
            quotient = Fraction(a // b)
            self.checked(quotient)
            return quotient
        return self.floor(self.divide(a, b))

    def power(self, base: Real, exponent: Real) -> Real:
        """Raise a number to a power. A negative base gives the real root, where there is one."""
        if isinstance(base, Fraction) and isinstance(exponent, Fraction):
            (p, q), (r, s) = base.as_integer_ratio(), exponent.as_integer_ratio()
            if s == 1 and 0 < r < 10 and abs(p) | q < _SMALL:
                self.spend(2 * LEAST_WORK)
                return Fraction(p**r, q**r)
        sign = self.sign(base)
        if sign == 0:
            if self.sign(exponent) <= 0:
                raise ToolError("zero to the power of zero or less is undefined")
            return ZERO
        if sign < 0:
            ratio = exponent if isinstance(exponent, Fraction) else self.whole(exponent)
            if ratio is None or ratio.denominator % 2 == 0:
                raise ToolError("this root or power of a negative number is not a real number")
            size = self.power(-base, Fraction(ratio))
            return -size if ratio.numerator % 2 else size
        if base == 1 or exponent == 0:
            return ONE
        if (exact := self.exact_power(base, exponent)) is not None:
            return self.checked(exact)
        if exponent == HALF:
            return self.apply("sqrt", base)
        return self.exp(self.multiply(exponent, self.apply("log", base)))

    def exact_power(self, base: Real, exponent: Real) -> Fraction | None:
        """The power of a positive base, if that is rational and within the limit."""
        if not (isinstance(base, Fraction) and isinstance(exponent, Fraction)):
            return None
        top, bottom = (_exact_root(part, exponent.denominator) for part in base.as_integer_ratio())
        self.spend_on(base, weight=1 if exponent.denominator == 1 else 10)
        if (
            not top
            or not bottom
            or abs(exponent.numerator) > self._longest_exact / math.log2(max(top, bottom, 2))
        ):
            return None
        result = Fraction(top, bottom) ** exponent.numerator
        self.spend_on(result, weight=0.3)
        return result

    def exp(self, x: Real) -> Real:
        if x == 0:
            return ONE
        if self.sign(self.subtract(self._interval(x), Fraction(MAX_BITS))) >= 0:
            raise ToolError(TOO_LARGE)
        if self.sign(self.add(self._interval(x), Fraction(MAX_BITS))) <= 0:
            raise ToolError(TOO_SMALL)
        return self.apply("exp", x)

    def apply(self, name: str, x: Real) -> Real:
        """Apply a function such as sqrt or sin. The caller must check that the number is in its domain."""
        interval = self._interval(x)
        if name in ("sin", "cos") and interval.scale > PRECISIONS[-1]:
            raise Unsettled
        # A large angle is reduced with as many more bits of pi.
        bits = self.bits + (max(interval.scale, 0) if name in ("sin", "cos") else 0)
        self.spend(150 + bits**2 / {"sqrt": 100_000, "atan": 2000}.get(name, 5000))
        return self.checked(interval.apply(name))

    def pi(self) -> Real:
        from tool_agent.quantities.intervals import Interval

        return Interval.pi(self.bits)

    def sign(self, x: Real) -> int:
        if isinstance(x, Fraction):
            return (x.numerator > 0) - (x.numerator < 0)
        if x.sign is not None:
            return x.sign
        if self.bits < PRECISIONS[-1] or self._saw_extreme_number or x.scale > -ZERO_PLACES * math.log2(10):
            raise Unsettled
        self.assumed_zero = True
        return 0

    def floor(self, x: Real) -> Fraction:
        if isinstance(x, Fraction):
            self.spend_on(x)
            return Fraction(math.floor(x))
        low, high = (Fraction(math.floor(end)) for end in self.bounds(x))
        if low == high or (high - low == 1 and self.sign(self.subtract(x, high)) == 0):
            return high
        raise Unsettled

    def whole(self, x: Real) -> int | None:
        """The number as an int, if it is one."""
        floor = self.floor(x)
        return int(floor) if self.sign(self.subtract(x, floor)) == 0 else None

    def settled(self, x: Real) -> Real:
        """Return the number if it is certain well beyond the digits shown. Otherwise raise Unsettled."""
        if isinstance(x, Fraction):
            return x
        if self.sign(x) == 0:
            return ZERO
        low, high = self.bounds(x)
        if abs(high / low - 1) * 10 ** (SIGNIFICANT_DIGITS + 10) > 1:
            raise Unsettled
        return x

    def bounds(self, x: "Interval") -> tuple[Fraction, Fraction]:
        self.spend(20 + (abs(x.scale) + self.bits) * self.bits / 100_000)
        return x.bounds

    def checked(self, x: Real) -> Real:
        """Return a new result, after checking that it is within the limits on size."""
        if isinstance(x, Fraction):
            above, below = x.as_integer_ratio()
            if below.bit_length() > MAX_DENOMINATOR_BITS:
                return self.checked(self._interval(x))
            if above.bit_length() - below.bit_length() >= MAX_BITS:
                raise ToolError(TOO_LARGE)
            return x
        self.spend(30 + self.bits**2 / 200_000)
        if abs(x.scale) > MAX_BITS:
            raise ToolError(TOO_LARGE if x.scale > 0 else TOO_SMALL) if x.sign else Unsettled
        self._saw_extreme_number |= x.sign is not None and abs(x.scale) > ORDINARY_BITS
        return x

    def spend_on(self, *numbers: Fraction, weight: float = 1) -> None:
        """Count the work of an exact operation, which grows as the square of the numbers' length."""
        self.spend(LEAST_WORK + weight * _longest_bit_length(*numbers) ** 2 / 500_000)

    def spend(self, work: float) -> None:
        check_in(work)
        self.work += work
        if self.work > MAX_WORK:
            raise ToolError("this is too much work for one calculation. Split it up, or use smaller numbers")

    def _interval(self, x: Real) -> "Interval":
        from tool_agent.quantities.intervals import Interval

        if not isinstance(x, Fraction):
            return x
        self._saw_extreme_number |= _longest_bit_length(x) > ORDINARY_BITS
        self.spend(30 + _longest_bit_length(x) * (self.bits + 2000) / 100_000)
        return Interval.around(x, self.bits)


def _longest_bit_length(*numbers: Fraction) -> int:
    """Return the length in bits of the longest numerator or denominator."""
    longest = 0
    for number in numbers:
        above, below = number.as_integer_ratio()
        longest |= abs(above) | below
    return longest.bit_length()


def _exact_root(number: int, degree: int) -> int | None:
    if degree == 1 or number == 1:
        return number
    if not degree < number.bit_length() <= MAX_ROOT_BITS:
        return None
    # Newton's method, from a floating-point guess that is just too high.
    bits = math.log2(number) / degree
    shift = max(int(bits) - 30, 0)
    root = (int(2 ** (bits - shift)) + 2) << shift
    while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = better
    return root if root**degree == number else None
