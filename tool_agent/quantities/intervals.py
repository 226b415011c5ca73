"""A real number known to lie between two ends. The only importer of mpmath."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mpmath import libmp

MAX_SPECIAL_BITS = 160_000
# mpmath's functions here take their precision as an argument, but its caches of pi and ln 2 are global.
_CACHES = threading.Lock()


@dataclass(frozen=True)
class Interval:
    ends: tuple[Any, Any]
    bits: int

    @classmethod
    def around(cls, value: Fraction, bits: int) -> "Interval":
        # Not mpmath's from_rational, which is slow on a long number that ends in many zero bits.
        top, bottom = value.as_integer_ratio()
        power = top.bit_length() - bottom.bit_length() - bits
        low, rest = divmod(top << max(-power, 0), bottom << max(power, 0))
        return cls((libmp.from_man_exp(low, power), libmp.from_man_exp(low + bool(rest), power)), bits)

    @classmethod
    def between(cls, low: Fraction, high: Fraction, bits: int) -> "Interval":
        return cls((cls.around(low, bits).ends[0], cls.around(high, bits).ends[1]), bits)

    @classmethod
    def pi(cls, bits: int) -> "Interval":
        with _CACHES:
            return cls((libmp.mpf_pi(bits, libmp.round_floor), libmp.mpf_pi(bits, libmp.round_ceiling)), bits)

    def __neg__(self) -> "Interval":
        return Interval(libmp.mpi_neg(self.ends), self.bits)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(libmp.mpi_add(self.ends, other.ends, self.bits), self.bits)

    def __mul__(self, other: "Interval") -> "Interval":
        return Interval(libmp.mpi_mul(self.ends, other.ends, self.bits), self.bits)

    def __truediv__(self, other: "Interval") -> "Interval":
        return Interval(libmp.mpi_div(self.ends, other.ends, self.bits), self.bits)

    def apply(self, name: str) -> "Interval":
        """Apply the function with this name: sqrt, exp, log, sin, cos or atan."""
        with _CACHES:
            ends = getattr(libmp, f"mpi_{name}")(self.ends, self.bits)
        # mpmath rounds an approximation outwards, which can still leave the last bit on the wrong side.
        one = 1 << self.bits
        margin = libmp.from_man_exp(one - 4, -self.bits), libmp.from_man_exp(one + 4, -self.bits)
        return Interval(libmp.mpi_mul(ends, margin, self.bits), self.bits)

    @classmethod
    def of_special(cls, compute: Callable[..., Any], numbers: Sequence[Fraction], bits: int) -> "Interval":
        """Evaluate a function that mpmath has no interval version of.

        `compute` is called with an mpmath context and then the numbers. It is run at two precisions, and the
        interval is made far wider than the gap between the two results.
        """
        import mpmath

        found = []
        for extra in (40, 120):
            with _CACHES, mpmath.workprec(bits + extra):
                point = compute(mpmath.mp, *(mpmath.mpf(x.numerator) / x.denominator for x in numbers))
                if abs(mpmath.mag(point) if point else 0) > MAX_SPECIAL_BITS:
                    raise OverflowError
                found.append(Fraction(*map(int, libmp.to_rational(mpmath.mpf(point)._mpf_))))
        margin = 1000 * abs(found[1] - found[0]) + abs(found[1]) / 2 ** (bits - 40)
        return cls.between(found[1] - margin, found[1] + margin, bits)

    @property
    def sign(self) -> int | None:
        """1 or -1, or None if zero is within the ends."""
        low, high = map(libmp.mpf_sign, self.ends)
        return int(low) if low == high != 0 else None

    @property
    def scale(self) -> int:
        """A power of two that neither end exceeds in size."""
        return max((int(power + length) for _, digits, power, length in self.ends if digits), default=0)

    @property
    def bounds(self) -> tuple[Fraction, Fraction]:
        low, high = (Fraction(*map(int, libmp.to_rational(end))) for end in self.ends)
        return low, high
