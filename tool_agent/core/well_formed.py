"""Makes text and JSON from outside safe to send to the API, without changing any number."""

import json
from decimal import Decimal
from typing import Any

from tool_agent.core.tool import Json

# The only key of a call's input when the model sent something that is not a JSON object.
MALFORMED = "malformed_json"


def well_formed(text: str) -> str:
    """Join surrogate pairs and replace lone surrogates, which no request can carry."""
    if text.isascii() or text.isprintable():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def well_formed_json(value: Any) -> Any:
    """A copy with well-formed text. NaN and infinities, which JSON lacks, become text."""
    return json.loads(well_formed(json.dumps(value, ensure_ascii=False)), parse_constant=str)


def read_arguments(text: str) -> Json:
    """Parse a tool's input, or raise ValueError. A number that a float would change stays a string."""
    try:
        arguments = json.loads(text, parse_float=_exact, parse_constant=str)
    except (RecursionError, ArithmeticError):
        raise ValueError("it is too deep or too large") from None
    if not isinstance(arguments, dict):
        raise ValueError("it is not an object")
    return dict(well_formed_json(arguments))


def _exact(literal: str) -> float | str:
    number = float(literal)
    return number if Decimal(repr(number)) == Decimal(literal) else literal
