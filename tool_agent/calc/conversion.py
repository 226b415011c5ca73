"""What "in" does, and which unit a result takes when the line names none."""

from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

from tool_agent.calc import timekeeping
from tool_agent.calc.by_hand import IN_RADIANS, as_angle, powers_of_pi, settled
from tool_agent.calc.operators import DERIVED
from tool_agent.calc.second_readings import check_hours
from tool_agent.calc.tree import Operand, Several, Target
from tool_agent.calc.work import Work, decide, describe, meanings_of
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.calendar import count_of, whole_months
from tool_agent.quantities.printing import counted, equals, show_written
from tool_agent.quantities.units import Term, Unit
from tool_agent.quantities.values import Amount, Day
from tool_agent.reading.amounts import is_bare_clock, may_be_time
from tool_agent.reading.ingredients import GRAMS_A_CUP, SOURCE
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.conventions import CALENDAR
from tool_agent.reading.units.measures import in_region, regions_of
from tool_agent.reading.units.pairing import choose_alone, choose_pair, pair_of
from tool_agent.reading.units.vocabulary import named
from tool_agent.reading.zones import find_zone

MAX_ROMAN = 3999

# A result in one of these units is also given the way people say it, if it is under the bound.
_SPOKEN = {"foot": ("inch", 10), "stone": ("pound", 100), "hour": ("minute", 100), "minute": ("second", 60)}
# Marks: on an amount whose steps were asked for, and on one that has them only to be easier to read.
STEPPED, SPOKEN = "in steps", "spoken"
# A product of units that measures one of these takes the last unit of the row in which it is 1 or more.
_BY_THE_HOUR = ("milliwatt-hour, watt-hour, kilowatt-hour", "milliampere-hour, ampere-hour")
_EXPECTED = (
    *("second, minute, hour", "joule, kilojoule, megajoule", "milliwatt, watt, kilowatt", "newton"),
    *("milliampere, ampere", "millivolt, volt", "ohm, kiloohm, megaohm", "coulomb", "pascal, kilopascal"),
    *("picofarad, nanofarad, microfarad, farad", "microhenry, millihenry, henry"),
    *("hertz, kilohertz, megahertz, gigahertz", "metre, kilometre", "cm^2, m^2", "millilitre, litre"),
    *("gram, kilogram", "m/s", "m/s^2", "kilobyte, megabyte, gigabyte, terabyte"),
)


def convert(work: Work, value: Operand, *targets: Operand) -> Operand:
    results = tuple(_convert(work, value, target) for target in targets if isinstance(target, Target))
    return results[0] if len(results) == 1 else Several(results)


def _convert(work: Work, value: Operand, target: Target) -> Operand:
    if target.notation:
        return _in_notation(work, value, target.notation)
    is_duration = any(unit.kind == "time" for unit in target.meanings)
    if target.zone and not (isinstance(value, Amount) and (is_duration or not may_be_time(value))):
        return timekeeping.in_zone(work, value, find_zone(target.zone))
    if not (isinstance(value, Amount) and target.meanings):
        raise Mismatch(
            f"{describe(value)} cannot be given in that. A time goes with a place, an amount with a unit"
        )
    if is_bare_clock(value) and is_duration and target.meanings[0].size.factor < 60:
        raise Ambiguous("the time could count hours or minutes. Write it as 1:30 min or 1:30 hours")
    result = to_unit(work, value, target.meanings)
    return replace(result, steps=target.steps, marks=(STEPPED,)) if target.steps else spoken(result)


def to_unit(work: Work, amount: Amount, meanings: list[Unit]) -> Amount:
    """The list is left holding the meaning that was taken."""
    amount = settled(work, amount, meanings[0])
    if any(unit.kind == "angle" for unit in meanings):
        amount, work.remarks[:] = (
            as_angle(amount),
            [remark for remark in work.remarks if remark != IN_RADIANS],
        )
    sources = meanings_of(amount)
    targets = [_completed(sources[0], target) for target in meanings]
    if amount.start and (by_calendar := _by_calendar(work, amount, targets[0])):
        return by_calendar
    if amount.substance and (weighed := _by_density(work, amount, targets)):
        meanings[:] = [weighed.unit]
        return weighed
    if not amount.unit and targets[0].dimension:
        raise Mismatch("the number has no unit to convert from. Write it like 5 km in miles, or $20 in EUR")
    pair = choose_pair(sources, targets)
    meanings[:] = [pair.target]
    if (pair.source.size.pi - pair.target.size.pi) * powers_of_pi(amount) > 0:
        raise Ambiguous("converting these units would apply pi a second time. Leave it out of the line")
    amount = decide(amount, pair.source)
    check_hours(work, amount, pair.target.below)
    work.note_units(pair.source, pair.target)
    _in_other_measures(work, amount, pair.target)
    return work.arithmetic.convert(amount, pair.target)


