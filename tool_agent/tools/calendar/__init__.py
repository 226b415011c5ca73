"""The user's iCalendar files and subscriptions, read-only."""

from collections.abc import Sequence
from typing import Annotated

from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Names
from tool_agent.tools.calendar.limits import MAX_DAYS
from tool_agent.tools.calendar.sources import File, Subscription
from tool_agent.tools.language import Language
from tool_agent.tools.web import Web

NO_CALENDAR = 'No calendar is set. Give --calendar FILE_OR_URL, or put calendar = ["..."] in config.toml.'


class Calendars:
    """The calendars named in the settings, each a file path or a subscription URL.

    `owner` holds the addresses under which the user is invited to events.
    """

    def __init__(self, sources: Sequence[str], web: Web, owner: Sequence[str] = ()) -> None:
        self.sources = [
            Subscription(source, number, web, owner) if "://" in source else File(source, owner)
            for number, source in enumerate(dict.fromkeys(sources), start=1)
        ]

    def check(self) -> None:
        """Raise ToolError if a file cannot be opened or an address is of the wrong kind. Nothing is read."""
        for source in self.sources:
            source.check()


def calendar_tool(calendars: Calendars, language: Language) -> Tool:
    def read(words: str, names: Names) -> Call:
        from tool_agent.tools.calendar.request import read_input

        return Call("get_calendar", read_input(words, language.around(names)))

    command = Command("/agenda", "[WHEN]", "Your calendar: tomorrow, this week", read)

    @tool(private=True, command=command, synonyms={"start": "begin, beginning", "end": "finish"})
    def get_calendar(
        date: Annotated[str, "First day: YYYY-MM-DD, today, tomorrow or a weekday"],
        days: Annotated[int, range(1, MAX_DAYS + 1)] = 1,
        timezone: Annotated[str, "Default: the user's"] = "",
    ) -> Result:
        """List the user's calendar events, with times and locations."""
        from tool_agent.tools.calendar.agenda import agenda

        if not calendars.sources:
            raise ToolError(NO_CALENDAR)
        return agenda(calendars.sources, date, days, timezone, language.around())

    return get_calendar
