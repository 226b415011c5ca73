"""A worksheet: lines, the names that they give, and their values."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from tool_agent.calc.echo import echo
from tool_agent.calc.evaluate import answers
from tool_agent.calc.operands import NAME
from tool_agent.calc.spans import Spans
from tool_agent.calc.timekeeping import day_of
from tool_agent.calc.tree import (
    AMOUNT,
    Equation,
    Literal,
    Mistake,
    Name,
    Node,
    Tangled,
    Unread,
    walk,
    what_is,
)
from tool_agent.calc.work import SEARCHED, Surroundings, Work
from tool_agent.errors import ToolError, Unknown
from tool_agent.once import lazy_pattern
from tool_agent.quantities.quantity import LAST, Names, Quantity
from tool_agent.quantities.reals import PRECISIONS, ZERO_PLACES, Reals, Unsettled
from tool_agent.quantities.values import Amount, Day, Moment, Value
from tool_agent.reading.amounts import Undecided, scan_amount
from tool_agent.reading.dates import read_date
from tool_agent.reading.spelling import plain_marks, tidy, without_courtesies
from tool_agent.reading.times import WrittenTime, without_time
from tool_agent.reading.units.vocabulary import named

MAX_LENGTH = 10_000
MAX_LINES = 200
MAX_SEARCHES = 40
UNSETTLED = "The digits cannot be made certain. Simplify it, or use less extreme numbers."

_NAMING = lazy_pattern(rf"(?i)(?:let )?({NAME}) ?:?= ?(?![=>?]|how many)")
_RESERVED = {
    *("in", "to", "into", "as", "of", "off", "at", "on", "per", "and", "is", "by", "plus", "minus", "times"),
    *("mod", "over", "solve", "what", "for", "if", "now", "today", "tomorrow", "yesterday", LAST),
}
# A line that leaves out what it works on goes on from the last result.
_GOING_ON = (
    (r"(?i)^(?=[*/÷^+]|(?:x|times|plus|divided by|multiplied by) [\d$£€(])", f"{LAST} "),
    (
        r"(?i)^(divide|multiply|increase|decrease|reduce|round|split) (?=by |to |between |\w+ ways)",
        rf"\1 {LAST} ",
    ),
    (r"(?i)^round (up|down)$", rf"round \1 {LAST}"),
    (r"(?i)^add (?!up|.*(?: to | on | onto | and |, )).+", rf"\g<0> to {LAST}"),
    (r"(?i)^(?:subtract|deduct|remove) (?!.* (?:from|off|out of) ).+", rf"\g<0> from {LAST}"),
)


class Line(NamedTuple):
    """`text` is what the tree's places point into."""

    name: str
    tree: Node
    text: str


class Answer(NamedTuple):
    """A line worked out: how it was read, its value or values, and the work with its notes."""

    name: str
    reading: str
    quantities: list[Quantity]
    work: Work


class _Kinds(Mapping[str, str]):
    """What each name gives, looked up only for the names that a line holds."""

    def __init__(self, names: Names) -> None:
        self._names = names

    def __getitem__(self, name: str) -> str:
        return what_is(self._names[name].value)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def read_line(written: str, around: Surroundings, *, has_loose_times: bool = False) -> Line:
    """Raises Unknown if the words are not of the language. Reading makes no request."""
    _check_length(written)
    text = " ".join(plain_marks(written.partition("#")[0]).split()).removeprefix("=").lstrip()
    name = _name_in(text)
    start = name.end() if name else 0
    try:
        if LAST in around.names and not (name or text[:1].isdigit()):
            text = _gone_on(text)
        spans = Spans(text, around, _Kinds(around.names), has_loose_times=has_loose_times)
        first, end = without_courtesies(text[start:])
        try:
            return Line(name[1].lower() if name else "", spans.read(start + first, start + end), text)
        except Unread:
            if first and (tree := spans.attempt(start, start + end)):  # "the day after", "how much is left"
                return Line(name[1].lower() if name else "", tree, text)
            if name and name[1].lower() not in around.names and (tree := _equation(spans, name[1].lower())):
                return Line("", tree, text)
            raise
    except (Unread, Tangled) as failure:
        raise Unknown(_located(failure, text, written)) from None


def work_out(text: str, around: Surroundings, *, advises: bool = True) -> list[Answer]:
    """Each line that is not blank, at rising precision until every digit is certain.

    If it `advises`, a line that cannot be read is offered the nearest example.
    """
    _check_length(text)
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.partition("#")[0].strip()]
    if len(lines) > MAX_LINES:
        raise ToolError(f"A worksheet can have at most {MAX_LINES} lines.")
    return _in_its_measures(around, lambda here: _settled(lines, here, advises))


def _in_its_measures(around: Surroundings, work: Callable[[Surroundings], list[Answer]]) -> list[Answer]:
    """Worked out again if its prices show that its gallon is not the region's."""
    done = work(around)
    region = around.region.beside([answer.quantities[-1] for answer in done], around.names.get)
    return done if region is around.region else work(around._replace(region=region))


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
    (answer,) = _in_its_measures(around, lambda here: [answer_to(read_line(text, here).tree, here)])
    return answer.quantities[-1].value


