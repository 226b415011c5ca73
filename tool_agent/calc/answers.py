"""The answer to one line. Its readings are worked out, and they have to agree."""

from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from tool_agent.calc.conversion import convert
from tool_agent.calc.echo import echo
from tool_agent.calc.evaluate import answers, final
from tool_agent.calc.lines import WHOLE_LINE, Line, Parsed
from tool_agent.calc.totals import only_adds
from tool_agent.calc.tree import (
    Equation,
    Literal,
    Mistake,
    Name,
    Node,
    Refused,
    Target,
    is_applied,
    walk,
    without_name,
)
from tool_agent.calc.work import Surroundings, Work
from tool_agent.errors import Ambiguous
from tool_agent.quantities.printing import equals, show_written
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.reals import ZERO_PLACES, Reals
from tool_agent.quantities.sheet import Role, SheetLine, addends
from tool_agent.quantities.values import Amount, Day, Formula, Items, Moment, Value
from tool_agent.reading.regions import Region
from tool_agent.reading.units.measures import at_home

MAX_SHOWN = 4  # Of the readings of a line.


class Answer(NamedTuple):
    """A line worked out: how it was read, its value or values, and the work with its notes.

    `lines` are what it adds to the sheet, and the lines that it revises.
    """

    name: str
    reading: str
    quantities: list[Quantity]
    work: Work
    role: Role = "item"
    lines: tuple[SheetLine, ...] = ()
    parsed: Parsed | None = None


def answer_to_line(line: Line, around: Surroundings, reals: Reals, number: int = 0) -> Answer:
    """Works a line out. `number` is its number in a worksheet.

    A price in pounds shows that the line's gallons and pints are British, so it is then worked out again.
    """
    answer = _agreed(line, around, reals, number)
    region = around.region.beside(answer.quantities[-1:], around.names.get)
    if region is around.region:
        return answer
    for name in answer.quantities[-1].uses:
        if name in around.names and _is_in_assumed_measure(around.names[name], region):
            raise Ambiguous(
                f"{name!r} is in US measures, which were assumed, but this price is in pounds. "
                "Give it again with US or UK before its unit."
            )
    return _agreed(line.in_region(region), around._replace(region=region), reals, number)


def quantity_of(line: Line, around: Surroundings, outer: Work) -> Quantity:
    """Works out a line on behalf of another, which takes over its notes and exchange rates."""
    answer = answer_to_line(line, around, outer.reals)
    outer.notes += (note for note in answer.work.notes if note not in outer.notes)
    outer.quotes.update(answer.work.quotes)
    return answer.quantities[-1]


def _is_in_assumed_measure(named: Quantity, region: Region) -> bool:
    """Whether a name's gallons or pints would have been read differently in this region."""
    units = [value.unit for value in (named.value, *named.inputs) if isinstance(value, Amount)]
    differs = [at_home([unit], region) != [unit] for unit in units]
    return any(differs[:1]) and any(differs[1:])


def _agreed(line: Line, around: Surroundings, reals: Reals, number: int) -> Answer:
    """The answer of the likeliest readings that make sense. If they differ, the line is refused."""
    mismatches: list[Mistake] = []
    for trees in line.readings():
        outcomes: list[tuple[Node, Work, Answer | Mistake]] = []
        for tree in trees:
            reals.assumed_zero, work = False, Work(around, reals)
            try:
                outcomes.append((tree, work, answer_to_tree(tree, work, number)))
            except Mistake as mistake:
                mismatches += [mistake] * mistake.is_mismatch
                outcomes += [(tree, work, mistake)] * (not mistake.is_mismatch)
        if outcomes:
            return _only(outcomes)
    raise mismatches[0]


def _only(outcomes: list[tuple[Node, Work, Answer | Mistake]]) -> Answer:
    first = outcomes[0][2]
    distinct = outcomes[:1]
    for each in outcomes[1:]:
        distinct += [] if any(_agree(each[2], other) for _, _, other in distinct) else [each]
    if not distinct[1:] and isinstance(first, Answer):
        # Readings with the same result may still differ in what they give beside it.
        beside = [[each.value for each in work.also] for _, work, _ in outcomes]
        first.work.also = first.work.also if beside.count(beside[0]) == len(beside) else []
        return first
    mistakes = [(isinstance(tree, Refused), each) for tree, _, each in distinct if isinstance(each, Mistake)]
    if mistakes and (mistakes[0][0] or not distinct[1:]):
        raise mistakes[0][1]
    forms = [
        f"  {echo(without_name(tree), work, in_full=True)} "
        + (f"is refused: {each.cause}" if isinstance(each, Mistake) else equals(each.quantities[-1].value))
        for tree, work, each in distinct[:MAX_SHOWN]
    ]
    count = "two" if len(distinct) == 2 else "several"
    raise Mistake("\n".join([f"This has {count} readings. Type the one you mean:", *forms]), WHOLE_LINE)


def _agree(one: Answer | Mistake, other: Answer | Mistake) -> bool:
    """Whether two readings give the same result. Two refusals count as the same."""
    if not (isinstance(one, Answer) and isinstance(other, Answer)):
        return type(one) is type(other)
    pairs = list(zip_longest(one.quantities, other.quantities))
    return one.name == other.name and all(a and b and _is_same(one.work, a.value, b.value) for a, b in pairs)


