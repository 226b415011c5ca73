"""The mathematical functions and constants, each built from the arithmetic of `Reals`."""

import math
import string
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from tool_agent.calc import angles, operators, products
from tool_agent.calc.by_hand import DEGREE, IN_RADIANS, RADIAN, in_ratio, settled
from tool_agent.calc.expected_units import SPOKEN, STEPPED, expected
from tool_agent.calc.function_row import MANY, ONE_OR_TWO, TWO_ARGUMENTS, Function
from tool_agent.calc.tree import Operand, opened
from tool_agent.calc.work import Work, whole
from tool_agent.effort import check_in
from tool_agent.errors import ToolError
from tool_agent.quantities.digits import magnitude
from tool_agent.quantities.reals import HALF, MAX_BITS, ONE, TOO_LARGE, TWO, ZERO, Real, Reals
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named

MAX_PLACES = 10_000
_DIGITS = string.digits + string.ascii_uppercase


def _ln(reals: Reals, x: Real) -> Real:
    if reals.sign(x) <= 0:
        raise ToolError("the logarithm of zero or a negative number is undefined")
    return ZERO if x == 1 else reals.apply("log", x)


def _log(reals: Reals, x: Real, base: Real) -> Real:
    if reals.sign(base) <= 0 or reals.sign(reals.subtract(base, ONE)) == 0:
        raise ToolError("the base of a logarithm must be positive and not 1")
    if isinstance(x, Fraction) and isinstance(base, Fraction) and x > 0:
        top, bottom = (math.log(n.numerator) - math.log(n.denominator) for n in (x, base))
        guess = Fraction(top / bottom).limit_denominator(100) if bottom else ONE
        if reals.exact_power(base, guess) == x:
            return guess
    return reals.divide(_ln(reals, x), _ln(reals, base))


def _sinh(reals: Reals, x: Real) -> Real:
    return reals.multiply(reals.subtract(reals.exp(x), reals.exp(-x)), HALF)


def _cosh(reals: Reals, x: Real) -> Real:
    return reals.multiply(reals.add(reals.exp(x), reals.exp(-x)), HALF)


def _acosh(reals: Reals, x: Real) -> Real:
    if reals.sign(reals.subtract(x, ONE)) < 0:
        raise ToolError("acosh is undefined below 1")
    return _ln(reals, reals.add(x, reals.power(reals.subtract(reals.multiply(x, x), ONE), HALF)))


def _atanh(reals: Reals, x: Real) -> Real:
    if reals.sign(reals.subtract(_abs(reals, x), ONE)) >= 0:
        raise ToolError("atanh is defined only between -1 and 1")
    return reals.multiply(_ln(reals, reals.divide(reals.add(ONE, x), reals.subtract(ONE, x))), HALF)


def _hypot(reals: Reals, *sides: Real) -> Real:
    return reals.power(reduce(reals.add, (reals.multiply(side, side) for side in sides)), HALF)


def _abs(reals: Reals, x: Real) -> Real:
    return reals.multiply(x, Fraction(reals.sign(x)))


def _round(reals: Reals, x: Real, places: Real = ZERO) -> Real:
    count = reals.whole(places)
    if count is None or abs(count) > MAX_PLACES:
        raise ToolError(f"round takes a whole number of places, up to {MAX_PLACES}")
    return _to_nearest(reals, x, reals.power(Fraction(10), Fraction(-count)))


def _to_nearest(reals: Reals, x: Real, step: Real) -> Real:
    steps = reals.floor(reals.add(reals.divide(_abs(reals, x), step), HALF))
    return reals.multiply(steps * reals.sign(x), step)


def _count(reals: Reals, things: Real, chosen: Real, ordered: bool) -> Real:
    """The ways to choose some things."""
    n, k = whole(reals, things), whole(reals, chosen)
    if n < 0 or k < 0:
        raise ToolError("this is undefined for negative numbers")
    if k > n:
        raise ToolError("more things are chosen than there are. Give the total first, as in comb(52, 5)")
    k = k if ordered else min(k, n - k)
    if k > MAX_BITS / math.log2(max(n, 2)):
        raise ToolError(TOO_LARGE)
    check_in(k * math.log2(max(n, 2)) / 50)
    ways = Fraction(math.perm(n, k))
    reals.spend_on(ways, weight=0.5)
    return ways if ordered else reals.divide(ways, Fraction(math.factorial(k)))


