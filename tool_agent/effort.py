"""Lets a calculation that may as well go unanswered, such as a preview, be dropped part way."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

MAX_STEP = 200  # estimated microseconds

_is_wanted: ContextVar[Callable[[], bool] | None] = ContextVar("is_wanted", default=None)


class Dropped(Exception):
    """The work is no longer wanted, or has come to a step that could not be stopped soon enough."""


def only_while(is_wanted: Callable[[], bool], work: Callable[[], T]) -> T:
    """Does the work, which raises Dropped at its next `check_in` once it is no longer wanted."""
    token = _is_wanted.set(is_wanted)
    try:
        return work()
    finally:
        _is_wanted.reset(token)


def check_in(step: float = 0) -> None:
    """For loops that can be long. Outside `only_while` it does nothing."""
    if (is_wanted := _is_wanted.get()) and (step > MAX_STEP or not is_wanted()):
        raise Dropped
