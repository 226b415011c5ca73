"""Turns a person's words into a tool call. They are parsed once, and the shape of the tree picks the tool.

A plain conversion or date sum goes to its own tool, whose result says more. Everything else goes to the
calculator.
"""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

from tool_agent.calc.echo import echo
from tool_agent.calc.functions import PHYSICAL
from tool_agent.calc.lines import Line, read_line
from tool_agent.calc.sheet import answer_to, explain
from tool_agent.calc.slots import TIMES
from tool_agent.calc.tree import (
    NUMBER,
    Apply,
    Holiday,
    Literal,
    Mistake,
    Name,
    Node,
    Refused,
    Target,
    applied,
    is_applied,
    walk,
    written_amount,
)
from tool_agent.calc.work import Surroundings, Work
from tool_agent.core.tool import Call, Json
from tool_agent.errors import Ambiguous, ToolError, Unknown
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import show_written
from tool_agent.quantities.quantity import Names
from tool_agent.quantities.reals import Reals
from tool_agent.quantities.values import Amount, Day, meanings_of
from tool_agent.reading.amounts import may_be_time
from tool_agent.reading.dates import read_date
from tool_agent.reading.spelling import tidy
from tool_agent.reading.times import WrittenTime
from tool_agent.reading.units.pairing import choose_pair
from tool_agent.tools.language import Language

_PARAMETERS = {
    "year": "years",
    "month": "months",
    "week": "weeks",
    "day": "days",
    "business day": "business_days",
}
_MAX_DIGITS = 30
_BARE_NUMBER = re.compile(r"-?[\d,. ]+\??")
_Call = partial(Call, is_ready=True)
_TODAY = Literal(Day(date.min), 0, "today")  # Only its words are used.


def recognise(language: Language, words: str, names: Names) -> Call | None:
    """The call for a line with no command. A bare number asks nothing, so it gives None.

    Raises Unknown, with the cause, if the calculator's language cannot read the line.
    """
    try:
        words = language.spelled_out(words)
    except Ambiguous:
        read_line(words, language.around(names))
        raise
    first, *others = [each for each in words.splitlines() if each.partition("#")[0].strip()] or [""]
    if words.startswith("#") and not first:
        return _calculation(words)
    line = _read(language, first, names)
    tree = line.trees[0]
    if isinstance(tree, Literal) and isinstance(tree.value, Holiday):
        # This raises for an unknown holiday, so that "bin day" can be looked up as a fact.
        answer_to(tree, language.around(names))
    if others or words.startswith("#"):
        return _calculation(words)
    if is_applied(tree, *PHYSICAL):  # A stored fact may say more.
        return _Call("calculator", {"expression": words}, gives_way=True)
    if _BARE_NUMBER.fullmatch(words) and tree.gives == NUMBER:
        return None
    call = _call_for(language, line, words)
    return replace(call, is_bare=True) if written_amount(tree) else call


def read_conversion(language: Language, words: str, names: Names) -> Call:
    words = language.spelled_out(words)
    line = _read(language, words, names)
    if not any(isinstance(n, Refused) or is_applied(n, "in", "at rate") for t in line.trees for n in walk(t)):
        raise ToolError(
            "Write an amount, its unit and the unit you want, as in: 5 km to miles, or $20 in yen."
        )
    return _call_for(language, line, words)


def read_time_request(language: Language, words: str, names: Names) -> Call:
    words, around = tidy(language.spelled_out(words)) or "now", language.around(names)
    with suppress(Unknown):
        line = read_line(words, around, "/time")
        match line.trees:
            case [Literal(WrittenTime() as time)] if time.place:
                return _time_conversion(time.without_place, time.place, "")
            case [Apply() | Name() | Refused(), *_]:
                return _specific_call(line) or _calculation(_as_typed(line, words, around))
    raise Unknown(f"{words!r} is neither a known place nor a time in one. Try Tokyo, or 3pm London in Tokyo.")


def read_date_request(language: Language, words: str, names: Names) -> Call:
    words, around = tidy(language.spelled_out(words)) or "today", language.around(names)
    with suppress(Unknown):
        with suppress(Ambiguous):
            read_date(words, around.today)
        if words.lower() not in names:
            return _Call("date_add", {"date": words})
    line = _read(language, words, names, "/date")
    if not any(n.gives in TIMES or is_applied(n, "days_in") for tree in line.trees for n in walk(tree)):
        raise Unknown(f"There is no date in {words!r}. Try today + 90 days, or days until 25 December.")
    return _specific_call(line) or _calculation(_as_typed(line, words, around))


def _read(language: Language, words: str, names: Names, command: str = "") -> Line:
    try:
        return read_line(words, language.around(names), command)
    except Unknown as failure:
        raise explain(failure, words) from None


def _as_typed(line: Line, words: str, around: Surroundings) -> str:
    """The words, if the calculator reads them as the command does. Otherwise the tree, written out."""
    with suppress(Unknown):
        if read_line(words, around).trees == line.trees:
            return words
    if isinstance(tree := line.trees[0], Refused):
        raise ToolError(line.located(Mistake(tree.cause, tree.place)))
    return echo(tree, Work(around, Reals()), in_full=True)


def _call_for(language: Language, line: Line, words: str) -> Call:
    if call := _specific_call(line):
        return call
    language.keep_reading(words, line)
    return _calculation(words)


def _calculation(words: str) -> Call:
    return _Call("calculator", {"expression": words})