def _is_same(work: Work, a: Value, b: Value) -> bool:
    if isinstance(a, Items) and isinstance(b, Items) and len(a.values) == len(b.values):
        return all(_is_same(work, *pair) for pair in zip(a.values, b.values, strict=True))
    if not (isinstance(a, Amount) and isinstance(b, Amount)) or (a.unit != b.unit and a.unit.has("money")):
        return a == b
    if a.unit.dimension != b.unit.dimension or a.unit.is_difference != b.unit.is_difference:
        return False
    return abs(a.figure - work.arithmetic.convert(b, a.unit).figure) * 10**25 <= abs(a.figure)


def answer_to_tree(tree: Node, work: Work, number: int = 0) -> Answer:
    name, whole, work.answer = "", tree, quantity_of
    if is_applied(tree, "function"):
        return _defined(tree.operands[0], tree.operands[1], work)
    if is_applied(tree, "define", "labelled", "set"):
        name, tree = str(tree.operands[0][0]), tree.operands[1]
    values = answers(tree, work)
    if name and values[1:]:
        raise Mistake(f"a name can have only one value, and this line has {len(values)}", 0)
    if work.reals.assumed_zero:
        work.remarks.append(f"numbers that agree to {ZERO_PLACES} places were taken as equal")
    reading = echo(tree, work)
    if is_applied(tree, "add up"):
        name, (inputs, uses) = name or "total", _sources_of_total(work)
    else:
        inputs, uses = _sources(tree, work)
    role = _role_of(whole, values[-1], uses)
    steps = tuple(step for step in work.steps if isinstance(step, Value))
    about = {"line": str(number)} if number else {}
    own = work.about if is_applied(tree, "payment") else {}  # A further step may change what it is.
    equation = tree.operands[0][0] if is_applied(tree, "solve") else None
    label = name or (equation.unknown if isinstance(equation, Equation) else reading)
    names = [()] * (len(values) - 1) + [(name, LAST) if name else (LAST,)]
    quantities = [
        Quantity(label, value, about | own | _place_of(value), inputs, uses, called, steps)
        for value, called in zip(values, names, strict=True)
    ]
    work.also = [each._replace(of={**about, **each.of}, inputs=inputs, uses=uses) for each in work.also]
    return Answer(name, reading, quantities, work, role)


def answer_to_conversion(given: Amount, target: Target, work: Work) -> Answer:
    """Converts one amount for a tool, without the cost of evaluating and echoing a tree."""
    result, written = final(work, convert(work, given, target), None), _plain(given)
    assert isinstance(written, Amount)
    reading = show_written(written)
    return Answer("", reading, [Quantity(reading, result, {}, (written,), (), (LAST,))], work)


def _role_of(tree: Node, value: Value, uses: tuple[str, ...]) -> Role:
    """What the line is to a later `total`."""
    if is_applied(without_name(tree), "add up"):
        return "total"
    if is_applied(tree, "define", "set"):
        return "input"
    if is_applied(tree, "labelled"):
        tree = tree.operands[1]
    elif isinstance(tree, Name) or is_applied(tree, "with", "solve") or "total" in uses:
        return "aside"  # It only asks about the sheet, as `hotel` or `total / 3` does.
    elif not isinstance(value, Amount):
        return "aside"
    return "subtotal" if uses and only_adds(tree) else "item"


def _sources_of_total(work: Work) -> tuple[tuple[Value, ...], tuple[str, ...]]:
    """The values written in the unnamed lines that a total adds, and the names of the others."""
    lines = work.around.lines
    added = [quantity for at in addends(lines, len(lines)) if (quantity := lines[at].quantity)]
    inputs = tuple(value for each in added if each.names[0] == LAST for value in each.inputs)
    return inputs, tuple(each.names[0] for each in added if each.names[0] != LAST)


def _defined(signature: Node, body: Node, work: Work) -> Answer:
    """The answer to a line that defines a function.

    The function keeps the values that its body uses, so a later line of the same name does not change it.
    """
    formula = signature[0]
    assert isinstance(formula, Formula)
    inputs, uses = _sources(body, work)
    value = replace(formula, captured={name: work.around.names[name] for name in uses})
    quantity = Quantity(formula.name, value, {}, inputs, uses, (formula.name,))
    return Answer(f"{formula.name}({', '.join(formula.parameters)})", formula.body, [quantity], work, "input")


def _place_of(value: Value) -> dict[str, str]:
    return {"place": value.place} if isinstance(value, Moment) else {}


def _sources(tree: Node, work: Work) -> tuple[tuple[Value, ...], tuple[str, ...]]:
    """The values that the line wrote out, and the names that it used.

    Constants that come from a wording's meaning are left out.
    """
    nodes = walk(tree)
    for node in nodes:
        if isinstance(node, Literal) and isinstance(node.value, Equation):
            nodes += [*walk(node.value.left), *walk(node.value.right)]
            nodes += [Name(node.value.unknown, 0)] * (node.value.unknown in work.around.names)
    written = [work.read.get(id(n), n.value) for n in nodes if isinstance(n, Literal) and n.place >= 0]
    inputs = [_plain(value) for value in written if isinstance(value, Value)]
    uses = dict.fromkeys(node.name for node in nodes if isinstance(node, Name) and not node.is_own)
    distinct = {(x.figure.as_integer_ratio(), x.unit.key) if isinstance(x, Amount) else x: x for x in inputs}
    return tuple(distinct.values()), tuple(uses)


def _plain(value: Value) -> Value:
    if isinstance(value, Amount) and value.meanings:
        return Amount(value.number, value.meanings[0])
    return Day(value.date) if isinstance(value, Day) else value
