"""The trees that a wording stands for, once its slots are filled."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product

from tool_agent.calc.function_row import MANY, ONE_ARGUMENT
from tool_agent.calc.functions import functions
from tool_agent.calc.readers import NO_INDEX, SEVERAL
from tool_agent.calc.second_readings import readings_of, with_shared_ending, with_shared_length
from tool_agent.calc.source import Source
from tool_agent.calc.tree import (
    AMOUNT,
    EITHER,
    LIST,
    MONEY,
    NUMBER,
    PERCENTAGE,
    Apply,
    Equation,
    Holiday,
    Literal,
    Name,
    Node,
    Refused,
    Target,
    apply,
    is_applied,
    walk,
    written_amount,
)
from tool_agent.quantities.arithmetic import is_reading
from tool_agent.quantities.sheet import addends, defining
from tool_agent.quantities.temperatures import as_difference
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount, Day, Period, meanings_of
from tool_agent.reading.amounts import hours_long, may_be_time, undecided
from tool_agent.reading.dates import may_be_last_or_next
from tool_agent.reading.periods import one_period_earlier, read_period
from tool_agent.reading.times import WrittenTime
from tool_agent.reading.units.vocabulary import named

Filled = dict[str, Node]

_ABSENT = -2  # The place of a slot that the line leaves out.
_MISSING = {
    "principal": "the amount is missing, such as $200,000",
    "regular": "the regular payment is missing, such as $200 a month",
    "rate": "the rate is missing, such as: at 5%",
    "term": "the term is missing, such as: for 30 years",
    "elapsed": "the time so far is missing, such as: after 5 years",
}
_FROM_TODAY = ("until", "since", "from_now")
_ALIASES = {"convert": "in", "at_rate": "at rate", "rates_of": "rates of"}


def refused(cause: str, filled: Filled, place: int) -> list[Node]:
    return [Refused(cause, place, PERCENTAGE if filled.keys() == {"p"} else AMOUNT)]


def filled_in(
    source: Source, meaning: Node, used: frozenset[str], filled: Filled, place: int, *, is_whole: bool
) -> list[Node]:
    """The trees for a wording's meaning, with its slots filled in.

    `used` has the slots that the meaning mentions, and there is no tree if the line fills any other.
    `is_whole` says that the wording runs to the end of the line.
    """
    if "principal" in used or "rate" in used:
        filled = _with_terms(filled, used, place)
    if not used.issuperset(filled):
        return []
    if "first" not in filled:
        trees = _filled(source, meaning, filled, place)
    else:
        ends = with_shared_ending([filled["first"], filled["last"]])
        trees = [
            t for a, b in ends for t in _filled(source, meaning, filled | {"first": a, "last": b}, place)
        ]
    # A line with some of a loan's terms is told which it lacks, unless it has a better reading.
    is_told = (
        source.is_lenient and is_whole and len(filled) > 1 and not filled.keys().isdisjoint(("rate", "term"))
    )
    return [
        tree._replace(place=place) if _is_absent(tree) else tree
        for tree in trees
        if is_told or not _is_absent(tree)
    ]


def built(source: Source, name: str, operands: Sequence[Node], place: int, gives: str = AMOUNT) -> list[Node]:
    """Every tree for a function with its operands. If an operand is refused, so is the whole."""
    if name in _FROM_TODAY and "today" in source.around.names:
        return [
            Refused("today has a value of yours, and this counts from the clock. Write it with today", place)
        ]
    if name in _SPECIAL:
        return _SPECIAL[name](source, place, *operands)
    if [each for each in operands if type(each) is Refused or (type(each) is Apply and each.name == SEVERAL)]:
        operands = [x for each in operands for x in (each.operands if is_applied(each, SEVERAL) else [each])]
        operands = [each for each in operands if not _is_absent(each) or each[0]]
        if refusals := [each for each in operands if isinstance(each, Refused)]:
            return [min(refusals, key=_is_absent)._replace(gives=apply(name, operands, place, gives).gives)]
    return readings_of(source, apply(_ALIASES.get(name, name), operands, place, gives))


def _filled(source: Source, meaning: Node, filled: Filled, place: int) -> list[Node]:
    if isinstance(meaning, Name):
        return [filled.get(meaning.name) or Refused(_MISSING.get(meaning.name, ""), _ABSENT)]
    if not isinstance(meaning, Apply):
        return [meaning._replace(place=-1)]
    choices = product(*(_filled(source, each, filled, place) for each in meaning.operands))
    name = _ALIASES.get(meaning.name, meaning.name)
    return [tree for operands in choices for tree in built(source, name, operands, place, meaning.gives)]


def _is_absent(node: Node) -> bool:
    return node.place == _ABSENT


def _with_terms(filled: Filled, used: frozenset[str], place: int) -> Filled:
    """Folds a loan's down payment into its amount, and whatever is said of its rate into the rate."""
    terms = dict(filled)
    if "down" in terms and "principal" in terms:
        terms["principal"] = apply("-", [terms["principal"], terms.pop("down")], place)
    # A name says what its value is, just as the same word would beside the value.
    if _is_called(terms.get("rate"), "apr"):
        terms["apr"] = terms.pop("rate")
    if "apr" in terms and "rate" not in terms:
        terms["rate"] = apply("apr", [terms.pop("apr")], place)
    if (terms.pop("mortgage", None) or _is_called(terms.get("principal"), "mortgage")) and "rate" in terms:
        terms["rate"] = apply("mortgage_rate", [terms["rate"]], place)
    if "compounded" in terms.keys() - used and "rate" in terms:
        terms["rate"] = apply("compounded", [terms["rate"], terms.pop("compounded")], place)
    return terms


