"""Tells a slip in copying a figure from a different figure."""

from tool_agent.check.facts import Fact
from tool_agent.prose.measures import rough
from tool_agent.prose.mentions import Mention
from tool_agent.quantities.digits import round_to_string


def is_slip(one: str, other: str) -> bool:
    """Whether two strings of digits differ by one digit, or by two that changed places."""
    if len(one) != len(other) or len(one) < 2:
        return False
    wrong = [index for index, digit in enumerate(one) if digit != other[index]]
    return (len(wrong) == 1 and len(one) > 2) or (len(wrong) == 2 and sorted(one) == sorted(other))


def is_miscopy(mention: Mention, fact: Fact) -> bool:
    """Whether a figure of three digits or more is the fact with a slip in it, or with its point moved."""
    if fact.number is None or not fact.fits((number := mention.numbers[0]).measures):
        return False
    size, right, step = rough(number.value), rough(fact.number), rough(number.step)
    if not (step and 100 <= abs(size / step) < 1e300 and abs(right / step) < 1e300):
        return False
    if any(abs(right * 10.0**power - size) <= step / 2 for power in (-3, -2, -1, 1, 2, 3)):
        return number.roundness < abs(size / step) / 100
    if not 0.1 < abs(right / size) < 10:
        return False
    ours, theirs = (round_to_string(abs(value) / number.step, 0) for value in (number.value, fact.number))
    return len(ours.strip("0")) > 2 and is_slip(ours, theirs)
