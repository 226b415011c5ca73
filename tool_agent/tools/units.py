"""`convert_units` and /convert."""

from decimal import Decimal
from typing import Annotated

from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.quantities.quantity import Names
from tool_agent.tools.language import Language


def units_tool(language: Language) -> Tool:
    def read(words: str, names: Names) -> Call:
        from tool_agent.tools.routing import read_conversion

        return read_conversion(language, words, names)

    command = Command(
        "/convert", "WORDS", "Units or money: 5 km to miles, $20 in yen", read, quote=language.as_one_value
    )

    @tool(command=command, can_be_dropped=True)
    def convert_units(
        value: Decimal,
        from_unit: Annotated[str, "e.g. km, °F, fl oz, L/100km"],
        to_unit: Annotated[str, "e.g. mph, UK pints, ft and in"],
    ) -> Result:
        """Convert one value to another unit of its kind; to combine values, use calculator.
        Say US or UK for pints and gallons, or get the user's own."""
        from tool_agent.tools.conversions import convert_measure

        return convert_measure(language, Decimal(value), from_unit, to_unit)

    return convert_units
