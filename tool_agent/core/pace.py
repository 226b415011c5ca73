"""Slows down the requests that share a server, once it has reported a rate limit or an overload."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

POLL_SECONDS = 0.02


class Pace:
    """`slow_down` pauses all requests and halves how many may run at once.

    Each reply raises that a little.
    """

    def __init__(self) -> None:
        self._running = 0
        self._allowed = math.inf
        self._not_before = 0.0
        self._queue: list[float] = []

    @asynccontextmanager
    async def turn(self, since: float) -> AsyncIterator[None]:
        """Wait until a request may run.

        The one first tried earliest goes first, so none runs out of retries.
        """
        self._queue.append(since)
        try:
            while (
                time.monotonic() < self._not_before
                or self._running + 1 > self._allowed
                or since > min(self._queue)
            ):
                await asyncio.sleep(POLL_SECONDS)
        except asyncio.CancelledError:
            # End the pause, or the next question would wait it out with no explanation.
            if self._queue == [since]:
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
