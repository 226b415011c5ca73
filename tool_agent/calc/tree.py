"""A line as it was read: what the result echoes, what errors point into, and what it was worked out from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeGuard, TypeVar

from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.units import Named, Unit
from tool_agent.quantities.values import Amount, Clock, Day, Formula, Items, Moment, Period, Truth, Value
from tool_agent.reading.amounts import may_be_time
from tool_agent.reading.times import WrittenTime

T = TypeVar("T")

# The kind of value that a part of a line gives, as far as can be told before it is worked out.
NUMBER, COUNT, PERCENTAGE, MONEY, PRICE = "number", "count", "percentage", "sum of money", "price"
DURATION, MEASURE, DAY, TIME, LIST = "duration", "measure", "day", "time", "list"
TRUTH, FUNCTION = "truth", "function"
CLOCK = "clock"  # Written like 7:30, which may be a duration or a time of day.
AMOUNT = "amount"  # It is no day or time, but its unit is not known yet.
EITHER = "either"  # Nothing is known of it yet.
_KINDS_BY_UNIT = {"money": MONEY, "thing": COUNT, "time": DURATION, "working time": DURATION}


class Target(NamedTuple):
    """What follows "in": a unit in all its meanings, steps such as feet and inches, a notation or a zone."""

    meanings: list[Unit]
    steps: tuple[Named, ...] = ()
    notation: str = ""
    zone: str = ""


class Several(NamedTuple):
    """A line's several answers."""

    values: tuple["Operand", ...]


class Equation(NamedTuple):
    left: "Node"
    right: "Node"
    unknown: str


class Holiday(NamedTuple):
    name: str
    year: int | None
    country: str


# A text is a word such as "monthly", a name that is being defined, or a region's code.
Operand = Value | Target | Several | Equation | Holiday | str


class Literal(NamedTuple):
    """A value that is written out.

    Its place is -1 if it comes from a wording's meaning, not from the line.
    """

    value: Operand | WrittenTime
    place: int
    text: str

    @property
    def gives(self) -> str:
        return kind_of(self.value)


class Name(NamedTuple):
    """A name. One that `is_own` is a parameter, an unknown, or the item of a comprehension."""

    name: str
    place: int
    gives: str = EITHER
    is_own: bool = False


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
        self.is_mismatch = isinstance(cause, Mismatch)


class Unread(Mistake):
    """The words are not of the language."""


def kind_of(value: Operand | WrittenTime) -> str:
    if isinstance(value, Amount):
        return NUMBER if not value.unit.terms else CLOCK if may_be_time(value) else kind_of_unit(value.unit)
    if isinstance(value, (Day, Period, Holiday)):
        return DAY
    if isinstance(value, (WrittenTime, Clock, Moment)):
        return TIME
    return {Items: LIST, Truth: TRUTH, Formula: FUNCTION}.get(type(value), AMOUNT)


def kind_of_unit(unit: Unit) -> str:
    if unit.kind:
        return PERCENTAGE if unit.kind == "proportion" else _KINDS_BY_UNIT.get(unit.kind, MEASURE)
    return PERCENTAGE if unit.above.kind == "proportion" else PRICE if unit.priced_by else MEASURE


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
    """Combines the nodes from the leaves up. `combine` gets each node and the results for its operands."""
    made: list[T] = []
    for node in walk(tree):
        if isinstance(node, Apply) and node.operands:
            made[-len(node.operands) :] = [combine(node, made[-len(node.operands) :])]
        else:
            made.append(combine(node, []))
    return made[0]


def opened(values: Sequence[Operand]) -> list[Operand]:
    """The values, with each list replaced by its items."""
    return [
        each for value in values for each in (value.values if isinstance(value, Several | Items) else [value])
    ]


def is_applied(node: Node, *names: str) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.name in names


def without_name(tree: Node) -> Node:
    """The working of a line that has a name or a label. Any other line is its own working."""
    return tree.operands[1] if is_applied(tree, "define", "labelled") else tree


def written_amount(node: Node) -> Amount | None:
    return node.value if isinstance(node, Literal) and isinstance(node.value, Amount) else None


def applied(name: str, *operands: "Node | Operand") -> Apply:
    """Applies a function to values, for a tree that a tool builds from its parameters."""
    return apply(name, [x if isinstance(x, (Apply, Literal)) else Literal(x, 0, "") for x in operands], 0)  # type: ignore[arg-type]


def apply(name: str, operands: Sequence[Node], place: int, gives: str = AMOUNT) -> Apply:
    """Applies a function or an operator.

    A function's kind of result is `gives`, and an operator's is derived.
    """
    if infer := _INFERRED.get(name):
        gives = infer(*operands)
    return Apply(name, tuple(operands), place, gives)


def _kind_of_sum(one: Node, other: Node) -> str:
    a, b = one.gives, other.gives
    if a == b and a not in (DAY, TIME):
        return a
    if dated := [kind for kind in (a, b) if kind in (DAY, TIME)]:
        return EITHER if dated[1:] and a != b else DURATION if dated[1:] else dated[0]
    if {a, b} & {EITHER, LIST}:
        return EITHER
    return b if b == CLOCK or (a == NUMBER and b != PERCENTAGE) else a


def _kind_of_product(one: Node, other: Node) -> str:
    a, b = one.gives, other.gives
    if {a, b} & {EITHER, LIST}:
        return EITHER
    kind = a if b == NUMBER else AMOUNT
    return DURATION if kind == CLOCK else AMOUNT if kind in (PERCENTAGE, DAY, TIME) else kind


def _kind_of_conversion(value: Node, first: Node, *others: Node) -> str:
    target = first.value if isinstance(first, Literal) else None
    if not isinstance(target, Target) or value.gives in (LIST, EITHER):
        return EITHER
    return TIME if target.zone else AMOUNT


_INFERRED: dict[str, Callable[..., str]] = {
    **dict.fromkeys(("()", "negate", "holidays", "rates of"), lambda first, *others: first.gives),
    **dict.fromkeys(("+", "-"), _kind_of_sum),
    "*": _kind_of_product,
    "/": lambda a, b: PRICE if (a.gives, b.gives) == (MONEY, DURATION) else _kind_of_product(a, b),
    **dict.fromkeys(("of", "off"), lambda share, whole: whole.gives),
    **dict.fromkeys(("on", "now"), lambda *operands: TIME),
    "at": lambda a, b: EITHER if {a.gives, b.gives} & {DAY, TIME, EITHER} else AMOUNT,
    "to": lambda start, end: DURATION,
    "percent": lambda number: PERCENTAGE,
    **dict.fromkeys(("[]", "..", "each", "column"), lambda *operands: LIST),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "and", "or", "not"), lambda *operands: TRUTH),
    **dict.fromkeys(("if", "with", "own function", "add up", "item"), lambda *operands: EITHER),
    "in": _kind_of_conversion,
}


def has_doubtful_power(value: object) -> bool:
    """Whether a unit's power may be meant for the number too, as in 12 V^2. A length's never is."""
    terms = value.unit.terms if isinstance(value, Amount) else ()
    return len(terms) == 1 and terms[0].power > 1 and terms[0].unit.kind != "length"
