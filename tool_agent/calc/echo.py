"""A tree as text, to show how the line was read."""

import re
from typing import NamedTuple

from tool_agent.calc.tree import Apply, Equation, Literal, Name, Node, Target, fold, is_applied
from tool_agent.calc.work import Work
from tool_agent.quantities.printing import show, show_written
from tool_agent.quantities.values import Amount, Value
from tool_agent.reading.amounts import Undecided
from tool_agent.reading.zones import find_zone

MAX_LENGTH = 1000

_IN, _BITS, _SUM, _SHARE, _SPAN, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_LEVELS = {
    **dict.fromkeys(("&", "|", "xor", "<<", ">>"), _BITS),
    **dict.fromkeys(("+", "-"), _SUM),
    **dict.fromkeys(("of", "off"), _SHARE),
    **dict.fromkeys(("to", "on"), _SPAN),
    **dict.fromkeys(("*", "/", "//", "mod", "at"), _PRODUCT),
}


class _Echo(NamedTuple):
    text: str
    level: int = _ATOM

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def echo(tree: Node, work: Work) -> str:
    """After it has been worked out, when each unit and date has its meaning."""

    def combine(node: Node, operands: list[_Echo]) -> _Echo:
        if isinstance(node, Apply):
            made = _applied(node, operands)
            return made if len(made.text) <= MAX_LENGTH else made._replace(text=f"{made.text[:MAX_LENGTH]} …")
        if isinstance(node, Literal):
            return _literal(node, work)
        return _Echo(node.name if isinstance(node, Name) else "?")

    while is_applied(tree, "rates of", "holidays"):
        tree = tree.operands[0]
    # The result names its own unit or place.
    return fold(tree.operands[0] if is_applied(tree, "in", "at rate") else tree, combine).text


def _literal(node: Literal, work: Work) -> _Echo:
    value = work.read.get(id(node), node.value)
    if isinstance(value, Equation):
        return _Echo(f"{echo(value.left, work)} = {echo(value.right, work)}, so {value.unknown}")
    if isinstance(value, Target):
        return _Echo(_target(value))
    if not isinstance(value, Amount):
        return _Echo(show(value) if isinstance(value, Value) else node.text)
    if not value.unit:
        text = node.text if re.search(r"(?i)[/a-z¼-¾⅐-⅞]", node.text) else re.sub(r"[,_\s]", "", node.text)
        return _Echo(text, _SIGN if "/" in text else _ATOM)
    amount = (
        Amount(value.number, value.meanings[0], substance=value.substance)
        if isinstance(value, Undecided)
        else value
    )
    return _Echo(show_written(amount), _ATOM if amount.is_percentage else _SIGN)


def _target(target: Target) -> str:
    if target.steps:
        return " and ".join(step.plural for step in target.steps)
    if target.zone and (len(target.meanings) != 1 or target.meanings[0].kind != "time"):
        return find_zone(target.zone).label
    return target.notation or target.meanings[0].name()


def _applied(node: Apply, operands: list[_Echo]) -> _Echo:
    match node.name, operands:
        case name, [a, b] if name in _LEVELS:
            return _binary(node, a, b)
        case "^", [a, b]:
            return _Echo(f"{a.within(_ATOM)}^{b.within(_ATOM if b.level != _SIGN else _SIGN)}", _POWER)
        case "negate", [a]:
            return _Echo(f"-{a.within(_ATOM if a.level != _SIGN else _SIGN)}", _SIGN)
        case "factorial" | "percent", [a]:
            return _Echo(a.within(_ATOM) + ("!" if node.name == "factorial" else "%"))
        case "unit", [a, b]:
            return _Echo(f"{a.within(_ATOM)} {b.text.removeprefix('1 ')}", _SIGN)
        case "in", [a, *targets]:
            return _Echo(f"{a.text} in {' and '.join(target.text for target in targets)}", _IN)
        case "at rate", [a, target, *_]:
            return _Echo(f"{a.text} in {target.text}", _IN)
        case "holidays" | "rates of" | "solve", [a, *_]:
            return a
        case name, []:
            return _Echo(name)
    listed = ", ".join(operand.text for operand in operands)
    return _Echo({"()": f"({listed})", "[]": f"[{listed}]"}.get(node.name) or f"{node.name}({listed})")


def _binary(node: Apply, a: _Echo, b: _Echo) -> _Echo:
    level = _LEVELS[node.name]
    if node.name == "/" and a.text.isdigit() and b.text.isdigit():
        return _Echo(f"{a.text}/{b.text}", level)
    if level == _SHARE:  # It works from the right.
        is_unclear = is_applied(node.operands[1], "//", "mod")
        return _Echo(f"{a.within(level + 1)} {node.name} {b.within(_ATOM if is_unclear else level)}", level)
    return _Echo(f"{a.within(level)} {node.name} {b.within(level + 1)}", level)
