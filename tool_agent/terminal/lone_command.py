"""Answers a calculation that is given as an argument, with no event loop, which is slow to import.

Nothing is saved or shown here, so a command that cannot be answered at once can start again in a session.
"""

import time
from collections.abc import Sequence

from tool_agent.core.conversation import Conversation
from tool_agent.core.events import ignore
from tool_agent.core.results import result_without_waiting, sendable
from tool_agent.core.tool import Call, Tool
from tool_agent.core.turn import Outcome, Turn
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import NO_NAMES
from tool_agent.terminal.direct import fits_usage, read_safely

# Longer work is begun again in a session, which can time it out, and saves it if it is interrupted.
QUICK_SECONDS = 0.3


def answer_at_once(question: str, tools: Sequence[Tool]) -> Turn | None:
    line = well_formed(question).strip()
    call = _read(line, tools)
    tool = next((each for each in tools if each.name == call.name), None) if call else None
    if not (call and tool and call.is_ready):
        return None
    conversation, started = Conversation(), time.perf_counter()
    arguments = call.input | {"names": conversation.names} if tool.takes_names else call.input
    if not (result := result_without_waiting(tool, arguments, QUICK_SECONDS)):
        return None
    with (
        conversation.take(Turn(line, "command"), ignore) as turn,
        conversation.add_direct_calls() as outcomes,
    ):
        outcomes.append(Outcome(call, sendable(result), time.perf_counter() - started))
    return turn


def _read(line: str, tools: Sequence[Tool]) -> Call | None:
    name, *rest = line.split(maxsplit=1)
    commands = {tool.command.name: tool.command for tool in tools if tool.command and tool.can_be_dropped}
    command, words = commands.get(name.lower()), "".join(rest)
    if not (command and fits_usage(words, command.usage)):
        return None
    try:
        return read_safely(command.read, words, NO_NAMES)
    except ToolError:
        return None
