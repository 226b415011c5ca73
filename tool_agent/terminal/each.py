"""--each: every piped line is a conversation of its own. They run side by side and are printed in order."""

import asyncio
import json
import re
import time
from collections.abc import Callable
from functools import partial
from io import BufferedReader
from typing import NamedTuple, TextIO

from tool_agent.core.attachments import Attachment
from tool_agent.core.turn import Turn, TurnFailed
from tool_agent.errors import ToolError
from tool_agent.terminal.lines import PipedLine, read_lines
from tool_agent.terminal.plain import PlainView
from tool_agent.terminal.session import Session, find_command, is_command

AT_ONCE = 8
MAX_HELD = 256  # answers that wait behind a slow line
PROGRESS_SECONDS = 0.1
SLOT = "{}"
# These would change the model for every other line too.
_UNAVAILABLE_COMMANDS = ("/model", "/resume")


class _Answered(NamedTuple):
    """What a line prints. `fatal_error` is an error that every later line would get too."""

    text: str
    has_failed: bool
    fatal_error: str


async def answer_each(session: Session, template: str, stdin: BufferedReader, view: PlainView) -> int:
    fill = _filler(session, template)
    printer = _Printer(view.out, view.err, quiet=view.quiet)
    session.view = view.redirected(partial(print, file=view.out, flush=True), printer.remark)
    running, stopping = asyncio.Semaphore(AT_ONCE), asyncio.Event()
    begun: asyncio.Queue[asyncio.Task[_Answered] | None] = asyncio.Queue(MAX_HELD)

    async def answer(number: int, line: PipedLine) -> _Answered:
        out: list[str] = []
        held: list[str] = []

        def say(text: str) -> None:
            # Several lines may be under way when the setup fails, and only the first of them reports it.
            (held.append if own.has_setup_failed else printer.remark)(f"[{number}] {text}")

        own = _OneLine(session, view.redirected(out.append, say))
        try:
            turn = await _answer(own, line, template, fill)
        finally:
            if own.has_setup_failed:
                stopping.set()
            running.release()
        if turn is None and not view.as_json:
            out.append("")
        return _Answered("".join(f"{text}\n" for text in out), bool(turn and turn.error), "\n".join(held))

    async def begin() -> None:
        number = 0
        try:
            async for lines in read_lines(stdin):
                for line in lines:
                    await running.acquire()
                    if stopping.is_set():
                        return
                    await begun.put(asyncio.create_task(answer(number := number + 1, line)))
        except OSError:
            await begun.put(None)
            raise
        await begun.put(None)

    reading = asyncio.create_task(begin())
    try:
        while task := await begun.get():
            answered = await task
            printer.answer(answered.text, answered.has_failed)
            if answered.fatal_error:
                printer.remark(answered.fatal_error)
                printer.remark(f"Stopped at line {printer.done:,}, since any later line would fail too.")
                return 1
        await reading
    finally:
        reading.cancel()
        printer.finish()
        session.view = view
    return int(printer.failed > 0)


async def _answer(
    session: Session, line: PipedLine, template: str, fill: Callable[[str], str]
) -> Turn | None:
    text = line.text.strip()
    if line.fault:
        return session.refuse(text, line.fault)
    if not text:
        return None
    if template and SLOT not in template and not is_command(template):
        session.agent.conversation.pending.append(Attachment("line", text))
    # The template alone says whether this is a command.
    return await session.handle(fill(text), as_question=bool(template) and not is_command(template))


def _filler(session: Session, template: str) -> Callable[[str], str]:
    """A function that puts a line into the template. A bad template raises ToolError."""
    if not is_command(template):
        return lambda line: (template or SLOT).replace(SLOT, line)
    name, *rest = template.split(maxsplit=1)
    if SLOT in name:
        raise ToolError(f"A line cannot be part of a command's name. Put {SLOT} after it.")
    try:
        name = find_command(session.commands, name).name
    except TurnFailed as failure:
        raise ToolError(str(failure)) from None
    words = "".join(rest)
    parts = (words if SLOT in words else f"{words} {SLOT}".lstrip()).split(SLOT)
    commands = (tool.command for tool in session.agent.toolbox.tools.values() if tool.command)
    quote = _in_json if name == "/call" else next((c.quote for c in commands if c.name == name), None)
    quote = quote if any(parts) else None

    def fill(line: str) -> str:
        values = (quote(SLOT.join(parts[:n]), line) if quote else line for n in range(1, len(parts)))
        return f"{name} {parts[0]}" + "".join(v + part for v, part in zip(values, parts[1:], strict=True))

    return fill


def _in_json(before: str, line: str) -> str:
    """Quote the line as a JSON value, or as part of a string.

    Right after the tool's name it is not quoted.
    """
    if re.sub(r"\\.", "", before).count('"') % 2:
        return json.dumps(line)[1:-1]
    is_whole = len(before.split()) == 1
    return line if is_whole or re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", line) else json.dumps(line)


class _OneLine(Session):
    """A conversation of one turn, which shares its model, tools, files and store with the others."""

    def __init__(self, whole: Session, view: PlainView) -> None:
        commands = {
            name: command for name, command in whole.commands.items() if name not in _UNAVAILABLE_COMMANDS
        }
        super().__init__(whole.agent.sibling(), whole.journal, commands, lambda: view, no_model=False)
        self._whole = whole
        self.is_piped = True
        self.has_setup_failed = False

    async def has_model(self) -> bool:
        return await self._whole.has_model()

    async def settle_tools(self) -> None:
        await self._whole.settle_tools()

    def record(self, turn: Turn) -> list[str]:
        """Save only a model's turns. The others are quick to repeat, and would crowd the history."""
        self.has_setup_failed = turn.has_setup_failed
        self.journal.begin()
        return self.journal.write(self.agent.setup, turn, saves=turn.kind == "model")


class _Printer:
    """Prints answers and remarks. On a terminal, it keeps a line of progress below them."""

    def __init__(self, out: TextIO, err: TextIO, *, quiet: bool) -> None:
        self._out, self._err = out, err
        self._shares_screen = out.isatty()
        self._started = time.monotonic()
        self._shown, self._is_over = "", False
        self._timer: asyncio.TimerHandle | None = None
        self.done = self.failed = 0
        if err.isatty() and not quiet:
            self._tick()

    def answer(self, text: str, has_failed: bool) -> None:
        self.done, self.failed = self.done + 1, self.failed + has_failed
        if self._shares_screen:
            self._show("")
        print(text, end="", file=self._out, flush=True)

    def remark(self, text: str) -> None:
        if not self._is_over:  # The lines that an interrupt cut short need not each say so.
            self._show("")
            print(text, file=self._err, flush=True)

    def finish(self) -> None:
        self._is_over = True
        if self._timer:
            self._timer.cancel()
        self._show("")

    def _tick(self) -> None:
        failed = f", {self.failed:,} failed" * bool(self.failed)
        self._show(f"{self.done:,} done{failed}, {time.monotonic() - self._started:.0f} s")
        self._timer = asyncio.get_running_loop().call_later(PROGRESS_SECONDS, self._tick)

    def _show(self, progress: str) -> None:
        if progress != self._shown:
            print(f"\r{' ' * len(self._shown)}\r{progress}", end="", file=self._err, flush=True)
            self._shown = progress
