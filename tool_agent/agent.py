"""The agent as programs use it: the loop, with the figure check handed to it."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Unpack

from tool_agent.core.agent import AgentLoop, AgentOptions, Check
from tool_agent.core.tool import Tool
from tool_agent.core.turn import Turn


class Agent(AgentLoop):
    """`region` decides how the check reads a decimal comma or a pint."""

    def __init__(
        self,
        tools: Iterable[Tool] = (),
        *,
        check: bool = True,
        region: str | None = None,
        **options: Unpack[AgentOptions],
    ) -> None:
        code = os.environ.get("TOOL_AGENT_REGION", "") if region is None else region
        super().__init__(tools, check=check, make_check=partial(_audit, code), **options)


def _audit(region: str, turns: list[Turn], instructions: str, tools: Iterable[Tool]) -> Check:
    from tool_agent.check.audit import Audit  # Its patterns are slow to compile.
    from tool_agent.reading.regions import Region

    return Audit(turns, instructions, tools, Region(region))
