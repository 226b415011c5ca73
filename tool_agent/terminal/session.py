"""Sends each line where it belongs: to a slash command, straight to the tools, or to the model."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tool_agent.core.agent import AgentLoop
from tool_agent.core.conversation import Conversation
from tool_agent.core.endpoint import Endpoint
from tool_agent.core.events import CallFinished, Event, Notice, Replied, TurnEnded
from tool_agent.core.failures import HOW_TO_ADD_A_MODEL
from tool_agent.core.threads import waiting
from tool_agent.core.tool import Call, Typing
from tool_agent.core.turn import Turn, TurnFailed
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Names
from tool_agent.storage.journal import Journal
from tool_agent.storage.store import StoreError
from tool_agent.terminal.attaching import MAX_INPUT_CHARACTERS, TOO_LONG, Attacher
from tool_agent.terminal.conversation_commands import describe_resumed, setup_to_resume
from tool_agent.terminal.direct import fits_usage, read_request
from tool_agent.terminal.fitting import one_line
from tool_agent.terminal.plain import View
from tool_agent.terminal.sheet_commands import SheetEditor
from tool_agent.terminal.trace import trace_call, trace_round
from tool_agent.terminal.warm_up import warm_up

if TYPE_CHECKING:
    from tool_agent.mcp.client import Servers

NO_MODEL = f"No API key, so this is direct mode: tools only. For a model, {HOW_TO_ADD_A_MODEL}."


class SlashCommand(NamedTuple):
    """A row of the table in commands.py. `act` returns the text to show, or a tool call to run."""

    name: str
    usage: str
    summary: str
    group: str  # its heading in /help
    act: Callable[["Session", str], str | Call | Awaitable[str | Call]]
    is_turn: bool = False  # It becomes part of the conversation.
    # It reaches the user's files. A piped line can come from anywhere, so it needs --allow for this.
    is_sensitive: bool = False
    gives_question: bool = False  # The text that `act` returns is asked as a question, and not shown.
    typing: Typing | None = None


def is_command(line: str) -> bool:
    """Whether the line is a slash command. A path such as /usr/bin is not, nor is "/ 4", which divides."""
    return "/" in line and bool(re.match(r"\s*/(?!\s*[\d.(])[^\s/]*(\s|$)", line))


def find_command(commands: Mapping[str, SlashCommand], name: str) -> SlashCommand:
    if command := commands.get(name.lower()):
        return command
    suggestion = did_you_mean(name.lower(), list(commands))
    raise TurnFailed(f"There is no command {name}.{suggestion} /help lists them.")


def did_you_mean(word: str, choices: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word[:100], choices, 1) or [c for c in choices if word.startswith(c)]
    return f" Did you mean {close[0]}?" if close else ""


class Session:
    """The state that lasts from line to line."""

    def __init__(
        self,
        agent: AgentLoop,
        journal: Journal,
        commands: dict[str, SlashCommand],
        make_view: Callable[[], View],
        *,
        no_model: bool,
    ) -> None:
        self.agent = agent
        self.journal = journal
        self.servers: Servers | None = None
        self.configured = agent.setup
        self.flagged: set[str] = set()  # the settings given by flags, which override a saved conversation's
        self.attacher = Attacher(agent, self.emit, self.warn)
        self.sheet_editor = SheetEditor(agent)
        self.is_direct = self._no_model = no_model
        self.is_tracing = self.is_over = self.is_piped = self.recalls_turns = False
        self.commands = commands
        self._make_view = make_view
        self._settling = asyncio.Lock()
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
            return await self._run_command(Turn(line, "command"))
        if await self.has_model():
            await self.settle_tools()
            return await self.agent.ask(line, self.emit)
        with self.agent.conversation.take(Turn(line, "direct"), self.emit) as turn:
            names = self.agent.conversation.names
            try:
                calls = read_request(line, self.agent.toolbox.tools.values(), names)
            except ToolError as error:
                raise TurnFailed(str(error)) from None
            await self._call_tools(calls, names)
        return turn

    def is_calculation(self, line: str) -> bool:
        """Whether the line is a command whose tool changes nothing and seldom has to wait."""
        return is_command(line) and line.split()[0].lower() in self._calculation_commands

    @cached_property
    def _calculation_commands(self) -> set[str]:
        tools = self.agent.toolbox.tools.values()
        return {tool.command.name for tool in tools if tool.command and tool.can_be_dropped}

    def refuse(self, line: str, reason: str) -> Turn:
        with self._unsaved_turn(Turn(well_formed(line[:200]), "command")) as turn:
            turn.error = reason
        return turn

    async def resume(self, id_prefix: str) -> str:
        """Switch to a saved conversation. Returns what to tell the user."""
        saved = self.journal.resume(id_prefix)
        setup = setup_to_resume(saved, self.configured, self.flagged, self.journal.store)
        if Endpoint(setup.base_url, setup.provider) != self.agent.model.endpoint:
            self.is_direct = self._no_model  # The saved endpoint may have a model, though this one had none.
        await self.agent.take_up(saved.turns, setup)
        for change in await self.attacher.reload():
            self.warn(change)
        turns = self.agent.conversation.turns
        text = describe_resumed(self.journal.id, saved, turns, setup, self.configured)
        # The chat shows the last turns itself.
        return text if self.recalls_turns else f"{text} Last asked: {one_line(turns[-1].question, 60)}"

    def expect_question(self) -> None:
        if not self.is_direct and self.agent.model.may_be_available:
            warm_up(sdk=True)

    async def has_model(self) -> bool:
        if self.is_direct:
            return False
        self.expect_question()
        # With --each, several lines may be waiting here, and only the first should give the notice.
        if not (await self.agent.model.is_available() or self.is_direct):
            self.is_direct = True
            self.emit(Notice(NO_MODEL))
        return not self.is_direct

    async def settle_tools(self) -> None:
        """Wait for the MCP servers: the tool list must not change once the model has seen it."""
        if not self.servers:
            return
        async with self._settling:
            if not self._has_server_tools:
                with waiting(self.emit, "Waiting for the MCP servers."):
                    self.agent.toolbox.add(await self.servers.tools(list(self.agent.toolbox.tools)))
                self._has_server_tools = True

    async def approve(self, call: Call) -> bool:
        from tool_agent.terminal.consent import ask_consent

        answer = await ask_consent(call)
        if answer == "always":
            self.agent.toolbox.allowed.add(call.name)
        return answer != "no"

    def emit(self, event: Event) -> None:
        # Save before showing: the reader of our output may be gone, or may kill us once it has the answer.
        problems = self.record(event.turn) if isinstance(event, TurnEnded) else []
        self.view.show(event)
        for problem in problems:
            self.view.warn(problem)
        if self.is_tracing:
            self._trace(event)

    def _trace(self, event: Event) -> None:
        match event:
            case Replied(round):
                self.view.show(Notice(trace_round(round, len(self.agent.conversation.turns[-1].rounds))))
            case CallFinished(outcome):
                self.view.show(Notice(trace_call(outcome)))

    def warn(self, text: str) -> None:
        self.view.warn(text)

    def record(self, turn: Turn) -> list[str]:
        """Save the turn. Returns a warning for each thing that went wrong."""
        return self.journal.write(self.agent.setup, turn)

    async def _run_command(self, turn: Turn) -> Turn:
        name, *words = turn.question.split(maxsplit=1)
        try:
            command = find_command(self.commands, name)
            if command.gives_question:
                return await self.handle(str(await self._act(command, "".join(words))), as_question=True)
        except TurnFailed as failure:
            return self.refuse(turn.question, str(failure))
        with self.agent.conversation.take(turn, self.emit) if command.is_turn else self._unsaved_turn(turn):
            try:
                done = await self._act(command, "".join(words))
            except (ToolError, StoreError) as error:
                raise TurnFailed(str(error)) from None
            if isinstance(done, Call):
                await self._call_tools([done], self.agent.conversation.names)
            else:
                turn.answer = done
        return turn

    async def _act(self, command: SlashCommand, words: str) -> str | Call:
        name, usage = command.name, command.usage
        if command.is_sensitive and self.is_piped and name not in self.agent.toolbox.allowed:
            raise TurnFailed(f"A piped line may use {name} only with --allow {name}.")
        if not fits_usage(words, usage):
            raise TurnFailed(f"Usage: {name} {usage}".strip())
        done = command.act(self, words)
        return done if isinstance(done, str | Call) else await done

    async def _call_tools(self, calls: list[Call], names: Names) -> None:
        conversation = self.agent.conversation
        with conversation.add_direct_calls() as outcomes:
            await self.agent.toolbox.run(
                calls, outcomes, self.emit, names, attachments=conversation.attachments
            )

    def _unsaved_turn(self, turn: Turn) -> AbstractContextManager[Turn]:
        """A line that is shown like a turn, but is neither saved nor part of the conversation."""
        return Conversation().take(turn, self.view.show)
