"""Works a sheet out again with other values for some names, and changes nothing: `with` and `solve … for`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce

from tool_agent.calc.echo import echo
from tool_agent.calc.expanding import CannotExpand, only_tree, with_trees
from tool_agent.calc.lines import Line, read_again, read_line
from tool_agent.calc.totals import is_subtracted
from tool_agent.calc.tree import (
    Apply,
    Equation,
    Literal,
    Mistake,
    Name,
    Node,
    Operand,
    apply,
    is_applied,
    kind_of,
    walk,
    without_name,
)
from tool_agent.calc.work import Surroundings, Work, describe
from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.printing import show
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.reals import MAX_WORK
from tool_agent.quantities.sheet import SheetLine, defining, sources
from tool_agent.quantities.values import Amount, Columns, Items, Value

WORK_A_LINE = 100


class Replay:
    """The lines that lie between some `changed` lines and some `wanted` ones, by their positions."""

    def __init__(self, work: Work, changed: Iterable[int], wanted: Iterable[int]) -> None:
        self._lines, self.reached = work.around.lines, sources(work.around.lines, wanted)
        self.affected = set(changed)
        self._between = {}
        for at, uses in self.reached.items():
            if at not in self.affected and not self.affected.isdisjoint(uses.values()):
                self.affected.add(at)
                self._between[at] = uses
        self.least_work = WORK_A_LINE * len(self._between)  # of one run
        self._read: dict[tuple[int, tuple[str, ...]], Line] = {}

    def run(self, work: Work, changes: Mapping[int, SheetLine]) -> list[SheetLine]:
        """The whole sheet, with those lines in place of its own."""
        work.reals.spend(self.least_work)
        lines = list(self._lines)
        for at, line in changes.items():
            lines[at] = line
        for at in self._between:
            old, around = lines[at], self._around(work, lines, at)
            key = (at, tuple(kind_of(quantity.value) for quantity in around.names.values()))
            try:
                if key not in self._read:
                    self._read[key] = read_again(old.text, around, old.parsed)
                lines[at] = old._replace(quantity=work.answer(self._read[key], around, work))
            except (Mistake, ToolError) as failure:
                cause = failure.cause if isinstance(failure, Mistake) else str(failure)
                raise ToolError(
                    f"the line {old.text.partition('#')[0].strip()!r} then fails: {cause}"
                ) from None
        return lines

    def workings(self, work: Work, changes: Mapping[int, Node]) -> dict[int, Node]:
        """A tree for each line that is reached, in which the changed lines are the trees that are given."""
        trees: dict[int, Node] = {}
        for at, uses in self.reached.items():
            line = self._lines[at]
            if at in changes:
                trees[at] = changes[at]
            elif at not in self._between:
                trees[at] = Literal(line.quantity.value if line.quantity else "", -1, "")
            elif line.role == "total":
                addends = (
                    Apply("negate", (trees[each],), -1) if is_subtracted(self._lines[each]) else trees[each]
                    for each in uses.values()
                )
                trees[at] = reduce(lambda a, b: Apply("+", (a, b), -1), addends)
            else:
                working = without_name(only_tree(read_line(line.text, self._around(work, self._lines, at))))
                trees[at] = with_trees(work, working, {name: trees[source] for name, source in uses.items()})
        return trees

    def _around(self, work: Work, lines: Sequence[SheetLine], at: int) -> Surroundings:
        """What the line at this position can see."""
        uses = self._between[at]
        names = {name: quantity for name, source in uses.items() if (quantity := lines[source].quantity)}
        return work.around._replace(names=names, lines=lines[:at], depth=0)


class _WhatIf:
    """A tree, to be worked out with other values for the inputs."""

    def __init__(self, work: Work, tree: Node, inputs: list[str]) -> None:
        self._tree = tree
        used = names_in(tree)
        self._used = {name: at for name in used if (at := _line_of(work, name)) is not None}
        self._inputs = {name: at for name in inputs if (at := _line_of(work, name)) is not None}
        # A name may have been given again further down than the line that the result rests on.
        for at in sources(work.around.lines, self._used.values()):
            if (name := work.around.lines[at].name) in self._inputs and name not in used:
                self._inputs[name] = at
        self.replay = Replay(work, self._inputs.values(), self._used.values())
        self.unused = [x for x in inputs if x not in used and self._inputs.get(x) not in self.replay.reached]
        self.is_direct = all(
            name in inputs or at not in self.replay.affected for name, at in self._used.items()
        )

    def value(self, work: Work, values: Mapping[str, Value]) -> Operand:
        old = work.around.lines
        changes = {
            at: old[at]._replace(quantity=quantity._replace(value=values[name], inputs=(values[name],)))
            for name, at in self._inputs.items()
            if (quantity := old[at].quantity)
        }
        lines = self.replay.run(work, changes)
        names = {name: quantity for name, at in self._used.items() if (quantity := lines[at].quantity)}
        given = {name: Quantity(name, value) for name, value in values.items()}
        with work.having({**work.around.names, **names, **given}):
            work.around = work.around._replace(lines=lines)
            return work.evaluate(self._tree, work)

    def expanded(self, work: Work, unknown: Name) -> Node:
        """The tree with each name replaced by its working, down to the one input, which is the unknown."""
        trees = self.replay.workings(work, dict.fromkeys(self._inputs.values(), unknown))
        return with_trees(work, self._tree, {name: trees[at] for name, at in self._used.items()})


def names_in(tree: Node) -> list[str]:
    nodes = walk(tree)
    for node in nodes:
        if isinstance(node, Literal) and isinstance(node.value, Equation):
            nodes += [*walk(node.value.left), *walk(node.value.right)]
    return list(dict.fromkeys(node.name for node in nodes if isinstance(node, Name)))


def what_if(work: Work, tree: Node, *changes: Node) -> Operand:
    """Works out a tree with other values for some names. If one is given a list, the result is a table."""
    names = [str(name[0]) for name in changes[::2]]
    if len(set(names)) < len(names):
        raise ToolError("a name is given two values")
    # Each value takes the unit that a line of its own would give it, since later lines may round in that.
    values = {
        name: work.finish(work, _value(work, node), node)
        for name, node in zip(names, changes[1::2], strict=True)
    }
    problem = _WhatIf(work, tree, names)
    if problem.unused:
        raise Mismatch(f"the result does not use {problem.unused[0]!r}, so that would change nothing")
    for name, value in values.items():
        first = value.values[0] if isinstance(value, Items) and value.values else value
        check_unit(name, work.around.names[name].value, first)
    lists = {
        name: value.values
        for name, value in values.items()
        if isinstance(value, Items) and not isinstance(work.around.names[name].value, Items)
    }
    if not lists:
        return problem.value(work, values)
    if len(lists) > 1:
        raise ToolError("only one name at a time can be given a list")
    [(name, tried)] = lists.items()
    if (least := len(tried) * problem.replay.least_work) > MAX_WORK:
        work.reals.spend(least)  # This refuses the table before its first row is worked out.
    results = [work.finish(work, problem.value(work, values | {name: each}), None) for each in tried]
    if any(isinstance(each, Items | Columns) for each in results):
        raise ToolError("each row of the table must have a single result, and not a list")
    return Columns((name, echo(tree, work)), (tried, tuple(results)))


def check_unit(name: str, old: Value, new: Value) -> None:
    """Refuses a bare number in place of a measure or a percentage, as in `set term to 30`."""
    if not (isinstance(old, Amount) and isinstance(new, Amount)) or new.unit or not new.figure:
        return
    is_measure = old.unit and not old.is_percentage and old.unit.kind not in ("money", "thing")
    if is_measure or (old.is_percentage and abs(new.figure) >= 1):  # 0.06 is a fair way to write 6%.
        raise ToolError(f"{name} is {show(old)}, so give the new value a unit too")


def solve(work: Work, written: Node) -> Operand:
    """Solves an equation.

    If the unknown is a name of the sheet, the lines that rest on it follow its value.
    """
    from tool_agent.calc import equations

    equation = written[0]
    assert isinstance(equation, Equation)
    unknown, sides = equation.unknown, [equation.left, equation.right]
    is_named = _line_of(work, unknown) is not None
    has_calls = any(is_applied(node, "own function") for side in sides for node in walk(side))
    problems = [_WhatIf(work, side, [unknown]) for side in sides] if is_named or has_calls else []
    if is_named and all(problem.unused for problem in problems):
        raise ToolError(f"neither side uses {unknown!r}")
    if not has_calls and all(problem.is_direct for problem in problems):
        return equations.solve(work, equation)
    own = Name(unknown, -1, is_own=True)
    for n, problem in enumerate(problems):
        if not problem.is_direct:
            held = Literal(problem, -1, unknown)  # type: ignore[arg-type]
            sides[n] = apply("through the sheet", [held, own], written.place)
    expanded = None
    with suppress(CannotExpand, ToolError):
        left, right = (problem.expanded(work, own) for problem in problems)
        expanded = Equation(left, right, unknown)
    return equations.solve(work, Equation(sides[0], sides[1], unknown), expanded)


def through_sheet(work: Work, problem: Node, unknown: Node) -> Operand:
    assert isinstance(problem, Literal) and isinstance(problem.value, _WhatIf)
    return problem.value.value(work, {problem.text: _value(work, unknown)})


def _value(work: Work, tree: Node) -> Value:
    value = work.evaluate(tree, work)
    if not isinstance(value, Value):
        raise Mismatch(f"a name cannot have {describe(value)}")
    return value


def _line_of(work: Work, name: str) -> int | None:
    """The position of the line whose value the name has here. A function's parameter has none."""
    lines, named = work.around.lines, work.around.names.get(name)
    at = defining(lines, name, len(lines))
    while at is not None and named and (quantity := lines[at].quantity) and quantity.value is not named.value:
        at = defining(lines, name, at)
    return at if named else None