def _specific_call(line: Line) -> Call | None:
    """A call to a conversion, time or date tool. The calculator gets any line with several readings."""
    tree, *others = line.trees
    return None if others else _as_conversion(tree) or _as_time(tree) or _as_date(tree) or _as_span(tree)


def _as_conversion(tree: Node) -> Call | None:
    dated: Json = {}
    if is_applied(tree, "rates of") and isinstance(day := tree.operands[1], Literal):
        tree, dated = tree.operands[0], {"date": day.text}
    if not is_applied(tree, "in") or len(tree.operands) != 2:
        return None
    given, wanted = tree.operands
    if not (isinstance(wanted, Literal) and isinstance(wanted.value, Target)):
        return None
    targets, _, notation, zone = wanted.value
    if not targets or not targets[0].above or notation or zone:
        return None
    plain = _plain_amount(given)
    return _conversion_call(*plain, wanted.value, dated) if plain else None


def _plain_amount(node: Node) -> tuple[str, Amount] | None:
    """The signed digits and the amount, if the node is one amount that a conversion tool can take."""
    node = node.operands[0] if is_applied(node, "()") else node
    sign, node = ("-", node.operands[0]) if is_applied(node, "negate") else ("", node)
    amount = written_amount(node)
    if not (amount and amount.unit.above) or amount.substance or amount.style or amount.parts[2:]:
        return None
    digits, terminates = decimal_string(amount.figure)
    if not terminates or len(digits) > _MAX_DIGITS or (sign and amount.figure < 0):
        return None
    return sign + digits, amount


def _conversion_call(digits: str, amount: Amount, wanted: Target, dated: Json) -> Call | None:
    targets, steps, *_ = wanted
    source, target = meanings_of(amount)[0], targets[0]
    try:
        source, target, _ = choose_pair(meanings_of(amount), targets)
    except ToolError:
        if amount.parts:  # The tool would get 1 lb 4 oz as 20 ounces, which it could take for a volume.
            return None
    if source.kind == target.kind == "money":
        old, new = (side.terms[0].typed or side.name() for side in (source, target))
        return _Call("convert_currency", {"amount": digits, "from_currency": old, "to_currency": new} | dated)
    if source.has("money") or target.has("money") or any(p.unit.terms[0].unit.note for p in amount.parts):
        return None
    to_unit = " and ".join(step.plural for step in steps) or target.typed or target.name()
    from_unit = source.typed or source.name()
    return _Call("convert_units", {"value": digits, "from_unit": from_unit, "to_unit": to_unit})


def _as_time(tree: Node) -> Call | None:
    match tree:
        case Apply("now"):
            return _Call("current_datetime", {})
        case Apply("in", (Apply("now"), Literal(Target(zone=zone)))) if zone:
            return _Call("current_datetime", {"timezone": zone})
        case Apply(
            "in", (Apply("in", (Apply("now"), Literal(Target(zone=origin)))), Literal(Target(zone=zone)))
        ):
            return _time_conversion("now", origin, zone) if zone else None
        case Apply("in", (Literal(WrittenTime() as time), Literal(Target(zone=zone)))) if zone:
            return _time_conversion(time.without_place, time.place, zone)
        case Apply("in", (Literal(Amount() as clock), Literal(Target([], zone=zone)))) if (
            zone and may_be_time(clock)
        ):
            return _time_conversion(show_written(clock), "", zone)
    return None


def _as_date(tree: Node) -> Call | None:
    """`date_add` takes its steps from the largest down, so another order is left to the calculator."""
    steps: list[tuple[str, int]] = []
    match tree:
        case Apply("date_of", (day,)):
            tree = day
        case Apply("from_now", (Apply("negate", (length,)),)):
            tree = applied("-", _TODAY, length)
        case Apply("from_now", (length,)):
            tree = applied("+", _TODAY, length)
    while (
        isinstance(tree, Apply) and tree.name in ("+", "-") and (amount := written_amount(tree.operands[1]))
    ):
        sign = 1 if tree.name == "+" else -1
        parts = amount.parts or [amount]
        if any(
            part.figure.denominator > 1 or part.unit.name(plural=False) not in _PARAMETERS for part in parts
        ):
            return None
        if steps and steps[0][0] == "months" and parts[-1].unit.name() == "years":  # It takes these as one.
            return None
        steps[:0] = [(_PARAMETERS[part.unit.name(plural=False)], sign * int(part.figure)) for part in parts]
        tree = tree.operands[0]
    order = [list(_PARAMETERS.values()).index(name) for name, _ in steps]
    if not (isinstance(tree, Literal) and isinstance(tree.value, Day)) or order != sorted(set(order)):
        return None
    return _Call("date_add", {"date": tree.text, **dict(steps)})


def _as_span(tree: Node) -> Call | None:
    match tree:
        case Apply("in", (span, Literal(Target([unit, *_], ())))) if unit.name() == "days":
            tree = span
    match tree:
        case Apply("to", (Literal(Day(), _, start), Literal(Day(), _, end))):
            return _Call("date_diff", {"start": start, "end": end})
        case Apply("-", (Literal(Day(), _, end), Literal(Day(), _, start))):
            return _Call("date_diff", {"start": start, "end": end})
        case Apply("until", (Literal(Day(), _, end),)):
            return _Call("date_diff", {"start": "today", "end": end})
        case Apply("since", (Literal(Day(), _, start),)):
            return _Call("date_diff", {"start": start, "end": "today"})
    return None


def _time_conversion(time: str, origin: str, destination: str) -> Call:
    return _Call("convert_time", {"time": time, "from_timezone": origin, "to_timezone": destination})
