"""Loads a slow table at its first use, and only once."""

import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def once(load: Callable[P, T]) -> Callable[P, T]:
    """Like `lru_cache`, but callers on other threads wait for the first load and do not repeat it."""
    cached: Callable[..., T] = lru_cache(maxsize=64)(load)
    lock = threading.Lock()

    @wraps(load)
    def locked(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

    return locked
