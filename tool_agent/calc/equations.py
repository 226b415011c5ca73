"""Equations in one unknown: exactly where they are linear or quadratic, and otherwise by a search."""

from collections import ChainMap
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from tool_agent.calc.roots import find_roots
from tool_agent.calc.tree import Apply, Equation, Mistake, Name, Node, Operand, Several, fold, walk
from tool_agent.calc.work import SEARCHED, Work
from tool_agent.errors import ToolError
from tool_agent.quantities.arithmetic import is_reading
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.reals import HALF, ONE, ZERO, Real, Reals, Unsettled
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount

MAX_DEGREE = 6
MAX_NODES = 80
MAX_UNITS = 4
MAX_SEARCH_WORK = 500_000
_STEPS = [Fraction(n, 10) * Fraction(10) ** p for p in range(-2, 3) for n in (10, 15, 20, 30, 40, 50, 60, 80)]
_POSITIVE = sorted({*_STEPS, *(Fraction(10) ** power for power in (-12, -8, -5, -3, 3, 4, 5, 6, 7, 9, 12))})
_GRID = [*(-x for x in reversed(_POSITIVE)), ZERO, *_POSITIVE]

Polynomial = tuple[Fraction, ...]  # Coefficients, from the constant up.


class _Ratio(NamedTuple):
    top: Polynomial
    bottom: Polynomial = (ONE,)
    is_percentage: bool = False


class _NotPolynomial(Exception):
    pass


def solve(work: Work, equation: Operand) -> Operand:
    assert isinstance(equation, Equation)
    nodes = [node for side in (equation.left, equation.right) for node in walk(side)]
    if len(nodes) > MAX_NODES:
        raise ToolError(f"an equation can have at most {MAX_NODES} parts")
    units: list[Unit] = []
    for node in nodes:
        value = (
            work.around.names[node.name].value
            if isinstance(node, Name) and node.name != equation.unknown
            else node[0]
        )
        units += (
            [value.unit]
            if isinstance(value, Amount) and value.unit.dimension and value.unit not in units
            else []
        )
    unit = _unit_of_unknown(work, equation, units)
    try:
        left, right = (_as_ratio(work, side, equation.unknown) for side in (equation.left, equation.right))
        found = _exact_roots(work.reals, _add(left, _times(right, _Ratio((-ONE,)))).top)
        roots = [work.reals.divide(root, unit.size.factor) for root in found]
    except _NotPolynomial:
        work.notes.append(SEARCHED)
        roots = _search(work, equation, unit)
    # Each is tried in the equation itself, which drops one that would divide by zero.
    solutions = [x for root in roots if _holds(work, equation, x := Amount(root, unit))]
    if not solutions:
        is_proven = not roots and SEARCHED not in work.notes
        raise ToolError(
            "there is no solution among the real numbers" if is_proven else "no solution was found"
        )
    work.remarks += [f"there are {len(solutions)} solutions"] if solutions[1:] else []
    return Several(tuple(solutions)) if solutions[1:] else solutions[0]


def _as_ratio(work: Work, tree: Node, unknown: str) -> _Ratio:
    def has_unknown(node: Node) -> bool:
        return any(isinstance(each, Name) and each.name == unknown for each in walk(node))

    def known(node: Node) -> _Ratio:
        amount = work.amount(work.evaluate(node, work))
        if not isinstance(amount.number, Fraction) or amount.unit.size.pi or is_reading(amount.unit):
            raise _NotPolynomial
        return _Ratio((amount.figure * amount.unit.size.factor,), (ONE,), amount.is_percentage)

    def combine(node: Node, operands: list[_Ratio | None]) -> _Ratio | None:
        if not has_unknown(node):
            return None
        if not isinstance(node, Apply):
            return _Ratio((ZERO, ONE))
        return _apply(
            node.name, [ratio or known(n) for ratio, n in zip(operands, node.operands, strict=True)]
        )

    return fold(tree, combine) or known(tree)


def _apply(name: str, operands: list[_Ratio]) -> _Ratio:
    one, minus = _Ratio((ONE,)), _Ratio((-ONE,))
    match name, operands:
        case "()", [a]:
            return a
        case "negate", [a]:
            return _times(a, minus)._replace(is_percentage=a.is_percentage)
        case "percent", [a]:
            return _times(a, _Ratio((Fraction(1, 100),)))._replace(is_percentage=True)
        case "+" | "-", [a, b]:
            change = _times(b, minus) if name == "-" else b
            if b.is_percentage and not a.is_percentage:
                return _times(a, _add(one, change))
            return _add(a, change)._replace(is_percentage=a.is_percentage)
        case "*" | "of", [a, b]:
            return _times(a, b)
        case "off", [a, b]:
            return _times(_add(one, _times(a, minus)), b)
        case "/", [a, b]:
            return _times(a, _Ratio(b.bottom, b.top))._replace(
                is_percentage=a.is_percentage and not b.is_percentage
            )
        case "^", [a, _Ratio((power,), (divisor,))] if power / divisor in (1, 2):
            return _times(a, a) if power / divisor == 2 else a
    raise _NotPolynomial


