"""Sends each line where it belongs: to a slash command, straight to the tools, or to the model."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from tool_agent.core import prompts
from tool_agent.core.agent import Agent
from tool_agent.core.attachments import NO_HINTS
from tool_agent.core.conversation import Conversation
from tool_agent.core.endpoint import Endpoint
from tool_agent.core.events import CallFinished, Event, Notice, Replied, TurnEnded, Waiting, WaitOver
from tool_agent.core.failures import HOW_TO_ADD_A_MODEL
from tool_agent.core.tool import Call
from tool_agent.core.turn import Round, Setup, Turn, TurnFailed
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.reading.regions import NOWHERE
from tool_agent.storage.journal import Journal
from tool_agent.storage.store import StoreError
from tool_agent.terminal.attaching import MAX_INPUT_CHARACTERS, TOO_LONG, reload
from tool_agent.terminal.commands import Command, find_command, is_command
from tool_agent.terminal.direct import read_request
from tool_agent.terminal.plain import View
from tool_agent.terminal.trace import trace_call, trace_round
from tool_agent.terminal.warm_up import warm_up

if TYPE_CHECKING:
    import asyncio

    from tool_agent.mcp.client import Servers

PATIENCE_SECONDS = 1
NO_MODEL = f"No API key, so this is direct mode: tools only. For a model, {HOW_TO_ADD_A_MODEL}."


class Session:
    """The state that lasts from line to line."""

    def __init__(
        self,
        agent: Agent,
        journal: Journal,
        commands: dict[str, Command],
        make_view: Callable[[], View],
        *,
        no_model: bool,
    ) -> None:
        self.agent = agent
        self.journal = journal
        self.servers: Servers | None = None
        self.configured = agent.setup
        self.flagged: set[str] = set()  # the settings that a flag gave, which beat a saved conversation's
        self.hints, self.region = NO_HINTS, NOWHERE  # for reading attached files
        self.is_direct = self._no_model = no_model
        self.is_tracing = self.is_over = self.is_piped = self.recalls_turns = False
        self.commands = commands
        self.unfinished_edit = ""  # of the sheet, which had a mistake
        self._make_view = make_view
        self._settling: asyncio.Lock | None = None
        self._has_server_tools = False

    @cached_property
    def view(self) -> View:
        """Made at the first event, so that the prompt does not wait for rich to load."""
        return self._make_view()

    async def handle(self, line: str, *, as_question: bool = False) -> Turn:
        if len(line) > MAX_INPUT_CHARACTERS:
            return self.refuse(line, TOO_LONG)
        line = well_formed(line).strip()
        if is_command(line) and not as_question:
            return await self._command(Turn(line, "command"))
        if await self.has_model():
            await self.settle_tools()
            return await self.agent.ask(line, self.emit)
        with self.agent.conversation.take(Turn(line, "direct"), self.emit) as turn:
            try:
                calls = read_request(line, self.agent.toolbox.tools.values(), self.agent.conversation.names)
            except ToolError as error:
                raise TurnFailed(str(error)) from None
            await self._run(turn, calls)
        return turn

    def is_exact(self, line: str) -> bool:
        """Whether it is a command whose tool changes nothing, and seldom has to wait."""
        return is_command(line) and line.split()[0].lower() in self._exact_commands

    @cached_property
    def _exact_commands(self) -> set[str]:
        tools = self.agent.toolbox.tools.values()
        return {tool.command.name for tool in tools if tool.command and tool.can_be_dropped}

    def refuse(self, line: str, reason: str) -> Turn:
        with self._aside(Turn(well_formed(line[:200]), "command")) as turn:
            turn.error = reason
        return turn

    async def take_up(self, turns: list[Turn], setup: Setup) -> None:
        if Endpoint(setup.base_url, setup.provider) != self.agent.model.endpoint:
            self.is_direct = self._no_model  # There may be a model where there was none.
        await self.agent.take_up(turns, setup)
        for change in await reload(self):
            self.view.warn(change)

    def expect_question(self) -> None:
        if not self.is_direct and self.agent.model.may_be_available:
            warm_up(sdk=True)

    async def has_model(self) -> bool:
        if self.is_direct:
            return False
        self.expect_question()
        # Lines that run side by side may all be waiting for this answer, and one notice is enough.
        if not (await self.agent.model.is_available() or self.is_direct):
            self.is_direct = True
            self.emit(Notice(NO_MODEL))
        return not self.is_direct

    async def settle_tools(self) -> None:
        """Wait for the MCP servers: the tool list must not change once the model has seen it."""
        import asyncio

        if not self.servers:
            return
        self._settling = self._settling or asyncio.Lock()
        async with self._settling:
            if not self._has_server_tools:
                with self.waiting("Waiting for the MCP servers."):
                    self.agent.toolbox.add(await self.servers.tools(list(self.agent.toolbox.tools)))
                self._has_server_tools = True

    @contextmanager
    def waiting(self, notice: str) -> Iterator[None]:
        """Say what is being waited for, if it takes long."""
        import asyncio

        timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self.emit, Waiting(notice))
        try:
            yield
        finally:
            timer.cancel()
            if timer.when() <= asyncio.get_running_loop().time():
                self.emit(WaitOver())

    async def approve(self, call: Call) -> bool:
        from tool_agent.terminal.consent import ask_consent

        answer = await ask_consent(call)
        if answer == "always":
            self.agent.toolbox.allowed.add(call.name)
        return answer != "no"

    def emit(self, event: Event) -> None:
        # Saved before it is shown: the reader may be gone, or may kill us on seeing the answer.
        problems = self.record(event.turn) if isinstance(event, TurnEnded) else []
        self.view.show(event)
        for problem in problems:
            self.view.warn(problem)
        match event if self.is_tracing else None:
            case Replied(round):
                self.view.show(Notice(trace_round(round, len(self.agent.conversation.turns[-1].rounds))))
            case CallFinished(outcome):
                self.view.show(Notice(trace_call(outcome)))

    def record(self, turn: Turn) -> list[str]:
        """Returns what went wrong."""
        return self.journal.write(self.agent.setup, turn)

    async def _command(self, turn: Turn) -> Turn:
        name, *words = turn.question.split(maxsplit=1)
        try:
            command = find_command(self.commands, name)
            if command.gives_question:
                return await self.handle(str(await command.run(self, "".join(words))), as_question=True)
        except TurnFailed as failure:
            return self.refuse(turn.question, str(failure))
        with self.agent.conversation.take(turn, self.emit) if command.is_turn else self._aside(turn):
            try:
                done = await command.run(self, "".join(words))
            except (ToolError, StoreError) as error:
                raise TurnFailed(str(error)) from None
            if isinstance(done, Call):
                await self._run(turn, [done])
            else:
                turn.answer = done
        return turn

    async def _run(self, turn: Turn, calls: list[Call]) -> None:
        """Answer by calling tools with no model. The results are context for later questions."""
        turn.rounds.append(Round("direct"))
        names, files = self.agent.conversation.names, self.agent.conversation.attachments
        await self.agent.toolbox.run(calls, turn.rounds[-1].outcomes, self.emit, names, attachments=files)
        self.agent.conversation.add_words(prompts.direct_results(turn.question, turn.outcomes))
        results = [outcome.result for outcome in turn.outcomes]
        turn.answer = "\n".join(result.text for result in results if not result.is_error)
        turn.error = "\n".join(result.text for result in results if result.is_error) or None

    def _aside(self, turn: Turn) -> AbstractContextManager[Turn]:
        """A line that is shown like a turn, but is neither saved nor part of the conversation."""
        return Conversation().take(turn, self.view.show)
