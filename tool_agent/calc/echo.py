"""A tree as text, to show how the line was read."""

import re
from typing import NamedTuple

from tool_agent.calc.tree import Apply, Equation, Literal, Name, Node, Target, fold, is_applied
from tool_agent.calc.work import Work
from tool_agent.quantities.printing import show, show_written
from tool_agent.quantities.values import Amount, Value
from tool_agent.reading.amounts import Undecided
from tool_agent.reading.times import WrittenTime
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


def echo(tree: Node, work: Work, *, in_full: bool = False) -> str:
    """After it has been worked out, when each unit and date has its meaning.

    A result names its own unit or place, so a conversion at the end is left out unless it is `in_full`.
    """

    def combine(node: Node, operands: list[_Echo]) -> _Echo:
        if isinstance(node, Apply):
            made = _applied(node, operands)
            return made if len(made.text) <= MAX_LENGTH else made._replace(text=f"{made.text[:MAX_LENGTH]} …")
        if isinstance(node, Literal):
            return _literal(node, work)
        return _Echo(node.name if isinstance(node, Name) else "?")

    while not in_full and is_applied(tree, "rates of", "holidays"):
        tree = tree.operands[0]
    shown = tree = tree.operands[0] if is_applied(tree, "in", "at rate") and not in_full else tree
    while is_applied(shown, "+", "-") and shown.place > MAX_LENGTH:  # The rest of a long sum would be cut.
        shown = shown.operands[0]
    text = fold(shown, combine).text
    return text if shown is tree or text.endswith("…") else f"{text} …"


def _literal(node: Literal, work: Work) -> _Echo:
    value = work.read.get(id(node), node.value)
    if isinstance(value, Equation):
        return _Echo(f"{echo(value.left, work)} = {echo(value.right, work)}, so {value.unknown}")
    if isinstance(value, Target):
        return _Echo(_target(value) if id(node) in work.read or not node.text else node.text)
    if not isinstance(value, Amount):
        if isinstance(value, WrittenTime):
            return _Echo(f"{value.without_place} {value.place}".strip())
        return _Echo(
            show(value) if isinstance(value, Value) else node.text if not isinstance(value, str) else value
        )
    if isinstance(value, Undecided) and node.text and id(node) not in work.read:  # It was never worked out.
        return _Echo(node.text, _SIGN)
    if not value.unit and node.text:
        if node.text.replace(".", "").isdecimal():
            return _Echo(node.text)
        text = node.text if re.search(r"(?i)[/a-z¼-¾⅐-⅞]", node.text) else re.sub(r"[,_\s]", "", node.text)
        return _Echo(text, _SIGN if "/" in text or (text[-1].isalpha() and text[:2] != "0x") else _ATOM)
    amount = (
        Amount(value.number, value.meanings[0], substance=value.substance)
        if isinstance(value, Undecided)
        else value
    )
    return _Echo(show_written(amount), _ATOM if amount.is_percentage else _SIGN)


def _target(target: Target) -> str:
    if target.steps:
        return " and ".join(step.plural for step in target.steps)
    if target.zone:
        return find_zone(target.zone).label
    return target.notation or target.meanings[0].name()


def _applied(node: Apply, operands: list[_Echo]) -> _Echo:
    match node.name, operands:
        case name, [a, b] if name in _LEVELS:
            return _binary(node, a, b)
        case "^", [a, b]:
            return _Echo(f"{a.within(_ATOM)}^{b.within(_SIGN if b.text[0] == '-' else _ATOM)}", _POWER)
        case "negate", [a]:
            return _Echo(f"-{a.within(_ATOM if a.level != _SIGN else _SIGN)}", _SIGN)
        case "factorial" | "percent", [a]:
            return _Echo(a.within(_ATOM) + ("!" if node.name == "factorial" else "%"))
        case "unit", [a, b]:
            return _Echo(f"{a.within(_ATOM)} {b.text.removeprefix('1 ')}", _SIGN)
        case "in", [a, *targets]:
            return _Echo(f"{a.text} in {' and '.join(target.text for target in targets)}", _IN)
        case "at rate", [a, target, rate, *per]:
            return _Echo(
                f"{a.text} in {target.text} at {' / '.join(each.text for each in (rate, *per))}", _IN
            )
        case "rates of", [a, day]:
            return _Echo(f"{a.text} on {day.text}", _IN)
        case "holidays" | "solve" | "is", [a, *_]:
            return a
        case name, []:
            return _Echo(name)
    listed = ", ".join(operand.text for operand in operands)
    return _Echo({"()": f"({listed})", "[]": f"[{listed}]"}.get(node.name) or f"{node.name}({listed})")


def _binary(node: Apply, a: _Echo, b: _Echo) -> _Echo:
    level = _LEVELS[node.name]
    if node.name == "/" and a.text.isdigit() and b.text.isdigit():
        return _Echo(f"{a.text}/{b.text}", level)
    if level == _BITS and not is_applied(node.operands[0], node.name):
        return _Echo(f"{a.within(level + 1)} {node.name} {b.within(level + 1)}", level)
    if level == _SHARE:  # It works from the right.
        is_unclear = is_applied(node.operands[1], "//", "mod")
        return _Echo(f"{a.within(level + 1)} {node.name} {b.within(_ATOM if is_unclear else level)}", level)
    return _Echo(f"{a.within(level)} {node.name} {b.within(level + 1)}", level)