def _completed(source: Unit, target: Unit) -> Unit:
    """A target may leave out what stays: $20 an hour in EUR, or 5:30 min/km in /mile."""
    if not target.above and source.below and source.above:
        return replace(source.above.times(target), typed=target.typed)
    if (
        target.kind == "money"
        and source.above.kind == "money"
        and source.below
        and not source.below.has("money")
    ):
        return replace(target.times(source.below.inverse), typed=target.typed)
    return target


def _by_calendar(work: Work, days: Amount, unit: Unit) -> Amount | None:
    """Days that were counted between two dates hold so many real months, years or business days."""
    assert days.start
    end = days.start + timedelta(int(days.figure))
    if unit.kind == "working time":
        walk = timekeeping.calendar_of(work, unit).count(days.start, end)
        first = days.start + timedelta(1 if end >= days.start else -1)
        work.notes += [f"The days from {first} to {end} are counted." * bool(days.figure), walk.note]
        return Amount(Fraction(walk.days), unit)
    if not unit.lone or unit.lone.note != CALENDAR:
        return None
    count = count_of(int(unit.size.factor / named("month").size.factor), days.start, end)
    months, rest = whole_months(*sorted((days.start, end)))
    if count.denominator > 1:
        work.notes.append(f"That is {counted(year=months // 12, month=months % 12, day=rest)}.")
    return Amount(count, unit)


def _by_density(work: Work, amount: Amount, targets: list[Unit]) -> Amount | None:
    """An ingredient's ounces are a weight unless they are called fluid."""
    source, target = choose_alone(meanings_of(amount)), choose_alone(targets)
    if {source.above.dimension, target.above.dimension} != {
        named("gram").dimension,
        named("litre").dimension,
    }:
        return None
    if amount.substance not in GRAMS_A_CUP:
        raise ToolError(f"no density is known for {amount.substance}. Multiply by its own, as in * 0.8 g/ml")
    grams = GRAMS_A_CUP[amount.substance]
    density = Amount(grams, named("gram").times(named("US cup").inverse), is_rough=True)
    operate = work.arithmetic.divide if source.kind == "mass" else work.arithmetic.multiply
    work.note_units(source, target)
    work.notes.append(f"Approximate: {amount.substance} is taken as {show_written(density)} ({SOURCE}).")
    result = work.arithmetic.rescale(operate(decide(amount, source), density), target)
    return replace(result, substance=amount.substance)


def _in_other_measures(work: Work, amount: Amount, target: Unit) -> None:
    """Whoever asks for the pints in a UK gallon may well mean UK pints, so give those too."""
    sides = [amount.unit, target]
    if (
        not (amount.unit.has("volume") or amount.unit.has("mass"))
        or sides[0].has_region == sides[1].has_region
    ):
        return
    said, assumed = sorted(sides, key=lambda side: not side.has_region)
    for region, other in ("UK", "US"), ("US", "UK"):
        if (
            region in regions_of(said)
            and other in regions_of(assumed)
            and (twin := in_region(assumed, region))
        ):
            source, unit = (twin if side is assumed else side for side in sides)
            if pair_of(source, unit) and source.size != unit.size:
                given = Amount(amount.number, source)
                found = work.arithmetic.convert(given, unit)
                work.notes.append(f"In {region} measures, {show_written(given)} {equals(found)}")


def _in_notation(work: Work, value: Operand, notation: str) -> Operand:
    if notation == "unix":
        if isinstance(value, Day):
            work.remarks.append("a date is taken to begin at midnight")
            value = timekeeping.on(work, value, Amount(Fraction(0), named("hour"), style="clock"))
        return Amount(Fraction(int(timekeeping.moment_of(work, value).at.timestamp())))
    amount = work.amount(value)
    if notation == "clock":
        return replace(to_unit(work, amount, [named("hour")]), style="clock")
    if notation in ("decimal", "fraction"):
        amount = amount if amount.unit.dimension else Amount(work.number(amount), is_rough=amount.is_rough)
        if notation == "fraction" and not amount.is_exact:
            raise ToolError("this has no exact fraction")
        return replace(amount, style="fraction" if notation == "fraction" else "", steps=())
    number = work.whole(amount)
    if notation == "roman" and not 0 < number <= MAX_ROMAN:
        raise ToolError(f"Roman numerals run from 1 to {MAX_ROMAN}")
    return Amount(Fraction(number), style=notation)  # type: ignore[arg-type]


