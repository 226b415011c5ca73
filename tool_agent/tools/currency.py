"""`convert_currency`."""

from decimal import Decimal
from typing import Annotated

from tool_agent.core.tool import Result, Tool, tool
from tool_agent.tools.language import Language


def currency_tool(language: Language) -> Tool:
    @tool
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
