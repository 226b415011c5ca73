import asyncio
import sys
import threading
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from tests.api_rules import check_tools
from tool_agent import ToolError, builtin_tools, tool
from tool_agent.core.definitions import definitions
from tool_agent.core.events import ignore
from tool_agent.core.tool import Call
from tool_agent.core.toolbox import Toolbox
from tool_agent.effort import check_in


@tool
def order(
    count: Annotated[int, Field(ge=1, le=9), "How many"],
    size: Literal["S", "L"] = "S",
    note: str | None = None,
) -> str:
    """Order some."""
    return f"{count} {size}"


def run(function, name=None, approve=None, allow=(), **arguments):
    outcomes = []
    asyncio.run(
        Toolbox([function], allow, approve).run([Call(name or function.name, arguments)], outcomes, ignore)
    )
    return outcomes[0].result


@pytest.mark.parametrize(("step", "is_moved"), [(0, False), (10**6, True)])
def test_a_call_that_can_be_dropped_gets_a_thread_only_for_a_long_step(step, is_moved, monkeypatch):
    monkeypatch.setattr("time.perf_counter", lambda: 0)

    @tool(can_be_dropped=True)
    def where() -> bool:
        """Say whether this is another thread."""
        check_in(step)
        return threading.current_thread() is not threading.main_thread()

    assert run(where).value is is_moved


def test_a_call_that_can_be_dropped_still_times_out():
    is_over = threading.Event()

    @tool(can_be_dropped=True, timeout=0.05)
    def spin() -> str:
        """Work without end."""
        while not is_over.wait(0.001):
            check_in()

    result = run(spin)
    is_over.set()
    assert result.is_error and "timed out" in result.text


def test_the_schema_comes_from_the_signature():
    assert order.schema == {
        "type": "object",
        "additionalProperties": False,
        "required": ["count"],
        "properties": {
            "count": {"type": "integer", "minimum": 1, "maximum": 9, "description": "How many"},
            "size": {"type": "string", "enum": ["S", "L"], "default": "S"},
            "note": {"type": "string"},
        },
    }
    assert order(2) == "2 S"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "count is missing"),
        ({"count": 10}, "less than or equal to 9"),
        ({"count": True}, "not true or false"),
        ({"count": 1.5}, "fractional part"),
        ({"count": 1, "size": "M"}, "'S' or 'L'"),
        ({"count": 1, "colour": "red"}, "colour is not a parameter"),
    ],
)
def test_bad_arguments_say_what_to_send(arguments, cause):
    result = run(order, **arguments)
    assert result.is_error
    assert cause in result.text and "Send order(count, [size], [note])" in result.text


def test_null_leaves_an_optional_parameter_out():
    assert run(order, count=2, size=None, note=None).text == "2 S"
    assert run(order, count=None).is_error


def test_an_enum_is_read_in_any_case():
    assert run(order, count=2, size="l").text == "2 L"


def test_an_unknown_tool_lists_the_known_ones():
    assert run(order, "odrer").text == "There is no tool named 'odrer'. Use one of: order."


@pytest.mark.parametrize(
    ("act", "text"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: sys.exit(3), "SystemExit"),
        (lambda: next(iter([])), "StopIteration"),
    ],
)
def test_a_crash_is_an_error_result(act, text):
    @tool
    def crash() -> None:
        act()

    result = run(crash)
    assert result.is_error and text in result.text


def test_a_blank_error_still_has_text():
    @tool
    async def mute() -> None:
        raise ToolError

    assert run(mute).text == "(no output)"


def test_a_timeout_is_an_error_result():
    @tool(timeout=0.01)
    async def slow() -> None:
        await asyncio.Event().wait()

    assert "timed out after 0.01 s" in run(slow).text


def test_a_huge_result_is_cut_and_says_so():
    @tool
    def flood() -> str:
        return "x" * 50_000

    result = run(flood)
    assert result.text.endswith("[Cut: only the first 20000 of 50000 characters are shown.]")
    assert len(result.value) == 50_000


class Seat(BaseModel):
    row: int


@pytest.mark.parametrize(
    ("returned", "text", "value"),
    [
        (3, "3", 3),
        (None, "null", None),
        (Decimal("0.10"), "0.10", "0.10"),
        (float("nan"), "NaN", "NaN"),
        ({"on": date(2027, 1, 2)}, '{"on": "2027-01-02"}', {"on": "2027-01-02"}),
        (Seat(row=4), '{"row": 4}', {"row": 4}),
        ("bad \udc80", "bad \ufffd", "bad \ufffd"),
    ],
)
def test_a_plain_return_value_is_enough(returned, text, value):
    @tool
    def give() -> object:
        return returned

    result = run(give)
    assert (result.text, result.value, result.is_error) == (text, value, False)


def test_a_sensitive_tool_runs_only_with_consent():
    ran = []

    @tool(sensitive=True)
    def launch() -> None:
        ran.append(True)

    async def no(call):
        return False

    assert "--allow launch" in run(launch).text
    assert "declined" in run(launch, approve=no, allow=["other"]).text
    assert ran == []
    assert not run(launch, allow=["lau*"]).is_error
    assert ran == [True]


def test_built_in_tools_are_strict(monkeypatch):
    monkeypatch.setenv("TOOL_AGENT_CALENDAR", "http://127.0.0.1/unused.ics")
    described = definitions(builtin_tools())
    check_tools(described)
    assert [definition.get("strict") for definition in described] == [True] * 14


def test_strictness_stops_at_the_limits_and_spares_what_it_would_change():
    def make(name):
        function = tool(order.function)
        function.name = name
        return function

    @tool
    def tally(counts: dict[str, int], seat: Seat) -> None: ...

    described = definitions([tally, *(make(f"order_{i}") for i in range(30))])
    check_tools(described)
    assert described[0] == {"name": "tally", "description": "", "input_schema": tally.schema}
    assert (
        described[1]["input_schema"]["properties"]["count"]["description"]
        == "How many (maximum 9, minimum 1)"
    )
    assert sum("strict" in definition for definition in described) == 10
