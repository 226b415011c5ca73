"""The chat: a prompt, a turn, and the prompt again."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import partial
from typing import TextIO

from prompt_toolkit.application import create_app_session, get_app_session
from prompt_toolkit.input.typeahead import clear_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import create_output
from prompt_toolkit.output.plain_text import PlainTextOutput
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.utils import is_dumb_terminal

from tool_agent.core.conversation import Conversation
from tool_agent.storage.store import StoreError
from tool_agent.terminal.commands import typed_for
from tool_agent.terminal.costs import total_cost, total_usage
from tool_agent.terminal.fitting import safe, wrapped
from tool_agent.terminal.preview import is_read
from tool_agent.terminal.prompt import make_prompt, rows_for
from tool_agent.terminal.runner import Runner
from tool_agent.terminal.session import Session
from tool_agent.terminal.warm_up import warm_up

# An answer is on the screen a moment before its turn ends, and leaving then should not spoil it.
GRACE_SECONDS = 0.2
BARE_COMMANDS = {"exit": "/exit", "quit": "/exit", "/quit": "/exit", "/exit": "/exit", "help": "/help"}
GREETING = "tool-agent: ask a question, or /help. Ctrl-D leaves."
FIRST_STEPS = """
No API key, so this is direct mode: tools only. Try:
  15% of 240
  5 ft 11 in to cm
  3pm London in Tokyo

To ask in any words, leave and start it with a model.
For Claude, get a key at console.anthropic.com, then:
  export ANTHROPIC_API_KEY=sk-ant-...
For a local server, such as llama.cpp's:
  tool-agent --base-url http://127.0.0.1:8080 --model NAME"""


def chat(session: Session, runner: Runner, terminal: TextIO) -> int:
    output = PlainTextOutput(terminal) if is_dumb_terminal() else create_output(terminal)
    with create_app_session(output=output):
        _loop(
            session,
            runner,
            lambda text: print(wrapped(text, output.get_size().columns), file=terminal, flush=True),
        )
    return 0


def _loop(session: Session, runner: Runner, say: Callable[[str], None]) -> None:
    """Run each turn as a separate call to the event loop, so that Ctrl-C cancels only that turn."""
    run = partial(runner.run, context=copy_context())
    say(GREETING)
    if not session.is_direct and not session.agent.model.may_be_available:
        session.is_direct = True
        say(FIRST_STEPS)
    prompt = make_prompt(_earlier_questions(session), session)
    # Warming up waits for the first prompt to be drawn.
    runner.loop.call_later(0.05, lambda: warm_up(sdk=not session.is_direct, chat=True))
    shown = None if session.agent.conversation.turns else session.agent.conversation
    while not session.is_over:
        shown = _sync_screen(session, shown)
        say("")
        try:
            with patch_stdout():  # What a server or a late tool prints goes above the prompt.
                line = run(prompt.prompt_async(bottom_toolbar=_status(session), handle_sigint=False))
            if line.strip():
                run(_take_turn(session, line))
        except (KeyboardInterrupt, asyncio.CancelledError):
            continue
        except EOFError:
            return


def _sync_screen(session: Session, shown: Conversation | None) -> Conversation:
    """Tell the screen if the conversation is no longer the one that it has shown."""
    conversation = session.agent.conversation
    if conversation is not shown:
        from tool_agent.terminal.screen import Screen

        if isinstance(session.view, Screen):
            session.view.begin(conversation.turns)
    return conversation


async def _take_turn(session: Session, line: str) -> None:
    async def handle() -> None:
        await session.handle(await _expand_shortcut(session, line))

    turn = asyncio.create_task(handle())
    with _holding_keys(turn, session):
        await turn


async def _expand_shortcut(session: Session, line: str) -> str:
    """The line as a command, if it is a bare word such as `quit`, or a sum after a sign such as `=`."""
    command, words = typed_for(line, session.commands)
    is_signed = command and command.typing and line.lstrip().startswith(command.typing.sign)
    if command and is_signed and (rows := rows_for(line, session)) and await is_read(rows):
        return f"{command.name} {words}"
    return BARE_COMMANDS.get(line.strip().lower(), line)


@contextmanager
def _holding_keys(turn: asyncio.Task[None], session: Session) -> Iterator[None]:
    """Keep what is typed during a turn for the next prompt. Ctrl-C, Ctrl-D and /exit stop the turn."""
    keyboard, output = get_app_session().input, get_app_session().output
    typed: list[str] = []

    def read() -> None:
        keys = keyboard.read_keys()
        store_typeahead(keyboard, keys)
        session.is_over |= any(
            BARE_COMMANDS.get(line.strip().lower()) == "/exit" for line in _lines(keys, typed)
        )
        if keyboard.closed or any(key.key == Keys.ControlC for key in keys):
            clear_typeahead(keyboard)
            turn.cancel()
        # The next prompt sees the Ctrl-D, and leaves.
        elif session.is_over or any(key.key == Keys.ControlD for key in keys):
            turn.get_loop().call_later(GRACE_SECONDS, turn.cancel)

    output.enable_bracketed_paste()
    output.flush()
    try:
        with keyboard.raw_mode(), keyboard.attach(read):
            yield
    finally:
        output.disable_bracketed_paste()
        output.flush()


def _lines(keys: list[KeyPress], typed: list[str]) -> Iterator[str]:
    """The lines that these keys complete. `typed` holds the unfinished line between calls."""
    for key in keys:
        if key.key in (Keys.ControlM, Keys.ControlJ) and typed[-1:] != ["\x1b"]:
            yield "".join(typed)
            typed.clear()
        elif key.key in (Keys.Backspace, Keys.ControlU):
            del typed[-1 if key.key == Keys.Backspace else 0 :]
        elif key.key != Keys.CPRResponse:
            typed.append(key.data)


def _earlier_questions(session: Session) -> list[str]:
    with suppress(StoreError):  # The first save reports it.
        return session.journal.store.questions()[::-1]
    return []


def _status(session: Session) -> str:
    if session.is_direct:
        return "direct mode · no model"
    turns = session.agent.conversation.all_turns
    usage = total_usage(turns)
    tokens = f"{usage.prompt_tokens + usage.output_tokens:,} tokens"
    return " · ".join(filter(None, (safe(session.agent.model.name), tokens, total_cost(turns))))
