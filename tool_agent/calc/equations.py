"""Equations in one unknown: every real root of a polynomial, and otherwise those that a search finds."""

from collections import ChainMap, Counter
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from tool_agent.calc.products import SCALED
from tool_agent.calc.roots import find_roots
from tool_agent.calc.tree import (
    Apply,
    Equation,
    Literal,
    Mistake,
    Name,
    Node,
    Operand,
    Several,
    fold,
    is_applied,
)
from tool_agent.calc.work import SEARCHED, Work
from tool_agent.errors import ToolError
from tool_agent.quantities import polynomials
from tool_agent.quantities.arithmetic import is_reading
from tool_agent.quantities.polynomials import Polynomial, TooLong
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.reals import ONE, ZERO, Real, Reals, Unsettled
from tool_agent.quantities.units import PLAIN, Unit
from tool_agent.quantities.values import Amount

MAX_NODES = 1000
MAX_UNITS = 4
WORK_AN_EQUATION = 700
MAX_SEARCH_WORK = 500_000
SEARCH_WORK_A_NODE = 8000
_STEPS = [Fraction(n, 10) * Fraction(10) ** p for p in range(-2, 3) for n in (10, 15, 20, 30, 40, 50, 60, 80)]
_POSITIVE = sorted({*_STEPS, *(Fraction(10) ** power for power in (-12, -8, -5, -3, 3, 4, 5, 6, 7, 9, 12))})
_GRID = [*(-x for x in reversed(_POSITIVE)), ZERO, *_POSITIVE]
_NEAR = [Fraction(n, 20) for n in (5, 10, 15, 18, 19, 20, 21, 22, 25, 30, 40, 80)]
# A mark, so that 5% times the unknown, or a weekly price times it, means the same whatever its value.
_UNKNOWN = "unknown"


class _Ratio(NamedTuple):
    top: Polynomial
    bottom: Polynomial = (ONE,)
    is_percentage: bool = False


class _NotPolynomial(Exception):
    pass


class _Parts(dict[str, Quantity]):
    """The values of an equation's parts. One that has none fails only where it is used."""

    def __init__(self) -> None:
        self.failures: dict[str, Mistake] = {}

    def __missing__(self, name: str) -> Quantity:
        raise self.failures.get(name) or KeyError(name)


class _Problem:
    """An equation cut into named parts, so that one that is shared or constant is worked out only once."""

    def __init__(self, work: Work, equation: Equation) -> None:
        self.work, self.unknown, self.constants = work, equation.unknown, _Parts()
        self.parts: dict[str, Node] = {}  # Those that hold the unknown, each after what it uses.
        self.failure: Exception | None = None
        self.nodes, uses = _distinct(equation.left, equation.right)
        made: dict[int, Node] = {}
        varies: set[int] = set()
        for node in self.nodes:
            operands = node.operands if isinstance(node, Apply) else ()
            if (isinstance(node, Name) and node.is_own) or varies.intersection(map(id, operands)):
                varies.add(id(node))
            cut = (
                self._cut(made[id(x)]) if id(node) in varies and id(x) not in varies else made[id(x)]
                for x in operands
            )
            whole = node._replace(operands=tuple(cut)) if isinstance(node, Apply) else node
            made[id(node)] = self._cut(whole, id(node) in varies) if uses[id(node)] > 1 else whole
        self.sides = [made[id(x)] if id(x) in varies else self._cut(made[id(x)]) for x in equation[:2]]

    def _cut(self, node: Node, varies: bool = False) -> Node:
        if not isinstance(node, Apply):
            return node
        name = f"#{len(self.parts) + len(self.constants) + len(self.constants.failures)}"
        if varies:
            self.parts[name] = node
        else:
            self._store(self.constants, name, node, trial := self._trial(self.work.reals))
            self._note(trial)
        return Name(name, node.place, node.gives)

    def _trial(self, reals: Reals, *parts: _Parts) -> Work:
        names = ChainMap(*parts, self.constants, self.work.around.names)  # type: ignore[arg-type]
        return self.work.for_trial(names, reals)

    def _store(self, parts: _Parts, name: str, node: Node, trial: Work) -> None:
        try:
            parts[name] = Quantity("", trial.evaluate(node, trial))  # type: ignore[arg-type]
        except Mistake as mistake:
            parts.failures[name] = mistake

    def at(self, x: Amount, reals: Reals, *, is_noted: bool = False) -> list[Real] | None:
        """Both sides for one value of the unknown, or None where they have no meaning."""
        trial = self._trial(reals, parts := _Parts())
        parts[self.unknown] = Quantity("", x)
        try:
            for name, node in self.parts.items():
                self._store(parts, name, node, trial)
            sides = [trial.amount(trial.evaluate(side, trial)) for side in self.sides]
            if any(side.is_percentage for side in sides):
                sides = [Amount(trial.number(side)) for side in sides]
            numbers = [side.number for side in trial.alike(sides)]
        except (Mistake, ToolError, Unsettled) as failure:
            self.failure = self.failure or failure
            return None
        if is_noted:
            self._note(trial)
        return numbers

    def _note(self, trial: Work) -> None:
        self.work.remarks += trial.remarks
        self.work.notes += trial.notes
        self.work.read |= trial.read

    def holding(self, like: Amount, roots: list[Real]) -> list[Amount]:
        """The roots that satisfy the equation itself. This drops one that would divide by zero."""
        found = []
        for root in roots:
            sides = self.at(like._replace(number=root), reals := Reals(), is_noted=True)
            gap = reals.subtract(*sides) if sides else ONE
            # A root that is not exact is an interval, and zero then lies within the gap.
            found += [Amount(root, like.unit)] * (gap == 0 if isinstance(gap, Fraction) else gap.sign is None)
        return found

    def polynomial(self, like: Amount) -> Polynomial:
        """The left side less the right, as a polynomial in the unknown, with every amount in base units."""
        reals, trial = self.work.reals, self._trial(self.work.reals)
        ratios = {self.unknown: _Ratio((ZERO, _size(like)), (ONE,), like.is_percentage)}

        def combine(node: Node, operands: list[_Ratio]) -> _Ratio:
            if isinstance(node, Apply):
                return _apply(reals, node.name, operands)
            if isinstance(node, Name) and node.name in ratios:
                return ratios[node.name]
            if isinstance(node, Name) and node.is_own:
                raise _NotPolynomial
            if not isinstance(value := trial.evaluate(node, trial), Amount):
                raise _NotPolynomial
            value = trial.amount(value)
            return _Ratio((reals.multiply(value.number, _size(value)),), (ONE,), value.is_percentage)

        for name, node in self.parts.items():
            ratios[name] = fold(node, combine)
        left, right = (fold(side, combine) for side in self.sides)
        return _add(reals, left, _negated(right)).top