def _common(reals: Reals, combine: Callable[[int, int], int], numbers: tuple[Real, ...]) -> Real:
    if not numbers:
        raise ToolError("the list is empty")
    result, *others = (Fraction(whole(reals, x)) for x in numbers)
    for other in others:
        reals.spend_on(result, other)
        result = Fraction(combine(int(result), int(other)))
        reals.checked(result)
    return result


def _plain(compute: Callable[..., Real], remark: str = "", mark: str = "") -> Callable[..., Amount]:
    """Wraps a function of plain numbers so that it takes and gives the language's values."""

    def apply(work: Work, *values: Operand) -> Amount:
        amounts = [work.amount(value) for value in values]
        work.remarks.append(remark)
        number = compute(work.reals, *map(work.number, amounts))
        return Amount(number, is_rough=any(amount.is_rough for amount in amounts), marks=(mark,) * bool(mark))

    return apply


def _of_list(combine: Callable[[int, int], int]) -> Callable[..., Amount]:
    apply = _plain(lambda reals, *numbers: _common(reals, combine, numbers))
    return lambda work, *values: apply(work, *opened(values))


def _as_shown(work: Work, value: Operand) -> Amount:
    amount = settled(work, work.amount(value))
    if products.DERIVED not in amount.marks:
        return amount
    return expected(work, amount, [x.unit for x in work.read.values() if isinstance(x, Amount)])


def _in_shown_unit(work: Work, amount: Amount, compute: Callable[[Real], Real]) -> Amount:
    """Applies a function such as rounding in the unit that is shown.

    Feet and inches are worked on in inches, and stay feet and inches.
    """
    rescale, steps = work.arithmetic.rescale, () if SPOKEN in amount.marks else amount.steps
    last = rescale(amount, Unit.of(steps[-1])) if steps and amount.unit.lone else amount
    if last.figure.denominator == 1 and STEPPED not in amount.marks:  # 1 h 40 min rounds to hours.
        last, steps = amount, ()
    number = rescale(Amount(compute(last.number), last.unit), amount.unit).number
    marks = tuple(mark for mark in amount.marks if mark in (STEPPED, RADIAN, DEGREE))
    return Amount(number, amount.unit, amount.is_rough, steps=steps, marks=marks)


def _keeping_unit(compute: Callable[..., Real]) -> Callable[..., Amount]:
    def apply(work: Work, value: Operand, *rest: Operand) -> Amount:
        return _in_shown_unit(
            work, _as_shown(work, value), lambda x: compute(work.reals, x, *map(work.number, rest))
        )

    return apply


def _ratio(name: str, work: Work, value: Operand) -> Amount:
    angle = settled(work, work.amount(value))
    if angle.unit.kind == "angle" and angle.unit.size.pi:
        degrees = work.arithmetic.rescale(angle, named("degree")).number
        return Amount(angles.RATIOS[name](work.reals, degrees, in_degrees=True), is_rough=angle.is_rough)
    if angle.unit.kind == "angle":
        angle = work.arithmetic.rescale(angle, named("radian"))
    return _plain(angles.RATIOS[name], "" if angle.unit else "angles are in radians unless marked deg")(
        work, angle
    )


def _degrees(work: Work, value: Operand) -> Amount:
    work.remarks = [remark for remark in work.remarks if remark != IN_RADIANS]
    return _plain(angles.degrees, mark=DEGREE)(work, value)


def _radians(work: Work, value: Operand) -> Amount:
    angle = work.amount(value)
    in_degrees = angle.number if angle.unit.name() == "degrees" else work.number(angle)
    return Amount(angles.radians(work.reals, in_degrees), named("radian"), angle.is_rough)


def _root(work: Work, value: Operand, degree: Operand) -> Amount:
    return operators.power(work, value, Amount(work.reals.divide(ONE, work.number(degree))))


def _nth_root(work: Work, value: Operand, degree: Operand) -> Amount:
    work.remarks.append("root(x, n) is the nth root of x")
    return _root(work, value, degree)


