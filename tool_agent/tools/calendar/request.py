"""The words that follow /agenda."""

import re
from contextlib import suppress

from tool_agent.calc.work import Surroundings
from tool_agent.core.tool import Json
from tool_agent.errors import ToolError, Unknown
from tool_agent.reading.periods import read_period
from tool_agent.reading.spelling import tidy
from tool_agent.reading.zones import find_zone
from tool_agent.tools.calendar.limits import require_short
from tool_agent.tools.spans import read_span

_EXAMPLES = 'Try "tomorrow", "friday", "next week", "7 days" or "2027-03-01 in Tokyo".'


def read_input(words: str, around: Surroundings) -> Json:
    """Words such as "", "friday", "next week", "7 days" or "2027-03-01 in Tokyo"."""
    when, place = tidy(words), ""
    if zoned := re.fullmatch(r"(?i)(?:(.*) )?in (.+)", when):
        with suppress(Unknown):
            if not read_period(zoned[2], around.today):
                around, (when, place) = around._replace(zone=find_zone(zoned[2])), zoned.groups("")
    try:
        span = read_span(when or "today", around)
    except Unknown:
        raise ToolError(
            f'Cannot read "{when}" as a day or a span of days, with perhaps a place. {_EXAMPLES}'
        ) from None
    require_short(span.days)
    return {"date": span.first.isoformat(), "days": span.days} | ({"timezone": place} if place else {})
