"""The time in any place, and arithmetic on dates. The workings are imported on first use."""

from datetime import datetime
from functools import partial
from typing import Annotated

from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.quantities.quantity import Names
from tool_agent.reading.regions import Region
from tool_agent.tools.language import Language


def clock_tools(language: Language) -> list[Tool]:
    def read_time(words: str, names: Names) -> Call:
        from tool_agent.tools.routing import read_time_request

        return read_time_request(language, words, names)

    def read_date(words: str, names: Names) -> Call:
        from tool_agent.tools.routing import read_date_request

        return read_date_request(language, words, names)

    @tool(
        command=Command("/time", "[WORDS]", "The time: Tokyo, 3pm London in Tokyo", read_time),
        tells=partial(_circumstances, language.region),
        can_be_dropped=True,
    )
    def current_datetime(
        timezone: Annotated[str, "City, country, IANA name or UTC offset; omit for the user's own"] = "",
    ) -> Result:
        """Get the current date, weekday and time in any place."""
        from tool_agent.tools.clock.moments import now_in

        return now_in(timezone)

    @tool(can_be_dropped=True)
    def convert_time(
        time: Annotated[str, "'now', or the user's time: 3pm, 2027-04-09 15:00"],
        from_timezone: Annotated[str, "City, country, IANA name, UTC offset or 'local'"],
        to_timezone: str,
    ) -> Result:
        """Convert a given time from one time zone to another."""
        from tool_agent.tools.clock.moments import convert

        return convert(time, from_timezone, to_timezone, language.around())

    @tool(
        command=Command(
            "/date",
            "[WORDS]",
            "Dates: today + 90 days, days until 25 Dec",
            read_date,
            quote=language.as_one_value,
        ),
        can_be_dropped=True,
    )
    def date_add(
        date: Annotated[str, "YYYY-MM-DD or 'today'"],
        years: int | None = None,
        months: int | None = None,
        weeks: int | None = None,
        days: int | None = None,
        business_days: int | None = None,
    ) -> Result:
        """Add to a date (negative subtracts). With nothing to add, gives its weekday."""
        from tool_agent.tools.clock.days import add

        return add(date, [years, months, weeks, days, business_days], language.around())

    @tool(can_be_dropped=True)
    def date_diff(start: Annotated[str, "YYYY-MM-DD or 'today'"], end: str) -> Result:
        """Count the days, weeks, months, years and business days between two dates."""
        from tool_agent.tools.clock.days import difference

        return difference(start, end, language.around())

    return [current_datetime, convert_time, date_add, date_diff]


def _circumstances(region: Region) -> str:
    from tool_agent.quantities.printing import show_date, show_offset
    from tool_agent.reading.zones import own_zone

    zone = own_zone()
    now = datetime.now(zone.tz)
    place = f"{getattr(zone.tz, 'key', '')} ({show_offset(now.utcoffset())})".lstrip()
    return f"Today is {show_date(now.date())}. The user's time zone is {place}, and their region is {region}."
