"""An exact number in decimal digits.

Long digit strings pass through Decimal, which has no limit like the 4,300 digits of `int` and `str`.
"""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

SIGNIFICANT_DIGITS = 20


def decimal_string(value: Fraction) -> tuple[str, bool]:
    """The value in plain digits, and whether that is exact.

    A decimal that ends keeps every digit. Any other is rounded to 20 significant digits, or to two
    places if that keeps more.
    """
    return _decimal_string(*value.as_integer_ratio())


@lru_cache(maxsize=256)  # The same figure is converted for display, for scripts and for storage.
def _decimal_string(above: int, below: int) -> tuple[str, bool]:
    places = _places_to_end(below)
    if places is None:
        return _rounded(above, below, max(SIGNIFICANT_DIGITS - 1 - _magnitude(above, below), 2)), False
    return _with_point(above * 10**places // below, places), True


def round_to_string(value: Fraction, places: int) -> str:
    """The value rounded half away from zero to zero or more places, without trailing zeros."""
    return _rounded(*value.as_integer_ratio(), places)


def _rounded(above: int, below: int, places: int) -> str:
    scaled = (2 * abs(above) * 10**places + below) // (2 * below)
    digits = _with_point(-scaled if above < 0 else scaled, places)
    return digits.rstrip("0").removesuffix(".") if places else digits


def _with_point(scaled: int, places: int) -> str:
    """The number's digits, with a point before the last few."""
    # Python refuses to write out an int of over 4,300 digits, but not a Decimal.
    digits = str(scaled if scaled.bit_length() < 10_000 else Decimal(scaled)).zfill(places + 1 + (scaled < 0))
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def significant(value: Fraction, digits: int) -> str:
    """Round to that many significant digits. A number of up to 20 whole digits keeps all of those."""
    if not value:
        return "0"
    power = magnitude(value)
    if power < SIGNIFICANT_DIGITS:
        return round_to_string(value, max(digits - 1 - power, 0))
    zeros = power + 1 - digits
    return round_to_string(value / 10**zeros, 0) + "0" * zeros


def to_places(value: Fraction, places: int) -> str:
    """Round to that many decimal places and keep the trailing zeros, as money is written."""
    whole, _, part = round_to_string(value, places).partition(".")
    return f"{whole}.{part:0<{places}}" if places else whole


def magnitude(value: Fraction) -> int:
    """The power of ten of the first digit of a value that is not zero: 2 for 345, -2 for 0.05."""
    return _magnitude(*value.as_integer_ratio())


def _magnitude(above: int, below: int) -> int:
    above = abs(above)
    nearest = round(math.log10(above) - math.log10(below))
    return nearest if above * 10 ** max(-nearest, 0) >= below * 10 ** max(nearest, 0) else nearest - 1


@lru_cache(maxsize=256)
def _places_to_end(denominator: int) -> int | None:
    """How many places a decimal with this denominator has, or None if it never ends."""
    twos = (denominator & -denominator).bit_length() - 1
    fives = round(math.log(denominator >> twos, 5))
    return max(twos, fives) if 5**fives << twos == denominator else None
