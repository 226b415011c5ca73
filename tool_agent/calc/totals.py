"""`total` on a line of its own, which adds up the lines above it."""

from functools import partial, reduce

from tool_agent.calc import operators
from tool_agent.calc.tree import Apply, Literal, Node, Operand, Target, is_applied, walk
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, ToolError
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.sheet import SheetLine, addends, sources
from tool_agent.quantities.values import Amount

MAX_LISTED = 30
_TAKEN_OFF = {"discount", "reduction", "markdown", "rebate", "coupon"}


def add_up(work: Work) -> Operand:
    lines = work.around.lines
    positions = addends(lines, len(lines))
    uses = sources(lines, positions)
    for at in positions:
        line, inside = lines[at], [name for name, source in uses[at].items() if source in positions]
        if inside and (line.role == "subtotal" or (LAST in inside and not line.name)):
            raise Ambiguous(
                f"{_title(line)} is made of lines above it, which would be counted twice. "
                "Give it its name with =, or start a new block with a # comment"
            )
        if _may_be_taken_off(line):
            raise Ambiguous(
                f"{line.name} would be added, but may be meant to come off. "
                "Write it with a minus sign, or give it another label"
            )
    values: list[Operand] = [quantity.value for at in positions if (quantity := lines[at].quantity)]
    amounts = [value for value in values if isinstance(value, Amount)]
    titles = [_title(lines[at]) for at in positions]
    if len(amounts) < len(values) or len({bool(x.unit) for x in amounts if not x.is_percentage}) > 1:
        raise ToolError(
            f"these lines do not all measure the same thing: {', '.join(titles[:MAX_LISTED])}. "
            "Give a line that is not to be added its name with ="
        )
    more = [f"{len(titles) - MAX_LISTED} more"] * (len(titles) > MAX_LISTED)
    work.remarks.append(f"adds {', '.join([*titles[:MAX_LISTED], *more])}")
    return reduce(partial(operators.add, work), values)


def only_adds(tree: Node) -> bool:
    """Whether it is no more than names that are added, taken away or converted."""
    return all(
        is_applied(node, "+", "-", "()", "[]", "sum", "in")
        or not (isinstance(node, Apply) or (isinstance(node, Literal) and not isinstance(node.value, Target)))
        for node in walk(tree)
    )


def _may_be_taken_off(line: SheetLine) -> bool:
    value = line.quantity.value if line.quantity else None
    return isinstance(value, Amount) and value.figure > 0 and line.name.rpartition(" ")[2] in _TAKEN_OFF


def _title(line: SheetLine) -> str:
    return line.name or line.text.partition("#")[0].strip() or (line.quantity.label if line.quantity else "")
