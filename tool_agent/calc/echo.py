"""A tree as text, to show how the line was read."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tool_agent.calc.tree import (
    NUMBER,
    Apply,
    Equation,
    Literal,
    Name,
    Node,
    Target,
    fold,
    has_doubtful_power,
    is_applied,
)
from tool_agent.calc.work import Work
from tool_agent.quantities.printing import as_typed, show, show_written
from tool_agent.quantities.values import Amount, Moment, Value, meanings_of
from tool_agent.reading.times import WrittenTime
from tool_agent.reading.zones import find_zone

MAX_LENGTH = 1000

_WITH, _OR, _AND, _COMPARISON, _IN, _RANGE, _BITS, _SUM, _SHARE, _SPAN, _PRODUCT, _SIGN, _POWER, _ATOM = (
    range(14)
)
_LEVELS = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), _COMPARISON),
    **dict.fromkeys(("&", "|", "xor", "<<", ">>"), _BITS),
    **dict.fromkeys(("+", "-"), _SUM),
    **dict.fromkeys(("of", "off"), _SHARE),
    **dict.fromkeys(("to", "on"), _SPAN),
    **dict.fromkeys(("*", "/", "//", "mod", "at"), _PRODUCT),
}
# How tightly each binds, how tightly its operands must, and how it is written.
_FORMS: dict[str, tuple[int, int, Callable[..., str]]] = {
    "not": (_AND, _COMPARISON, "not {}".format),
    "if": (_WITH, _WITH, "if {} then {} else {}".format),
    "..": (_RANGE, _BITS, lambda first, last, step="1": f"{first}..{last}" + f" step {step}" * (step != "1")),
    "each": (
        _WITH,
        _OR,
        lambda value, name, source, test="": f"{value} for {name} in {source}{test and f' if {test}'}",
    ),
    "with": (
        _WITH,
        _OR,
        lambda value, *x: f"{value} with {', '.join(map('{} = {}'.format, x[::2], x[1::2]))}",
    ),
    "at rate": (_IN, _IN, lambda value, target, *rate: f"{value} in {target} at {' / '.join(rate)}"),
    "rates of": (_IN, _IN, "{} on {}".format),
    "how_often": (_SIGN, _SIGN, lambda number, period: f"{number} times a {period.removeprefix('1 ')}"),
    **dict.fromkeys(("unit_price", "how_many"), (_PRODUCT, _SIGN, "{} / {}".format)),
    "column": (_ATOM, _ATOM, "{}.{}".format),
    "own function": (_ATOM, _WITH, lambda name, *arguments: f"{name}({', '.join(arguments)})"),
    "add up": (_ATOM, _ATOM, "total".format),
}


class _Echo(NamedTuple):
    text: str
    level: int = _ATOM

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def echo(tree: Node, work: Work, *, in_full: bool = False) -> str:
    """Writes a tree as text. Call it after the tree is worked out, when each unit and date has its meaning.

    A result names its own unit or place, so a conversion at the end is left out unless it is `in_full`.
    """

    def combine(node: Node, operands: list[_Echo]) -> _Echo:
        if is_applied(node, "unit") and isinstance(one := work.read.get(id(node.operands[1])), Amount):
            unit = meanings_of(one)[0].name()
            return _Echo(
                f"{operands[0].within(_ATOM)} {'' if one.figure == 1 else f'* {one.figure} '}{unit}", _SIGN
            )
        if isinstance(node, Apply):
            made = _applied(node, operands)
            return made if len(made.text) <= MAX_LENGTH else made._replace(text=f"{made.text[:MAX_LENGTH]} …")
        if isinstance(node, Literal) and in_full and has_doubtful_power(node.value):
            return _Echo("({}) {}".format(*_literal(node, work).text.split(" ", 1)), _SIGN)
        if in_full and isinstance(moment := work.read.get(id(node)), Moment):
            return _Echo(str(as_typed(moment)))
        if isinstance(node, Literal):
            if in_full and node.gives == NUMBER and re.fullmatch(r"(?i)[\d.,]+ ?[a-z]+", node.text):
                node = node._replace(text="")  # In digits, 10k has no second reading.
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
    if isinstance(value, WrittenTime):
        return _Echo(f"{value.without_place} {value.place}".strip())
    if not isinstance(value, Amount):
        return _Echo(
            show(value) if isinstance(value, Value) else value if isinstance(value, str) else node.text
        )
    if value.meanings and node.text and id(node) not in work.read:  # It was never worked out.
        return _Echo(node.text, _SIGN)
    if not value.unit and node.text:
        return _number(node.text)
    amount = Amount(value.number, value.meanings[0], substance=value.substance) if value.meanings else value
    return _Echo(show_written(amount), _ATOM if amount.is_percentage else _SIGN)


def _number(written: str) -> _Echo:
    """A plain number as it was typed, without the marks that group its digits."""
    if written.replace(".", "").isdecimal():
        return _Echo(written)
    text = written if re.search(r"(?i)[/a-z¼-¾⅐-⅞]", written) else re.sub(r"[,_\s]", "", written)
    return _Echo(text, _SIGN if "/" in text or (text[-1].isalpha() and text[:2] != "0x") else _ATOM)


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
        case "times_as_many", [a, b]:
            return _Echo(f"({a.within(_SIGN)} / {b.within(_SIGN)})")
        case "holidays" | "solve" | "is" | "past", [a, *_]:
            return a
        case name, _ if name in _FORMS:
            level, inner, spell = _FORMS[name]
            return _Echo(spell(*(each.within(inner) for each in operands)), level)
    listed = ", ".join(operand.text for operand in operands)
    if is_applied(node, "()", "[]"):
        is_list = node.name == "[]" or is_applied(node.operands[0], "each")
        return _Echo(f"[{listed}]" if is_list else f"({listed})")
    return _Echo(f"{node.name}({listed})" if operands else node.name)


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
