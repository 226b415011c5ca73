"""A worksheet: lines, the names that they give, and their values."""

from collections import ChainMap
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from tool_agent.calc.echo import echo
from tool_agent.calc.evaluate import answers
from tool_agent.calc.lines import WHOLE_LINE, Line, check_length, read_line
from tool_agent.calc.slots import TIMES
from tool_agent.calc.timekeeping import day_of
from tool_agent.calc.tree import (
    Equation,
    Literal,
    Mistake,
    Name,
    Node,
    Refused,
    is_applied,
    walk,
)
from tool_agent.calc.work import SEARCHED, Surroundings, Work
from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.printing import equals
from tool_agent.quantities.quantity import LAST, Quantity
from tool_agent.quantities.reals import PRECISIONS, ZERO_PLACES, Reals, Unsettled
from tool_agent.quantities.values import Amount, Day, Moment, Value
from tool_agent.reading.amounts import Undecided
from tool_agent.reading.dates import read_date
from tool_agent.reading.regions import Region
from tool_agent.reading.spelling import tidy
from tool_agent.reading.times import WrittenTime, without_time
from tool_agent.reading.units.measures import at_home

MAX_LINES = 200
MAX_SEARCHES = 40
MAX_SHOWN = 4  # Of the readings of a line.
UNSETTLED = "The digits cannot be made certain. Simplify it, or use less extreme numbers."


class Answer(NamedTuple):
    """A line worked out: how it was read, its value or values, and the work with its notes."""

    name: str
    reading: str
    quantities: list[Quantity]
    work: Work


def work_out(text: str, around: Surroundings, *, advises: bool = True) -> list[Answer]:
    """Each line that is not blank, at rising precision until every digit is certain.

    If it `advises`, a line that cannot be read is offered the nearest example.
    """
    check_length(text)
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.partition("#")[0].strip()]
    if len(lines) > MAX_LINES:
        raise ToolError(f"A worksheet can have at most {MAX_LINES} lines.")
    return _settled(lines, around, advises)


def _settled(lines: list[tuple[int, str]], around: Surroundings, advises: bool) -> list[Answer]:
    reals, is_sheet = Reals(), len(lines) > 1
    for reals.bits in PRECISIONS:
        given: dict[str, Quantity] = {}
        here = around._replace(names=ChainMap(given, around.names))  # type: ignore[arg-type]
        done: list[Answer] = []
        try:
            for number, written in lines or [(1, "")]:
                done.append(_answer(written, here, reals, number if is_sheet else 0, advises))
                given |= dict.fromkeys(done[-1].quantities[-1].names, done[-1].quantities[-1])
                if sum(SEARCHED in answer.work.notes for answer in done) > MAX_SEARCHES:
                    raise ToolError(
                        f"A worksheet can have at most {MAX_SEARCHES} equations that need a search."
                    )
        except Unsettled:
            continue
        return done
    raise ToolError(UNSETTLED)


def value_of(text: str, around: Surroundings) -> Value:
    """Of one line. Words that are not of the language raise Unknown, with no advice."""
    return _settled([(1, text)], around, advises=False)[0].quantities[-1].value


def answer_to(tree: Node, around: Surroundings) -> Answer:
    """For a tree with no line to point into."""
    for bits in PRECISIONS:
        try:
            return _worked(tree, Work(around, Reals(bits=bits)), 0)
        except Mistake as mistake:
            raise ToolError(f"{mistake.cause[0].upper()}{mistake.cause[1:].removesuffix('.')}.") from None
        except Unsettled:
            continue
    raise ToolError(UNSETTLED)


def read_day(text: str, around: Surroundings, *, past: bool = False) -> date:
    """The day that a tool's parameter or a command's words name, however the language can say it."""
    words = without_time(tidy(text))
    try:
        return read_date(words, around.today, past=past)
    except Unknown as unread:
        try:
            trees = read_line(words, around).trees
        except Unknown:
            raise unread from None
        value = value_of(words, around) if any(tree.gives in TIMES for tree in trees) else None
        if not isinstance(value, Day | Moment):
            raise unread from None
    tree = trees[0]
    written = tree.value.date if isinstance(tree, Literal) and isinstance(tree.value, WrittenTime) else ""
    return read_date(written, around.today, past=past) if written else day_of(value)


def explain(failure: Unknown, written: str, lead: str = "") -> Unknown:
    from tool_agent.calc.examples import nearest

    return Unknown(f"{lead}{failure}{nearest(written)}")


