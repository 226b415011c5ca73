"""Loads the slow modules in the background, and as few of them as it can."""

import gc
import sys
import threading
from functools import cache
from importlib import import_module

from tool_agent.core.model import load_sdk

# The SDK and the libraries that it makes requests with. Most of their modules are never used.
LAZY_PACKAGES = ("anthropic", "anyio", "h11", "httpcore2", "httpx2", "opentelemetry", "truststore")

_one_at_a_time = threading.Lock()


def make_imports_lazy() -> None:
    """On Python 3.15, puts off each import within LAZY_PACKAGES until it is used.

    Every other import becomes eager, even those that Python marks as lazy, so import asyncio first.
    """
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports_filter(lambda importer, name, names: (importer or "").startswith(LAZY_PACKAGES))
        sys.set_lazy_imports("all")


@cache
def warm_up(*, sdk: bool, chat: bool = False) -> None:
    threading.Thread(target=_load, args=(sdk, chat), daemon=True).start()


def _load(sdk: bool, chat: bool) -> None:
    with _one_at_a_time:
        # Collecting garbage among the SDK's classes doubles its import time and makes typing lag.
        gc.disable()
        try:
            if chat:
                import_module("tool_agent.terminal.screen")
                import_module("tool_agent.core.signature")
                import_module("tool_agent.calc.sheet")  # for the preview
            if sdk:
                load_sdk()
                import_module("tool_agent.check.audit")
            if sdk and chat:
                import_module("genai_prices.data")
        finally:
            gc.freeze()
            gc.enable()
