"""Weather: `get_weather`, and the reader of a person's words for it."""

from threading import Semaphore
from typing import Annotated, Literal

from tool_agent.core.tool import Call, Command, Result, Tool, tool
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Names
from tool_agent.reading.places import is_known_place
from tool_agent.tools.language import Language
from tool_agent.tools.weather.limits import AT_ONCE, MAX_SPAN
from tool_agent.tools.web import Web

SYNONYMS = {
    "high": "temperature, max, maximum, peak, top out, top temperature, get up to, getting up to, "
    "as warm as, as hot as, warmest, hottest, highest",
    "low": "temperature, min, minimum, bottom out, get down to, getting down to, as cold as, coldest, "
    "coolest, lowest, tonight, overnight",
    # The warmest may be the warmest of several places now.
    "now": "currently, current, at the moment, at present, tonight, warmest, hottest, highest, coldest, "
    "coolest, lowest",
    "feels": "temperature, apparent, windchill, wind chill, feels like",
    "humidity": "humid",
    "chance": "probability",
    "sunrise": "sun rises, sun will rise, sun comes up, dawn",
    "sunset": "sun sets, sun will set, sun goes down, dusk, tonight",
    "": "high cloud, low cloud, high pressure, low pressure, high wind, low wind, high chance, low chance, "
    "high risk, low risk, high uv, low uv, high tide, low tide, low to mid, high teens, low teens",
}

Unit = Literal["celsius", "fahrenheit"]


def weather_tool(
    web: Web,
    language: Language,
    *,
    forecast_url: str | None,
    geocoding_url: str | None,
    key: str | None,
    unit: Unit,
    home: str | None,
) -> Tool:
    """`get_weather`, from Open-Meteo. A URL of None means the public host, or with a key the subscribers'."""
    default_unit = unit
    slots = Semaphore(AT_ONCE)
    about_location = "Town in English, e.g. Paris, Texas" + ("; empty for the user's home" if home else "")

    def read(words: str, names: Names) -> Call:
        from tool_agent.tools.weather.request import read_request

        return read_request(words, language.around(names))

    def recognise(line: str, names: Names) -> Call | None:
        from tool_agent.tools.weather.request import recognise

        return recognise(line, language.around(names))

    command = Command("/weather", "[PLACE]", "The weather: Kyoto, Oslo last week", read, draw=_draw)

    @tool(sends_out=True, is_public=is_known_place, command=command, recognise=recognise, synonyms=SYNONYMS)
    def get_weather(
        location: Annotated[str, about_location],
        country: str = "",
        date: Annotated[str, "A day or span, e.g. tomorrow, March 2024"] = "",
        days: Annotated[int | None, range(1, MAX_SPAN + 1)] = None,
        unit: Unit | None = None,
    ) -> Result:
        """Weather now, forecast or past, by the hour if you give one date."""
        from tool_agent.tools.weather.report import report
        from tool_agent.tools.weather.service import OpenMeteo

        if location.strip().casefold() in ("", "home", "here"):
            if not home:
                raise ToolError("No place was given and no home is set. Name a town, such as Kyoto.")
            location, country = home, ""
        service = OpenMeteo(web, forecast_url, geocoding_url, key, slots)
        return report(
            service,
            location,
            country,
            date.strip(),
            days,
            (unit or default_unit) == "fahrenheit",
            language.around(),
        )

    return get_weather


def _draw(result: Result, width: int) -> str:
    from tool_agent.tools.weather.drawing import draw_forecast

    return draw_forecast(result.value, width)