def _diagonal(work: Work, *values: Operand) -> Amount:
    sides = in_ratio(work, work.alike(values))
    number = _hypot(work.reals, *(side.number for side in sides))
    return Amount(number, sides[0].unit, any(side.is_rough for side in sides))


def _nearest(work: Work, value: Operand, step: Operand) -> Amount:
    """Rounds to a multiple of a step.

    The result is in the step's unit, unless one of the two units is a whole number of the other.
    """
    reals, amount = (
        work.reals,
        value if isinstance(value, Amount) and not value.marks else _as_shown(work, value),
    )
    if not (isinstance(step, Amount) and step.unit):
        size = _abs(reals, work.number(step))
        return _in_shown_unit(work, _as_shown(work, amount), lambda x: _to_nearest(reals, x, size))
    amount, given = work.paired(settled(work, amount), step)
    ratio = work.arithmetic.rescale(Amount(ONE, given.unit), amount.unit).figure
    if 1 not in ratio.as_integer_ratio() or amount.unit.kind == "temperature":
        amount = work.arithmetic.convert(amount, given.unit)
    number = _to_nearest(
        reals, amount.number, _abs(reals, work.arithmetic.rescale(given, amount.unit).number)
    )
    return Amount(
        number, amount.unit, amount.is_rough, steps=amount.steps, marks=amount.marks * bool(amount.steps)
    )


def _significant(reals: Reals, x: Real, digits: Real) -> Real:
    if (count := whole(reals, digits)) < 1:
        raise ToolError("at least one significant figure is needed")
    return _round(reals, x, Fraction(count - 1 - magnitude(Amount(reals.settled(x)).figure or ONE)))


def _base(work: Work, value: Operand) -> int:
    if not 2 <= (base := work.whole(value)) <= len(_DIGITS):
        raise ToolError(f"a base runs from 2 to {len(_DIGITS)}")
    return base


def _from_base(work: Work, digits: Operand, base: Operand) -> Amount:
    number = work.whole(digits)
    try:
        return Amount(Fraction(int(str(number), _base(work, base))))
    except ValueError:
        raise ToolError("that number is too long, or has a digit that its base lacks") from None


def _in_base(work: Work, value: Operand, base: Operand) -> Amount:
    number, radix, digits = work.whole(value), _base(work, base), ""
    if (rest := abs(number)).bit_length() > MAX_PLACES:
        raise ToolError(TOO_LARGE)
    while rest:
        rest, digit = divmod(rest, radix)
        digits = _DIGITS[digit] + digits
    work.remarks.append(f"in base {radix} it is {'-' * (number < 0)}{digits or 0}")
    return Amount(Fraction(number))


CONSTANTS: dict[str, Callable[[Reals], Real]] = {
    "pi": Reals.pi,
    "tau": lambda r: r.multiply(TWO, r.pi()),
    "e": lambda r: r.exp(ONE),
    "phi": lambda r: r.multiply(r.add(ONE, r.power(Fraction(5), HALF)), HALF),
}

_RATIO_EXAMPLES = {
    "sin": "sin(30 deg) = 0.5",
    "cos": "cos(60°) = 0.5",
    "tan": "tan(45°) = 1",
    "cot": "cot(45°) = 1",
    "sec": "sec(60°) = 2",
    "csc": "csc(30°) = 2",
}

