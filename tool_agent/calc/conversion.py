"""What "in" does: it converts a value to another unit, notation or time zone."""

from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

from tool_agent.calc import timekeeping
from tool_agent.calc.by_hand import IN_RADIANS, as_angle, check_not_converted, powers_of_pi, settled
from tool_agent.calc.expected_units import STEPPED, largest_filled, spoken
from tool_agent.calc.pay_periods import check_hours, with_new_period
from tool_agent.calc.tree import Operand, Several, Target
from tool_agent.calc.work import Work, decide, describe
from tool_agent.errors import Ambiguous, Mismatch, ToolError
from tool_agent.quantities.calendar import count_of, whole_months
from tool_agent.quantities.printing import counted, equals, show_written
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day, meanings_of
from tool_agent.reading.amounts import HOURS_OR_MINUTES, is_bare_clock, may_be_time
from tool_agent.reading.ingredients import GRAMS_A_CUP, LIQUIDS, SOURCE
from tool_agent.reading.units.conventions import CALENDAR
from tool_agent.reading.units.measures import in_region, regions_of
from tool_agent.reading.units.pairing import choose_alone, choose_pair, pair_of
from tool_agent.reading.units.vocabulary import named
from tool_agent.reading.zones import find_zone

MAX_ROMAN = 3999


def convert(work: Work, value: Operand, *targets: Operand) -> Operand:
    results = [_convert(work, value, target) for target in targets if isinstance(target, Target)]
    return results[0] if len(results) == 1 else Several(tuple(results))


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
        raise Ambiguous(HOURS_OR_MINUTES)
    result = to_unit(work, value, target.meanings)
    return result._replace(steps=target.steps, marks=(STEPPED,)) if target.steps else spoken(result)


def to_unit(work: Work, amount: Amount, meanings: list[Unit]) -> Amount:
    """Converts to whichever of the unit's `meanings` fits, and leaves only that one in the list."""
    amount = with_new_period(settled(work, amount, meanings[0]), meanings[0].below)
    if any(unit.kind == "angle" for unit in meanings):
        amount = as_angle(amount)
        work.remarks[:] = [remark for remark in work.remarks if remark != IN_RADIANS]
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
    check_not_converted(amount, pair.source, pair.ratio)
    amount = decide(amount, pair.source)
    check_hours(work, amount, pair.target.below)
    work.note_units(pair.source, pair.target)
    _in_other_measures(work, amount, pair.target)
    return work.arithmetic.convert(amount, pair.target)


def _completed(source: Unit, target: Unit) -> Unit:
    """Adds what a target unit leaves unsaid, as in $20 an hour in EUR, or 5:30 min/km in /mile."""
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
    """Converts the days between two dates to months, years or business days by the real calendar."""
    assert days.start
    end = days.start + timedelta(int(days.figure))
    if unit.kind == "working time":
        walk = timekeeping.calendar_of(work, unit).count(days.start, end)
        first = days.start + timedelta(1 if end >= days.start else -1)
        work.notes += [f"The days from {first} to {end} are counted." * bool(days.figure), walk.note]
        return Amount(Fraction(walk.days), unit)
    if unit.counts_as == "day":
        return Amount(days.number, unit)
    if not unit.lone or unit.lone.note != CALENDAR:
        return None
    count = count_of(int(unit.size.factor / named("month").size.factor), days.start, end)
    months, rest = whole_months(*sorted((days.start, end)))
    if count.denominator > 1:
        work.notes.append(f"That is {counted(year=months // 12, month=months % 12, day=rest)}.")
    return Amount(count, unit)


def _by_density(work: Work, amount: Amount, targets: list[Unit]) -> Amount | None:
    """Converts an ingredient between weight and volume. A solid's ounces are a weight."""
    source, target = choose_alone(meanings_of(amount)), choose_alone(targets)
    if {source.above.dimension, target.above.dimension} != {
        named("gram").dimension,
        named("litre").dimension,
    }:
        return None
    if amount.substance not in GRAMS_A_CUP:
        raise ToolError(f"no density is known for {amount.substance}. Multiply by its own, as in * 0.8 g/ml")
    if amount.substance in LIQUIDS and source.name() == "ounces":
        raise Ambiguous(
            "a liquid's ounces could be a volume or a weight. Write fl oz, or the weight in grams"
        )
    grams = GRAMS_A_CUP[amount.substance]
    density = Amount(grams, named("gram").times(named("US cup").inverse), is_rough=True)
    operate = work.arithmetic.divide if source.kind == "mass" else work.arithmetic.multiply
    work.note_units(source, target)
    work.notes.append(f"Approximate: {amount.substance} is taken as {show_written(density)} ({SOURCE}).")
    result = work.arithmetic.rescale(operate(decide(amount, source), density), target)
    return result._replace(substance=amount.substance)


def _in_other_measures(work: Work, amount: Amount, target: Unit) -> None:
    """Notes the result in the other country's measures, if only one side says US or UK.

    Whoever asks for the pints in a UK gallon may well mean UK pints.
    """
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
        return to_unit(work, amount, [named("hour")])._replace(style="clock")
    if notation in ("decimal", "fraction"):
        amount = amount if amount.unit.dimension else Amount(work.number(amount), is_rough=amount.is_rough)
        if amount.steps:  # 7 h 30 min is held in minutes, but as a decimal it is 7.5 hours.
            ladder = [Unit.of(step) for step in reversed(amount.steps)]
            amount = work.arithmetic.rescale(amount, largest_filled(amount, ladder))
        if notation == "fraction" and not amount.is_exact:
            raise ToolError("this has no exact fraction")
        return amount._replace(style="fraction" if notation == "fraction" else "", steps=())
    number = work.whole(amount)
    if notation == "roman" and not 0 < number <= MAX_ROMAN:
        raise ToolError(f"Roman numerals run from 1 to {MAX_ROMAN}")
    return Amount(Fraction(number), style=notation)  # type: ignore[arg-type]
