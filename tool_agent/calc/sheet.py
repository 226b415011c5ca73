"""A worksheet: lines, the names that they give, and their values."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from typing import NamedTuple

from tool_agent.calc.answers import Answer, answer_to_line, answer_to_tree
from tool_agent.calc.lines import Line, read_line
from tool_agent.calc.revising import check_letter_case, note_on_redefining, set_value
from tool_agent.calc.slots import TIMES
from tool_agent.calc.timekeeping import day_of
from tool_agent.calc.tree import (
    Literal,
    Mistake,
    Node,
    is_applied,
)
from tool_agent.calc.work import SEARCHED, Surroundings, Work
from tool_agent.errors import ToolError, Unknown
from tool_agent.quantities.reals import PRECISIONS, Reals, Unsettled
from tool_agent.quantities.sheet import Sheet, SheetLine, addends, key_for
from tool_agent.quantities.values import Day, Moment, Value
from tool_agent.reading.dates import read_date
from tool_agent.reading.spelling import tidy
from tool_agent.reading.times import WrittenTime, without_time

MAX_LINES = 1000
MAX_CHARACTERS = 40_000
MAX_SEARCHES = 40
UNSETTLED = "The digits cannot be made certain. Simplify it, or use less extreme numbers."


class Worksheet(NamedTuple):
    """The answers to its lines, and all that it adds to the sheet or revises there."""

    answers: list[Answer]
    lines: list[SheetLine]


def work_out(text: str, around: Surroundings, *, advises: bool = True, read: Line | None = None) -> Worksheet:
    """Works out a worksheet, at rising precision until every digit is certain.

    If it `advises`, a line that cannot be read is offered the nearest example. If the text is one line that
    has been parsed already, `read` is that reading.
    """
    lines = text.strip().splitlines() or [""]
    if len(text) > MAX_CHARACTERS or len(lines) > MAX_LINES:
        raise ToolError(
            f"The worksheet is too long. The limit is {MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters."
        )
    skipped, reals = text[: text.find(text.strip())].count("\n"), Reals()
    for reals.bits in PRECISIONS:
        with suppress(Unsettled):
            return _in_turn(lines, skipped + 1, around, reals, advises, None if lines[1:] else read)
    raise ToolError(UNSETTLED)


def _in_turn(
    lines: list[str], first: int, around: Surroundings, reals: Reals, advises: bool, read: Line | None
) -> Worksheet:
    """Works out the lines in order. A worksheet of several lines starts a block of its own, for `total`."""
    done, is_long, searches = Worksheet([], []), bool(lines[1:]), 0
    if is_long:
        sheet = Sheet(around.names)
        around = around._replace(names=sheet, lines=sheet.lines)
    opens_block = is_long and addends(around.lines, len(around.lines)) and not lines[0].startswith("#")
    for number, written in [*[(0, "")] * bool(opens_block), *enumerate(lines, first)]:
        key, text = key_for(len(around.lines), written), written.strip()
        if text.startswith("#") or (is_long and not text):
            added = [SheetLine(key, text, "break")]
        else:
            answer = _answer(written, around, reals, number if is_long else 0, advises, read)
            is_kept = is_long and not answer.lines
            own = SheetLine(key, text, answer.role, answer.quantities[-1], is_kept, parsed=answer.parsed)
            added = [*answer.lines] or [own]
            done.answers.append(answer)
            if (searches := searches + (SEARCHED in answer.work.notes)) > MAX_SEARCHES:
                raise ToolError(f"A worksheet can have at most {MAX_SEARCHES} equations that need a search.")
        done.lines.extend(added)
        if is_long:
            sheet.take(added)
    return done


def value_of(text: str, around: Surroundings) -> Value:
    """The value of one line. Words that are not of the language raise Unknown, with no advice."""
    answers = work_out(" ".join(text.split()), around, advises=False).answers
    if not answers:
        raise Unknown("That is only a comment.")
    return answers[0].quantities[-1].value


def answer_to(tree: Node, around: Surroundings) -> Answer:
    """Works out a tree that a tool has built. Its errors point to no character, as there is no line."""
    return with_certain_digits(partial(answer_to_tree, tree), around)


def with_certain_digits(answer: Callable[[Work], Answer], around: Surroundings) -> Answer:
    """Does a tool's calculation at rising precision, and raises any failure as a sentence."""
    for bits in PRECISIONS:
        try:
            return answer(Work(around, Reals(bits)))
        except (Mistake, ToolError) as failure:
            raise ToolError(
                _sentence(failure.cause if isinstance(failure, Mistake) else str(failure))
            ) from None
        except Unsettled:
            continue
    raise ToolError(UNSETTLED)


def _sentence(cause: str) -> str:
    return f"{cause[0].upper()}{cause[1:].removesuffix('.')}."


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


def _answer(
    written: str, around: Surroundings, reals: Reals, number: int, advises: bool, read: Line | None
) -> Answer:
    lead = f"Line {number}: " if number else ""
    try:
        line = read or read_line(written, around)
    except Unknown as failure:
        raise (explain(failure, written, lead) if advises else failure) from None
    try:
        answer = answer_to_line(line, around, reals, number)
        if is_applied(line.trees[0], "set"):
            return set_value(answer, written)
        if answer.name:
            check_letter_case(answer, written)
            answer.work.notes.append(note_on_redefining(answer, written))
        return answer._replace(parsed=line.parsed(answer.quantities[-1].uses))
    except ToolError as error:
        raise ToolError(lead + _sentence(str(error))) from None
    except Mistake as mistake:
        raise ToolError(lead + line.located(mistake)) from None
    except Unsettled as doubt:
        if reals.bits < PRECISIONS[-1]:
            raise
        place = line.trees[0].place if doubt.place < 0 else doubt.place
        raise ToolError(lead + line.located(Mistake(UNSETTLED, place))) from None