FUNCTIONS = (
    Function("sqrt, √, square root", lambda w, x: _root(w, x, Amount(TWO)), "sqrt(16 m^2) = 4"),
    Function("cbrt, ∛, cube root", lambda w, x: _root(w, x, Amount(Fraction(3))), "cbrt(-27) = -3"),
    Function("root", _nth_root, "root(81, 4) = 3", TWO_ARGUMENTS),
    Function("pow, power", operators.power, "pow(2, 10) = 1024", TWO_ARGUMENTS),
    Function("hypot", _diagonal, "hypot(3 m, 400 cm) = 5", MANY),
    Function("exp", _plain(Reals.exp), "exp(0) = 1"),
    Function("ln, natural log", _plain(_ln), "ln(1) = 0"),
    Function("log", _plain(_log, "the base is the second number"), "log(8, 2) = 3", TWO_ARGUMENTS),
    Function("log2, log_2, log₂, log base 2", _plain(lambda r, x: _log(r, x, TWO)), "log2(1024) = 10"),
    Function(
        "log10, log_10, log₁₀, log base 10", _plain(lambda r, x: _log(r, x, Fraction(10))), "log10(1000) = 3"
    ),
    *(
        Function(name + ", cosec" * (name == "csc"), partial(_ratio, name), example)
        for name, example in _RATIO_EXAMPLES.items()
    ),
    Function(
        "asin, arcsin, inverse sin, inverse sine",
        _plain(angles.asin, IN_RADIANS, RADIAN),
        "degrees(asin(0.5)) = 30",
    ),
    Function(
        "acos, arccos, inverse cos, inverse cosine",
        _plain(angles.acos, IN_RADIANS, RADIAN),
        "degrees(acos(0.5)) = 60",
    ),
    Function(
        "atan, arctan, inverse tan, inverse tangent",
        _plain(lambda r, x: angles.atan2(r, x, ONE), IN_RADIANS, RADIAN),
        "degrees(atan(1)) = 45",
    ),
    Function(
        "atan2, arctan2",
        _plain(angles.atan2, "atan2 takes y, then x, and gives radians", RADIAN),
        "degrees(atan2(1, -1)) = 135",
        TWO_ARGUMENTS,
    ),
    Function("degrees", _degrees, "degrees(pi) = 180"),
    Function("radians", _radians, "sin(radians(90)) = 1"),
    Function("sinh", _plain(_sinh), "sinh(0) = 0"),
    Function("cosh", _plain(_cosh), "cosh(0) = 1"),
    Function("tanh", _plain(lambda r, x: r.divide(_sinh(r, x), _cosh(r, x))), "tanh(0) = 0"),
    Function(
        "asinh, arcsinh", _plain(lambda r, x: _ln(r, r.add(x, _hypot(r, x, ONE)))), "asinh(sinh(2)) = 2"
    ),
    Function("acosh, arccosh", _plain(_acosh), "acosh(cosh(3)) = 3"),
    Function("atanh, arctanh", _plain(_atanh), "atanh(tanh(4)) = 4"),
    Function("abs, fabs, absolute value", _keeping_unit(_abs), "abs(-3 km) = 3"),
    Function("sign", lambda w, x: Amount(Fraction(w.reals.sign(w.amount(x).number))), "sign(-4) = -1"),
    Function("floor", _keeping_unit(Reals.floor), "floor(2.9) = 2"),
    Function("ceil, ceiling", _keeping_unit(lambda r, x: -r.floor(-x)), "ceil(2.1) = 3"),
    Function("trunc, int", _keeping_unit(lambda r, x: r.sign(x) * r.floor(_abs(r, x))), "trunc(-2.9) = -2"),
    Function("round", _keeping_unit(_round), "round(2/3, 2) = 0.67", ONE_OR_TWO),
    Function("nearest", _nearest, "nearest(52 min, 0.25 h) = 45", TWO_ARGUMENTS),
    Function("significant", _keeping_unit(_significant), "significant(12345, 2) = 12000", TWO_ARGUMENTS),
    Function("from_base", _from_base, "from_base(2101, 3) = 64", TWO_ARGUMENTS),
    Function("in_base", _in_base, "in_base(64, 3) = 64", TWO_ARGUMENTS),
    Function("factorial, fact", _plain(lambda r, n: _count(r, n, n, ordered=True)), "factorial(5) = 120"),
    Function(
        "perm, npr", _plain(lambda r, n, k: _count(r, n, k, ordered=True)), "perm(5, 2) = 20", TWO_ARGUMENTS
    ),
    Function(
        "comb, ncr, choose, binomial",
        _plain(lambda r, n, k: _count(r, n, k, ordered=False)),
        "comb(52, 5) = 2598960",
        TWO_ARGUMENTS,
    ),
    Function(
        "gcd, hcf, gcf, greatest common divisor, greatest common factor, highest common factor",
        _of_list(math.gcd),
        "gcd(120, 180) = 60",
        MANY,
    ),
    Function(
        "lcm, least common multiple, lowest common multiple",
        _of_list(math.lcm),
        "lcm(4, 6) = 12",
        MANY,
    ),
)
