"""The /copy command."""

import sys
from base64 import b64encode

from tool_agent.core.conversation import Conversation
from tool_agent.core.threads import in_thread
from tool_agent.core.turn import TurnFailed
from tool_agent.terminal.fitting import safe
from tool_agent.terminal.remarks import caveats


async def copy(conversation: Conversation) -> str:
    """Copy the last answer to the desktop's clipboard, and ask the terminal too, which works over SSH."""
    turn = next((turn for turn in reversed(conversation.turns) if turn.answer), None)
    if turn is None:
        raise TurnFailed("There is no answer to copy yet.")
    text = safe(turn.answer)
    was_asked = _ask_terminal(text)
    if await in_thread(lambda: _copy_on_desktop(text)):
        done = "Copied the last answer."
    elif was_asked:
        done = "Copied the last answer, if this terminal lets a program set the clipboard (OSC 52)."
    else:
        raise TurnFailed("There is no clipboard here. Install wl-clipboard or xclip, or use /export.")
    return "\n".join([done, *caveats(turn)])


def _ask_terminal(text: str) -> bool:
    from prompt_toolkit.utils import is_dumb_terminal

    if not sys.stderr.isatty() or is_dumb_terminal():
        return False
    print(f"\x1b]52;c;{b64encode(text.encode()).decode()}\x07", end="", file=sys.stderr, flush=True)
    return True


def _copy_on_desktop(text: str) -> bool:
    import pyperclip

    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError):
        return False
    return True