def _answer(written: str, around: Surroundings, reals: Reals, number: int, advises: bool) -> Answer:
    """Worked out again if its prices show that its gallon is not the region's."""
    lead = f"Line {number}: " if number else ""
    try:
        line = read_line(written, around)
    except Unknown as failure:
        raise (explain(failure, written, lead) if advises else failure) from None
    try:
        answer = _agreed(line, around, reals, number)
    except Mistake as mistake:
        raise ToolError(lead + line.located(mistake)) from None
    except Unsettled as doubt:
        if reals.bits < PRECISIONS[-1]:
            raise
        place = line.trees[0].place if doubt.place < 0 else doubt.place
        raise ToolError(lead + line.located(Mistake(UNSETTLED, place))) from None
    region = around.region.beside(answer.quantities[-1:], around.names.get)
    if region is around.region:
        return answer
    for name in answer.quantities[-1].uses:
        if _is_in_assumed_measure(around.names[name], region):
            raise Ambiguous(
                f"{lead}{name!r} is in US measures, which were assumed, but this price is in pounds. "
                "Give it again with US or UK before its unit."
            )
    return _answer(written, around._replace(region=region), reals, number, advises)


def _is_in_assumed_measure(named: Quantity, region: Region) -> bool:
    """Whether its gallon or pint would have been another in this region. A later line cannot change it."""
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
                outcomes.append((tree, work, _worked(tree, work, number)))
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
        return first
    mistakes = [(isinstance(tree, Refused), each) for tree, _, each in distinct if isinstance(each, Mistake)]
    if mistakes and (mistakes[0][0] or not distinct[1:]):
        raise mistakes[0][1]
    forms = [
        f"  {echo(tree, work, in_full=True)} "
        + (f"is refused: {each.cause}" if isinstance(each, Mistake) else equals(each.quantities[-1].value))
        for tree, work, each in distinct[:MAX_SHOWN]
    ]
    count = "two" if len(distinct) == 2 else "several"
    raise Mistake("\n".join([f"This has {count} readings. Type the one you mean:", *forms]), WHOLE_LINE)


def _agree(one: Answer | Mistake, other: Answer | Mistake) -> bool:
    """Readings that are both refused leave nothing to choose between."""
    if not (isinstance(one, Answer) and isinstance(other, Answer)):
        return type(one) is type(other)
    pairs = list(zip_longest(one.quantities, other.quantities))
    return one.name == other.name and all(a and b and _is_same(one.work, a.value, b.value) for a, b in pairs)


def _is_same(work: Work, a: Value, b: Value) -> bool:
    if not (isinstance(a, Amount) and isinstance(b, Amount)) or (a.unit != b.unit and a.unit.has("money")):
        return a == b
    if a.unit.dimension != b.unit.dimension or a.unit.is_difference != b.unit.is_difference:
        return False
    return abs(a.figure - work.arithmetic.convert(b, a.unit).figure) * 10**25 <= abs(a.figure)


def _worked(tree: Node, work: Work, number: int) -> Answer:
    name = ""
    if is_applied(tree, "define"):
        name, tree = str(tree.operands[0][0]), tree.operands[1]
    values = answers(tree, work)
    if name and values[1:]:
        raise Mistake(f"a name can have only one value, and this line has {len(values)}", 0)
    if work.reals.assumed_zero:
        work.remarks.append(f"numbers that agree to {ZERO_PLACES} places were taken as equal")
    reading = echo(tree, work)
    inputs, uses = _sources(tree, work)
    steps = tuple(step for step in work.steps if isinstance(step, Value))
    about = {"line": str(number)} if number else {}
    names = [()] * (len(values) - 1) + [(name, LAST) if name else (LAST,)]
    quantities = [
        Quantity(name or reading, value, about | _place_of(value), inputs, uses, called, steps)
        for value, called in zip(values, names, strict=True)
    ]
    work.also = [each._replace(of={**about, **each.of}, inputs=inputs, uses=uses) for each in work.also]
    return Answer(name, reading, quantities, work)


def _place_of(value: Value) -> dict[str, str]:
    return {"place": value.place} if isinstance(value, Moment) else {}


def _sources(tree: Node, work: Work) -> tuple[tuple[Value, ...], tuple[str, ...]]:
    """The values that the line wrote out, and the names that it used.

    A phrase's own constants are neither.
    """
    nodes, unknown = walk(tree), ""
    for node in nodes:
        if isinstance(node, Literal) and isinstance(node.value, Equation):
            nodes += [*walk(node.value.left), *walk(node.value.right)]
            unknown = node.value.unknown
    written = [work.read.get(id(n), n.value) for n in nodes if isinstance(n, Literal) and n.place >= 0]
    inputs = [_plain(value) for value in written if isinstance(value, Value)]
    uses = dict.fromkeys(node.name for node in nodes if isinstance(node, Name) and node.name != unknown)
    distinct = {(x.figure.as_integer_ratio(), x.unit.key) if isinstance(x, Amount) else x: x for x in inputs}
    return tuple(distinct.values()), tuple(uses)


def _plain(value: Value) -> Value:
    if isinstance(value, Undecided):
        return Amount(value.number, value.meanings[0])
    return Day(value.date) if isinstance(value, Day) else value
