"""Runs blocking work in a thread that can be abandoned."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")

# Starting a thread takes longer than most tools do, so a thread waits this long for another job.
IDLE_SECONDS = 0.05

_jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
_idle = threading.Semaphore(0)


async def in_thread(work: Callable[[], T]) -> T:
    """Like `asyncio.to_thread`, but work that is stuck neither fills a pool nor holds up the exit."""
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
    """Run jobs until idle. Each job claims an idle thread or starts one, so none waits behind another."""
    while True:
        try:
            _jobs.get(timeout=IDLE_SECONDS)()
            _idle.release()
        except Empty:
            if _idle.acquire(blocking=False):
                return
