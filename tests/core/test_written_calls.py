"""A call that the model writes as text is no answer."""

import pytest

from tests.fake_api import call, repeat_results, reply
from tests.program import Terminal, run, turns
from tool_agent.core.written_calls import is_written_call

WRITTEN = '{"name": "calculator", "arguments": {"expression": "6 * 7"}}'


def test_the_model_is_asked_once_for_a_real_call(world):
    world.script(reply(WRITTEN), reply(call("calculator", expression="6 * 7")), repeat_results)
    done = run("Six sevens?")
    assert (done.returncode, done.stdout) == (0, "6 * 7 = 42\n") and "call as text" in done.stderr
    assert "real tool call" in str(world.requests[1]["messages"][-1])


def test_a_second_one_fails_the_turn_and_is_no_example_to_the_next(world):
    world.script(reply(WRITTEN), reply(f"<tool_call>\n{WRITTEN}\n</tool_call>"), reply("Hello."))
    failed, answered = turns("Six sevens?", "Hello")
    assert (failed["answer"], failed["steps"], answered["answer"]) == ("", 2, "Hello.")
    assert "call as text" in failed["error"] and "arguments" not in str(world.requests[2]["messages"])
    world.otherwise = reply(WRITTEN)
    done = run("--max-steps", 1, "Six sevens?")
    assert (done.returncode, done.stdout, len(world.requests)) == (1, "", 4)


def test_it_is_not_left_on_the_screen(world):
    world.otherwise = reply(WRITTEN)
    with Terminal("Six sevens?") as terminal:
        assert terminal.status() == 1 and "no answer" in terminal.text and "arguments" not in terminal.text


@pytest.mark.parametrize(
    ("text", "is_call"),
    [
        (f"```json\n{WRITTEN}\n```", True),
        (f"[{WRITTEN}, {WRITTEN}]", True),
        (f"I will work that out.\n{WRITTEN}", True),
        (f"{WRITTEN}\nSo it is 42.", True),
        (f"Let me see. <tool_call>{WRITTEN}</tool_call> One moment.", True),
        (WRITTEN[:-5], True),
        ('{"arguments": {"expression": "1"}, "name": "calculator"}', True),
        ('{"type": "function", "function": {"name": "made_up", "parameters": {}}}', True),
        (f"A call looks like `{WRITTEN}`, and gives one result.", False),
        ('Your settings could be: {"name": "build", "arguments": ["-v"]}', False),
        ('{"name": "calculator", "price": 9}', False),
    ],
)
def test_what_counts_as_a_call(text, is_call):
    assert is_written_call(text, "Well?", {"calculator"}) == is_call


def test_json_that_was_asked_for_is_an_answer():
    assert not is_written_call(WRITTEN, "Show me the JSON for a call.", {"calculator"})