def solve(work: Work, equation: Operand, expanded: Equation | None = None) -> Operand:
    """Solves an equation.

    If it reaches its unknown through lines of the sheet, `expanded` has their working in place of their
    names. That only proposes roots. Each is then tried in the equation itself.
    """
    assert isinstance(equation, Equation)
    work.reals.spend(WORK_AN_EQUATION)
    problem = _Problem(work, equation)
    like, units = _like_unknown(problem)
    roots = None
    if not expanded:
        roots = _exact_roots(problem, like, units)
    elif _UNKNOWN in like.marks:
        with suppress(Mistake, ToolError):
            whole = _Problem(work, expanded)
            roots = _exact_roots(whole, like, [*units, *_units_in(whole)]) or None
    is_proven, solutions = roots == [], problem.holding(like, roots or [])
    if not (is_proven or solutions):
        work.notes.append(SEARCHED)
        solutions = problem.holding(like, _search(problem, like))
    if not solutions:
        if problem.failure and not any(problem.at(like._replace(number=x), Reals()) for x in _GRID[::6]):
            raise problem.failure
        raise ToolError(
            "there is no solution among the real numbers" if is_proven else "no solution was found"
        )
    work.remarks += [f"there are {len(solutions)} solutions"] if solutions[1:] else []
    return Several(tuple(solutions)) if solutions[1:] else solutions[0]


def _exact_roots(problem: _Problem, like: Amount, units: list[Unit]) -> list[Real] | None:
    """Every real root, or None if the equation is no polynomial or needs an exchange rate."""
    if len({term.unit.name for unit in units for term in unit.terms if term.unit.kind == "money"}) > 1:
        return None
    with suppress(_NotPolynomial, TooLong):
        if not any(map(problem.work.reals.sign, polynomial := problem.polynomial(like))):
            raise ToolError("every number is a solution")
        return polynomials.real_roots(problem.work.reals, polynomial)
    return None


def _distinct(*trees: Node) -> tuple[list[Node], Counter[int]]:
    """Each node once, after its operands, and how often each is used."""
    nodes: list[Node] = []
    uses: Counter[int] = Counter()
    stack = [(tree, False) for tree in reversed(trees)]
    while stack:
        node, is_done = stack.pop()
        uses[id(node)] += not is_done
        if is_done:
            nodes.append(node)
        elif uses[id(node)] == 1:
            stack += [(node, True), *((x, False) for x in reversed(getattr(node, "operands", ())))]
        if len(uses) > MAX_NODES:
            raise ToolError(f"an equation can have at most {MAX_NODES} parts")
    return nodes, uses


def _size(amount: Amount) -> Fraction:
    if amount.unit.size.pi or is_reading(amount.unit) or SCALED in amount.marks:
        raise _NotPolynomial
    return amount.unit.size.factor


