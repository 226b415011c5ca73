import pytest

from tests.fake_api import call, reply
from tests.program import run, turns
from tool_agent import builtin_tools
from tool_agent.terminal.commands import all_commands


def test_direct_commands_make_no_model_request(world):
    lines = {
        "/calc 2^10": "1024",
        "/CALC  1 +  1": "2",
        "/convert 5 ft 11 in to cm": "180.34",
        "/convert 100 pounds to kg": "45.359237",
        "/convert 20000 JPY in USD": "125.00",
        "/date 2026-12-31 + 90 days": "2027-03-31",
        "/time 2027-01-15 3pm London in Tokyo": "2027-01-16T00:00:00+09:00",
        '/call date_diff {"start": "2026-12-31", "end": "2027-03-01"}': "60",
    }
    *answered, weather, fact, tools, one, help = turns(
        *lines, "/weather Kyoto", "/fact speed of light", "/tools", "/tools get_weather", "/help"
    )
    assert [turn["tool_calls"][0]["value"] for turn in answered] == list(lines.values())
    assert "18°C" in weather["answer"] and "299,792,458" in fact["answer"]
    assert "remember_fact (sensitive)" in tools["answer"] and "get_calendar" not in tools["answer"]
    assert "days (integer, optional, maximum 366, minimum 1)" in one["answer"]
    assert all(name in help["answer"] for name in all_commands(builtin_tools(), {}))
    assert world.requests == []


def test_mistakes_name_their_cause():
    lines = {
        "/clac 1+1": "Did you mean /calc?",
        "/calc": "Usage: /calc EXPRESSION",
        "/clear everything": "Usage: /clear",
        "/calc 1/0": "zero",
        "/call calculator {oops": "JSON object",
        "/call calculator [1]": "JSON object",
        "/call calculator " + "[" * 100_000: "JSON object",
        "/call nope {}": "no tool named",
        "/call remember_fact " + '{"topic": "a", "text": "b"}': "--allow remember_fact",
        "/tools calculater": "Did you mean calculator?",
        "/trace maybe": "Usage: /trace",
        "/agenda": "--calendar",
        "/resume zz": "No saved conversation",
        "/compact": "needs a model",
        "/usr/bin is what?": "needs a model",
    }
    for turn, cause in zip(turns(*lines), lines.values(), strict=True):
        assert cause in turn["error"]


@pytest.mark.parametrize(("line", "status"), [("/calc 1+1", 0), ("/calc 1/0", 1), ("Who are you?", 1)])
def test_exit_status(line, status):
    done = run(line)
    assert (done.returncode, bool(done.stdout)) == (status, status == 0)


def test_trace_shows_rounds_calls_assumptions_and_sources(world):
    world.script(reply(call("calculator", expression="20000 * 0.0064")), reply("It is 128 USD."))
    *_, last, everything = turns("/calc 1+1", "20000 JPY in USD?", "/trace", "/trace all")
    for part in (
        "Round 1: claude-haiku-5-5, tool_use, ",
        "100 tokens in, 10 out",
        'calculator {"expression": "20000 * 0.0064"}, ',
        "assumed: 0.0064",
        "128 USD: calculator, turn 2 (assumed: 0.0064)",
    ):
        assert part in last["answer"]
    assert "1 + 1 = 2" in everything["answer"] and "1 + 1 = 2" not in last["answer"]


def test_trace_on_shows_detail_live():
    done = run(stdin="/trace on\n/calc 1+1\n/trace off\n/calc 2+2")
    assert "result: 1 + 1 = 2" in done.stderr and "2 + 2" not in done.stderr


def test_a_direct_result_is_context_until_clear(world):
    world.script(reply("It was 42."), reply("Hello."))
    _, followed, *_ = turns("/calc 6*7", "What was that?", "/clear", "Hi")
    assert "6 * 7 = 42" in str(world.requests[0]["messages"]) and followed["unverified"] == []
    assert "6 * 7" not in str(world.requests[1]["messages"]) and len(world.requests[1]["messages"]) == 2


def test_usage_has_a_cost_only_for_models_with_a_known_price(world, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-test")
    world.script(reply("Hello.", input_tokens=50_000), reply("Hello."))
    _, priced, _, _, unpriced = turns("Hi", "/usage", "/model homemade", "Hi", "/usage")
    assert priced["answer"].startswith("1 request: 50,000 tokens in (0 cached), 10 out, $0.0")
    assert unpriced["answer"] == "2 requests: 50,100 tokens in (0 cached), 20 out."
    assert world.requests[1]["model"] == "homemade"


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("/calc 2^10", "1024"),
        ("/convert 2 km to m", "2000 metres"),
        ("/time Tokyo", "JST"),
        ("/date 2027-04-09 + 90 days", "2027-07-08"),
        ("/fact speed of light", "299,792,458"),
    ],
)
def test_a_lone_exact_command_is_answered_and_saved_without_the_slow_imports(command, answer, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run(command)
    imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert answer in done.stdout and "sqlite3" in imported
    assert imported.isdisjoint(("anthropic", "pydantic", "rich"))
    assert command in run("/history").stdout