def _is_called(node: Node | None, word: str) -> bool:
    return isinstance(node, Name) and word in node.name.replace("_", " ").split()


def _call(source: Source, place: int, function: Node, arguments: Node) -> list[Node]:
    if isinstance(function, Name):
        return built(source, "own function", [function, arguments], place)
    assert isinstance(function, Literal)
    name, operands = (
        str(function.value),
        arguments.operands if is_applied(arguments, SEVERAL) else (arguments,),
    )
    if name == "natural log of":
        name = "log" if operands[1:] else "ln"
    row = functions().get(name)
    if source.command == "meaning":
        return [apply(name, operands, place, row.gives if row else EITHER)]
    if not row:
        return built(source, name, operands, place) if len(operands) == 2 else []
    is_list = row.arguments == MANY and not isinstance(operands[0], Literal)
    if len(operands) in row.arguments or is_list or (name == "log" and not operands[1:]):
        return _called_with(source, place, name, operands)
    wanted = {ONE_ARGUMENT: "1 argument", MANY: "2 or more arguments"}.get(
        row.arguments, " or ".join(map(str, row.arguments[:3])) + " arguments"
    )
    return [Refused(f"{name} takes {wanted}, not {len(operands)}", place)]


def _called_with(source: Source, place: int, name: str, operands: Sequence[Node]) -> list[Node]:
    """The readings of a call to a built-in function. In mean(40, 50, 60k) the scale may be for all."""
    row = functions()[name]
    if row.arguments != MANY:
        is_unsure = row.gives != LIST and any(each.gives in (LIST, EITHER) for each in operands)
        return built(source, name, operands, place, EITHER if is_unsure else row.gives)
    ways = with_shared_ending(list(operands)) if operands[1:] else []
    readings = [[apply("[]", way, place)] for way in ways] if ways[1:] else [operands]
    return [tree for each in readings for tree in built(source, name, each, place, row.gives)]


def _sides(source: Source, place: int, a: Node, b: Node) -> list[Node]:
    """Both readings of 12 x 14 ft: twelve lengths, or an area."""
    return [tree for each in (a, *with_shared_length(a, b)) for tree in built(source, "*", [each, b], place)]


def _by(source: Source, place: int, a: Node, b: Node) -> list[Node]:
    is_length = any((side := source.amount_in(each)) and side.unit.kind == "length" for each in (a, b))
    sides = next(iter(with_shared_length(a, b)), a), next(iter(with_shared_length(b, a)), b)
    return built(source, "*", sides, place) if is_length else []


