"""Runs calls side by side. Whatever goes wrong in one becomes its error result."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from tool_agent.core.attachments import Attachment
from tool_agent.core.events import CallFinished, CallStarted, Emit
from tool_agent.core.results import as_result, failure, result_without_waiting, sendable
from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Call, Json, Result, Tool
from tool_agent.core.turn import Outcome
from tool_agent.core.well_formed import MALFORMED
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import NO_NAMES, Names

Approve = Callable[[Call], Awaitable[bool]]
FindPrivate = Callable[[Call], Sequence[str]]

IN_PLACE_SECONDS = 0.05
INTERRUPTED = Result("Interrupted before it finished; it may or may not have taken effect.", is_error=True)
REVISED_BESIDE_OTHERS = Result(
    "Nothing was set, since the other calls of this reply would not see it. Put them all in one worksheet.",
    is_error=True,
)


class Toolbox:
    """A call needs consent if its tool is sensitive, or if it would send out private words.

    It has consent if a pattern in `allow` fits the tool's name, or `approve` says yes.
    A lone call that can be cancelled starts on the event loop, and moves to a thread only if it proves slow.
    """

    def __init__(
        self, tools: Iterable[Tool], allow: Iterable[str] = (), approve: Approve | None = None
    ) -> None:
        self.tools: dict[str, Tool] = {}
        self.allowed = set(allow)
        self.approve = approve
        self._runs_sensitive = True
        self.add(tools)

    def add(self, tools: Iterable[Tool]) -> None:
        for tool in tools:
            if tool.name in self.tools:
                raise ValueError(f"Two tools are named {tool.name}.")
            self.tools[tool.name] = tool

    def without_sensitive_calls(self) -> "Toolbox":
        """The same tools for a second working, which must not repeat an action or ask for consent again."""
        other = Toolbox(self.tools.values(), self.allowed)
        other._runs_sensitive = False
        return other

    async def run(
        self,
        calls: Sequence[Call],
        outcomes: list[Outcome],
        emit: Emit,
        names: Names = NO_NAMES,
        find_private: FindPrivate | None = None,
        attachments: Sequence[Attachment] = (),
    ) -> None:
        """Run the calls side by side. Even if this is cancelled, `outcomes` gains one for each, in order.

        Every call sees the names as they are now. For calls that the user made, `find_private` is None, since
        what they send is the user's own choice.
        """
        pending = [Outcome(call, INTERRUPTED) for call in calls]
        outcomes += pending
        # Questions to the user come first and one at a time, so that results do not print over them.
        prepared = [await self._prepare(call, find_private) for call in calls]
        for call in calls:
            emit(CallStarted(call))
        if len(calls) == 1:
            await self._finish(pending[0], prepared[0], names, attachments, emit, is_alone=True)
        else:
            readers = sum(call.name in self.tools and self.tools[call.name].takes_names for call in calls)
            finish = partial(self._finish, may_revise=readers < 2)
            pairs = zip(pending, prepared, strict=True)
            await asyncio.gather(*(finish(*pair, names, attachments, emit) for pair in pairs))

    async def _prepare(self, call: Call, find_private: FindPrivate | None) -> Json | Result:
        """The validated arguments, or an error result if the call must not run."""
        try:
            tool = self.tools.get(call.name)
            if tool is None:
                raise ToolError(f"There is no tool named {call.name!r}. Use one of: {', '.join(self.tools)}.")
            if MALFORMED in call.input:
                raise ToolError("The input is not a whole JSON object. Send the call again.")
            if tool.sensitive and not self._runs_sensitive:
                raise ToolError(f"{tool.name} is not run in a second working. Answer without it.")
            arguments = call.input if call.is_ready else tool.validate(call.input)
            may_need_consent = tool.sensitive or tool.sends_out
            if not may_need_consent or any(fnmatchcase(tool.name, pattern) for pattern in self.allowed):
                return arguments
            if tool.sends_out and find_private:
                call = replace(call, private_words=tuple(await in_thread(lambda: find_private(call))))
        except Exception as error:
            return failure(error)
        refusal = await self._refusal(call) if tool.sensitive or call.private_words else None
        return refusal or arguments

    async def _refusal(self, call: Call) -> Result | None:
        """Ask for consent. None means that it was given."""
        if self.approve is None:
            need = f"{call.name} needs consent{purpose(call)}"
            reason = f"{need} and there is nobody to ask; --allow {call.name} gives it"
            return Result(f"Declined: {reason}. It did not run.", is_error=True)
        if await self.approve(call):
            return None
        return Result("The user declined this call. It did not run; do not repeat it.", is_error=True)

    async def _finish(
        self,
        outcome: Outcome,
        prepared: Json | Result,
        names: Names,
        attachments: Sequence[Attachment],
        emit: Emit,
        *,
        is_alone: bool = False,
        may_revise: bool = True,
    ) -> None:
        started = time.perf_counter()
        if isinstance(prepared, Result):
            result = prepared
        else:
            tool = self.tools[outcome.call.name]
            given: Json = {"names": names} if tool.takes_names else {}
            if tool.opens:
                given["attachments"] = [each for each in attachments if each.tool == tool.name]
            arguments = prepared | given
            # Handing a lone call to a thread takes longer than most sums do.
            quick = result_without_waiting(tool, arguments, IN_PLACE_SECONDS) if is_alone else None
            result = quick or await _execute(tool, arguments)
        if not may_revise and any(line.is_revision for line in result.lines):
            result = REVISED_BESIDE_OTHERS
        outcome.result = sendable(result)
        outcome.seconds = time.perf_counter() - started
        emit(CallFinished(outcome))


def purpose(call: Call) -> str:
    """The text that follows "needs consent" when the reason is private words and not the tool itself."""
    return f" to send out private words ({', '.join(call.private_words)})" if call.private_words else ""


async def _execute(tool: Tool, arguments: Json) -> Result:
    # A task of its own, so that a tool that ignores cancellation is left behind and not waited for.
    task = asyncio.create_task(_invoke(tool, arguments))
    try:
        done, _ = await asyncio.wait([task], timeout=tool.timeout)
    finally:
        task.cancel()
    if not done:
        text = f"{tool.name} timed out after {tool.timeout:g} s and may still take effect."
        return Result(f"{text} Send a smaller request, or go on without it.", is_error=True)
    return INTERRUPTED if task.cancelled() else task.result()


async def _invoke(tool: Tool, arguments: Json) -> Result:
    try:
        if inspect.iscoroutinefunction(tool.function):
            returned = await tool(**arguments)
        else:
            returned = await in_thread(lambda: tool(**arguments))
        return as_result(returned)
    except (Exception, SystemExit) as error:
        return failure(error)
