import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.program import turns
from tool_agent import ToolError, builtin_tools
from tool_agent.core.tool import tool
from tool_agent.terminal.direct import read_request


def read_line(line):
    try:
        return read_request(line, builtin_tools(), {})
    except ToolError as error:
        assert "needs a model" in str(error) or re.search(r"[-+*/=]", line)
        return []


@pytest.mark.parametrize(
    ("line", "tools"),
    [
        ("What's 15% of 240, and what time is it?", "calculator current_datetime"),
        ("What’s the weather in Kyoto, and what’s 20000 JPY in USD?", "get_weather convert_currency"),
        ("Convert 5 km to miles.", "convert_units"),
        ("convert 5 kg to miles", "convert_units"),
        ("how many feet in a mile?", "convert_units"),
        ("5!", "calculator"),
        ("2+2 and 3*3 and 4/4", "calculator calculator calculator"),
        ("What is 2^10? What time is it in Tokyo right now?", "calculator current_datetime"),
        ("time in Trinidad and Tobago", "current_datetime"),
        ("What's the date today?", "current_datetime"),
        ("what day is it", "current_datetime"),
        ("What time is 3pm London in Tokyo?", "convert_time"),
        ("What day is 4 July 2027?", "date_add"),
        ("days between 2027-01-01 and 2027-03-01", "date_diff"),
        ("How's the weather in Paris, Texas tomorrow?", "get_weather"),
        ("Please tell me the speed of light", "lookup_fact"),
    ],
)
def test_whole_requests_go_to_tools(line, tools):
    assert [call.name for call in read_line(line)] == tools.split()


@pytest.mark.parametrize(
    "line",
    [
        "Tell me a joke",
        "Tokyo",
        "42",
        "What's 15% of 240, and is that a good tip?",
        "What's 15% of 240 and 300?",
        "What's 15% of my salary?",
        "2+2 and",
        "What's 15% of $240 and $300?",
        "Convert 5 km to miles and explain it",
        "5 km to miles per litre of petrol used",
        "20 USD to EUR after fees",
        "What time is it in Tokyo when I land?",
        "What time is the meeting?",
        "What's the weather in Kyoto like in April?",
        "What's the weather in Kyoto and Oslo?",
        "Is the weather in Kyoto good for hiking?",
        "What is the speed of light in glass?",
        "What is the boiling point of ethanol and water mixed?",
    ],
)
def test_leftover_words_need_a_model(line):
    assert read_line(line) == []


WORDS = "what's the time weather in to and of , ? . 5 3pm 15% km USD Tokyo today days + ( speed light"


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_line_gives_calls_or_none(line):
    assert all(call.name and isinstance(call.input, dict) for call in read_line(line))


def test_a_fault_in_a_tools_reader_fails_only_that_line():
    @tool(recognise=lambda words, names: 1 / 0)
    def broken() -> str:
        """Never runs."""

    with pytest.raises(ToolError, match="failed with ZeroDivisionError"):
        read_request("anything", [broken], {})


def test_a_second_list_in_words_is_a_second_question():
    [turn] = turns("sum of 3 and 4 and product of 3 and 4", flags=["--no-model"])
    assert [call["value"] for call in turn["tool_calls"]] == ["7", "12"]
