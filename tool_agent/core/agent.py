"""The agent loop: ask the model, run the calls that it asks for, and check its answer."""

import asyncio
import copy
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol, Self, TypedDict

from tool_agent.core import defaults, prompts
from tool_agent.core.attachments import with_attached
from tool_agent.core.conversation import Conversation
from tool_agent.core.definitions import definitions
from tool_agent.core.endpoint import Endpoint, chosen_url
from tool_agent.core.events import Correcting, Discarded, Emit, Event, Notice, Retrying, Waiting, ignore
from tool_agent.core.failures import PromptTooLong, SchemasRejected, StaleThinking, WrittenCall
from tool_agent.core.model import Model
from tool_agent.core.providers import ANTHROPIC, PROVIDERS
from tool_agent.core.reply import Reply
from tool_agent.core.summary import summarise
from tool_agent.core.tool import Call, Json, Tool
from tool_agent.core.toolbox import Approve, Toolbox
from tool_agent.core.turn import Figure, SecondWorking, Setup, Turn, TurnFailed
from tool_agent.core.well_formed import well_formed
from tool_agent.core.written_calls import is_written_call
from tool_agent.errors import ToolError
from tool_agent.plurals import count


class Check(Protocol):
    """Checks the figures in the answers of one conversation."""

    def review(self) -> list[Figure]:
        """Give each figure of the newest turn a status. Returns those that the model should correct."""

    def only_apologises(self, reply: str) -> bool: ...

    def compared_with(self, other: Self) -> tuple[bool | None, str, str]:
        """Whether the two newest answers agree (None if it cannot tell), and the figure compared in each."""


class AgentOptions(TypedDict, total=False):
    """The settings of an Agent."""

    model: str
    provider: str
    base_url: str | None
    system: str
    max_steps: int
    max_tokens: int
    timeout: float | None
    compact_at: int
    verify: bool
    allow: Iterable[str]
    approve: Approve | None