def _per(source: Source, place: int, a: Node, b: Node) -> list[Node]:
    """A rate. £90 every 3 months is kept per 3 months, so that a later * 4 gives £360 and not £120."""
    price, period = written_amount(a), written_amount(b)
    if not (price and period and a.gives == MONEY and period.unit.kind == "time") or period.style:
        return built(source, "/", [a, b], place)
    if period.figure == Fraction(1, 2) and period.unit == named("hour"):
        period = Amount(Fraction(30), named("minute"))
    if period.figure.denominator > 1 or not 1 < period.figure < 1000:
        return built(source, "/", [a, b], place)
    per = Unit((period.unit.terms[0]._replace(power=-1, per=int(period.figure)),))
    return [Literal(undecided(price.figure, [unit.times(per) for unit in meanings_of(price)]), a.place, "")]


def _unwritten(source: Source, place: int, a: Node, *rest: Node) -> list[Node]:
    if a.gives == LIST and source.text.startswith("[", place):
        return [Refused(NO_INDEX, place)]
    return built(source, "*", [a, *rest], place)


def _equation(source: Source, place: int, left: Node, right: Node) -> list[Node]:
    nodes = [*walk(left), *walk(right)] if source.unknown else []
    if refusals := [node for node in nodes if isinstance(node, Refused)]:
        return [refusals[0]]
    is_there = any(isinstance(node, Name) and node.name == source.unknown for node in nodes)
    if source.unknown not in source.around.names and (not is_there or _is_no_equation(source, left, right)):
        return []
    return [apply("solve", [Literal(Equation(left, right, source.unknown), place, "")], place)]


def _is_no_equation(source: Source, left: Node, right: Node) -> bool:
    """Whether it defines a name, as "a + b = total" tries to, or mistypes one: "rent + fod == 500"."""
    if source.text.lower().startswith(("solve", "find", "if ")):
        return False
    names = [x.name for x in (left, right) if isinstance(x, Name) and (x is left or x.name == source.unknown)]
    is_naming = any(name != source.unknown or len(name) > 1 for name in names)
    return is_naming or ("==" in source.text and len(source.unknown) > 1)


def _range(source: Source, place: int, first: Node, last: Node, *step: Node) -> list[Node]:
    """A range. From a written number to one that is worked out, as in 1..n, it only counts up."""
    if (
        not step
        and isinstance(first, Literal)
        and first.gives == NUMBER
        and not written_amount(_unsigned(last))
    ):
        step = (Literal(Amount(Fraction(1)), -1, ""),)
    ends = with_shared_ending([first, last])
    return [tree for pair in ends for tree in built(source, "..", [*pair, *step], place)]


def _unsigned(node: Node) -> Node:
    return node.operands[0] if is_applied(node, "negate") else node


def _total(source: Source, place: int) -> list[Node]:
    """The tree for a lone `total`. There is none if it has nothing to add or was given a value by name."""
    if source.tokens.bracket_around(place) >= 0:  # As part of a sum, it would not follow a later `set`.
        return []
    lines = source.around.lines
    earlier = defining(lines, "total", len(lines))
    is_name = earlier is not None and lines[earlier].role != "total"
    return [apply("add up", [], place)] if not is_name and addends(lines, len(lines)) else []


def _on(source: Source, place: int, time: Node, day: Node) -> list[Node]:
    """A time on a day. If both are written out, they become one written time."""
    match time, day:
        case Literal(WrittenTime(date="") as written, start, text), Literal(Day(), _, date):
            return [Literal(written._replace(date=date), start, text)]
    return [
        next((each for each in (time, day) if isinstance(each, Refused)), apply("on", [time, day], place))
    ]


def _shift(operator: str) -> Callable[..., list[Node]]:
    """Moves a day or time by a duration. Whole days from now give a date, with no time of day."""

    def shift(source: Source, place: int, when: Node, duration: Node) -> list[Node]:
        if (clock := written_amount(when)) and may_be_time(clock) and clock.figure < 24:
            when = Literal(WrittenTime(hours_long(clock)), when.place, "")
        if not is_applied(when, "now"):
            return built(source, operator, [when, duration], place)
        signed = duration if operator == "+" else built(source, "negate", [duration], place)[0]
        return built(source, "from_now", [signed], place, functions()["from_now"].gives)

    return shift


