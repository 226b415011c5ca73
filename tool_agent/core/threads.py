"""Keeps slow work off the event loop, and tells the user when it takes long."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from tool_agent.core.events import Emit, Waiting, WaitOver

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


async def on_second_loop(work: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine on the event loop that is kept for the user's own tools."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _second_loop()))


@cache
def _second_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()

    def run() -> None:
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # Raised in a tool, these stop its loop as well.
                loop.run_forever()

    threading.Thread(target=run, name="user tools", daemon=True).start()
    return loop


@contextmanager
def waiting(emit: Emit, notice: str, after_seconds: float = 1) -> Iterator[None]:
    """Emit `Waiting` if the block takes long, and then `WaitOver` when it ends."""
    loop = asyncio.get_running_loop()
    timer = loop.call_later(after_seconds, emit, Waiting(notice))
    try:
        yield
    finally:
        timer.cancel()
        if timer.when() <= loop.time():
            emit(WaitOver())
