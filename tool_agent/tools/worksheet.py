"""Runs a worksheet for the calculator's result or preview, and lists the words that Tab completes."""

from typing import NoReturn

from tool_agent.calc.functions import PHYSICAL, functions
from tool_agent.calc.sheet import work_out
from tool_agent.calc.tree import opened
from tool_agent.core.tool import Result, Row
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.printing import show
from tool_agent.quantities.quantity import Names
from tool_agent.quantities.sheet import SheetLine
from tool_agent.quantities.values import Amount, Formula
from tool_agent.reading.units.vocabulary import vocabulary
from tool_agent.tools.answers import result_of
from tool_agent.tools.language import Language
from tool_agent.tools.sheet_rows import is_as_written, rows_of_answer, text_of

MAX_PREVIEW_LENGTH = 300
MAX_PREVIEW_BITS = 2000
_WORDS = {
    "total": "adds the lines above",
    "set": "set people to 3",
    "solve": "solve total = £500 for people",
    "with": "total with people = 4",
    **dict.fromkeys(PHYSICAL, "constant"),
}


def calculate(language: Language, expression: str, names: Names, *, is_file: bool = False) -> Result:
    answers, lines = work_out(expression, language.around(names), read=language.take_reading(expression))
    rows = [(row, text_of(row, answer)) for answer in answers for row in rows_of_answer(answer)]
    rows = rows or [(Row(line.text), line.text) for line in lines]  # There are only comments.
    if is_file:
        lines = [SheetLine("", "", "break"), *(line._replace(is_kept=bool(line.text)) for line in lines)]
    return result_of([row for row, _ in rows], answers, texts=[text for _, text in rows], lines=lines)


def preview(language: Language, words: str, names: Names) -> list[Row]:
    """The preview's rows. There are none if the line is too long, has a mistake, or is just a value."""
    if len(words) > MAX_PREVIEW_LENGTH:
        return []
    around = language.around(names)._replace(rates=_put_off)
    try:
        answers = work_out(language.spelled_out(words), around, advises=False).answers
    except _NeedsRate as need:
        return [Row(f"Enter looks up the rate from {need.args[0]} to {need.args[1]}")]
    except Unknown:
        raise
    except ToolError:
        return []
    values = opened([q.value for a in answers for q in (*a.quantities, *a.work.also)])
    amounts = (value for value in values if isinstance(value, Amount))
    if any(part.bit_length() > MAX_PREVIEW_BITS for x in amounts for part in x.figure.as_integer_ratio()):
        return []  # So large a number is slow to print.
    rows = [row._replace(drawing=None) for answer in answers for row in rows_of_answer(answer)]
    if len(rows) != 1 or rows[0].words.replace(" ", "") != words.replace(" ", ""):
        return rows
    return [] if is_as_written(answers[0]) else [rows[0]._replace(words="")]  # It was read as it stands.


class _NeedsRate(Exception):
    pass


def _put_off(source: str, target: str, day: object) -> NoReturn:
    raise _NeedsRate(source, target)


def complete(start: str, names: Names) -> dict[str, str]:
    """The user's names, then functions, then units."""
    begun = start.lower()
    found = {
        name + "(" * isinstance(value := names[name].value, Formula): show(value, readable=True)
        for name in names
        if name.startswith(begun)
    }
    for spelling, function in functions().items():
        if spelling.startswith(begun) and (spelling == function.name or not function.name.startswith(begun)):
            found.setdefault(f"{spelling}(", function.example.rpartition(" = ")[0])
    found |= {
        words: about for words, about in _WORDS.items() if words.startswith(begun) and words not in found
    }
    for unit, is_rare in sorted(vocabulary().all.items(), key=lambda each: (each[1], len(each[0].name))):
        if found and is_rare:
            break
        if spelling := next((s for s in (unit.plural, unit.name) if s.lower().startswith(begun)), ""):
            found.setdefault(spelling, unit.kind)
    return found
