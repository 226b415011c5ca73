"""The words that follow /rates: two currencies, and a span."""

import re
from contextlib import suppress

from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Json
from tool_agent.errors import ToolError, Unknown
from tool_agent.reading.spelling import tidy
from tool_agent.reading.units.currencies import find_currency
from tool_agent.tools.spans import read_span

USUAL_SPAN = "last 30 days"
LONGEST_NAME = 4  # words
_EXAMPLE = "Write it like: /rates GBP EUR last 90 days, or /rates USD JPY March to June 2025."


def read_input(text: str, around: Surroundings) -> Json:
    words = re.sub(r"^(?:from )?([^\s/]+)/(?=\S)|^from ", r"\1 ", tidy(text)).split()
    source, words = _take_currency(words)
    target, words = _take_currency(words[1:] if words and words[0].lower() in ("to", "in") else words)
    when = " ".join(words) or USUAL_SPAN
    try:
        span = read_span(when, around, looks_back=True)
    except Unknown:
        raise ToolError(f'Cannot read "{when}" as a day or a span of days. {_EXAMPLE}') from None
    return {"from_currency": source, "to_currency": target, "start": str(span.first), "end": str(span.last)}


def _take_currency(words: list[str]) -> tuple[str, list[str]]:
    """The longest name of a currency that the words begin with, and the rest of them."""
    for end in range(min(len(words), LONGEST_NAME), 0, -1):
        with suppress(Unknown):
            find_currency(name := " ".join(words[:end]))
            return name, words[end:]
    cause = f"{words[0][:40]!r} is not a known currency." if words else "Two currencies are needed."
    raise ToolError(f"{cause} {_EXAMPLE}")
