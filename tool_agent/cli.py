"""Reads the arguments and settings, answers them or starts a session, and exits."""

import argparse
import gc
import os
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from tool_agent.core.endpoint import chosen_url, keys
from tool_agent.core.events import TurnEnded
from tool_agent.core.providers import cloud_secrets
from tool_agent.core.turn import Setup, Turn
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.settings import Settings, SettingsError, data_folder, read_flags, read_settings, tools_folder
from tool_agent.storage.secrets import Secrets
from tool_agent.storage.store import Store, StoreEntry, StoreError, new_id
from tool_agent.terminal.lone_command import answer_at_once
from tool_agent.terminal.plain import plain_view, print_warning
from tool_agent.toolset import Toolset
from tool_agent.user_tools import has_loaded_any, may_have_user_tools


def main() -> NoReturn:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # The stream is closed, so the null device takes over its file descriptor.
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    try:
        flags = read_flags(sys.argv[1:])
        settings = read_settings(flags)
        status = _run(settings, flags)
    except (SettingsError, StoreError, ToolError) as error:
        status = _complain(str(error), 2)
    except KeyboardInterrupt:
        status = 130
    except SystemExit as ending:  # --help, or a signal
        status = int(ending.code or 0)
    except BrokenPipeError:  # The reader has all that it wants.
        status = 0
    except OSError as error:
        status = _complain(f"Cannot go on: {error}.", 1)
    _leave(status)


def _run(settings: Settings, flags: argparse.Namespace) -> int:
    if flags.serve_mcp:
        from tool_agent.sessions import serve_mcp

        return serve_mcp(settings, flags)
    question, toolset, store = _question(flags), Toolset(settings, own_facts=True), _store(settings)
    turn = answer_at_once(question, toolset.tools) if question and _stands_alone(settings, flags) else None
    if turn and (settings.no_save or _try_to_save(turn, settings, store)):
        return _show(turn, settings)
    from tool_agent.sessions import converse  # This imports asyncio.

    return converse(settings, flags, question, toolset, store)


def _question(flags: argparse.Namespace) -> str:
    question = " ".join(flags.question)
    if flags.question and not question.strip():
        raise SettingsError("The question is empty.")
    return question


def _store(settings: Settings) -> Store:
    subscriptions = (source for source in settings.calendar if "://" in source)
    secrets = Secrets([*keys(), *cloud_secrets(), settings.weather_key, *subscriptions])
    return Store(data_folder() / "conversations.db", secrets)


def _stands_alone(settings: Settings, flags: argparse.Namespace) -> bool:
    """Whether the question comes with no earlier conversation, file, server or tool of the user's."""
    has_more = flags.each or flags.latest or flags.resume is not None
    has_files = settings.attach or settings.mcp_config or settings.trace_file
    return not (has_more or has_files or may_have_user_tools(settings.tools, tools_folder()))


def _try_to_save(turn: Turn, settings: Settings, store: Store) -> bool:
    """Save a lone command. If that fails, a session answers it again, and waits for the store or says why."""
    url = chosen_url(settings.base_url, settings.provider)
    setup = Setup(settings.model, url, well_formed(settings.system), settings.provider)
    try:
        store.save([StoreEntry(new_id(), setup, turn, is_lone_command=True)], wait=0)
    except StoreError:
        return False
    return True


def _show(turn: Turn, settings: Settings) -> int:
    out = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    plain_view(settings, out, readable=out.isatty()).show(TurnEnded(turn))
    return 1 if turn.error else 0


def _complain(message: str, status: int) -> int:
    print_warning(f"Error: {message}")
    return status


def _leave(status: int) -> NoReturn:
    """Exit at once. Python's normal exit is slow, and waits for any thread that a stuck tool has started.

    The normal exit is used only when the user's own tools are loaded, since they may have left files open.
    """
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    others = (thread for thread in threading.enumerate() if thread is not threading.main_thread())
    if status > 128 or not has_loaded_any() or not all(thread.daemon for thread in others):
        os._exit(status)
    gc.freeze()  # This skips a last, pointless garbage collection.
    sys.exit(status)
