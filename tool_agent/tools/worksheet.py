"""The calculator's workings: a worksheet's rows, for a result or a preview, and what Tab offers."""

from typing import NoReturn

from tool_agent.calc.functions import functions
from tool_agent.calc.sheet import Answer, work_out
from tool_agent.core.tool import Result, Row
from tool_agent.effort import check_in
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.digits import decimal_string
from tool_agent.quantities.printing import equals, script_value, show
from tool_agent.quantities.quantity import Names
from tool_agent.quantities.values import Amount
from tool_agent.reading.units.vocabulary import vocabulary
from tool_agent.tools.answers import line_of, result_of
from tool_agent.tools.language import Language

MAX_FRACTION_SHOWN = 1000
MANY_DIGITS = 60
MAX_PREVIEW_LENGTH = 300
MAX_PREVIEW_BITS = 2000


def calculate(language: Language, expression: str, names: Names) -> Result:
    answers = work_out(expression, language.around(names))
    rows = [(row, _line(row, answer)) for answer in answers for row in _rows(answer)]
    return result_of([row for row, _ in rows], answers, lines=[line for _, line in rows])


def preview(language: Language, words: str, names: Names) -> list[Row]:
    """Nothing for a line that is too long or large, has a mistake, or only says its own value."""
    if len(words) > MAX_PREVIEW_LENGTH:
        return []
    around = language.around(names)._replace(rates=_put_off)
    try:
        answers = work_out(language.spelled_out(words), around, advises=False)
    except _NeedsRate as need:
        return [Row(f"Enter looks up the rate from {need.args[0]} to {need.args[1]}")]
    except Unknown:
        raise
    except ToolError:
        return []
    amounts = (q.value for a in answers for q in (*a.quantities, *a.work.also) if isinstance(q.value, Amount))
    if any(part.bit_length() > MAX_PREVIEW_BITS for x in amounts for part in x.figure.as_integer_ratio()):
        return []  # Its digits are slow to find.
    rows = [row for answer in answers for row in _rows(answer)]
    if rows[1:] or rows[0].words.replace(" ", "") != words.replace(" ", ""):
        return rows
    return [] if _is_as_written(answers[0]) else [rows[0]._replace(words="")]  # It was read as it stands.


class _NeedsRate(Exception):
    pass


def _put_off(source: str, target: str, day: object) -> NoReturn:
    raise _NeedsRate(source, target)


def complete(start: str, names: Names) -> dict[str, str]:
    """The user's names, then functions, then units."""
    begun = start.lower()
    found = {name: show(names[name].value, readable=True) for name in names if name.startswith(begun)}
    for spelling, function in functions().items():
        if spelling.startswith(begun) and (spelling == function.name or not function.name.startswith(begun)):
            found.setdefault(f"{spelling}(", function.example.rpartition(" = ")[0])
    for unit, is_rare in sorted(vocabulary().all.items(), key=lambda each: (each[1], len(each[0].name))):
        if found and is_rare:
            break
        if spelling := next((s for s in (unit.plural, unit.name) if s.lower().startswith(begun)), ""):
            found.setdefault(spelling, unit.kind)
    return found


def _rows(answer: Answer) -> list[Row]:
    check_in()
    rows = []
    for quantity in answer.quantities:
        words = " ".join([answer.reading, *_steps_to(answer, quantity.value)])
        if answer.name:
            words = answer.name if _is_as_written(answer) else f"{answer.name} = {words}"
        rows.append(Row(words, quantity.value))
    last = answer.quantities[-1].value
    digits = script_value(last).lstrip("-") if isinstance(last, Amount) and last.is_exact else ""
    length = f"{len(digits)} digits" if digits.isdigit() and len(digits) > MANY_DIGITS else ""
    rows[-1] = rows[-1]._replace(
        remark="; ".join(dict.fromkeys(filter(None, [length, *answer.work.remarks])))
    )
    return [*rows, *(Row(f"  {quantity.label}", quantity.value) for quantity in answer.work.also)]


def _line(row: Row, answer: Answer) -> str:
    """A value that was simply written out is not said twice."""
    if row.words in (answer.name, answer.reading) and _is_as_written(answer):
        row = Row(f"{answer.name} = {answer.reading}".removeprefix(" = "), None, row.remark)
    return line_of(row)


def _is_as_written(answer: Answer) -> bool:
    result = equals(answer.quantities[-1].value).removeprefix("= ")
    return result.replace(".00 ", " ") == answer.reading.replace(".00 ", " ")


def _steps_to(answer: Answer, value: object) -> list[str]:
    """A small fraction, where the decimal does not end: 1/3 + 1/4 = 7/12 ≈ 0.583."""
    if not isinstance(value, Amount) or value.unit or value.style or not value.is_exact:
        return []
    fraction = value.figure
    is_small = max(abs(fraction.numerator), fraction.denominator) <= MAX_FRACTION_SHOWN
    is_news = is_small and "." not in answer.reading and answer.reading.replace(" ", "") != str(fraction)
    return [f"= {fraction}"] if is_news and not decimal_string(fraction)[1] else []
