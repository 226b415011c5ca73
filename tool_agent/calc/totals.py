"""`total` on a line of its own, which adds up the lines above it."""

import re
from fractions import Fraction
from itertools import takewhile

from tool_agent.calc import label_words, operators
from tool_agent.calc.naming import LABEL
from tool_agent.calc.pay_periods import changes_period
from tool_agent.calc.source import NAME
from tool_agent.calc.tree import PERCENTAGE, Literal, Name, Node, Operand, Target, is_applied, walk
from tool_agent.calc.work import Work
from tool_agent.errors import Ambiguous, ToolError
from tool_agent.quantities.quantity import LAST
from tool_agent.quantities.sheet import SheetLine, addends, sources
from tool_agent.quantities.values import Amount

MAX_LISTED = 30
_LEAVE_OUT = "Give it its name with =, or start a new block with a # comment"


def add_up(work: Work) -> Operand:
    lines = work.around.lines
    positions = addends(lines, len(lines))
    added, uses = [lines[at] for at in positions], sources(lines, positions)
    for at in positions:
        _check_line(lines[at], {name: lines[each] for name, each in uses[at].items() if each in positions})
        _check_label(lines[at], added[0])
    block = list(takewhile(lambda at: lines[at].role != "break", reversed(range(len(lines)))))
    earlier = next((at for at in block if lines[at].role == "total"), None)
    if earlier is not None and (
        _is_percentage(added[0]) or any(earlier in uses[at].values() for at in positions)
    ):
        raise _leaves_out(lines[earlier].name, added)
    values = _amounts_of(added)
    _check_percentages(added)
    work.remarks.append(_listed(added) + ", and not the total above" * (earlier is not None))
    work.notes += _left_out([lines[at] for at in reversed(block) if earlier is None or at > earlier])
    total: Operand = operators.negate(work, values[0]) if is_subtracted(added[0]) else values[0]
    for line, value in zip(added[1:], values[1:], strict=True):
        _check_not_sum_so_far(line, value, total)
        total = operators.add(work, total, value, minus=is_subtracted(line))
    return total


def is_subtracted(line: SheetLine) -> bool:
    """Whether its label takes it off, as `Less deposit: £100` does. With a minus sign it is off already."""
    return label_words.says_to_subtract(line.name) and _figure(line) >= 0


def _leaves_out(earlier: str, lines: list[SheetLine]) -> Ambiguous:
    """The refusal of a total whose lines go on from an earlier one, as the tax on a subtotal does."""
    terms = [f"{'-' if is_subtracted(line) else '+'} {_title(line)}" for line in lines[:MAX_LISTED]]
    can_be_typed = all(NAME.fullmatch(line.name) for line in lines)
    advice = (
        f"write: {' '.join([earlier, *terms])}" if can_be_typed else f"write a sum that starts with {earlier}"
    )
    return Ambiguous(
        f"this would leave out the {earlier} above, though these lines go on from it. To include it, {advice}"
    )


def _listed(lines: list[SheetLine]) -> str:
    def some(titles: list[str]) -> str:
        more = [f"{len(titles) - MAX_LISTED} more"] * (len(titles) > MAX_LISTED)
        return ", ".join([*titles[:MAX_LISTED], *more])

    added = some([_title(line) for line in lines if not is_subtracted(line)])
    taken = some([repr(_title(line)) for line in lines if is_subtracted(line)])
    return " and ".join(filter(None, [added and f"adds {added}", taken and f"subtracts {taken}"]))


def _left_out(block: list[SheetLine]) -> list[str]:
    """A note for each labelled line that was refused, unless its label has been given again."""
    labels = (re.match(f"(?:/calc |= ?)?({LABEL})", line.text) for line in block if line.role == "refused")
    given = [label_words.words_in(line.name) for line in block]
    missing = dict.fromkeys(x[1] for x in labels if x and label_words.words_in(x[1].lower()) not in given)
    return [f"This leaves out {label}, which was refused above." for label in missing]


def _check_line(line: SheetLine, inside: dict[str, SheetLine]) -> None:
    """Refuses a line that may not be meant to be added. `inside` has the other added lines that it uses."""
    if inside and _is_made_of_others(line, inside):
        raise Ambiguous(
            f"{_title(line)} is made of lines above it, which would be counted twice. {_LEAVE_OUT}"
        )
    if len(inside) == 1 and _may_be_rescaled(line, *inside.values()):
        raise Ambiguous(
            f"{_title(line)} may be a further cost, or {min(inside)} over again. If it is a further cost, "
            f"write {min(inside)} in it as a figure. If not, give it its name with ="
        )
    if rate := next((name for name, used in inside.items() if _is_percentage(used)), None):
        raise Ambiguous(
            f"{rate} would be added, but {_title(line)} has already used it. Give it its name with ="
        )


