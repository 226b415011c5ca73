"""One question from the command line, or a conversation from piped lines. Each returns the exit status."""

import asyncio
import re
import time
from functools import partial
from io import BufferedReader
from typing import TextIO

from tool_agent.core.threads import in_thread, waiting
from tool_agent.errors import ToolError
from tool_agent.terminal.attaching import MAX_TEXT_BYTES, PIPED
from tool_agent.terminal.lines import PipedLine, read_lines
from tool_agent.terminal.plain import PlainView
from tool_agent.terminal.session import Session, is_command

BATCH_SECONDS = 0.1


async def answer_once(session: Session, question: str, stdin: BufferedReader) -> int:
    if _takes_stdin(session, question) and not stdin.isatty():
        if not is_command(question):
            session.expect_question()
        # A timeout would lose the output of a slow program, so wait for as long as it takes, and say so.
        with waiting(session.emit, "Waiting for piped input on stdin. If there is none, add </dev/null."):
            start = await in_thread(lambda: stdin.read(MAX_TEXT_BYTES + 1))
        try:
            if start and (piped := await session.attacher.read_stream(PIPED, start, stdin)).text.strip():
                session.attacher.add_to_next_turn(piped)
        except ToolError as error:
            session.refuse(question, str(error))
            return 1
    return 1 if (await session.handle(question)).error else 0


async def answer_lines(session: Session, stdin: BufferedReader, view: PlainView) -> int:
    batch, has_failed = _Batch(session, view), False
    try:
        async for lines in read_lines(stdin):
            for line in lines:
                if not _changes_nothing(session, line.text.strip()):
                    batch.release()  # This raises, and ends the run, if the reader has gone.
                if line.fault or line.text.strip():
                    has_failed |= await _fails(session, line)
                elif view.as_value:
                    batch.hold(view.out, "")
                if session.is_over:
                    return int(has_failed)
                if batch.is_due:
                    batch.release()
                    await asyncio.sleep(0)  # Let the event loop handle a signal.
            batch.release()
    finally:
        session.view, session.journal.is_batching = view, False
        batch.release()
    return int(has_failed)


def _changes_nothing(session: Session, line: str) -> bool:
    return session.is_calculation(line) if is_command(line) else session.is_direct or not line


async def _fails(session: Session, line: PipedLine) -> bool:
    turn = session.refuse(line.text.strip(), line.fault) if line.fault else await session.handle(line.text)
    return bool(turn.error)


class _Batch:
    """Saves the lines that are answered without a wait in one commit, and holds their output until then."""

    def __init__(self, session: Session, view: PlainView) -> None:
        self._session = session
        self._held: list[tuple[TextIO, list[str]]] = []
        self._fault: OSError | None = None
        self._since = 0.0
        session.view = view.redirected(partial(self.hold, view.out), partial(self.hold, view.err))
        session.journal.is_batching = True

    @property
    def is_due(self) -> bool:
        return bool(self._held) and time.monotonic() > self._since + BATCH_SECONDS

    def hold(self, stream: TextIO, text: str) -> None:
        if not self._held:
            self._since = time.monotonic()
            asyncio.get_running_loop().call_soon(self._release_at_a_wait)
        if not self._held or self._held[-1][0] is not stream:
            self._held.append((stream, []))
        self._held[-1][1].append(text)

    def release(self) -> None:
        for problem in self._session.journal.save():
            self._session.view.warn(problem)
        held, self._held = self._held, []
        if self._fault:
            raise self._fault
        for stream, texts in held:
            print("\n".join(texts), file=stream, flush=True)

    def _release_at_a_wait(self) -> None:
        try:
            self.release()
        except OSError as error:  # It is kept for the next release, where it can end the run.
            self._fault = error


def _takes_stdin(session: Session, question: str) -> bool:
    """Whether to read stdin. A question does. A command does only if it works on files and names stdin."""
    if not is_command(question):
        return True
    name = question.split()[0].lower()
    tools = session.agent.toolbox.tools.values()
    works_on_files = any(tool.opens and tool.command and tool.command.name == name for tool in tools)
    is_attached = any(attachment.name == PIPED for attachment in session.agent.conversation.pending)
    return works_on_files and not is_attached and bool(re.search(rf"(?i)\b{PIPED}\b", question))
