"""Chooses among the meanings of a unit such as F, oz or m, by what it is multiplied or divided with."""

from collections.abc import Callable

from tool_agent.calc.work import Work, decide
from tool_agent.errors import Ambiguous
from tool_agent.quantities.calendar import SECONDS_AN_HOUR
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, meanings_of
from tool_agent.reading.units.doubts import check_reading
from tool_agent.reading.units.vocabulary import named


def with_meanings(work: Work, a: Amount, b: Amount, *, divide: bool = False) -> tuple[Amount, Amount]:
    """Settles what each unit means, from the other."""
    a, b = (_as_dividend(a, b), b) if divide else (_as_minutes(a, b), _as_minutes(b, a))
    for choose in _electrical, _as_torque, _as_fluid:
        a, b = choose(a, b), choose(b, a)
    a, b = work.amount(a), work.amount(b)
    for one, other in (a, b), (b, a):
        shared = {root for root, _ in one.unit.dimension} & {root for root, _ in other.unit.dimension}
        if one.unit.kind == "length" and shared:
            check_reading(one.unit, other.unit)
    return a, b


def _electrical(one: Amount, other: Amount) -> Amount:
    """Reads F as farads, C as coulombs and H as henries beside an electrical amount, and H beside hertz."""
    if (one.unit.kind != "temperature" and one.unit.typed != "H") or other.unit.has("temperature"):
        return one
    if one.unit.typed == "H" and other.unit.kind == "frequency":
        return _in_meaning(one, lambda unit: unit.kind != "time")
    return _in_meaning(one, lambda unit: "ampere" in dict(unit.dimension).keys() & dict(other.unit.dimension))


def _as_torque(one: Amount, other: Amount) -> Amount:
    """Reads the pounds of lb-ft as a force when the other amount is a turning speed."""
    if other.unit.above.kind != "angle" and other.unit.kind != "rotation speed":
        return one
    return _in_meaning(one, lambda unit: unit.dimension == named("joule").dimension)


def _as_fluid(one: Amount, other: Amount) -> Amount:
    """Reads ounces as fluid ounces beside a volume, or a rate by volume, that has no weight in it."""
    is_by_volume = other.unit.has("volume") and not other.unit.has("mass")
    return _in_meaning(one, _is_fluid_ounce) if is_by_volume else one


def _is_fluid_ounce(unit: Unit) -> bool:
    return unit.name().endswith("fluid ounces")


def _as_minutes(one: Amount, other: Amount) -> Amount:
    """Reads m as minutes when it multiplies a power, or a flow by the second, minute or hour."""
    unit = other.unit
    is_brief = unit.below.kind == "time" and unit.below.size.factor <= SECONDS_AN_HOUR
    is_flow = is_brief and unit.above.kind in ("volume", "money", "thing", "data")
    return _in_meaning(one, lambda each: each.kind == "time") if is_flow or unit.kind == "power" else one


def _as_dividend(top: Amount, bottom: Amount) -> Amount:
    """Refuses a quotient that is a rate in one meaning of a unit, and a count in another: 64 oz / 1 cup.

    Ounces that would not fill the volume even once are a weight, as in 4 oz / 2 gallons.
    """
    fluid = next(filter(_is_fluid_ounce, meanings_of(top)), None)
    if fluid and top.unit.kind == "mass" and bottom.unit.kind == "volume":
        if top.figure * fluid.size.factor >= bottom.figure * bottom.unit.size.factor:
            raise Ambiguous("the ounces could be a weight or a volume. Write fl oz or dry oz")
        return decide(top, top.unit)
    may_be_minutes = bottom.unit.kind == "length" and named("minute") in meanings_of(bottom)
    if may_be_minutes and top.unit.kind == "time" and top.unit.size.factor >= SECONDS_AN_HOUR:
        raise Ambiguous("m could be minutes or metres. Write out which")
    return top


def _in_meaning(amount: Amount, fits: Callable[[Unit], bool]) -> Amount:
    """The amount in the first meaning of its unit that fits, or as it was if none does."""
    return decide(amount, unit) if (unit := next(filter(fits, meanings_of(amount)), None)) else amount
