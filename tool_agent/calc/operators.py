"""What sums, shares and powers do with amounts: above all with percentages, angles and temperatures."""

from dataclasses import replace
from fractions import Fraction

from tool_agent.calc import pay_periods, timekeeping
from tool_agent.calc.by_hand import DEGREE, as_angle, settled, temperatures
from tool_agent.calc.products import DERIVED, SCALED, is_plain
from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.printing import show, show_written
from tool_agent.quantities.reals import MAX_BITS, ONE, TOO_LARGE
from tool_agent.quantities.temperatures import as_difference, is_relative
from tool_agent.quantities.units import PLAIN, Term, Unit
from tool_agent.quantities.values import Amount, Clock
from tool_agent.reading.amounts import HOURS_OR_MINUTES, hours_long, is_bare_clock, may_be_time
from tool_agent.reading.units.vocabulary import named

_MAX_COUNT = 52  # In "£100 + 3 * 5%", a number up to this may say how many times the 5% is added.
_SI = {
    "gram": "kilogram",
    "meter": "metre",
    "second": "second",
    "ampere": "ampere",
    "kelvin": "kelvin",
    "mole": "mole",
}


class Growth(Amount):
    """1 + 5%, which could be an amount or a factor in a formula."""


def add(work: Work, one: Operand, other: Operand, *, minus: bool = False) -> Operand:
    if not (isinstance(one, Amount) and isinstance(other, Amount)):
        return timekeeping.add(work, one, other, minus=minus)
    arithmetic = work.arithmetic
    if is_plain(one) and is_plain(other):
        return arithmetic.add(one, arithmetic.negate(other) if minus else other)
    if SCALED in one.marks or SCALED in other.marks:
        one, other = _with_scaled(work, one, other, minus)
    if one.is_percentage != other.is_percentage and one.unit.kind != other.unit.kind:
        return _add_percentage(work, one, arithmetic.negate(other) if minus else other)
    if one.unit.above.kind == other.unit.above.kind == "money" and (one.marks or other.marks):
        one, other = pay_periods.ready_to_add(work, one, other, minus=minus)
    if not one.unit.has("temperature"):
        one, other = _as_angles(work, settled(work, one), settled(work, other))
    return _add_alike(work, *work.paired(one, other), minus)


def _add_alike(work: Work, a: Amount, b: Amount, minus: bool) -> Amount:
    """Adds two amounts whose units have their final meanings."""
    arithmetic = work.arithmetic
    if (is_bare_clock(a) and b.unit.name() == "seconds") or _may_be_race_times(a, b):
        raise Ambiguous(HOURS_OR_MINUTES)
    if minus and may_be_time(a) and may_be_time(b):  # What lies between two times is no time of day.
        work.remarks += ["for the time from one to the other, write 'to' between them"] * (
            a.figure < b.figure
        )
        a = a._replace(unit=replace(a.unit, typed=""))
    if a.unit.kind == b.unit.kind == "temperature" or a.blend or b.blend:
        return temperatures(work).add(a, b, minus)
    total = arithmetic.add(a, arithmetic.negate(b) if minus else b)
    if may_be_time(a) and b.style != "clock":
        _remark_past_midnight(work, a, total)
    # Angles add up to an angle, and so do an angle and a multiple of π.
    marks = {
        x.marks
        for x in (a, b)
        if x.marks or (isinstance(x.number, Fraction) and DEGREE not in a.marks + b.marks)
    }
    return total._replace(marks=marks.pop()) if not total.unit and len(marks) == 1 else total


def _remark_past_midnight(work: Work, start: Amount, total: Amount) -> None:
    """22:40 + 3 hours is a length of time, but a time of day may be meant."""
    if start.figure < 24 and not 0 <= total.figure < 24:
        work.remarks.append(f"as a time of day, that is {show(Clock(hours_long(total)))}")


