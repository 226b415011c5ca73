"""The built-in tools, set up as the settings say."""

from tool_agent.core.tool import Tool
from tool_agent.reading.regions import Region
from tool_agent.settings import (
    Settings,
    SettingsError,
    cache_folder,
    config_folder,
    read_flags,
    read_settings,
)
from tool_agent.tools.calculator import calculator_tool
from tool_agent.tools.calendar import NO_CALENDAR, Calendars, calendar_tool
from tool_agent.tools.clock import clock_tools
from tool_agent.tools.currency import currency_tool, rates_tool
from tool_agent.tools.facts import FactFiles, fact_tools
from tool_agent.tools.language import Language
from tool_agent.tools.tables import tables_tool
from tool_agent.tools.units import units_tool
from tool_agent.tools.weather import weather_tool
from tool_agent.tools.web import Web
from tool_agent.tools.wikipedia import wikipedia_tool


class Toolset:
    """`known` has every built-in tool, and `tools` those in use. `absent` says why each other one is not.

    A bad facts or calendar file raises ToolError.
    """

    def __init__(self, settings: Settings, *, own_facts: bool) -> None:
        web = Web(None if settings.no_save else cache_folder(), settings.offline, settings.contact)
        region = Region(settings.region)
        region.check()
        language = Language(region, web, settings.rates_url)
        facts = FactFiles(config_folder() / "facts.json" if own_facts else None, settings.facts)
        facts.check()
        calendars = Calendars(settings.calendar, web, settings.calendar_owner)
        calendars.check()
        weather = weather_tool(
            web,
            language,
            forecast_url=settings.weather_url,
            geocoding_url=settings.geocoding_url,
            key=settings.weather_key,
            unit=settings.temperature_unit,
            home=settings.home,
        )
        self.known = tools = [
            *(calculator_tool(language), units_tool(language), *clock_tools(language)),
            *(weather, currency_tool(language), rates_tool(web, language, settings.rates_url)),
            *fact_tools(facts),
            wikipedia_tool(web, url=settings.wikipedia_url),
            calendar_tool(calendars, language),
            tables_tool(),
        ]
        names = {tool.name for tool in tools} | {"remember_fact"}
        if unknown := [name for name in settings.disable if name not in names]:
            raise SettingsError(
                f"Cannot disable {unknown[0]}. The built-in tools are: {', '.join(sorted(names))}."
            )
        self.absent = {} if settings.calendar else {"get_calendar": NO_CALENDAR}
        self.absent |= {name: f"{name} is switched off by --disable." for name in settings.disable}
        self.tools = [tool for tool in tools if tool.name not in self.absent]


def builtin_tools(*names: str) -> list[Tool]:
    """The named built-in tools, or all of them, set up from the environment and config.toml."""
    tools = {t.name: t for t in Toolset(read_settings(read_flags([])), own_facts=True).tools}
    if unknown := [name for name in names if name not in tools]:
        raise ValueError(f"No built-in tool is named {unknown[0]!r}. There are: {', '.join(tools)}.")
    return [tools[name] for name in names or tools]
