"""Works out the value of a tree."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from tool_agent.calc import exchange, itemwise, logic, own_functions, timekeeping, totals, what_ifs
from tool_agent.calc.expected_units import expected
from tool_agent.calc.function_row import MANY
from tool_agent.calc.functions import CONSTANTS, OPERATORS, functions
from tool_agent.calc.operators import Growth
from tool_agent.calc.products import check_price, check_times, multiply
from tool_agent.calc.second_readings import as_added
from tool_agent.calc.tree import (
    Apply,
    Holiday,
    Literal,
    Mistake,
    Name,
    Node,
    Operand,
    Refused,
    Several,
    Target,
    is_applied,
    opened,
    walk,
)
from tool_agent.calc.work import Work, describe
from tool_agent.errors import Mismatch, ToolError
from tool_agent.quantities.calendar import OUT_OF_RANGE
from tool_agent.quantities.reals import Unsettled
from tool_agent.quantities.values import Amount, Clock, Day, Items, Moment, Value, meanings_of
from tool_agent.reading.dates import notes_on_order
from tool_agent.reading.times import WrittenTime

MAX_STEPS, MAX_STEP_BITS = 30, 2000


def answers(tree: Node, work: Work) -> list[Value]:
    """Works out a line's value or values, each with certain digits and in the unit to show."""
    work.evaluate, work.finish = evaluate, final
    result = evaluate(tree, work)
    work.steps = [settled for step in work.steps if step is not result and (settled := _step(step))]
    try:
        values = result.values if isinstance(result, Several) else (result,)
        work.also = [each._replace(value=final(work, each.value, None)) for each in work.also]
        return [final(work, value, tree) for value in values]
    except ToolError as error:
        raise Mistake(error, tree.place) from None


def evaluate(tree: Node, work: Work) -> Operand:
    """Works out a tree. It follows left operands in a loop, as a long sum is too deep for recursion."""
    if (
        type(tree) is Literal
        and type(number := tree.value) is Amount
        and not number.unit.terms
        and len(tree.text) < 40
    ):
        work.read[id(tree)] = number
        return number
    node, above = tree, []
    while isinstance(node, Apply) and node.operands and node.name not in _FORMS:
        above.append(node)
        node = node.operands[0]
    try:
        value = _value(work, node, [])
        for node in reversed(above):
            value = _value(work, node, [value, *[evaluate(each, work) for each in node.operands[1:]]])
            if len(work.steps) < MAX_STEPS and node.name not in ("()", "is", "negate"):
                work.steps.append(value)
    except ToolError as error:
        raise Mistake(error, max(node.place, 0)) from None
    except Unsettled as doubt:
        doubt.place = max(node.place, 0) if doubt.place < 0 else doubt.place
        raise
    except OverflowError:
        raise Mistake(OUT_OF_RANGE, node.place) from None
    return value


def _value(work: Work, node: Node, operands: list[Operand]) -> Operand:
    if not isinstance(node, Apply):
        return _leaf(work, node)
    if node.name in _FORMS:
        return _FORMS[node.name](work, *node.operands)
    if Items in map(type, operands) and not _takes_lists(node.name):
        return itemwise.each(work, partial(_value, work, node), operands)
    match node.name, operands:
        case "log", [_]:
            raise ToolError("log needs a base. Write ln(x), log10(x) or log(x, base)")
        case "+" | "-", [Amount() as whole, Amount() as share]:
            operands = [whole, as_added(node.operands[1], share, whole)]
        case "to", [start, end]:
            span = timekeeping.span(work, start, end)
            timekeeping.check_year_of_start(node, span)
            return span
        case "/", [_, ways] if is_applied(node.operands[0], "tip", "tax"):
            total = work.also.pop()
            work.give_too(f"each, {total.label}", multiply(work, total.value, ways, divide=True))
    if node.name in ("*", "/") and (name := _name_of_number(node, operands)):
        return multiply(work, *operands, divide=node.name == "/", name=name)
    if node.name in OPERATORS:
        return OPERATORS[node.name](work, *operands)
    if node.name in CONSTANTS:
        from tool_agent.calc.maths import CONSTANTS as VALUES

        return Amount(VALUES[node.name](work.reals))
    return functions()[node.name].compute(work, *operands)


def _name_of_number(node: Apply, values: list[Operand]) -> str:
    """The name of the operand that is a plain number, if it has one."""
    for operand, value in zip(node.operands, values, strict=False):
        if type(operand) is Name and isinstance(value, Amount) and not value.unit.terms:
            return operand.name
    return ""


def _leaf(work: Work, node: Literal | Name | Refused) -> Operand:
    if isinstance(node, Refused):
        raise ToolError(node.cause)
    if isinstance(node, Name):
        try:
            return work.around.names[node.name].value
        except KeyError:
            raise Mismatch(f"{node.name!r} has no value here") from None
    work.read[id(node)] = value = _literal(work, node.value)
    if not isinstance(value, Amount):
        work.notes += notes_on_order(node.text or getattr(node.value, "written", ""))
    return timekeeping.latest(work, value) if work.is_past else value


