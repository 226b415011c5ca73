"""What may follow "in": a unit, several steps such as feet and inches, a notation, or a place."""

from tool_agent.calc.operands import Operands
from tool_agent.calc.tree import AMOUNT, DAY, EITHER, TIME, Literal, Node, Target, apply, written_amount
from tool_agent.errors import ToolError
from tool_agent.once import lazy_pattern
from tool_agent.quantities.units import Unit
from tool_agent.quantities.values import Amount
from tool_agent.reading.dates import scan_date
from tool_agent.reading.regions import Region
from tool_agent.reading.spelling import Found
from tool_agent.reading.times import WrittenTime
from tool_agent.reading.units.compounds import MAX_LENGTH as MAX_UNIT_LENGTH
from tool_agent.reading.units.compounds import read_unit
from tool_agent.reading.units.extent import scan_unit
from tool_agent.reading.units.ladders import mixed_target
from tool_agent.reading.units.measures import at_home
from tool_agent.reading.units.vocabulary import named
from tool_agent.reading.zones import scan_zone

MAX_TARGETS = 12

JOINT = lazy_pattern(
    r"(?i)(?:(?:is|are|equals?|makes?|=) how many|(?:is |converted |expressed |written )?(?:into|to|in|as)) "
    r"|(?:=>?|->|→) ?(?:\? ?)?"
)
_NOTATIONS = {
    "hex": "hex(?:adecimal)?|base[ -]?16",
    "binary": "bin(?:ary)?|base[ -]?2",
    "octal": "oct(?:al)?|base[ -]?8",
    "decimal": "dec(?:imal)?(?! hours?)|base[ -]?10|(?:plain )?number|arabic(?: numerals?)?",
    "roman": "roman(?: numerals?)?",
    "fraction": "fraction",
    "clock": "hh?:mm(?::ss)?",
    "unix": "(?:unix|epoch|posix)(?: ?time(?: ?stamp)?| seconds)?|timestamp",
    "percent": "percentage|percent|%",
}
_NOTATION = lazy_pattern(
    r"(?i)(?:an? )?(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _NOTATIONS.items())
    + r")(?![\w/]| per\b)"
)
_AND = lazy_pattern(r"(?i),? (?:and|&) |, ?")
_BY_WEIGHT = lazy_pattern(r"(?i)by (?:weight|volume)\b")
_AT_RATE = lazy_pattern(r"(?i)(?:at|@|using|with)(?: an?| the)?(?: exchange)?(?: rate(?: of)?)? ")
_ON_DAY = lazy_pattern(r"(?i),? (?:(?:on|as of|as at|for) )?")
_NOW = lazy_pattern(r"(?i)(?:right )?now$")


def conversion(parser: Operands, node: Node) -> Node | None:
    """The node converted, if a conversion that suits it comes next."""
    text, home = parser.text, parser.spans.home
    if not (joint := parser.peek(JOINT)) or not (found := scan_target(text, joint.end(), node.gives, home)):
        return None
    targets, starts = [found], [joint.end()]
    while len(targets) < MAX_TARGETS and (more := _AND.match(text, targets[-1].end)):
        if not (found := scan_target(text, more.end(), node.gives, home)):
            break
        targets, starts = [*targets, found], [*starts, more.end()]
    parser.at = targets[-1].end
    parser.take(_BY_WEIGHT)
    operands = [node]
    for start, (target, end) in zip(starts, targets, strict=True):
        if isinstance(target, ToolError):
            operands.append(parser.refuse(target, start))
        else:
            operands.append(Literal(target, start, text[start:end]))
    first, operands[:2] = targets[0].value, _as_weight(*operands[:2])
    converted = apply("in", operands, joint.start())
    if isinstance(first, ToolError):
        return converted
    if any(unit.has("money") for unit in first.meanings) and node.gives == AMOUNT:
        return _with_rate(parser, converted, operands)
    return _with_day(parser, converted, operands) if first.zone else converted


def scan_target(text: str, start: int, gives: str, home: Region) -> Found[Target] | None:
    if (match := _NOTATION.match(text, start)) and match.lastgroup:
        if match.lastgroup == "percent":
            return Found(Target([named("percent")]), match.end())
        if gives == EITHER or (match.lastgroup == "unix") == (gives != AMOUNT):
            return Found(Target([], notation=match.lastgroup), match.end())
    unit = None
    if gives not in (DAY, TIME):
        if " " in text[start:] and len(text) - start < 60 and (mixed := _mixed(text[start:], home)):
            return Found(mixed, len(text))
        unit = scan_unit(text, start, home, is_target=True)
    if unit and isinstance(unit.value, ToolError):
        return Found(unit.value, unit.end)
    meanings = unit.sure() if unit else []
    is_settled = gives in (AMOUNT, DAY) or any(each.kind == "time" and not each.rank for each in meanings)
    zone = None if is_settled else scan_zone(text, start)
    if zone and not (unit and unit.end > zone.end):
        return Found(
            Target(meanings if unit and unit.end == zone.end else [], zone=text[start : zone.end]), zone.end
        )
    return Found(Target(meanings), unit.end) if unit else None


def read_target(text: str, home: Region) -> Target:
    """A unit or steps, and nothing else."""
    meanings = None if len(text) > MAX_UNIT_LENGTH else _mixed(text, home)
    return meanings or Target(at_home(read_unit(text), home))


def _mixed(text: str, home: Region) -> Target | None:
    units = at_home([Unit.of(step) for step in mixed_target(text)], home)
    return Target(units[:1], tuple(each.terms[0].unit for each in units)) if units else None


def _as_weight(node: Node, target: Node) -> list[Node]:
    """Whoever asks for kilograms in newtons means their weight, and the result says so."""
    amount, wanted = written_amount(node), target.value if isinstance(target, Literal) else None
    if not (amount and isinstance(node, Literal) and isinstance(wanted, Target) and wanted.meanings):
        return [node, target]
    if wanted.meanings[0].kind == "force" and amount.unit.name() == "kilograms":
        return [node._replace(value=Amount(amount.number, read_unit("kgf")[0])), target]
    if amount.unit.kind == "force" and wanted.meanings[0].name() == "kilograms":
        return [node, Literal(Target([read_unit("kgf")[0]]), target.place, "kgf")]
    return [node, target]


def _with_rate(parser: Operands, converted: Node, operands: list[Node]) -> Node:
    """640 EUR to USD at 1.08, or on 3 March."""
    if len(operands) == 2 and parser.take(_AT_RATE):
        parser.at -= 1
        return apply("at rate", [*operands, parser.signed()], converted.place)
    if parser.take(_NOW) or not (day := _day_after(parser)):
        return converted
    return apply("rates of", [converted, day], converted.place)


def _with_day(parser: Operands, converted: Node, operands: list[Node]) -> Node:
    """In "3pm London in Tokyo on Friday", the day belongs to the 3pm."""
    time = operands[0]
    if not (isinstance(time, Literal) and isinstance(time.value, WrittenTime)) or time.value.date:
        return converted
    if not isinstance(day := _day_after(parser), Literal):
        return converted
    return apply(
        "in", [time._replace(value=time.value._replace(date=day.text)), *operands[1:]], converted.place
    )


def _day_after(parser: Operands) -> Node | None:
    joint = _ON_DAY.match(parser.text, parser.at)
    if not joint or not (day := scan_date(parser.text, joint.end(), parser.spans.today, past=True)):
        return None
    parser.at = day.end
    if isinstance(day.value, ToolError):
        return parser.refuse(day.value, joint.end())
    return Literal(day.value, joint.end(), parser.text[joint.end() : day.end])
