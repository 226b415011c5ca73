"""The two ways to reach an MCP server. Each keeps what it saw, so that it can explain a failure."""

import os
import threading
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp import ConnectionClosedError, StdioServerParameters
from mcp.client import stdio
from mcp.client.streamable_http import streamable_http_client

from tool_agent.core.threads import in_thread
from tool_agent.mcp.config import Server

# The SDK gives a stuck server 2 s to exit and 2 s more after a signal. It has no parameter to shorten them.
stdio.PROCESS_TERMINATION_TIMEOUT = 0.7
stdio.FORCE_KILL_TIMEOUT = 0.5


class Child:
    """A server that we start. The SDK passes on only a few harmless variables, such as PATH and HOME."""

    # Many servers exit or fall silent when asked for the newer protocol, so the older handshake goes first.
    modes = ("legacy", "auto")

    def __init__(self, server: Server) -> None:
        self._server = server
        self._stderr: deque[bytes] = deque(maxlen=20)
        self._reader: threading.Thread | None = None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        server = self._server
        parameters = StdioServerParameters(
            command=server.command, args=list(server.args), env=server.env, cwd=server.cwd
        )
        read_end, write_end = os.pipe()
        self._reader = threading.Thread(target=self._drain, args=(read_end,), daemon=True)
        self._reader.start()
        with os.fdopen(write_end, "w") as errlog:
            async with stdio.stdio_client(parameters, errlog) as streams:
                errlog.close()  # The child has its own copy, so the pipe now ends when the child does.
                yield streams

    async def explain(self, error: BaseException) -> str | None:
        if isinstance(error, OSError):
            return f"it could not be started ({error.filename or self._server.command}: {error.strerror})"
        if not isinstance(error, ConnectionClosedError):
            return None
        if reader := self._reader:
            await in_thread(lambda: reader.join(0.3))
        lines = [line.decode(errors="replace").strip() for line in self._stderr.copy()]
        telling = [line for line in lines if "error" in line.lower()] or [line for line in lines if line]
        return f"it exited, saying: {telling[-1]}" if telling else "it exited"

    def _drain(self, descriptor: int) -> None:
        """Keeps the child's stderr off the terminal, and the child from blocking on it."""
        with os.fdopen(descriptor, "rb") as pipe:
            while line := pipe.readline(4096):
                self._stderr.append(line)


class Http:
    """A server that is reached by streamable HTTP."""

    modes = ("auto",)

    def __init__(self, server: Server) -> None:
        self._server = server
        self._refusal: str | None = None

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        # Making the client loads certificates, so it gets a thread. It needs no timeout: starting up and
        # calls have their own.
        http = await in_thread(self._client)
        http.event_hooks["response"].append(self._record_status)
        transport = streamable_http_client(
            self._server.url, http_client=http, keep_open_on_network_error=True
        )
        async with http, transport as streams:
            yield streams

    async def explain(self, error: BaseException) -> str | None:
        if isinstance(error, ConnectionClosedError):
            cause = str(error.__cause__ or "")
            return f"the connection failed ({cause})" if cause else "the connection was lost"
        return self._refusal and f"it answered HTTP {self._refusal} ({error})"

    def _client(self) -> httpx2.AsyncClient:
        # A client with its own transport ignores proxy variables.
        direct = None if self._server.is_remote else httpx2.AsyncHTTPTransport()
        return httpx2.AsyncClient(headers=self._server.headers, timeout=None, transport=direct)

    async def _record_status(self, response: httpx2.Response) -> None:
        """Remember the status of a failed request, which the SDK's errors leave out."""
        if response.request.method == "POST":
            self._refusal = f"{response.status_code} {response.reason_phrase}" if response.is_error else None
