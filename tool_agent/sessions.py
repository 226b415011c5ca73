"""Builds a session from the settings, and runs it in a front end on the event loop."""

import argparse
import asyncio
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import TextIO

from tool_agent.agent import Agent
from tool_agent.core.attachments import Hints
from tool_agent.core.events import Notice
from tool_agent.core.tool import Command
from tool_agent.core.toolbox import Toolbox
from tool_agent.reading.regions import Region
from tool_agent.settings import Settings, SettingsError, tools_folder
from tool_agent.storage.journal import Journal, TraceFile
from tool_agent.storage.store import LOCK_WAIT_SECONDS, Store
from tool_agent.terminal import pipe
from tool_agent.terminal.commands import all_commands
from tool_agent.terminal.plain import View, plain_view, print_warning
from tool_agent.terminal.runner import STOP_SECONDS, Runner
from tool_agent.terminal.session import Session, is_command
from tool_agent.terminal.warm_up import make_imports_lazy
from tool_agent.toolset import Toolset
from tool_agent.user_tools import load_user_tools


def serve_mcp(settings: Settings, flags: argparse.Namespace) -> int:
    from tool_agent.mcp.config import require_mcp

    require_mcp()
    from tool_agent.mcp.server import serve

    if not settings.serve_private:  # Serve only the files that this command line names.
        facts, calendar = settings.facts if flags.facts else (), settings.calendar if flags.calendar else ()
        settings = replace(settings, facts=facts, calendar=calendar)
    tools = Toolset(settings, own_facts=settings.serve_private).tools
    asyncio.run(serve(Toolbox(tool for tool in tools if not (tool.sensitive or tool.opens))))
    return 0


def converse(
    settings: Settings, flags: argparse.Namespace, question: str, toolset: Toolset, store: Store
) -> int:
    make_imports_lazy()
    gc.freeze()  # No later garbage collection needs to look through the modules.
    stdin, out = _claim_streams()
    is_chat = not (question or flags.each) and stdin.isatty()
    drawn = _commands_that_draw(toolset)
    is_watched = (is_chat or sys.stderr.isatty()) and not flags.each
    is_on_terminal = is_watched and out.isatty() and not (settings.json or settings.value)
    screen = is_on_terminal and (is_chat or _needs_screen(question, drawn))
    view = partial(_view, settings, out, drawn, screen=screen, readable=is_command(question) and out.isatty())
    session = _session(settings, flags, toolset, _journal(settings, store), view)
    if is_watched and stdin.isatty():
        session.agent.toolbox.approve = session.approve
    session.recalls_turns = is_chat and screen
    session.is_piped = not (is_chat or question)
    session.journal.is_lone_line = bool(question) and not flags.each
    with _started(session, settings, flags) as runner:
        if is_chat:
            return _chat(session, runner, settings, out)
        if flags.each:
            from tool_agent.terminal.each import answer_each

            return runner.run(answer_each(session, question, stdin, plain_view(settings, out)))
        if question:
            return runner.run(pipe.answer_once(session, question, stdin))
        return runner.run(pipe.answer_lines(session, stdin, plain_view(settings, out)))


def _commands_that_draw(toolset: Toolset) -> dict[str, Command]:
    return {tool.command.name: tool.command for tool in toolset.tools if tool.command and tool.command.draw}


def _needs_screen(question: str, drawn: dict[str, Command]) -> bool:
    """Piped lines stay plain. So does a command that draws nothing, which is not worth loading rich for."""
    return question.lower().partition(" ")[0] in drawn or bool(question and not is_command(question))


def _chat(session: Session, runner: Runner, settings: Settings, out: TextIO) -> int:
    from tool_agent.terminal.chat import chat

    return chat(session, runner, out if out.isatty() and not settings.json else sys.stderr)


@contextmanager
def _started(session: Session, settings: Settings, flags: argparse.Namespace) -> Iterator[Runner]:
    """Start the event loop and the session's servers, conversation and files. Close them all afterwards."""
    runner = Runner()
    patience: float = LOCK_WAIT_SECONDS
    try:
        runner.run(_start(session, settings, flags))
        yield runner
    except (SystemExit, KeyboardInterrupt):
        patience = STOP_SECONDS
        raise
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        try:
            runner.run(_wind_down(session, patience))
        finally:
            for problem in session.journal.close():
                print_warning(problem)


def _claim_streams() -> tuple[BufferedReader, TextIO]:
    """Return stdin, and a stdout for answers only. What a tool or its child prints goes to stderr."""
    stdin = os.fdopen(os.dup(0), "rb")
    out = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return stdin, out


def _view(
    settings: Settings, out: TextIO, drawn: dict[str, Command], *, screen: bool, readable: bool
) -> View:
    if not screen:
        return plain_view(settings, out, readable=readable)
    from tool_agent.terminal.screen import Screen

    return Screen(out, drawn, quiet=settings.quiet)


def _session(
    settings: Settings,
    flags: argparse.Namespace,
    toolset: Toolset,
    journal: Journal,
    make_view: Callable[[], View],
) -> Session:
    own = load_user_tools(settings.tools, tools_folder(), [tool.name for tool in toolset.tools])
    agent = Agent(
        [*toolset.tools, *own],
        model=settings.model,
        provider=settings.provider,
        base_url=settings.base_url,
        system=settings.system,
        max_steps=settings.max_steps,
        max_tokens=settings.max_tokens,
        timeout=settings.timeout,
        compact_at=settings.compact_at,
        check=not settings.no_check,
        verify=settings.verify,
        region=settings.region,
        allow=settings.allow,
    )
    commands = all_commands([*toolset.known, *own], toolset.absent)
    session = Session(agent, journal, commands, make_view, no_model=settings.no_model)
    session.flagged = {name for name, value in vars(flags).items() if value is not None}
    session.attacher.hints = Hints(*(getattr(settings, name) for name in Hints._fields))
    session.attacher.region = Region(settings.region)
    return session


def _journal(settings: Settings, store: Store) -> Journal:
    try:
        trace = TraceFile(settings.trace_file) if settings.trace_file else None
    except OSError as error:
        raise SettingsError(f"Cannot write {settings.trace_file}: {error.strerror}.") from None
    return Journal(store, saves=not settings.no_save, trace=trace)


async def _start(session: Session, settings: Settings, flags: argparse.Namespace) -> None:
    if settings.mcp_config:
        _start_servers(session, settings.mcp_config, offline=settings.offline)
    chosen = session.journal.store.latest() if flags.latest else flags.resume
    if chosen is not None:
        session.emit(Notice(await session.resume(chosen)))
    elif flags.latest:
        session.emit(Notice("There is no saved conversation, so this is a new one."))
    for path in settings.attach:
        session.attacher.add_to_next_turn(await session.attacher.read_file(path))


def _start_servers(session: Session, config: Path, *, offline: bool) -> None:
    from tool_agent.mcp.client import Servers
    from tool_agent.mcp.config import read_servers

    servers = read_servers(config, offline=offline)
    session.journal.secrets.add(secret for server in servers for secret in server.credentials)
    session.servers = Servers(servers, print_warning)
    session.servers.start()


async def _wind_down(session: Session, patience: float) -> None:
    if session.servers:
        await session.servers.close()
    await session.journal.wait_for_lock(patience)
    if left := [task for task in asyncio.all_tasks() if task is not asyncio.current_task() and task.cancel()]:
        await asyncio.wait(left, timeout=0.2)