def _apply(reals: Reals, name: str, operands: list[_Ratio]) -> _Ratio:
    one = _Ratio((ONE,))
    match name, operands:
        case "()", [a]:
            return a
        case "negate", [a]:
            return _negated(a)
        case "percent", [a]:
            return _times(reals, a, _Ratio((Fraction(1, 100),)))._replace(is_percentage=True)
        case "+" | "-", [a, b]:
            change = _negated(b) if name == "-" else b
            if b.is_percentage and not a.is_percentage:
                return _times(reals, a, _add(reals, one, change))
            return _add(reals, a, change)._replace(is_percentage=a.is_percentage and b.is_percentage)
        case "*" | "of" | "unit", [a, b]:
            return _times(reals, a, b)
        case "off", [a, b] if a.is_percentage:
            return _times(reals, _add(reals, one, _negated(a)), b)
        case "/", [a, b]:
            ratio = _times(reals, a, _Ratio(b.bottom, b.top))
            return ratio._replace(is_percentage=a.is_percentage and not b.is_percentage)
        case "^" | "pow", [a, _Ratio((Fraction() as n,), (1,))] if (
            n.denominator == 1 and abs(n) <= polynomials.MAX_DEGREE
        ):
            base = a if n > 0 else _Ratio(a.bottom, a.top)
            return reduce(lambda x, y: _times(reals, x, y), [base] * abs(int(n)), one)
    raise _NotPolynomial


def _negated(a: _Ratio) -> _Ratio:
    return a._replace(top=tuple(-x for x in a.top))


def _add(reals: Reals, a: _Ratio, b: _Ratio) -> _Ratio:
    if a.bottom != b.bottom:
        a, b = _times(reals, a, _Ratio(b.bottom, b.bottom)), _times(reals, b, _Ratio(a.bottom, a.bottom))
    return _Ratio(polynomials.add(reals, a.top, b.top), a.bottom)


def _times(reals: Reals, a: _Ratio, b: _Ratio) -> _Ratio:
    return _Ratio(polynomials.multiply(reals, a.top, b.top), polynomials.multiply(reals, a.bottom, b.bottom))


def _search(problem: _Problem, like: Amount) -> list[Real]:
    left = MAX_SEARCH_WORK + SEARCH_WORK_A_NODE * float(len(problem.nodes))

    def gap(x: Fraction) -> Fraction | None:
        nonlocal left
        sides = problem.at(like._replace(number=x), reals := Reals(longest_exact=2000))
        if (left := left - reals.work - 100) < 0:
            raise ToolError("this equation is too much work to search. Simplify it")
        figures = [Amount(side).figure for side in sides or ()]
        size = max(map(abs, figures), default=None)
        is_ordinary = size is not None and (not size or Fraction(1, 10**300) <= size <= 10**300)
        return figures[0] - figures[1] if is_ordinary else None

    near = like.figure.limit_denominator(10**12)
    return find_roots(gap, sorted({*_GRID, *(near * step for step in _NEAR)}) if near else _GRID)


def _units_in(problem: _Problem) -> list[Unit]:
    """The units of the equation's amounts and of the names that it uses."""
    names = problem.work.around.names
    values = (
        names[x.name].value if isinstance(x, Name) else x.value
        for x in problem.nodes
        if isinstance(x, Literal) or (isinstance(x, Name) and x.name != problem.unknown and x.name in names)
    )
    return list(dict.fromkeys(x.unit for x in values if isinstance(x, Amount) and x.unit.dimension))


def _like_unknown(problem: _Problem) -> tuple[Amount, list[Unit]]:
    """Returns an amount in the unit that the unknown must have, and the equation's units.

    It tries the unit that the name already has, then each of the equation's units, then products and
    quotients of two. The first that lets the two sides be compared is taken.
    """
    work, names = problem.work, problem.work.around.names
    units = _units_in(problem)
    if problem.unknown in names and isinstance(own := names[problem.unknown].value, Amount):
        like = Amount(own.number, own.unit, marks=(*own.marks, _UNKNOWN))
        sides = problem.at(like, Reals())
        # A line such as £100 + 5% * years reads a marked number differently. If that changes either side,
        # the mark is left off, so that the sheet's lines keep the meaning that they have now.
        if any(is_applied(node, "through the sheet") for node in problem.nodes) and not own.unit:
            as_they_stand = problem.at(own, Reals())
            if as_they_stand and as_they_stand != sides:
                like, sides = own, as_they_stand
        if sides:
            return like, [*units, like.unit]
    ones = [Amount(ONE, unit) for unit in units[:MAX_UNITS]]
    operations = work.arithmetic.divide, work.arithmetic.multiply
    made = [operate(a, b).unit for a in ones for b in ones for operate in operations]
    for unit in dict.fromkeys([*units[:MAX_UNITS], PLAIN, *made]) if units else ():
        if any(
            problem.at(Amount(x, unit, marks=(_UNKNOWN,)), Reals()) for x in (Fraction(3, 7), Fraction(1001))
        ):
            return Amount(ZERO, unit, marks=(_UNKNOWN,)), units
    return Amount(ZERO, marks=(_UNKNOWN,)), units
