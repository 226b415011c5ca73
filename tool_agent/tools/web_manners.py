"""Keeps `Web` from repeating a request that is under way, or going over a service's rate limit."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Future


class Flights:
    """Callers that want the same reply at the same time get it, or its error, from one request."""

    def __init__(self) -> None:
        self._under_way: dict[str, Future[bytes]] = {}

    def share(self, key: str, fetch: Callable[[], bytes]) -> bytes:
        from concurrent.futures import Future

        mine: Future[bytes] = Future()
        # This is atomic, so only one caller makes the request.
        flight = self._under_way.setdefault(key, mine)
        if flight is mine:
            try:
                mine.set_result(fetch())
            except BaseException as error:
                mine.set_exception(error)
            finally:
                del self._under_way[key]
        return flight.result()


class Allowance:
    """A limit on the requests in any minute. `advice` tells the user how to raise it."""

    def __init__(self, per_minute: int, advice: str) -> None:
        self.advice = advice
        self._lock = threading.Lock()
        # When each recent request stops counting.
        self._renewals = deque([float("-inf")] * per_minute, per_minute)

    def spend(self) -> float:
        """Count one request and return 0, or return the seconds until there is room for it."""
        with self._lock:
            now = time.monotonic()
            if (wait := self._renewals[0] - now) > 0:
                return wait
            self._renewals.append(now + 60)
            return 0
