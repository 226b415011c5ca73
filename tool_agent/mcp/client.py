"""Connects to all the user's MCP servers. The `mcp` package is slow to import, so it loads in a thread."""

import asyncio
import re
import zlib
from collections.abc import Callable, Collection, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from tool_agent.core.definitions import MAX_NAME_LENGTH
from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Tool
from tool_agent.mcp.config import Server

if TYPE_CHECKING:
    from tool_agent.mcp.connection import Connection


class Servers:
    """If a server fails, only its own tools are lost, and `warn` is given one line about it."""

    def __init__(self, servers: Sequence[Server], warn: Callable[[str], None]) -> None:
        self._servers = servers
        self._warn = warn
        self._opening: asyncio.Task[None] | None = None
        self._connections: list[Connection] = []
        self._tools: list[Tool] | None = None

    def start(self) -> None:
        """Begin to connect to all of them. Call it inside the running loop."""
        if self._servers and self._opening is None:
            self._opening = asyncio.create_task(self._open())

    async def tools(self, taken: Collection[str]) -> list[Tool]:
        """Wait until each has connected or failed. Safe to cancel; later calls give the same tools."""
        self.start()
        if self._opening:
            await asyncio.shield(self._opening)
        for connection in self._connections:
            await connection.settled.wait()
        if self._tools is None:
            self._tools = self._collect(set(taken))
        return list(self._tools)

    async def close(self) -> None:
        """Disconnect, and end the servers that were started."""
        if self._opening:
            self._opening.cancel()
        await asyncio.gather(*(connection.close() for connection in self._connections))

    async def _open(self) -> None:
        try:
            module = await in_thread(lambda: import_module("tool_agent.mcp.connection"))
        except ImportError as error:
            self._warn(f"No MCP server is used: the mcp package is not the version needed ({error}).")
        else:
            self._connections = [module.Connection(server) for server in self._servers]

    def _collect(self, taken: set[str]) -> list[Tool]:
        tools: list[Tool] = []
        for connection in self._connections:
            if connection.complaint:
                self._warn(connection.complaint)
            for tool in connection.tools:
                tool.name = _unique_name(f"{connection.server.name}_{tool.remote_name}", taken)
                taken.add(tool.name)
                tools.append(tool)
        return tools


def _unique_name(wanted: str, taken: Collection[str]) -> str:
    """A tool name that the API accepts. A long or clashing one gets a checksum, the same on every start."""
    name = plain = re.sub(r"[^a-zA-Z0-9_-]", "_", wanted)
    checksum = 0
    while name in taken or len(name) > MAX_NAME_LENGTH:
        checksum = zlib.crc32(ascii(wanted).encode(), checksum)
        name = f"{plain[: MAX_NAME_LENGTH - 9]}_{checksum:08x}"
    return name
