"""Blocking work that can be walked away from."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")

# Starting a thread costs more than most tools do, so one that has finished waits this long for more.
IDLE_SECONDS = 0.05

_jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
_idle = threading.Semaphore(0)


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but work that is stuck neither fills a pool nor holds up the exit."""
    import asyncio
    from concurrent.futures import Future

    future: Future[T] = Future()

    def run() -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(work())
        except StopIteration as error:  # asyncio futures cannot carry this one
            future.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            future.set_exception(error)

    if not _idle.acquire(blocking=False):
        threading.Thread(target=_serve, daemon=True).start()
    _jobs.put(run)
    return await asyncio.wrap_future(future)


def _serve() -> None:
    """Each job has claimed an idle thread or started one, so none waits behind another."""
    while True:
        try:
            _jobs.get(timeout=IDLE_SECONDS)()
            _idle.release()
        except Empty:
            if _idle.acquire(blocking=False):
                return
