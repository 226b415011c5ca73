"""Runs a front end on the event loop, and lets SIGTERM and SIGHUP end it in good order."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Awaitable
from contextvars import Context
from typing import Any, TypeVar

T = TypeVar("T")

# How long a signal waits for a loop that something blocks, such as an async tool that never awaits.
BLOCKED_SECONDS = 5
STOP_SECONDS = 2


class Runner:
    """Owns the event loop. It is never closed, since closing would wait for tools that are stuck."""

    def __init__(self) -> None:
        self._runner = asyncio.Runner()
        self.loop = self._runner.get_loop()
        self._task: asyncio.Task[Any] | None = None
        self._is_ending = False
        for ending in (s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")):
            if signal.getsignal(ending) == signal.SIG_DFL:  # The default handler would exit without saving.
                signal.signal(ending, self._on_signal)

    def run(self, work: Awaitable[T], context: Context | None = None) -> T:
        """Run the work and return its result.

        A signal raises SystemExit, and the next run cancels the work.
        """

        async def main() -> T:
            earlier, self._task = self._task, asyncio.current_task()
            if earlier and earlier.cancel():  # As it unwinds, it restores the terminal and saves its turn.
                await asyncio.wait([earlier], timeout=STOP_SECONDS)
            return await work

        return self._runner.run(main(), context=context)

    def _on_signal(self, number: int, frame: object) -> None:
        """Exit from the event loop. SystemExit raised here would land in running code, which may catch it."""
        if self._is_ending:  # A signal often comes twice, and must not cut the winding down short.
            return
        self._is_ending = True
        last_resort = threading.Timer(BLOCKED_SECONDS, os._exit, [128 + number])
        last_resort.daemon = True
        last_resort.start()
        self.loop.call_soon_threadsafe(last_resort.cancel)
        self.loop.call_soon_threadsafe(sys.exit, 128 + number)
