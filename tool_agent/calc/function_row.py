"""A row in a table of functions."""

from collections.abc import Callable
from typing import NamedTuple

from tool_agent.calc.tree import AMOUNT, Operand

ONE_ARGUMENT, TWO_ARGUMENTS, THREE_ARGUMENTS = range(1, 2), range(2, 3), range(3, 4)
ONE_OR_TWO, MANY = range(1, 3), range(2, 10_000)

# Times a year. Continuous compounding has no such number.
HOW_OFTEN = {
    "annually": 1, "semiannually": 2, "quarterly": 4, "monthly": 12, "fortnightly": 26, "weekly": 52,
    "daily": 365, "continuously": 0,
}  # fmt: skip
ONCE_A = {
    "year": "annually",
    "calendar quarter": "quarterly",
    "month": "monthly",
    "fortnight": "fortnightly",
    "week": "weekly",
    "day": "daily",
}
UNIT_OF = {often: unit for unit, often in ONCE_A.items()}


class Function(NamedTuple):
    """`compute` takes the line's `Work`, then the operands.

    The first of the spellings is its name. A test runs the example, which ends in " = " and its `value`.
    """

    spellings: str
    compute: Callable[..., Operand]
    example: str = ""
    arguments: range = ONE_ARGUMENT
    gives: str = AMOUNT

    @property
    def name(self) -> str:
        return self.spellings.partition(", ")[0]