def spoken(amount: Amount) -> Amount:
    unit = amount.unit.lone
    if unit and unit.name in _SPOKEN and not amount.steps and amount.style != "clock":
        smaller, bound = _SPOKEN[unit.name]
        if 1 < amount.figure < bound and amount.figure.denominator > 1:
            return replace(amount, steps=(unit, named(smaller).terms[0].unit), marks=(SPOKEN,))
    return amount


def expected(work: Work, amount: Amount, written: list[Unit]) -> Amount:
    """In the unit that a person would expect, given the units that the line was written in."""
    amount = settled(work, amount)
    if DERIVED in amount.marks:
        amount = replace(amount, marks=())
    unit, rescale = amount.unit, work.arithmetic.rescale
    if amount.steps and unit.lone and amount.start is None:
        ladder = [Unit.of(step) for step in reversed(amount.steps) if step.name != "day" or unit.lone == step]
        return replace(
            rescale(amount, _fitting(amount, ladder)),
            steps=amount.steps,
            parts=amount.parts,
            marks=amount.marks,
        )
    if unit in written or unit.has("money") or amount.style == "clock" or amount.start:
        is_long = unit.name() == "minutes" and abs(amount.figure) >= 120 and amount.style != "clock"
        return (
            replace(amount, steps=(named("hour").terms[0].unit, unit.terms[0].unit), marks=(SPOKEN,))
            if is_long
            else spoken(amount)
        )
    usual = _usual(amount, written) if not unit.lone or unit.kind == "time" else None
    return spoken(rescale(amount, usual) if usual else amount)


def _usual(amount: Amount, written: list[Unit]) -> Unit | None:
    unit, above, below = amount.unit, amount.unit.above, amount.unit.below
    if above.name() in ("kilometres", "miles") and below.kind == "time":
        return above.times(named("hour").inverse) if below.size.factor < 3600 else None
    if above.kind == "time" and below.name() in ("kilometres", "miles") and above.size.factor <= 3600:
        return named("minute").times(below.inverse)
    if (above.name(), below.name()) == ("litres", "kilometres"):
        return Unit((above.terms[0], Term(below.terms[0].unit, -1, 100)))
    if unit.has("speed") and unit.dimension == named("metre").dimension and "knot" in unit.name():
        return named("nautical mile")
    if _is_usual(unit):
        return None
    if unit.dimension == named("hertz").dimension and not powers_of_pi(amount):
        # 1/RC and the root of k/m are in radians a second, so only waves and periods give hertz.
        roots = {root for each in written for root, _ in each.dimension}
        if not roots <= {"second", "meter"} or any(("second", -2) in each.dimension for each in written):
            return named("second").inverse
    is_hourly = any(
        term.power > 0 and term.unit.name.endswith(("minute", "hour", "day", "week", "month", "year"))
        for term in unit.terms
    )
    for row in (*_BY_THE_HOUR * is_hourly, *_EXPECTED):
        names = row.split(", ")
        if read_unit(names[0])[0].dimension == unit.dimension:
            return _fitting(amount, [Unit(read_unit(name)[0].terms) for name in names])
    return None


def _is_usual(unit: Unit) -> bool:
    """Whether people leave it as it is: a rate, a torque, a force on an area, or a power of one unit."""
    above, below = unit.above, unit.below
    if len(unit.terms) == 1:
        return unit.size.factor > 3600 if unit.lone else below.kind != "time" or below.size.factor > 1
    if unit.has("force"):
        return all(term.unit.kind in ("force", "length", "area") for term in unit.terms)
    if above.kind in ("energy", "charge", "inductance") and below == named("second"):
        return False
    if above.kind in ("area", "volume") and below.kind == "length":  # But not fuel over a distance.
        return above.kind == "volume" and below.size.factor > 1
    kinds = ("time", "length", "mass", "volume", "area", "thing")
    is_rate = below.kind in kinds and len(above.terms) == 1 and below.dimension != above.dimension
    return is_rate or (above.kind == "length" and below == named("second").raised(2))


def _fitting(amount: Amount, ladder: list[Unit]) -> Unit:
    size = abs(amount.figure) * amount.unit.size.factor
    return next((unit for unit in reversed(ladder) if size >= unit.size.factor), ladder[0])
