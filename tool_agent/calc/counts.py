"""Rules for counted things, such as people, nights and tiles, when they meet a rate."""

from tool_agent.calc.tree import Operand
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous
from tool_agent.quantities.calendar import SECONDS_A_DAY
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import named, vocabulary

FREQUENCY = "frequency"  # The mark on "3 times a week".


def in_terms_of(work: Work, amount: Amount, other: Unit) -> Amount:
    """The amount with its count in terms of the unit that it is multiplied by, if that is plainly meant.

    Nights are days in £120 a night * 2 weeks, and adults are people in £25 per person * 4 adults.
    """
    for own, theirs in (amount.unit.above, other.below), (amount.unit.below, other.above):
        if own.counts_as == "day" and _is_days_or_longer(theirs):
            work.remarks.append(f"a {own.name(plural=False)} is counted for each day")
            return _renamed(amount, own, named("day"))
        if own.counts_as == theirs.name(plural=False) == "person":
            return _renamed(amount, own, theirs)
    return amount


def for_each_day(work: Work, amount: Amount, schedule: Unit) -> Amount:
    """Reads the 20 miles of "20 miles * 5 days a week" as 20 miles a day, so that it is not taken times 5/7.

    A rate, or a time of days or longer, is left as it is. So is money, since a salary is no daily wage.
    """
    days, unit = schedule.above, amount.unit
    if not (_is_days_or_longer(days) and schedule.below.kind == "time"):
        return amount
    is_shorter = unit.kind == "time" and unit.size.factor < days.size.factor
    if not (is_shorter or unit.kind in ("length", "mass", "volume", "area", "energy", "data")):
        return amount
    work.remarks.append(f"the {unit.name()} are taken as per {days.name(plural=False)}")
    return Amount(amount.number, unit.times(days.inverse), amount.is_rough)


def how_often(work: Work, number: Operand, period: Operand) -> Amount:
    """The value of "3 times a week"."""
    return Amount(work.number(number), work.amount(period).unit.inverse, marks=(FREQUENCY,))


def time_spent(work: Work, each: Amount, often: Amount) -> Amount | None:
    """2 hours * 3 times a week as 6 hours a week, where the two times would otherwise cancel.

    It is None for any other product.
    """
    period = often.unit.below
    if FREQUENCY not in often.marks or each.unit.kind != "time":
        return None
    if each.figure * each.unit.size.factor >= period.size.factor:  # It is how long this goes on.
        return None
    if _is_days_or_longer(each.unit):
        raise Ambiguous(
            f"the {each.unit.name()} could be how long each lasts, or the whole time. "
            f"Multiply by a plain number, or write '{often.unit.name()}' in place of 'times'"
        )
    return Amount(work.reals.multiply(each.number, often.number), each.unit.times(often.unit), each.is_rough)


def without_counts(work: Work, product: Amount) -> Amount:
    """Drops counted things from a product that has another unit too, as in 3 nights times £112."""
    unit = product.unit
    dropped = [term for term in unit.above.terms if term.unit.kind == "thing"]
    if not dropped or len(dropped) == len(unit.above.terms):
        return product
    names = {term.unit.name for term in dropped}
    has_period = unit.below.is_period or any(Unit.of(term.unit).is_period for term in dropped)
    if unit.below.kind == "thing" and not has_period:
        per = unit.below.inverse.name()
        work.remarks.append(f"this is still {per}, since {dropped[0].unit.plural} do not cancel that")
    kept = Unit(tuple(term for term in unit.terms if term not in dropped))
    return product._replace(unit=kept, marks=(*product.marks, *(f"times {name}" for name in sorted(names))))


def as_divisor(count: Amount, product: Amount) -> Amount:
    """Drops the unit of a count that the product has lost, as in 6 people * 4 days / 8 people."""
    if count.unit.kind != "thing" or product.unit.has("money"):  # Money over people is a price for each.
        return count
    is_cancelled = f"times {count.unit.name(plural=False)}" in product.marks
    return Amount(count.number, is_rough=count.is_rough) if is_cancelled else count


def counts_people(word: str) -> bool:
    return any("person" in (unit.name(plural=False), unit.counts_as) for unit in vocabulary().look_up(word))


def check_rate_cancels(top: Unit, rate: Unit) -> None:
    """Refuses to divide by a price or a count per something if nothing cancels: £600 / 4 people per night.

    The "per" is then likelier meant for the whole quotient.
    """
    is_everyday = any(unit.has(kind) for unit in (top, rate) for kind in ("money", "thing"))
    ours, theirs = ({term.unit.size.dimension for term in unit.terms} for unit in (top, rate))
    if top and rate.above and rate.below and rate.dimension and is_everyday and ours.isdisjoint(theirs):
        per = rate.below.inverse.name()
        raise Ambiguous(f"'{per}' may be for the divisor or the result. For the result, write (a / b) {per}")


def _is_days_or_longer(unit: Unit) -> bool:
    return unit.kind == "time" and unit.size.factor >= SECONDS_A_DAY


def _renamed(amount: Amount, old: Unit, new: Unit) -> Amount:
    terms = (t._replace(unit=new.terms[0].unit) if t.unit == old.lone else t for t in amount.unit.terms)
    return Amount(amount.number, Unit(tuple(terms)), amount.is_rough)
