"""Requests to the Messages API."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tool_agent.core import defaults
from tool_agent.core.endpoint import Endpoint
from tool_agent.core.events import Emit, Replied, Retrying, Text
from tool_agent.core.failures import (
    Complaint,
    NoCredentials,
    PromptTooLong,
    Stalled,
    TooFast,
    Transient,
    Unreachable,
    from_error,
)
from tool_agent.core.pace import Pace
from tool_agent.core.reply import Reply, ReplyBuilder
from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Json
from tool_agent.core.turn import Round, SetupFailed, Turn, TurnFailed, Usage
from tool_agent.core.window import Window

if TYPE_CHECKING:
    from httpx2 import Response

    from tool_agent.core.client import Client

BACKOFF_SECONDS = (0.5, 1, 2, 4)
MAX_WAIT_SECONDS = 60
# How long to keep reading after a whole reply. A connection is reused only if its response was read to the
# end.
DRAIN_SECONDS = 0.05
_BROKEN = "The reply was broken off or malformed"
_NOT_A_STREAM = "The server sent no Messages API stream (is --base-url right?)"


def load_sdk() -> None:
    # Pydantic is always loaded through core.signature, whose import lock keeps two threads from loading it at
    # once.
    import_module("tool_agent.core.signature")
    import_module("tool_agent.core.client")


# Python 3.11 keeps its call stack in 16 KB blocks, and gives a block back to the system as soon as it is
# left. The SDK's imports do that thousands of times, which costs 90 ms. A large frame gets one large block.
# On 3.15, which keeps a spare block, this changes nothing.
load_sdk.__code__ = load_sdk.__code__.replace(co_stacksize=2**15)


class Model:
    """One model at one address. The SDK loads when the first request needs it."""

    def __init__(self, name: str, endpoint: Endpoint, max_tokens: int, timeout: float | None) -> None:
        self.name = name
        self.endpoint = endpoint
        self._max_tokens = max_tokens
        usual = defaults.CLAUDE_TIMEOUT if self.endpoint.serves_claude else defaults.OTHER_TIMEOUT
        self._timeout = timeout or usual
        self._is_billed = self.endpoint.is_anthropic
        self._window = Window()
        self._pace = Pace()
        self._connecting: asyncio.Lock
        self._client: Client | None = None
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def id(self) -> str:
        """The model's name as its server spells it."""
        return self.endpoint.cloud.model_id(self.name) if self.endpoint.cloud else self.name

    @property
    def may_be_available(self) -> bool:
        """False if there is no server and nothing in which the SDK could find credentials."""
        hints = ("API_KEY", "AUTH_TOKEN", "PROFILE", "CONFIG_DIR", "FEDERATION_RULE_ID")
        profiles = (
            Path.home() / ".config/anthropic",
            Path(os.environ.get("APPDATA", Path.home()), "Anthropic"),
        )
        is_hinted = any(os.environ.get(f"ANTHROPIC_{hint}") for hint in hints)
        return (
            bool(self.endpoint.url or self.endpoint.cloud) or is_hinted or any(map(os.path.isdir, profiles))
        )

    async def is_available(self) -> bool:
        """Whether there is a server or credentials. The SDK is loaded only if the environment cannot tell."""
        if self.endpoint.url or self.endpoint.cloud or os.environ.get("ANTHROPIC_API_KEY"):
            return True
        if not self.may_be_available:
            return False
        try:
            await self._connect()
        except TurnFailed as failure:  # If credentials are set but broken, the first question says how.
            return not isinstance(failure, NoCredentials)
        return True

    async def request(self, kind: Literal["step", "summary"], body: Json, turn: Turn, emit: Emit) -> Reply:
        """Stream one reply and add its round to the turn. A transient failure is retried a few times."""
        import random

        request = {"model": self.id, "max_tokens": self._max_tokens, **body}
        waits, has_stalled, since = iter(BACKOFF_SECONDS), False, time.monotonic()
        while True:
            try:
                async with self._pace.turn(since):
                    return await self._attempt(kind, request, turn, emit)
            except Transient as fault:
                if isinstance(fault, Stalled) and has_stalled:
                    raise TurnFailed(f"{fault}, twice; check the server, or raise --timeout.") from None
                has_stalled |= isinstance(fault, Stalled)
                backoff = next(waits, None)
                if fault.wait is not None and fault.wait > MAX_WAIT_SECONDS:
                    raise SetupFailed(f"{fault}; try again in {fault.wait:.0f} s.") from None
                if backoff is None:
                    raise TurnFailed(
                        f"{fault}, after {len(BACKOFF_SECONDS)} retries; try again later."
                    ) from None
                wait = backoff * random.uniform(0.75, 1) if fault.wait is None else fault.wait
                emit(Retrying(str(fault), wait))
                if isinstance(fault, TooFast):
                    self._pace.slow_down(wait)
                else:
                    await asyncio.sleep(wait)

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    async def _attempt(
        self, kind: Literal["step", "summary"], request: Json, turn: Turn, emit: Emit
    ) -> Reply:
        client = await self._connect()
        builder = ReplyBuilder(hides_thoughts=not self.endpoint.serves_claude)
        round, started = Round("discarded", self.name, is_billed=self._is_billed), time.perf_counter()
        try:
            with self._translating_errors(builder):
                await self._stream(client, request, builder, emit)
                reply = builder.finish()
            round.stop_reason = reply.stop_reason
            if reply.stop_reason == "model_context_window_exceeded":
                raise PromptTooLong
            if reply.stop_reason == "schema_enforcement_failed":
                raise Transient("The reply did not fit the tools' schemas (schema_enforcement_failed)")
            may_cut = not (self._is_billed or self.endpoint.serves_claude)
            is_cut = may_cut and self._window.was_cut(request, builder.usage.prompt_tokens)
            round = replace(round, kind=kind, text=reply.text, is_prompt_cut=is_cut)
        finally:
            round.seconds, round.usage = time.perf_counter() - started, builder.usage
            if round.kind != "discarded" or round.usage != Usage():
                turn.rounds.append(round)
        emit(Replied(round))
        return reply

    async def _stream(self, client: "Client", request: Json, builder: ReplyBuilder, emit: Emit) -> None:
        from tool_agent.core.client import open_stream

        async with await open_stream(client, self.endpoint, request) as stream:
            # With raw events the SDK builds no pydantic model for each, which is most of a stream's cost.
            events = stream.raw_events(stream.response)
            async for event in events:
                if event.event == "error":
                    raise self._explain(stream.response, event.json())
                if event.data and (text := builder.add(event.json())):
                    emit(Text(text))
                if builder.is_whole:
                    break
            with suppress(Exception):  # The reply is complete, so a later error does not matter.
                async with asyncio.timeout(DRAIN_SECONDS):
                    async for _ in events:
                        pass

    @contextmanager
    def _translating_errors(self, builder: ReplyBuilder) -> Iterator[None]:
        import anthropic
        import httpx2

        host = self.endpoint.host
        try:
            yield
        except anthropic.APIStatusError as error:
            raise self._explain(error.response, error.body) from None
        except (anthropic.APIConnectionError, httpx2.RequestError) as error:
            cause = error if isinstance(error, httpx2.RequestError) else error.__cause__
            if isinstance(cause, httpx2.ConnectError | httpx2.ProxyError):
                raise Unreachable(self.endpoint) from None
            if isinstance(cause, httpx2.ConnectTimeout):
                raise Transient(f"Connecting to {host} timed out") from None
            if isinstance(cause, httpx2.TimeoutException):
                raise Stalled(host, self._timeout) from None
            raise Transient("The connection to the API was lost") from None
        except anthropic.AnthropicError as error:
            raise SetupFailed(f"The credentials could not be used: {error}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Transient(_BROKEN if builder.has_begun else _NOT_A_STREAM) from None

    async def _connect(self) -> "Client":
        # Connections belong to the event loop that opened them.
        if self._loop is not asyncio.get_running_loop():
            self._loop, self._client, self._connecting = asyncio.get_running_loop(), None, asyncio.Lock()
        async with self._connecting:
            self._client = self._client or await in_thread(self._make_client)
        return self._client

    def _make_client(self) -> "Client":
        load_sdk()
        from tool_agent.core.client import has_anthropic_credentials, make_client

        client = make_client(self.endpoint, self._timeout)
        self._is_billed = self.endpoint.is_anthropic or has_anthropic_credentials(client)
        return client

    def _explain(self, response: "Response", body: object) -> TurnFailed:
        headers = response.headers
        # Vertex wraps a stream's error in a list.
        body = body[0] if isinstance(body, list) and body else body
        complaint = Complaint(
            response.status_code, body, headers.get("request-id") or headers.get("x-request-id", "")
        )
        failure = from_error(complaint, self.endpoint, is_billed=self._is_billed)
        if isinstance(failure, Transient):
            if headers.get("x-should-retry") == "false":
                return TurnFailed(f"{failure}; try again later.")
            for header, scale in (("retry-after", 1), ("retry-after-ms", 0.001)):
                if (value := headers.get(header, "")).replace(".", "", 1).isdecimal():
                    failure.wait = float(value) * scale
        return failure
