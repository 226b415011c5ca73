"""Calls the functions that a user has defined."""

import sys
from functools import partial

from tool_agent.calc import itemwise, logic
from tool_agent.calc.lines import read_line
from tool_agent.calc.tree import Mistake, Node, Operand, kind_of
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Mismatch, ToolError
from tool_agent.plurals import count
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.values import Amount, Formula, Items, Value

MAX_DEPTH = 250
WORK_A_CALL, WORK_A_READING = 40, 400
_FRAMES_A_CALL = 30  # Of Python's, which allows only 1,000 unless it is told otherwise.


def call(work: Work, function: Node, *arguments: Node) -> Operand:
    formula = work.evaluate(function, work)
    assert isinstance(formula, Formula)
    if len(arguments) != len(formula.parameters):
        wanted = count(len(formula.parameters), "argument")
        raise ToolError(f"{formula.name} takes {wanted}, not {len(arguments)}")
    values = [work.evaluate(argument, work) for argument in arguments]
    try:
        return _called_once(work, formula, values)
    except Mistake as mistake:
        if mistake.cause in (logic.LIST_AS_CONDITION, logic.LIST_BESIDE_VALUE) and Items in map(type, values):
            return itemwise.each(work, partial(_called, work, formula), values)
        lead = "" if work.around.depth else f"in {formula.name}, "  # Its place is in another line.
        raise (Mismatch if mistake.is_mismatch else ToolError)(lead + mistake.cause) from None
    except RecursionError:
        raise ToolError("its calls are nested too deeply") from None


def _called_once(work: Work, formula: Formula, values: list[Operand]) -> Operand:
    """Within one outermost call, the same plain numbers are worked out once, so that fib(90) is quick."""
    if not work.around.depth:
        work.recalled = {}
    numbers = [x.number for x in values if type(x) is Amount and x.is_exact and not (x.unit or x.marks)]
    if len(numbers) < len(values):
        return _called(work, formula, values)
    key = (id(formula), *numbers)
    if key not in work.recalled:
        work.recalled[key] = _called(work, formula, values)
    return work.recalled[key]


def _called(work: Work, formula: Formula, values: list[Operand]) -> Operand:
    """Works out a function's body with the parameters as names.

    It is parsed once for each kind of argument.
    """
    if work.around.depth >= MAX_DEPTH:
        raise ToolError(f"calls are nested over {MAX_DEPTH} deep. The function may never stop calling itself")
    if not work.around.depth:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MAX_DEPTH * _FRAMES_A_CALL))
    names = {**(formula.captured or {}), formula.name: Quantity(formula.name, formula)}
    for parameter, value in zip(formula.parameters, values, strict=True):
        if not isinstance(value, Value):
            raise Mismatch(f"{describe(value)} cannot be given to a function")
        names[parameter] = Quantity(parameter, value)
    kinds = tuple(map(kind_of, values))
    key = (formula, tuple(kind_of(each.value) for each in names.values()))
    work.reals.spend(WORK_A_CALL + len(formula.body) / 2)
    with work.having(names, depth=1):
        if (line := work.bodies.get(key)) is None:
            work.reals.spend(WORK_A_READING)
            own = dict(zip(formula.parameters, kinds, strict=True))
            line = work.bodies[key] = read_line(formula.body, work.around, own=own)
        if line.trees[1:]:
            return work.answer(line, work.around, work).value
        return work.evaluate(line.trees[0], work)
