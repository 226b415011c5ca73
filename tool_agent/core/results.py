"""Turns whatever a tool returns or raises into a result."""

import json
import time
from dataclasses import replace
from functools import partial
from typing import Any

from tool_agent.core.tool import Json, Result, Tool
from tool_agent.core.well_formed import well_formed, well_formed_json
from tool_agent.effort import Dropped, only_while
from tool_agent.errors import ToolError

MAX_RESULT_CHARACTERS = 20_000


def result_without_waiting(tool: Tool, arguments: Json, seconds: float) -> Result | None:
    """Runs a tool in this thread, if it can be cancelled.

    It gives None if the tool cannot be cancelled, takes longer than `seconds`, or comes to a step that cannot
    be cancelled, such as a request or a vast power.
    """
    if not tool.can_be_dropped:
        return None
    deadline = time.perf_counter() + seconds
    try:
        return as_result(
            only_while(lambda: time.perf_counter() < deadline, partial(tool.function, **arguments))
        )
    except Dropped:
        return None
    except Exception as error:
        return failure(error)


def as_result(returned: Any) -> Result:
    result = returned if isinstance(returned, Result) else Result("", returned)
    value = well_formed(result.value) if isinstance(result.value, str) else _as_json(result.value)
    text = result.text or (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    footnote = well_formed(result.footnote)
    is_as_given = text is result.text and value is result.value and footnote is result.footnote
    return result if is_as_given else replace(result, text=text, value=value, footnote=footnote)


def _as_json(value: Any) -> Any:
    try:
        return well_formed_json(value)
    except TypeError:  # Pydantic is slow to import, so it gets only what `json` cannot write.
        from pydantic_core import to_jsonable_python

        return well_formed_json(to_jsonable_python(value, fallback=str))


def failure(error: BaseException) -> Result:
    if isinstance(error, ToolError):
        return Result(str(error), is_error=True)
    text = f"The tool failed with {type(error).__name__}: {error}"
    return Result(f"{text.rstrip('.')}. Try other input, or go on without it.", is_error=True)


def sendable(result: Result) -> Result:
    """The result with a text that the API takes: not blank, not huge."""
    text = result.text
    if len(text) > MAX_RESULT_CHARACTERS:
        shown = text[:MAX_RESULT_CHARACTERS]
        text = f"{shown}…\n[Cut: only the first {len(shown)} of {len(text)} characters are shown.]"
    text = well_formed(text) if text.strip() else "(no output)"
    return result if text == result.text else replace(result, text=text)