def _may_be_race_times(a: Amount, b: Amount) -> bool:
    """Whether only one has seconds, as in 1:02:30 - 58:45. In 17:30:15 - 09:00 both are times of day."""
    if not (may_be_time(a) and may_be_time(b)) or is_bare_clock(a) == is_bare_clock(b):
        return False
    short, full = (a, b) if is_bare_clock(a) else (b, a)
    return full.figure < 6 or short.figure >= 24


def _with_scaled(work: Work, a: Amount, b: Amount, minus: bool) -> tuple[Amount, Amount]:
    """Decides whether a multiple of a percentage is still a percentage when it is added.

    It is in $1000 + 5% * 3, but in 1000 + 1000 * 5% it is an amount.
    """

    def percentage(x: Amount) -> Amount:
        return work.arithmetic.rescale(x, named("percent")) if SCALED in x.marks else x

    if a.is_percentage or b.is_percentage:
        is_share = abs((b if a.is_percentage else a).figure) <= 1
        return (percentage(a), percentage(b)) if is_share or a.is_percentage else (a, b)
    if SCALED in a.marks or (a.number == 1 and not a.unit):
        return a, b
    whole, share = abs(a.figure), abs(b.figure)
    if whole in map(abs, b.figures):
        return a, b
    times = abs(b.scaled_by)
    may_be_share = (
        share <= 1 or (share <= 3 and 10 * times <= whole) or (a.unit.kind == "money" and times <= _MAX_COUNT)
    )
    if may_be_share and _may_be_amount(a, b):
        start = f"{show_written(a)} {'-' if minus else '+'}"
        raise Ambiguous(
            f"this could be {start} {show_written(percentage(b))} or {start} {show_written(b)}. "
            "Write the one you mean"
        )
    return a, percentage(b) if may_be_share else b


def _may_be_amount(whole: Amount, product: Amount) -> bool:
    """Whether a multiple of a percentage could be an amount to add, as the 50 * 8% of $50 + 50 * 8% is."""
    if not whole.unit:
        return True
    times = abs(product.scaled_by)
    may_be_price = 5 * times >= abs(whole.figure) and (times > 4 or times.denominator > 1)
    return whole.unit.kind in ("money", "thing") and (abs(product.figure) > 1 or may_be_price)


def _add_percentage(work: Work, a: Amount, b: Amount) -> Amount:
    reals = work.reals
    if a.is_percentage:
        if b.unit or b.number != 1:
            raise Ambiguous(
                "a number after a percentage is ambiguous. "
                "Write the percentage as a decimal, or 'mod' for a remainder"
            )
        return Amount(reals.add(work.number(a), ONE))
    if isinstance(a, Growth):
        raise Ambiguous("the percentages may add or compound. Write 1 + (a% + b%) or (1 + a%) * (1 + b%)")
    factor = reals.add(ONE, work.number(b))
    if a.number == 1 and not a.unit:
        return Growth(factor, is_rough=b.is_rough)
    work.remarks.append("a percentage added or taken away is of the amount before it")
    return work.arithmetic.scale(a, factor, b.is_rough)


def _as_angles(work: Work, a: Amount, b: Amount) -> tuple[Amount, Amount]:
    if {a.unit.kind, b.unit.kind} != {"angle", ""} or (a.unit and b.unit):
        return a, b
    angle, number = (a, b) if a.unit else (b, a)
    if as_angle(number).unit:
        return as_angle(a), as_angle(b)
    if angle.unit.name() != "degrees" or not isinstance(number.number, Fraction):
        return Amount(work.number(a)), Amount(work.number(b))
    work.remarks.append("a number added to degrees is in degrees")
    return Amount(a.number, angle.unit), Amount(b.number, angle.unit)


def share(work: Work, part: Operand, whole: Operand, *, off: bool = False) -> Amount:
    a, b = work.amount(part), whole if isinstance(whole, Amount) else work.amount(whole)
    if off and a.unit.kind == "money":
        return work.amount(add(work, b, a, minus=True))
    if off and not a.is_percentage and (a.unit or a.figure >= 1):
        raise Mismatch("a percentage belongs before this, as in 20% off 50")
    factor = work.reals.subtract(ONE, work.number(a)) if off else work.number(a)
    return work.arithmetic.scale(Amount(b.number) if isinstance(b, Growth) else b, factor, a.is_rough)


