"""Comparisons, and the choices that rest on them."""

from tool_agent.calc import timekeeping
from tool_agent.calc.by_hand import settled
from tool_agent.calc.tree import Node, Operand
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Mismatch
from tool_agent.quantities.values import Amount, Clock, Day, Items, Moment, Truth

# The signs of the first value less the second for which each holds.
COMPARISONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
LIST_BESIDE_VALUE = (
    "this could be one value or one for each item. Write it like max(max(xs), 0) or [max(x, 0) for x in xs]"
)
LIST_AS_CONDITION = (
    "a condition takes one value at a time. Write it like: [if x > 0 then x else 0 for x in xs]"
)


def compare(sign: str, work: Work, one: Operand, other: Operand) -> Truth:
    return Truth(_order(work, one, other) in COMPARISONS[sign])


def _order(work: Work, one: Operand, other: Operand) -> int:
    reals = work.reals
    match one, other:
        case Amount(), Amount():
            if one.unit != other.unit or one.marks or other.marks or one.unit.terms:
                is_ratio = one.is_percentage != other.is_percentage
                pair = [Amount(work.number(x)) if is_ratio else settled(work, x) for x in (one, other)]
                one, other = work.alike(pair)
            if one.unit.is_difference != other.unit.is_difference:
                raise Mismatch("a temperature and a difference of temperature cannot be compared")
            return reals.sign(reals.subtract(one.number, other.number))
        case (Day(), Day() | Moment()) | (Moment(), Day()):
            days = (timekeeping.day_of(one) - timekeeping.day_of(other)).days
            return (days > 0) - (days < 0)
        case (Moment(), Moment() | Clock()) | (Clock(), Moment()):
            return -reals.sign(
                timekeeping.between(work, *(timekeeping.moment_of(work, x) for x in (one, other))).number
            )
        case (Clock(), Clock() | Amount()) | (Amount(), Clock()):
            a, b = (timekeeping.clock_of(x).since_midnight for x in (one, other))
            return (a > b) - (a < b)
    raise Mismatch(f"{describe(one)} and {describe(other)} cannot be compared")


def holds(value: Operand) -> bool:
    if isinstance(value, Items):
        raise Mismatch(LIST_AS_CONDITION)
    if not isinstance(value, Truth):
        raise Mismatch(f"a comparison belongs here, such as x > 5, and not {describe(value)}")
    return value.holds


def negation(work: Work, value: Operand) -> Truth:
    return Truth(not holds(value))


def join(settles: bool, work: Work, one: Node, other: Node) -> Truth:
    """Works out "and" or "or". The second operand is skipped if the first has the value that `settles` it."""
    return Truth(settles if holds(work.evaluate(one, work)) == settles else holds(work.evaluate(other, work)))


def choose(work: Work, test: Node, if_true: Node, if_false: Node) -> Operand:
    return work.evaluate(if_true if holds(work.evaluate(test, work)) else if_false, work)
