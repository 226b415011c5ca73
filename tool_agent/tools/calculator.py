"""`calculator` and /calc: a line or a worksheet in the language of quantities."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from tool_agent.core.tool import Call, Command, Result, Row, Tool, Typing, tool
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import NO_NAMES, Names
from tool_agent.tools.language import Language


def calculator_tool(language: Language) -> Tool:
    def read(words: str, names: Names) -> Call:
        return Call("calculator", {"expression": language.spelled_out(words)}, is_ready=True)

    def recognise(words: str, names: Names) -> Call | None:
        from tool_agent.tools.routing import recognise

        return recognise(language, words, names)

    def work_out(text: str) -> Result:
        from tool_agent.tools.worksheet import calculate

        return calculate(language, language.spelled_out(text), NO_NAMES, is_file=True)

    summary = "Calculate: 15% of 240, 340 km / 85 km/h"
    typing = Typing("=", partial(_preview, language), _complete)

    @tool(
        takes_names=True,
        private=_has_cells_of_a_file,
        can_be_dropped=True,
        command=Command(
            "/calc", "EXPRESSION", summary, read, _explain, typing=typing, quote=language.as_one_value
        ),
        works_out=work_out,
        recognise=recognise,
        synonyms={
            "total": "in all, altogether, overall, combined",
            "share": "each, per person, apiece",
            "average": "mean",
            "avg": "average, mean",
            "mean": "average",
            "min": "minimum, lowest, smallest",
            "max": "maximum, highest, largest",
            "day": "daily",
            "week": "weekly",
            "month": "monthly",
            "year": "yearly, annual",
            "daily": "day",
            "weekly": "week",
            "monthly": "month",
            "annual": "yearly, year",
            "yearly": "annual, year",
            "value": "worth",
            "diff": "difference, gap",
            "difference": "gap",
        },
    )
    def calculator(
        expression: Annotated[
            str,
            "An expression, or one a line, with the question's own figures and units in place of capitals:\n"
            "P% of AMOUNT\nfuel = DISTANCE / ECONOMY * PRICE/L\nfuel / PEOPLE in EUR\n"
            "(HH:MM - HH:MM - N min) * PAY/h\nYYYY-MM-DD HH:MM CITY + N h N min in CITY\n"
            "payment(LOAN, P%, N years)\nsolve EQUATION\n"
            "Label: AMOUNT\ntotal (adds the labelled lines)\n"
            "RESULT with NAME = VALUE (a list gives a table)\n"
            "solve RESULT = GOAL for NAME\nset NAME to VALUE (revises the sheet)\n"
            "f(x) = if x > LIMIT then A else B\nsum(f(k) for k in FIRST..LAST if TEST)\n"
            "xs = [A, B] UNIT\nitem(xs, N)\nplan = schedule(LOAN, P%, N years)\nsum(plan.interest)\n"
            "plot(plan.balance)\nnormcdf(X, MEAN, SD)\nbinomcdf(N, P, K)",
        ],
        *,
        names: Names = NO_NAMES,
    ) -> Result:
        """Evaluate any arithmetic exactly: sums, percentages, costs, rates, dates. Keep the units in.
        Names and ans last for the conversation: use them instead of retyping a result."""
        from tool_agent.tools.worksheet import calculate

        return calculate(language, expression, names)

    return calculator


def _has_cells_of_a_file(result: Result) -> bool:
    """Only a query's table has text in it."""
    tables = (getattr(quantity.value, "cells", ()) for quantity in result.quantities)
    return any(isinstance(cell, str) for table in tables for column in table for cell in column)


def _explain(words: str) -> list[str]:
    """For /help WORD."""
    from tool_agent.calc.examples import search
    from tool_agent.reading.units.compounds import read_unit

    found = [f"{example.topic}: {example.shown}" for example in search(words)]
    with suppress(ToolError):
        found = found or [f"Units: {unit.name()}, of {unit.kind}" for unit in read_unit(words) if unit.kind]
    return found


def _preview(language: Language, words: str, names: Names) -> list[Row]:
    from tool_agent.tools.worksheet import preview

    return preview(language, words, names)


def _complete(start: str, names: Names) -> dict[str, str]:
    from tool_agent.tools.worksheet import complete

    return complete(start, names)