def _check_label(line: SheetLine, first: SheetLine) -> None:
    """Refuses a line whose label suggests that it is not to be added. `first` is the block's first line."""
    if line is not first and label_words.overlaps_another(line.name):
        raise Ambiguous(f"{line.name} would be added, but may be in another line already. {_LEAVE_OUT}")
    may_come_off = label_words.may_come_off(line.name, first.name, is_percentage=_is_percentage(line))
    if may_come_off and _figure(line) > 0 and not is_subtracted(line):
        raise Ambiguous(
            f"{line.name} would be added, but may be meant to come off. "
            "Write it with a minus sign, or give it another label"
        )


def _is_made_of_others(line: SheetLine, inside: dict[str, SheetLine]) -> bool:
    """Whether a line that uses other added lines is likelier another view of them than a further cost.

    A tip or a tax is a further cost. A share for each person, or a price times a quantity, is not.
    """
    inputs = line.quantity.inputs if line.quantity else ()
    has_percentage = any(isinstance(each, Amount) and each.is_percentage for each in inputs)
    if line.role == "subtotal" or label_words.is_called_a_share(line.name):
        return True
    if not line.name:
        return LAST in inside or not has_percentage
    return len(inside) > 1 and not inputs


def _may_be_rescaled(line: SheetLine, used: SheetLine) -> bool:
    """Whether it may be the line that it uses, with a tax or a discount applied or for another period.

    So `Gross: Net * 1.2` and `Monthly: Salary / 12` may be, and `Tax: Net * 0.2` is not.
    """
    new, old = (each.quantity.value if each.quantity else None for each in (line, used))
    if not (isinstance(new, Amount) and isinstance(old, Amount) and old.figure and new.unit == old.unit):
        return False
    written = [each for each in line.quantity.inputs if isinstance(each, Amount)] if line.quantity else []
    ratio = new.figure / old.figure
    if 1 / 2 < ratio < 3 / 2:
        return len(written) < 2 and not any(each.unit.dimension for each in written)
    return changes_period(ratio) and bool(written) and not any(each.unit for each in written)


def _check_not_sum_so_far(line: SheetLine, value: Amount, so_far: Operand) -> None:
    """Refuses a line that is labelled like a total, and whose figure is the sum of those above it."""
    is_sum = isinstance(so_far, Amount) and abs(value.figure - so_far.figure) < Fraction(1, 100)
    if is_sum and label_words.is_called_a_sum(line.name):
        raise Ambiguous(
            f"{line.name} is the sum of the lines above it, which would be counted twice. {_LEAVE_OUT}"
        )


def _amounts_of(lines: list[SheetLine]) -> list[Amount]:
    """The lines' values, which must all be amounts of one kind, or percentages of those."""
    amounts = [x.quantity.value for x in lines if x.quantity and isinstance(x.quantity.value, Amount)]
    if len(amounts) < len(lines) or len({bool(x.unit) for x in amounts if not x.is_percentage}) > 1:
        raise ToolError(
            f"these lines do not all measure the same thing: {', '.join(map(_title, lines[:MAX_LISTED]))}. "
            "Give a line that is not to be added its name with ="
        )
    if amounts[0].is_percentage and not all(x.is_percentage for x in amounts):
        raise ToolError(f"{_title(lines[0])} is a percentage with no amount above it. {_LEAVE_OUT}")
    return amounts


def _check_percentages(lines: list[SheetLine]) -> None:
    """Refuses two percentages that are both added or both labelled "less". They may or may not compound."""
    if _is_percentage(lines[0]):  # They are all percentages, which simply add.
        return
    earlier: dict[bool, SheetLine] = {}
    for second in (line for line in lines if _is_percentage(line) and _figure(line) > 0):
        if (first := earlier.setdefault(is_subtracted(second), second)) is not second:
            raise Ambiguous(
                f"{_title(second)} could be a share of the amount before {_title(first)}, or after it. "
                f"Say what each is of, as in: 5% of {_title(lines[0])}"
            )


def only_adds(tree: Node) -> bool:
    """Whether it is no more than names and percentages that are added, taken away or converted."""
    return all(
        is_applied(node, "+", "-", "()", "[]", "sum", "in")
        or isinstance(node, Name)
        or (isinstance(node, Literal) and (isinstance(node.value, Target) or node.gives == PERCENTAGE))
        for node in walk(tree)
    )


def _figure(line: SheetLine) -> Fraction:
    value = line.quantity.value if line.quantity else None
    return value.figure if isinstance(value, Amount) else Fraction(0)


def _is_percentage(line: SheetLine) -> bool:
    return bool(
        line.quantity and isinstance(line.quantity.value, Amount) and line.quantity.value.is_percentage
    )


def _title(line: SheetLine) -> str:
    return line.name or line.text.partition("#")[0].strip() or (line.quantity.label if line.quantity else "")
