"""Works out the line that is being typed, in a thread, so that typing never waits for it."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Row
from tool_agent.effort import Dropped, only_while
from tool_agent.errors import Unknown
from tool_agent.terminal.layout import preview_lines

# Each key press allows a little processor time. A line that needs more gets it once typing pauses, and is
# cancelled at the next key.
KEY_SECONDS = 0.004
PAUSE_SECONDS = 0.15
PAUSE_WORK_SECONDS = 1.0

Lines = list[tuple[str, str]]


def attempt(
    rows: Callable[[], list[Row]], width: int, seconds: float, is_wanted: Callable[[], bool]
) -> Lines | None:
    """The preview's lines, or None if it ran out of time or is no longer wanted."""
    deadline = time.thread_time() + seconds
    try:
        return only_while(
            lambda: is_wanted() and time.thread_time() < deadline, lambda: preview_lines(rows(), width)
        )
    except Dropped:
        return None
    except Exception:  # Most lines are not sums. If one has an error, pressing Enter shows it.
        return []


async def is_read(rows: Callable[[], list[Row]]) -> bool:
    """Whether the command can read the words, even if it then finds a mistake in them."""
    try:
        await in_thread(rows)
    except Exception as error:
        return not isinstance(error, Unknown)
    return True


class Preview:
    """`lines` always belong to the latest text. `redraw` is called when they have come."""

    def __init__(self, redraw: Callable[[], None]) -> None:
        self.lines: Lines = []
        self._redraw = redraw
        self._rows: Callable[[], list[Row]] | None = None
        self._one_at_a_time = asyncio.Lock()

    async def update(self, width: int) -> None:
        rows = self._rows
        try:
            for wait, seconds in (0, KEY_SECONDS), (PAUSE_SECONDS, PAUSE_WORK_SECONDS):
                await asyncio.sleep(wait)
                async with self._one_at_a_time:
                    if rows is None or rows is not self._rows:
                        return
                    lines = await in_thread(
                        partial(attempt, rows, width, seconds, lambda: rows is self._rows)
                    )
                if lines is not None and rows is self._rows:
                    self.lines = lines
                    self._redraw()
                    return
        except asyncio.CancelledError:  # The line has been sent.
            self.expect(None)
            raise

    def expect(self, rows: Callable[[], list[Row]] | None) -> None:
        """Set the work for the new text, which cancels the work on the old."""
        self._rows, self.lines = rows, []
