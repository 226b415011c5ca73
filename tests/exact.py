"""The exact tools in this process, offline and with no region unless one is given."""

import json

from tool_agent.core.tool import Call
from tool_agent.quantities.quantity import NO_NAMES
from tool_agent.quantities.sheet import Sheet
from tool_agent.reading.regions import Region
from tool_agent.terminal.direct import read_request
from tool_agent.tools.calculator import calculator_tool
from tool_agent.tools.clock import clock_tools
from tool_agent.tools.currency import currency_tool
from tool_agent.tools.language import Language
from tool_agent.tools.units import units_tool
from tool_agent.tools.web import Web


class Tools:
    def __init__(self, region="none"):
        self.language = language = Language(Region(region), Web(None, offline=True))
        tools = [
            calculator_tool(language),
            units_tool(language),
            *clock_tools(language),
            currency_tool(language),
        ]
        self.by_name = {tool.name: tool for tool in tools}
        self.commands = {tool.command.name: tool.command for tool in tools if tool.command}

    def read(self, line, names=NO_NAMES):
        """The call for a slash command, or for a line in direct mode."""
        name, _, words = line.partition(" ")
        if name == "/call":
            tool, _, arguments = words.partition(" ")
            return Call(tool, json.loads(arguments))
        if name in self.commands:
            return self.commands[name].read(words, names)
        return read_request(line, self.by_name.values(), names)[-1]

    def run(self, call, names=NO_NAMES):
        tool = self.by_name[call.name]
        arguments = tool.validate(call.input)  # A model could make the same call.
        return tool(
            **(call.input if call.is_ready else arguments), **({"names": names} if tool.takes_names else {})
        )

    def ask(self, *lines):
        """The result of the last of a conversation's lines."""
        names = Sheet()
        for line in lines:
            result = self.run(self.read(line, names), names)
            names.take(result.lines, result.quantities)
        return result


TOOLS = Tools()
LANGUAGE, read, ask = TOOLS.language, TOOLS.read, TOOLS.ask
calculator, convert_units, current_datetime, convert_time, date_add, date_diff, _ = TOOLS.by_name.values()
