"""One MCP server, from connecting to closing."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import anyio
from mcp import Client, ConnectionClosedError, MCPError
from pydantic import ValidationError

from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Json, Result
from tool_agent.errors import ToolError
from tool_agent.mcp.config import Server
from tool_agent.mcp.remote import RemoteTool, first_problem, listing_fault, read_result
from tool_agent.mcp.transports import Child, Http

CLOSE_TIMEOUT = 2.0
MAX_LINE_CHARACTERS = 400

# Otherwise the SDK's logs would put tracebacks and addresses on the terminal.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class Connection:
    """Connects as soon as it is made. Once `settled` is set, `tools` and `complaint` say how that went."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.settled = asyncio.Event()
        self.tools: list[RemoteTool] = []
        self.complaint = ""
        self._transport = Http(server) if server.url else Child(server)
        self._client: Client | None = None
        self._left_out: list[str] = []
        # The SDK still shuts down cleanly when a scope is cancelled, but not when its task is.
        self._scope = anyio.CancelScope(deadline=anyio.current_time() + server.startup_timeout)
        # One task holds the connection, since a client must be closed by the task that opened it.
        self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        self._scope.cancel()
        await asyncio.wait([self._task], timeout=CLOSE_TIMEOUT)
        self._task.cancel()

    async def _run(self) -> None:
        cause = self.server.problem
        try:
            if not cause:
                with self._scope:
                    await self._connect()
                cause = f"it was not ready within {self.server.startup_timeout:g} s (see startup_timeout_sec)"
        except Exception as error:
            cause = await self._explain(error)
        finally:
            if not self.settled.is_set():
                self.complaint = self._message(f"is left out: {cause}")
                self.settled.set()

    async def _connect(self) -> None:
        """Try each of the transport's protocol modes in turn, until the server accepts one."""
        *first_modes, last_mode = self._transport.modes
        for mode in first_modes:
            try:
                await self._stay_connected(mode)
            except Exception as error:
                cause = _innermost(error)
                if (
                    self._client
                    or not isinstance(cause, MCPError)
                    or isinstance(cause, ConnectionClosedError)
                ):
                    raise
        await self._stay_connected(last_mode)

    async def _stay_connected(self, mode: str) -> None:
        async with Client(self._transport.open(), mode=mode, middleware=[self._drop_invalid_tools]) as client:
            self._client = client
            self.tools = await self._list(client)
            if self._left_out:
                self.complaint = self._message(f"has tools that are left out: {'; '.join(self._left_out)}")
            elif not self.tools:
                self.complaint = self._message("offers no tools")
            self._scope.deadline = math.inf
            self.settled.set()
            await anyio.sleep_forever()

    async def _list(self, client: Client) -> list[RemoteTool]:
        page = await client.list_tools()
        listed = list(page.tools)
        while page.next_cursor:
            page = await client.list_tools(cursor=page.next_cursor)
            listed += page.tools
        unique = {tool.name: tool for tool in listed}
        return [RemoteTool(tool, self._call, self.server.tool_timeout) for tool in unique.values()]

    async def _drop_invalid_tools(self, message: Any, call_next: Callable[[Any], Awaitable[Json]]) -> Json:
        """Remove invalid tools from a listing before the SDK sees it, since one would make it reject them
        all.
        """
        reply = await call_next(message)
        if message.method != "tools/list" or not isinstance(reply.get("tools"), list):
            return reply
        faults = await in_thread(lambda: [listing_fault(entry) for entry in reply["tools"]])
        kept = []
        for entry, fault in zip(reply["tools"], faults, strict=True):
            if fault is None:
                kept.append(entry)
            else:
                name = entry.get("name") if isinstance(entry, dict) else None
                self._left_out.append(f"{name or 'one with no name'} ({fault})")
        return reply | {"tools": kept}

    async def _call(self, name: str, arguments: Json) -> Result:
        assert self._client
        try:
            result = read_result(await self._client.call_tool(name, arguments))
        except Exception as error:
            raise ToolError(self._message(f"gave no result: {await self._explain(error)}")) from None
        return replace(result, text=self.server.hide(result.text)) if result.is_error else result

    async def _explain(self, error: BaseException) -> str:
        error = _innermost(error)
        if isinstance(error, ValidationError):
            return f"its reply is not valid MCP ({first_problem(error)})"
        return await self._transport.explain(error) or str(error) or type(error).__name__

    def _message(self, predicate: str) -> str:
        """One short line about this server, whatever it sent."""
        text = f"MCP server {self.server.name} {self.server.hide(predicate)}"
        line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        return f"{line[:MAX_LINE_CHARACTERS]}…" if len(line) > MAX_LINE_CHARACTERS else f"{line.rstrip('.')}."


def _innermost(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
