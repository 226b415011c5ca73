"""Writes out the names and function calls in a tree, so that an equation can be seen as a polynomial."""

from collections.abc import Mapping

from tool_agent.calc.lines import Line, read_line
from tool_agent.calc.own_functions import WORK_A_READING
from tool_agent.calc.tree import EITHER, Apply, Literal, Name, Node, fold, is_applied
from tool_agent.calc.work import Work
from tool_agent.quantities.values import Formula


class CannotExpand(Exception):
    """A line has several readings, or a form that needs the names themselves."""


def with_trees(work: Work, tree: Node, named: Mapping[str, Node]) -> Node:
    """The tree with other trees in place of its names, and each function's body in place of its call."""

    def replaced(node: Node, operands: list[Node]) -> Node:
        if is_applied(node, "with", "solve", "add up"):
            raise CannotExpand
        if is_applied(node, "own function"):
            return _body(work, *operands)
        if isinstance(node, Apply):
            return node._replace(operands=tuple(operands))
        return named.get(node.name, node) if isinstance(node, Name) else node

    return fold(tree, replaced)


def _body(work: Work, function: Node, *arguments: Node) -> Node:
    formula = function[0]
    if not isinstance(formula, Formula) or len(arguments) != len(formula.parameters):
        raise CannotExpand
    work.reals.spend(WORK_A_READING)
    names, own = formula.captured or {}, dict.fromkeys(formula.parameters, EITHER)
    named: dict[str, Node] = {name: Literal(each.value, -1, "") for name, each in names.items()}
    # A function that calls itself cannot be read here, since its own name is missing.
    tree = only_tree(read_line(formula.body, work.around._replace(names=names), own=own))
    return with_trees(work, tree, named | dict(zip(formula.parameters, arguments, strict=True)))


def only_tree(line: Line) -> Node:
    if line.trees[1:]:
        raise CannotExpand
    return line.trees[0]