def answer_to(tree: Node, around: Surroundings) -> Answer:
    """For a tree with no line to point into."""
    for bits in PRECISIONS:
        try:
            return _worked(Line("", tree, ""), Work(around, Reals(bits=bits)), 0)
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
            tree = read_line(words, around).tree
        except Unknown:
            raise unread from None
        value = None if tree.gives == AMOUNT else answer_to(tree, around).quantities[-1].value
        if not isinstance(value, Day | Moment):
            raise unread from None
    written = tree.value.date if isinstance(tree, Literal) and isinstance(tree.value, WrittenTime) else ""
    return read_date(written, around.today, past=past) if written else day_of(value)


def read_days(text: str) -> int | None:
    """How many days a length such as "7 days" or "two weeks" is."""
    found = scan_amount(text, 0)
    if (
        not found
        or found.end < len(text)
        or not isinstance(found.value, Amount)
        or found.value.unit.kind != "time"
    ):
        return None
    days = found.value.figure * found.value.unit.size.factor / named("day").size.factor
    return int(days) if days.denominator == 1 else None


def explain(failure: Unknown, written: str, lead: str = "") -> Unknown:
    from tool_agent.calc.examples import nearest

    return Unknown(f"{lead}{failure}{nearest(written)}")


def _answer(written: str, around: Surroundings, reals: Reals, number: int, advises: bool) -> Answer:
    lead = f"Line {number}: " if number else ""
    try:
        line = read_line(written, around)
    except Unknown as failure:
        raise (explain(failure, written, lead) if advises else failure) from None
    reals.assumed_zero = False
    try:
        return _worked(line, Work(around, reals), number)
    except Mistake as mistake:
        raise ToolError(lead + _located(mistake, line.text, written)) from None
    except Unsettled as doubt:
        if reals.bits < PRECISIONS[-1]:
            raise
        place = line.tree.place if doubt.place < 0 else doubt.place
        raise ToolError(lead + _located(Mistake(UNSETTLED, place), line.text, written)) from None


def _worked(line: Line, work: Work, number: int) -> Answer:
    values = answers(line.tree, work)
    if line.name and values[1:]:
        raise Mistake(f"a name can have only one value, and this line has {len(values)}", 0)
    if work.reals.assumed_zero:
        work.remarks.append(f"numbers that agree to {ZERO_PLACES} places were taken as equal")
    reading = echo(line.tree, work)
    inputs, uses = _sources(line.tree, work)
    about = {"line": str(number)} if number else {}
    names = [()] * (len(values) - 1) + [(line.name, LAST) if line.name else (LAST,)]
    quantities = [
        Quantity(line.name or reading, value, about | _place_of(value), inputs, uses, called)
        for value, called in zip(values, names, strict=True)
    ]
    work.also = [each._replace(of={**about, **each.of}, inputs=inputs, uses=uses) for each in work.also]
    return Answer(line.name, reading, quantities, work)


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
    return tuple(dict.fromkeys(inputs) if inputs[1:] else inputs), tuple(uses)


def _plain(value: Value) -> Value:
    if isinstance(value, Undecided):
        return Amount(value.number, value.meanings[0])
    return Day(value.date) if isinstance(value, Day) else value


def _gone_on(text: str) -> str:
    """A negative number alone asks nothing, so "minus 5" takes it away. "minus 5 °C in °F" does not."""
    for pattern, whole in _GOING_ON:
        text = re.sub(pattern, whole, text)
    sign = re.match(r"(?i)(minus|less|-) ", text)
    amount = scan_amount(text, sign.end()) if sign and sign[1] != "-" else None
    rest = text[amount.end :].lower() if amount else text
    if not sign or re.match(" (?:to|in|into|as) ", rest):
        return text
    if sign[1].lower() == "less" or re.fullmatch(r"(?: (?!squared|cubed)[a-z]+)?\??", rest):
        return f"{LAST} {text}"
    raise Unread("write ans - 5 to take it from the last result, or -5 for a negative number", 0)


def _name_in(text: str) -> re.Match[str] | None:
    match = _NAMING.match(text) if "=" in text else None
    words = match[1].lower().split() if match else []
    return (
        match if match and _RESERVED.isdisjoint((words[0], words[-1])) and match.end() < len(text) else None
    )


def _equation(spans: Spans, name: str) -> Node | None:
    """x = 2x - 5 gives no name a value, since x has none yet."""
    tree = spans.attempt(0, len(spans.text)) if len(name) == 1 else None
    return tree if tree and any(isinstance(node[0], Equation) for node in walk(tree)) else None


def _check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise ToolError(f"The expression is too long. The limit is {MAX_LENGTH} characters.")


def _located(mistake: Mistake, text: str, written: str) -> str:
    """The place is counted from the end, where the line as it was read still matches the line as written."""
    written = written.partition("#")[0].rstrip()
    left, place = len(text[mistake.place :].replace(" ", "")), len(written)
    while left and place:
        place -= 1
        left -= not written[place].isspace()
    rest = written[place:]
    shown = rest if len(rest) <= 20 else rest[:20] + "…"
    cause = mistake.cause.removesuffix(".")
    cause = cause[0].lower() + cause[1:] if re.match(r"(?:Cannot|The|There|That|Say|A|No) ", cause) else cause
    return f"At character {place + 1} ({shown!r}): {cause}." if rest else f"At the end: {cause}."