class AgentLoop:
    """One conversation with a model that can call tools. It takes one question at a time."""

    def __init__(
        self,
        tools: Iterable[Tool] = (),
        *,
        model: str = defaults.MODEL,
        provider: str = ANTHROPIC,
        base_url: str | None = None,
        system: str = "",
        max_steps: int = defaults.MAX_STEPS,
        max_tokens: int = defaults.MAX_TOKENS,
        timeout: float | None = None,
        compact_at: int = defaults.COMPACT_AT,
        verify: bool = False,
        check: bool = True,
        make_check: Callable[[list[Turn], str, Iterable[Tool]], Check] | None = None,
        allow: Iterable[str] = (),
        approve: Approve | None = None,
    ) -> None:
        if provider not in PROVIDERS:
            raise ValueError(f"The provider must be one of: {', '.join(PROVIDERS)}.")
        self._make_model = partial(Model, max_tokens=max_tokens, timeout=timeout)
        self.model = self._make_model(model, Endpoint(chosen_url(base_url, provider), provider))
        self.toolbox = Toolbox(tools, allow, approve)
        self._instructions = well_formed(system)
        self._max_steps = max_steps
        self._compact_at = compact_at
        self._make_check = make_check
        self._checks, self._verifies = check, verify
        self._is_strict = True
        self.start_over()

    @property
    def setup(self) -> Setup:
        return Setup(
            self.model.name, self.model.endpoint.url, self._instructions, self.model.endpoint.provider
        )

    async def take_up(self, turns: Iterable[Turn], setup: Setup) -> None:
        """Continue an earlier conversation, with its own model, server and instructions."""
        await self.model.close()
        self.model = self._make_model(setup.model, Endpoint(setup.base_url, setup.provider))
        self._instructions = setup.system
        self._is_strict = True
        self.start_over(turns)

    def start_over(self, turns: Iterable[Turn] = ()) -> None:
        """Begin a new conversation, or continue one that has these turns."""
        self.conversation = Conversation(turns)
        self._check: Check | None = None
        self._preamble: Json = {}

    def take_back(self) -> str:
        """Forget the last question and its answer. Returns the question, which the next turn must ask."""
        self._check = None
        return self.conversation.take_back()

    def sibling(self) -> Self:
        """A new conversation to run beside this one, sharing its tools, files, connections and rate limit."""
        other = copy.copy(self)
        other.start_over()
        other.conversation.pending += self.conversation.pending
        return other

    async def ask(self, question: str, emit: Emit = ignore) -> Turn:
        """Take one turn, calling `emit` with each event. A failure becomes the turn's `error`."""
        with self.conversation.take(Turn(well_formed(question), "model"), emit) as turn:
            if not question.strip():
                raise TurnFailed("The question is empty.")
            try:
                await self._answer(turn, emit)
            except TurnFailed:
                self._review()  # The calls so far may rest on assumed inputs.
                raise
            if self._verifies and turn.rests_on_working(self.toolbox.tools.values()):
                await self.work_again(turn, turn, emit)
        return turn

    async def work_again(self, first: Turn, paying: Turn, emit: Emit = ignore) -> SecondWorking:
        """Ask the question of the turn `first` again.

        The model sees the turns before it, but not its working.

        The second working and its cost are recorded on the turn `paying`. It adds nothing to the history or
        the names.
        """
        turns = self.conversation.turns
        earlier = turns[: next(index for index, turn in enumerate(turns) if turn is first)]
        other = copy.copy(self)
        other.toolbox = self.toolbox.without_sensitive_calls()
        other.start_over(replace(turn, messages=copy.deepcopy(turn.messages)) for turn in earlier)
        other.conversation.pending += first.attachments
        paying.second_working = second = SecondWorking(Turn(first.question, "model", summary=first.summary))
        emit(Waiting("Working it out a second time."))
        with other.conversation.take(second.turn, ignore):
            await other._answer(second.turn, ignore)
        if self._make_check and not second.turn.error:
            ours, theirs = (
                self._make_check([*earlier, turn], self._instructions, self.toolbox.tools.values())
                for turn in (first, second.turn)
            )
            agrees, one, another = ours.compared_with(theirs)
            second.agrees, second.figures = agrees, (one, another)
        return second

    async def stream(self, question: str) -> AsyncIterator[Event]:
        """Take one turn and yield its events. Closing the iterator stops the turn."""
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        task = asyncio.create_task(self.ask(question, events.put_nowait))
        task.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            await task
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.model.close()

    async def _answer(self, turn: Turn, emit: Emit) -> None:
        await self._summarise_if_long(emit)
        offered = [tool["name"] for tool in self._preamble.get("tools", ())]
        if self._preamble and any(tool.opens and tool.name not in offered for tool in self._offered_tools()):
            self._preamble = {}  # A newly attached file needs a tool that the model was not offered.
            self.conversation.drop_thinking()
        self._update_context()
        self.conversation.add_words(with_attached(turn.question, self.conversation.unsent))
        has_corrected = has_asked_for_call = False
        for step in range(1, self._max_steps + 1):
            reply = await self._request(turn, emit)
            reply.require_usable()
            if reply.has_calls:
                outcomes = turn.rounds[-1].outcomes
                with self.conversation.add_calls(reply.blocks, outcomes) as calls:
                    names, files = self.conversation.names, self.conversation.attachments
                    await self.toolbox.run(calls, outcomes, emit, names, self._private_words, files)
                continue
            self.conversation.add_answer(reply.blocks)
            if is_written_call(reply.text, turn.question, self.toolbox.tools):
                if has_asked_for_call or step == self._max_steps:
                    emit(Discarded())
                    raise WrittenCall
                has_asked_for_call = True
                emit(Retrying("The model wrote a tool call as text", 0))
                self.conversation.add_words(prompts.CALL_AS_TEXT)
                continue
            if not (has_corrected and self._check and self._check.only_apologises(reply.text)):
                turn.answer = reply.text
            doubted = self._review()
            if has_corrected or step == self._max_steps or not doubted:
                return
            has_corrected = True
            emit(Correcting(doubted))
            self.conversation.add_words(prompts.correction(doubted))
        limit = count(self._max_steps, "step")
        raise TurnFailed(f'Stopped at the limit of {limit}; say "continue", or raise --max-steps.')

    async def _request(self, turn: Turn, emit: Emit) -> Reply:
        """Request a reply. If the server rejects the request in a way that can be repaired, send it again."""
        has_dropped_thinking = False
        while True:
            # The system prompt and tools stay fixed after the first request, because the model's thinking is
            # signed against them and the prompt cache starts with them.
            self._preamble = self._preamble or self._make_preamble()
            try:
                body = self._preamble | {"messages": self.conversation.messages}
                return await self.model.request("step", body, turn, emit)
            except SchemasRejected:
                if not any("strict" in tool for tool in self._preamble.get("tools", ())):
                    raise
                self._is_strict, self._preamble = False, {}
                self.conversation.drop_thinking()
                emit(Retrying("The server rejected strict schemas, so the tools now go without", 0))
            except StaleThinking:
                if has_dropped_thinking:
                    raise
                has_dropped_thinking = True
                self.conversation.drop_thinking()
                emit(Retrying("The API rejected the model's earlier thinking, which is now left out", 0))
            except PromptTooLong:
                if not await summarise(self.conversation, self.model, emit):
                    raise
                self._update_context()
                emit(Retrying("The conversation was too long for the model", 0))

    def _make_preamble(self) -> Json:
        """The system prompt, the tools and two cache breakpoints.

        One breakpoint follows the history. The other follows the system prompt, so that conversations can
        share the cached prompt and tools.
        """
        cached = {"cache_control": {"type": "ephemeral"}}
        system = {"type": "text", "text": f"{prompts.SYSTEM}\n\n{self._instructions}".strip()} | cached
        cloud = self.model.endpoint.cloud
        tools = definitions(
            self._offered_tools(), strict=self._is_strict and (not cloud or cloud.has_strict_tools)
        )
        return {"system": [system], **cached} | ({"tools": tools} if tools else {})

    def _offered_tools(self) -> list[Tool]:
        """A tool that works on files is left out until it has a file, which saves tokens."""
        in_use = {attachment.tool for attachment in self.conversation.attachments}
        return [tool for tool in self.toolbox.tools.values() if not tool.opens or tool.name in in_use]

    async def _summarise_if_long(self, emit: Emit) -> None:
        if self.conversation.is_due_for_summary(self._compact_at):
            try:
                await summarise(self.conversation, self.model, emit)
            except TurnFailed as failure:
                emit(Notice(f"Going on with the whole history. {failure}"))

    def _update_context(self) -> None:
        told = []
        for tells in filter(None, (tool.tells for tool in self.toolbox.tools.values())):
            with suppress(ToolError):  # The tool will say what is wrong if it is called.
                told.append(tells())
        for file in (attachment for attachment in self.conversation.attachments if attachment.tool):
            told.append(file.opened.outline if file.opened else f"{file.name} can no longer be read.")
        self.conversation.tell(" ".join(told))

    def _private_words(self, call: Call) -> list[str]:
        from tool_agent.core.privacy import private_words  # Its patterns are slow to compile.

        return private_words(call, self.toolbox.tools, self.conversation.turns, self._instructions)

    def _review(self) -> list[Figure]:
        if self._checks and self._make_check and not self._check:
            self._check = self._make_check(
                self.conversation.turns, self._instructions, self.toolbox.tools.values()
            )
        return self._check.review() if self._check else []