def _changed(operator: str) -> Callable[..., list[Node]]:
    """Raises or lowers an amount by a change, as in "340 increased by 12%".

    A change in degrees is a difference. A percentage may be changed by points, or by a share of itself.
    """

    def changed(source: Source, place: int, start: Node, change: Node) -> list[Node]:
        if (by := source.amount_in(change)) and is_reading(by.unit):
            if not isinstance(change, Literal):
                return [
                    Refused(
                        "this is a temperature, and no change. Give it as in 5 °C difference", change.place
                    )
                ]
            change = change._replace(value=as_difference(by))
        trees = built(source, operator, [start, change], place)
        if start.gives == change.gives == PERCENTAGE:
            part = apply("of", [change, start], place)
            trees += built(source, operator, [start, apply("()", [part], place)], place)
        return trees

    return changed


def after_was(source: Source, place: int, when: Node) -> list[Node]:
    """The tree for a day or a period after "was". If that could be the last or the next, it is the last."""
    match when:
        case Literal(Period(first), _, text) if first > source.today:
            return [
                when._replace(value=read_period(text, one_period_earlier(text, source.today)) or when.value)
            ]
    recurs = any(isinstance(node, Literal) and _recurs(source, node) for node in walk(when))
    return [apply("past", [when], place, when.gives) if recurs else when]


def _recurs(source: Source, day: Literal) -> bool:
    match day.value:
        case Day(written=written) | WrittenTime(date=written):
            return may_be_last_or_next(written, source.today)
    return isinstance(day.value, Holiday) and day.value.year is None


def _end_of(source: Source, place: int, period: Node, day: Node) -> list[Node]:
    """The end of a span. Beside a date, "the year" is that date's year."""
    is_own_year = isinstance(period, Literal) and period.text.lower() in ("year", "the year")
    name, operand = ("end_of_year", day) if is_own_year else ("last_day", period)
    return built(source, name, [operand], place, functions()[name].gives)


def _grown(source: Source, place: int, principal: Node, regular: Node, *terms: Node) -> list[Node]:
    rate, term, compounded = terms
    if _is_absent(regular):
        return built(source, "future_value", [principal, rate, term, compounded], place)
    return built(
        source,
        "savings",
        [regular, rate, term, *[principal] * (not _is_absent(principal)), compounded],
        place,
    )


def _journey(source: Source, place: int, *parts: Node) -> list[Node]:
    """Finds a journey's departure, arrival or duration from the other two."""
    if refusals := [part for part in parts if isinstance(part, Refused) and not _is_absent(part)]:
        return [refusals[0]]
    start, finish, travel = _end_of_journey(*parts[:3]), _end_of_journey(*parts[3:6]), parts[6]
    match start, finish, _is_absent(travel):
        case Literal(WrittenTime() as a), Literal(WrittenTime() as b), True if bool(a.date) == bool(b.date):
            return [apply("to", [start, finish], place)]
        case Literal(WrittenTime()), Literal(Target()), False:
            return [apply("in", [apply("+", [start, travel], place), finish], place)]
        case Literal(Target()), Literal(WrittenTime()), False:
            return [apply("in", [apply("-", [finish, travel], place), start], place)]
    return []


def _end_of_journey(time: Node, zone: Node, day: Node) -> Node | None:
    """The time with its place and day, or else the place alone."""
    if not (isinstance(time, Literal) and isinstance(written := time.value, WrittenTime)):
        return zone if _is_absent(day) else None
    place, date = (each.text if isinstance(each, Literal) else "" for each in (zone, day))
    if bool(place) == bool(written.place) or (date and written.date):
        return None
    return time._replace(value=written._replace(place=place or written.place, date=date or written.date))


_SPECIAL: dict[str, Callable[..., list[Node]]] = {
    "call": _call,
    "from to": _range,
    "add up": _total,
    "sides": _sides,
    "by": _by,
    "per": _per,
    "unwritten": _unwritten,
    "equation": _equation,
    "on": _on,
    "raised": _changed("+"),
    "lowered": _changed("-"),
    "later": _shift("+"),
    "earlier": _shift("-"),
    "past": after_was,
    "end_of": _end_of,
    "grown": _grown,
    "journey": _journey,
}
