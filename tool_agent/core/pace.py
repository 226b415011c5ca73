"""Holds back requests that share a server, once it has said that they come too fast."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

POLL_SECONDS = 0.02


class Pace:
    """A complaint pauses every request and halves how many run at once. Replies slowly raise that again."""

    def __init__(self) -> None:
        self._running = 0
        self._allowed = math.inf
        self._not_before = 0.0
        self._queue: list[float] = []

    @asynccontextmanager
    async def turn(self, since: float) -> AsyncIterator[None]:
        """The request that was first tried earliest goes first, so that none runs out of retries."""
        self._queue.append(since)
        try:
            while (
                time.monotonic() < self._not_before
                or self._running + 1 > self._allowed
                or since > min(self._queue)
            ):
                await asyncio.sleep(POLL_SECONDS)
        except asyncio.CancelledError:
            if self._queue == [since]:  # Or the next question would sit out the rest, with no word of why.
                self._not_before = 0
            raise
        finally:
            self._queue.remove(since)
        self._running += 1
        try:
            yield
            self._allowed += 0.5 / self._allowed
        finally:
            self._running -= 1

    def slow_down(self, seconds: float) -> None:
        self._allowed = max(min(self._allowed, self._running + 1) / 2, 1)
        self._not_before = max(self._not_before, time.monotonic() + seconds)
