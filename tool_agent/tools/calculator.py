"""`calculator` and /calc: a line or a worksheet in the language of quantities."""

from functools import partial
from typing import Annotated

from tool_agent.core.tool import Call, Command, Result, Row, Tool, Typing, tool
from tool_agent.quantities.quantity import NO_NAMES, Names
from tool_agent.tools.language import Language


def calculator_tool(language: Language) -> Tool:
    def read(words: str, names: Names) -> Call:
        return Call("calculator", {"expression": language.spelled_out(words)}, is_ready=True)

    def recognise(words: str, names: Names) -> Call | None:
        from tool_agent.tools.routing import recognise

        return recognise(language, words, names)

    summary = "Calculate: 15% of 240, 340 km / 85 km/h"
    typing = Typing("=", partial(_preview, language), _complete)

    @tool(
        takes_names=True,
        can_be_dropped=True,
        command=Command("/calc", "EXPRESSION", summary, read, _explain, typing=typing),
        recognise=recognise,
    )
    def calculator(
        expression: Annotated[
            str,
            "An expression, or one a line, e.g.\n15% of 240\n1000*1.05^10\n"
            "fuel = 412 miles / 47 UK mpg * £1.43/L\nfuel / 3 in EUR\n"
            "(17:20 - 8:45 - 45 min) * $24/h\n2027-03-12 19:20 London + 13 h 50 min in Tokyo\n"
            "payment($320000, 6.25%, 30 years)\nsolve 500*(1+x)^8 = 900",
        ],
        *,
        names: Names = NO_NAMES,
    ) -> Result:
        """Evaluate any arithmetic exactly: sums, percentages, costs, rates, dates. Keep the units in.
        Names and ans last for the conversation: use them instead of retyping a result."""
        from tool_agent.tools.worksheet import calculate

        return calculate(language, expression, names)

    return calculator


def _explain(words: str) -> list[str]:
    """For /help WORD."""
    from tool_agent.calc.examples import search

    return [f"{example.topic}: {example.line}" for example in search(words)]


def _preview(language: Language, words: str, names: Names) -> list[Row]:
    from tool_agent.tools.worksheet import preview

    return preview(language, words, names)


def _complete(start: str, names: Names) -> dict[str, str]:
    from tool_agent.tools.worksheet import complete

    return complete(start, names)
