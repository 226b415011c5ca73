"""A line as it was read: what the result echoes, what errors point into, and what it was worked out from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeGuard, TypeVar

from tool_agent.errors import ToolError
from tool_agent.quantities.units import Named, Unit
from tool_agent.quantities.values import Amount, Day, Period, Value
from tool_agent.reading.amounts import may_be_time
from tool_agent.reading.times import WrittenTime

T = TypeVar("T")

# What a part of a line gives, as far as can be told before it is worked out. 7:30 can be either.
AMOUNT, DAY, TIME, EITHER = "amount", "day", "time", "either"


class Target(NamedTuple):
    """What follows "in". PT is both a unit and a zone until the value decides."""

    meanings: list[Unit]
    steps: tuple[Named, ...] = ()
    notation: str = ""
    zone: str = ""


class Several(NamedTuple):
    """A list, or a line's several answers."""

    values: tuple["Operand", ...]


class Equation(NamedTuple):
    left: "Node"
    right: "Node"
    unknown: str


class Holiday(NamedTuple):
    name: str
    year: int | None
    country: str


# A text is a word such as "monthly", or a region's code.
Operand = Value | Target | Several | Equation | Holiday | str


class Literal(NamedTuple):
    value: Operand | WrittenTime
    place: int
    text: str

    @property
    def gives(self) -> str:
        return what_is(self.value)


class Name(NamedTuple):
    name: str
    place: int
    gives: str = EITHER


class Apply(NamedTuple):
    """An operator or a function, by its name in the table of functions."""

    name: str
    operands: tuple["Node", ...]
    place: int
    gives: str = AMOUNT


class Refused(NamedTuple):
    """Something that belongs to the language, but has two readings or no meaning."""

    cause: str
    place: int
    gives: str = EITHER


Node = Literal | Name | Apply | Refused


class Mistake(Exception):
    """A cause for refusing, and the index of the character where it shows."""

    def __init__(self, cause: str | ToolError, place: int) -> None:
        self.cause = str(cause)
        self.place = place


class Unread(Mistake):
    """The words are not of the language, at least not by this rule."""


class Tangled(Mistake):
    """The search for a phrase that fits has gone on for too long."""


def what_is(value: Operand | WrittenTime) -> str:
    if isinstance(value, Amount):
        return EITHER if may_be_time(value) else AMOUNT
    if isinstance(value, (Day, Period, Holiday)):
        return DAY
    return AMOUNT if isinstance(value, (Several, Target, Equation, str)) else TIME


def walk(tree: Node) -> list[Node]:
    """Every node, each after its operands. A long sum is too deep for recursion."""
    nodes, stack = [], [tree]
    while stack:
        nodes.append(node := stack.pop())
        if isinstance(node, Apply):
            stack += node.operands
    nodes.reverse()
    return nodes


def fold(tree: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """What `combine` makes of the root, given what it made of each operand."""
    made: list[T] = []
    for node in walk(tree):
        if isinstance(node, Apply) and node.operands:
            made[-len(node.operands) :] = [combine(node, made[-len(node.operands) :])]
        else:
            made.append(combine(node, []))
    return made[0]


def opened(values: Sequence[Operand]) -> list[Operand]:
    """With the items of each list in its place."""
    return [each for value in values for each in (value.values if isinstance(value, Several) else [value])]


def is_applied(node: Node, *names: str) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.name in names


def written_amount(node: Node) -> Amount | None:
    return node.value if isinstance(node, Literal) and isinstance(node.value, Amount) else None


def applied(name: str, *operands: "Node | Operand") -> Apply:
    """For a tree that a tool builds from its parameters."""
    return apply(name, [x if isinstance(x, (Apply, Literal)) else Literal(x, 0, "") for x in operands], 0)  # type: ignore[arg-type]


def apply(name: str, operands: Sequence[Node], place: int, gives: str = AMOUNT) -> Apply:
    """`gives` is for a function. What an operator gives follows from its operands."""
    kinds = [operand.gives for operand in (operands[:1] if name == "in" else operands)]
    if name in ("()", "holidays", "rates of"):
        gives = kinds[0]
    elif name in ("+", "-"):
        dated = [kind for kind in kinds if kind in (DAY, TIME)]
        if len(dated) == 2:
            gives = TIME if name == "+" else AMOUNT
        else:
            gives = dated[0] if dated else EITHER if EITHER in kinds else AMOUNT
    elif name in ("on", "now") or (name == "at" and DAY in kinds):
        gives = TIME
    elif name == "in":
        target = operands[1].value if isinstance(operands[1], Literal) else None
        is_zone = isinstance(target, Target) and target.zone
        gives = AMOUNT if not is_zone else EITHER if kinds[0] == EITHER else TIME
    return Apply(name, tuple(operands), place, gives)