def divide_whole(work: Work, one: Operand, other: Operand, *, remainder: bool = False) -> Amount:
    reals, a, b = work.reals, work.amount(one), work.amount(other)
    if a.is_percentage and not b.is_percentage:
        raise ToolError("a percentage has no remainder or whole quotient. Write it as a decimal")
    if a.unit.dimension and not b.unit:
        unit, x, y = a.unit, a.number, b.number
    elif a.unit.dimension or b.unit.dimension:
        a, b = work.alike([a, b])
        unit, x, y = a.unit if remainder else PLAIN, a.number, b.number
    else:
        unit, x, y = PLAIN, work.number(a), work.number(b)
    quotient = reals.quotient(x, y)
    if quotient < 0:
        work.remarks.append("the remainder has the divisor's sign" if remainder else "// rounds down")
    number = reals.subtract(x, reals.multiply(y, quotient)) if remainder else quotient
    return Amount(number, unit, a.is_rough or b.is_rough)


def power(work: Work, base: Operand, exponent: Operand) -> Amount:
    if is_plain(base) and is_plain(exponent) and work.reals.sign(base.number) > 0:
        return Amount(
            work.reals.power(base.number, exponent.number), PLAIN, base.is_rough or exponent.is_rough
        )
    return _power_of_amount(work, base, exponent)


def _power_of_amount(work: Work, base: Operand, exponent: Operand) -> Amount:
    reals, a, times = work.reals, settled(work, work.amount(base)), work.number(exponent)
    if is_relative(a) and times != 1:
        if times not in (4, -4):  # Only the law of radiation has a fourth power.
            raise temperatures(work).doubt(a)
        a = temperatures(work).absolute(a)
    is_rough = a.is_rough or work.amount(exponent).is_rough
    if reals.sign(a.number) < 0 and reals.whole(times) is None:
        work.remarks.append("this is the real root of the negative number")
    if not a.unit.dimension or a.unit.kind == "angle":
        return Amount(reals.power(work.number(a), times), is_rough=is_rough)
    if not isinstance(times, Fraction) or a.unit.has("money"):
        raise ToolError(f"{a.unit.name()} have no such root or power")
    if any((term.power * times).denominator > 1 for term in a.unit.terms):
        roots = dict(a.unit.dimension)
        if roots.keys() <= _SI.keys() and all((n * times).denominator == 1 for n in roots.values()):
            terms = (
                Term(named(name).terms[0].unit, roots[root]) for root, name in _SI.items() if root in roots
            )
            a = work.arithmetic.rescale(a, Unit(tuple(terms)))
    result = work.arithmetic.power(a, times)
    if is_relative(result) and times != 1:
        result = as_difference(result)
    return result._replace(marks=(DERIVED,))


def negate(work: Work, value: Operand) -> Amount:
    amount = value if isinstance(value, Amount) else work.amount(value)
    return work.arithmetic.negate(Amount(amount.number) if isinstance(amount, Growth) else amount)


def bits(work: Work, operator: str, one: Operand, other: Operand) -> Amount:
    """Applies a bitwise operator. Negative numbers are in two's complement of unlimited width."""
    a, b = work.whole(one), work.whole(other)
    if operator in ("<<", ">>"):
        if b < 0:
            raise ToolError("a shift cannot be negative")
        if operator == "<<" and a.bit_length() + b > MAX_BITS:
            raise ToolError(TOO_LARGE)
        number = a << b if operator == "<<" else a >> min(b, MAX_BITS)
    else:
        number = {"&": a & b, "|": a | b, "xor": a ^ b}[operator]
    return Amount(Fraction(number), style=work.amount(one).style)