def _takes_lists(name: str) -> bool:
    is_function = name not in OPERATORS and name not in ("item", "plot", "weighted_mean")
    return (
        functions()[name].arguments == MANY
        if is_function
        else name in ("()", "[]", "..", "item", "plot", "weighted_mean")
    )


def _literal(work: Work, value: Operand | WrittenTime) -> Operand:
    """The value of a literal. Lists of a unit's meanings are copied, since working out narrows them."""
    if isinstance(value, Amount) and isinstance(value.number, Fraction):
        work.reals.spend_on(value.number, weight=1 / 6)
    if isinstance(value, Amount) and value.meanings:
        return Amount(value.number, value.unit, substance=value.substance, meanings=list(value.meanings))
    if isinstance(value, Target):
        return Target(list(value.meanings), *value[1:])
    if isinstance(value, Holiday):
        from tool_agent.calc.days import find_holiday

        return find_holiday(work, value)
    return timekeeping.resolve(work, value) if isinstance(value, WrittenTime) else value


def _with_holidays(work: Work, tree: Node, region: Node) -> Operand:
    code = str(evaluate(region, work))
    if work.holidays != code and (work.holidays is not None or "calendar" in vars(work)):
        raise Mismatch("a line can use only one country's holidays, or ignore them all")
    work.holidays = code
    return evaluate(tree, work)


# These are given their operands as trees, since they decide how those are worked out.
_FORMS: dict[str, Callable[..., Operand]] = {
    "holidays": _with_holidays,
    "past": timekeeping.in_the_past,
    "rates of": exchange.on_day,
    "at rate": exchange.at_rate,
    "if": logic.choose,
    "and": partial(logic.join, False),
    "or": partial(logic.join, True),
    "each": itemwise.comprehension,
    "own function": own_functions.call,
    "with": what_ifs.what_if,
    "solve": what_ifs.solve,
    "through the sheet": what_ifs.through_sheet,
    "add up": totals.add_up,
}


def _step(value: Operand) -> Value | None:
    """An intermediate value for the figure check, or None if it is vast or its digits are not certain."""
    if not isinstance(value, Amount):
        return value if isinstance(value, Day | Moment | Clock) else None
    if max(part.bit_length() for part in value.figure.as_integer_ratio()) > MAX_STEP_BITS:
        return None
    is_certain = isinstance(value.number, Fraction) or value.number.sign is not None
    return Amount(value.number, meanings_of(value)[0], value.is_rough) if is_certain else None


def _final_items(work: Work, items: Items, tree: Node | None) -> Items:
    """Makes a list ready to show. Items that share a unit all take the one that suits the first."""
    first = items.values[0] if items.values else None
    shown = final(work, first, tree) if first else None
    finals = [final(work, each, None) for each in items.values]
    if isinstance(first, Amount) and isinstance(shown, Amount) and shown.unit != first.unit:
        rescale = work.arithmetic.rescale
        finals = [
            rescale(x, shown.unit) if isinstance(x, Amount) and x.unit == first.unit else x for x in finals
        ]
    return Items(tuple(finals))


def _names_its_unit(tree: Node) -> bool:
    """Whether its last step settles the unit of the result, as a conversion or a rounding does."""
    while is_applied(tree, "()", "holidays", "rates of"):
        tree = tree.operands[0]
    return is_applied(tree, "in", "at rate", "with", "round", "nearest", "floor", "ceil")


def final(work: Work, value: Operand, tree: Node | None) -> Value:
    """Makes a value ready to show. Given the tree that it came from, it takes the unit that people expect."""
    if not isinstance(value, Value):
        raise ToolError(f"{describe(value)} cannot stand here")
    if isinstance(value, Items):
        return _final_items(work, value, tree)
    if isinstance(value, Moment):
        return Moment(value.at, value.place)
    if not isinstance(value, Amount):
        return Day(value.date) if isinstance(value, Day) else value
    amount = Amount(value.number) if isinstance(value, Growth) else work.amount(value)
    check_price(amount)
    if amount.unit and tree and not _names_its_unit(tree):
        amount = _in_expected_unit(work, amount, tree)
    number = work.reals.settled(amount.number)
    is_rough = amount.is_rough or (work.reals.assumed_zero and isinstance(number, Fraction))
    is_as_it_was = number is amount.number and is_rough == amount.is_rough
    return amount if is_as_it_was else amount._replace(number=number, is_rough=is_rough)


def _in_expected_unit(work: Work, amount: Amount, tree: Node) -> Amount:
    names = work.around.names
    used = [
        names[x.name].value for x in walk(tree) if isinstance(x, Name) and not x.is_own and x.name in names
    ]
    values = (*work.read.values(), *opened(used)[:MAX_STEPS])
    written = [meanings_of(x)[0] for x in values if isinstance(x, Amount)]
    work.notes += (term.unit.note for term in amount.unit.terms if "assumed" in term.unit.note)
    check_times(amount.unit, written)
    return expected(work, amount, written)