def _add(a: _Ratio, b: _Ratio) -> _Ratio:
    if a.bottom == b.bottom:
        return _Ratio(tuple(map(sum, zip_longest(a.top, b.top, fillvalue=ZERO))), a.bottom)  # type: ignore[arg-type]
    bottom = _product(a.bottom, b.bottom)
    return _add(_Ratio(_product(a.top, b.bottom), bottom), _Ratio(_product(b.top, a.bottom), bottom))


def _times(a: _Ratio, b: _Ratio) -> _Ratio:
    return _Ratio(_product(a.top, b.top), _product(a.bottom, b.bottom))


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) + len(b) - 2 > MAX_DEGREE or any(
        max(map(abs, x.as_integer_ratio())) > 10**300 for x in (*a, *b)
    ):
        raise _NotPolynomial
    terms = [ZERO] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            terms[i + j] += x * y
    return tuple(terms)


def _exact_roots(reals: Reals, polynomial: Polynomial) -> list[Real]:
    if any(polynomial[3:]):
        raise _NotPolynomial
    c, b, a = (*polynomial, ZERO, ZERO)[:3]
    if not (a or b or c):
        raise ToolError("every number is a solution")
    if not a:
        return [-c / b] if b else []
    middle, square = -b / (2 * a), (b * b - 4 * a * c) / (4 * a * a)
    if square <= 0:
        return [] if square else [middle]
    reach = reals.power(square, HALF)
    return [reals.subtract(middle, reach), reals.add(middle, reach)]


def _sides(work: Work, equation: Equation, x: Amount, reals: Reals) -> tuple[Fraction, Fraction] | None:
    """Both sides for one value of the unknown, or None where they have no meaning."""
    names = ChainMap({equation.unknown: Quantity("", x)}, work.around.names)  # type: ignore[arg-type]
    trial = Work(work.around._replace(names=names), reals, work.quotes)
    trial.evaluate = work.evaluate
    try:
        sides = [trial.amount(work.evaluate(side, trial)) for side in (equation.left, equation.right)]
        if any(side.is_percentage for side in sides):
            sides = [Amount(trial.number(side)) for side in sides]
        left, right = trial.alike(sides)
    except (Mistake, ToolError, Unsettled):
        return None
    return left.figure, right.figure


def _search(work: Work, equation: Equation, unit: Unit) -> list[Real]:
    spent = 0.0

    def gap(x: Fraction) -> Fraction | None:
        nonlocal spent
        reals = Reals(longest_exact=2000)
        sides = _sides(work, equation, Amount(x, unit), reals)
        spent += reals.work + 100
        if spent > MAX_SEARCH_WORK:
            raise ToolError("this equation is too much work to search. Simplify it")
        if sides is None or max(map(abs, sides)) > 10**300:
            return None
        return sides[0] - sides[1] if not (0 < max(map(abs, sides)) < Fraction(1, 10**300)) else None

    return find_roots(gap, _GRID)


def _unit_of_unknown(work: Work, equation: Equation, units: list[Unit]) -> Unit:
    """The first with which the two sides can be compared: one of the equation's own, or one made of two."""
    if len({term.unit.name for unit in units for term in unit.terms if term.unit.kind == "money"}) > 1:
        raise ToolError("an equation can have only one currency. Convert the others first")
    ones = [Amount(ONE, unit) for unit in units[:MAX_UNITS]]
    made = [
        operate(a, b).unit
        for a in ones
        for b in ones
        for operate in (work.arithmetic.divide, work.arithmetic.multiply)
    ]
    for unit in dict.fromkeys([*units[:MAX_UNITS], PLAIN, *made]) if units else ():
        if any(_sides(work, equation, Amount(x, unit), Reals()) for x in (Fraction(3, 7), Fraction(1001))):
            return unit
    return PLAIN


def _holds(work: Work, equation: Equation, x: Amount) -> bool:
    sides = _sides(work, equation, x, Reals())
    return bool(sides and abs(sides[0] - sides[1]) * 10**20 <= max(*map(abs, sides), abs(x.figure) ** 2, ONE))
