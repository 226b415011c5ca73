"""The currency tools: `convert_currency`, and `exchange_rates` with /rates."""

from decimal import Decimal
from typing import Annotated

from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.quantities.quantity import Names
from tool_agent.tools.language import FRANKFURTER, Language
from tool_agent.tools.web import Web


def currency_tool(language: Language) -> Tool:
    @tool(can_be_dropped=True)
    def convert_currency(
        amount: Decimal,
        from_currency: Annotated[str, "ISO code"],
        to_currency: str,
        date: Annotated[str, "A past date; omit for today"] = "",
    ) -> Result:
        """Convert money at today's exchange rate or a past date's."""
        from tool_agent.tools.conversions import convert_money

        return convert_money(language, Decimal(amount), from_currency, to_currency, date)

    return convert_currency


def rates_tool(web: Web, language: Language, url: str | None) -> Tool:
    """A URL of None means the public Frankfurter server."""

    def read(words: str, names: Names) -> Call:
        from tool_agent.tools.rates.request import read_input

        return Call("exchange_rates", read_input(words, language.around(names)), is_ready=True)

    @tool(command=Command("/rates", "FROM TO [WHEN]", "Over time: GBP EUR last 90 days", read))
    def exchange_rates(
        from_currency: str,
        to_currency: str,
        start: Annotated[str, "A date, or a span such as last month"],
        end: Annotated[str, "Default: today"] = "",
    ) -> Result:
        """An exchange rate day by day, with its high, low, mean and change."""
        from tool_agent.tools.rates.report import report

        return report(web, url or FRANKFURTER, (from_currency, to_currency), start, end, language.around())

    return exchange_rates
