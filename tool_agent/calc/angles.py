"""Trigonometry, exact at the angles in degrees that have rational answers."""

from collections.abc import Callable
from fractions import Fraction

from tool_agent.errors import ToolError
from tool_agent.quantities.reals import HALF, ONE, TWO, ZERO, Real, Reals

# By Niven's theorem no other rational angle from 0 to 180 degrees has a rational sine.
_RATIONAL_SINES = {ZERO: ZERO, Fraction(30): HALF, Fraction(90): ONE, Fraction(150): HALF}


def radians(reals: Reals, angle: Real) -> Real:
    return reals.multiply(reals.divide(angle, Fraction(180)), reals.pi())


def degrees(reals: Reals, angle: Real) -> Real:
    return reals.divide(reals.multiply(angle, Fraction(180)), reals.pi())


def _sin(reals: Reals, x: Real, in_degrees: bool = False) -> Real:
    if in_degrees and isinstance(x, Fraction):
        reals.spend_on(x)
        half_turns, rest = divmod(x, 180)
        sine = _RATIONAL_SINES[rest] if rest in _RATIONAL_SINES else _sin(reals, radians(reals, rest))
        return -sine if half_turns % 2 else sine
    return ZERO if x == 0 else reals.apply("sin", radians(reals, x) if in_degrees else x)


def _cos(reals: Reals, x: Real, in_degrees: bool = False) -> Real:
    if in_degrees:
        return _sin(reals, reals.add(x, Fraction(90)), in_degrees)
    return ONE if x == 0 else reals.apply("cos", x)


def _ratio(top: Callable[..., Real] | None, bottom: Callable[..., Real]) -> Callable[..., Real]:
    def ratio(reals: Reals, x: Real, in_degrees: bool = False) -> Real:
        if top and in_degrees and isinstance(x, Fraction) and x % 90 == 45:
            return ONE if x % 180 == 45 else -ONE
        divisor = bottom(reals, x, in_degrees)
        if reals.sign(divisor) == 0:
            raise ToolError("the function is undefined at this angle")
        return reals.divide(top(reals, x, in_degrees) if top else ONE, divisor)

    return ratio


RATIOS: dict[str, Callable[..., Real]] = {
    "sin": _sin,
    "cos": _cos,
    "tan": _ratio(_sin, _cos),
    "cot": _ratio(_cos, _sin),
    "sec": _ratio(None, _cos),
    "csc": _ratio(None, _sin),
}


def atan2(reals: Reals, y: Real, x: Real) -> Real:
    if reals.sign(x) == 0:
        if reals.sign(y) == 0:
            raise ToolError("atan2(0, 0) is undefined")
        return reals.multiply(reals.pi(), reals.sign(y) / TWO)
    angle = ZERO if y == 0 else reals.apply("atan", reals.divide(y, x))
    if reals.sign(x) > 0:
        return angle
    return reals.add(angle, reals.pi() if reals.sign(y) >= 0 else -reals.pi())


def asin(reals: Reals, x: Real) -> Real:
    return atan2(reals, x, _other_side(reals, x))


def acos(reals: Reals, x: Real) -> Real:
    return atan2(reals, _other_side(reals, x), x)


def _other_side(reals: Reals, side: Real) -> Real:
    """The third side of a right triangle whose hypotenuse is 1."""
    square = reals.subtract(ONE, reals.multiply(side, side))
    if reals.sign(square) < 0:
        raise ToolError("asin and acos are defined only from -1 to 1")
    return reals.power(square, HALF)
