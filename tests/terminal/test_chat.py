import re
import sys
import threading

import pytest

from tests.fake_api import call, failure, reply, results, thinking
from tests.program import Terminal, run

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


def questions(api):
    return [request["messages"][-1]["content"][0].get("text") for request in api.requests]


def test_a_fast_result_shows_while_a_slow_call_runs(world, own_tools, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-test")
    world.script(reply(call("wait_for", path=str(tmp_path / "go")), call("calculator", expression="6*7")))
    world.script(reply("All done."))
    with Terminal(*own_tools, cold=True) as terminal:
        terminal.ask("Go")
        terminal.wait("✓ calculator(6*7) → 42")
        terminal.wait("wait_for(")
        assert "it came" not in terminal.text
        (tmp_path / "go").touch()
        terminal.wait("claude-haiku-5-5 · 220 tokens · <$0.0001")
        assert "→ it came" in terminal.text
        assert (terminal.text.count("wait_for("), terminal.text.count("calculator(")) == (1, 1)


def test_ctrl_c_stops_a_stream_a_retry_wait_and_a_tool(world, own_tools):
    world.script(reply("Half an answer", gate=threading.Event()))
    world.script(failure(529, "overloaded_error", headers={"retry-after": "59"}))
    world.script(reply(thinking(), call("hang"), call("wait_for", path="never")), reply("Still here."))
    with Terminal(*own_tools) as terminal:
        for sign in ("Half an answer", "Retrying in 59", "hang()"):
            terminal.ask("Go")
            terminal.wait(sign)
            terminal.child.send(CTRL_C)
        terminal.ask("Well?")
        terminal.wait("Still here.")
        assert terminal.text.count("Interrupted.") == 3 and "✗ hang() stopped" in terminal.text
        terminal.wait_for_prompt()
        terminal.child.send(CTRL_D)
        assert terminal.status() == 0


def test_ctrl_c_clears_the_line_and_typing_ahead_is_kept(world):
    gate = threading.Event()
    world.script(reply("First answer", gate=gate), reply("Second answer"))
    with Terminal(cold=True) as terminal:
        terminal.wait_for_prompt()
        terminal.child.send("never mind")
        terminal.wait("never mind")
        terminal.child.send(CTRL_C)
        terminal.ask("one")
        terminal.wait("First answer")
        terminal.child.send("two\r")
        gate.set()
        terminal.wait("Second answer")
    assert questions(world) == ["one", "two"]


def test_a_paste_a_new_line_and_the_editor_each_make_one_turn(world, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'w').write('from the\\neditor')")
    world.script(reply("Pasted."), reply("Typed."), reply("Edited."))
    with Terminal(VISUAL=f"{sys.executable} {editor}") as terminal:
        for keys, answer in [
            ("\x1b[200~a\rb\rc\x1b[201~\r", "Pasted."),
            ("d\x1b\re\r", "Typed."),
            ("\x18\x05", "Edited."),
        ]:
            terminal.wait_for_prompt()
            terminal.child.send(keys)
            terminal.wait(answer)
    assert questions(world) == ["a\nb\nc", "d\ne", "from the\neditor"]


def test_keys_typed_during_a_turn_give_no_consent_and_a_paste_stays_whole(world, own_tools):
    gate = threading.Event()
    world.script(
        reply("One moment", call("launch", target="x"), gate=gate), reply("Declined."), reply("Noted.")
    )
    with Terminal(*own_tools) as terminal:
        terminal.ask("Go")
        terminal.wait("One moment")
        assert terminal.raw.rindex("\x1b[?2004h") > terminal.raw.rindex("\x1b[?2004l")
        terminal.child.send("\x1b[200~a\r/clear\x1b[201~\r")
        size = len(terminal.raw)
        terminal.wait(lambda: len(terminal.raw) > size + 200)  # a few frames later
        gate.set()
        terminal.wait("[a]lways:")
        terminal.child.send("n\r")
        terminal.wait("Noted.")
    assert results(world.requests[1])[0]["is_error"] and questions(world)[-1] == "a\n/clear"


@pytest.mark.parametrize(("leave", "status"), [(lambda c: c.send(CTRL_D), 0), (lambda c: c.kill(15), 143)])
def test_leaving_while_a_tool_is_stuck(world, own_tools, leave, status):
    world.script(reply(call("hang")))
    with Terminal(*own_tools) as terminal:
        terminal.ask("Go")
        terminal.wait("hang()")
        leave(terminal.child)
        assert terminal.status() == status and not terminal.screen.cursor.hidden


def test_history_search_suggestions_and_completion():
    run(stdin="/calc 111+222\n/calc 5*5")
    with Terminal() as terminal:
        for keys, shown in [
            (UP, "you> /calc 5*5"),
            ("\x12111", "/calc 111+222"),
            ("/calc 1", "you> /calc 111+222"),
        ]:
            terminal.wait_for_prompt()
            seen = terminal.text.count(shown)
            terminal.child.send(keys)
            terminal.wait(lambda: terminal.text.count(shown) > seen)  # noqa: B023
            terminal.child.send("\r" if "\x12" in keys else "")
            terminal.child.send(CTRL_C)
        terminal.wait_for_prompt()
        terminal.child.send("/wea")
        terminal.wait("The weather")
        terminal.child.send("\t")
        terminal.wait_for_prompt("/weather")
        terminal.child.send("\x15/call date_d")
        terminal.wait("date_diff")


def test_consent_is_no_yes_always_or_ctrl_c(world, own_tools):
    target = "the whole input " * 12 + "to its very end"
    world.script(reply(call("launch", target="x")))
    world.script(*(reply(call("launch", target=target)) for _ in range(4)), reply("Over."))
    with Terminal(*own_tools, columns=300) as terminal:
        for asked, keys in enumerate([CTRL_C, "n\r", "y\r", "a\r"], 1):
            if asked <= 2:
                terminal.ask("Go")
            terminal.wait(lambda: terminal.text.count("[a]lways:") == asked)  # noqa: B023
            terminal.child.send(keys)
        terminal.wait("Over.")
        assert terminal.text.count(f'target: "{target}"') == 3
    assert [results(request)[0].get("is_error") for request in world.requests[2:]] == [True, None, None, None]


@pytest.mark.parametrize("joint", ["\n\n", " "])
def test_a_long_answer_is_in_the_scrollback_once(world, joint):
    gate, words = threading.Event(), [f"para{i}x 日本語 😀 and more" for i in range(300)]
    world.script(reply(joint.join(words), gate=gate, after=300))
    with Terminal(columns=40, rows=12) as terminal:
        terminal.ask("Go")
        terminal.wait("The model is writing")
        terminal.wait(lambda: re.search(r"para1[3-9]\dx", terminal.text))
        gate.set()
        terminal.wait("110 tokens")
        assert re.findall(r"para\d+x", terminal.text) == [f"para{i}x" for i in range(300)]


@pytest.mark.parametrize(
    ("environment", "forbidden"),
    [({"NO_COLOR": "1"}, r"\x1b\[(\d+;)*[349][0-8](;\d+)*m"), ({"TERM": "dumb"}, "\x1b")],
)
def test_plain_terminals(world, environment, forbidden):
    world.script(
        reply(call("calculator", expression="6*7"), call("nope")), reply("**It** is `42` \x1b]0;x\x07.")
    )
    with Terminal("--no-check", columns=40, **environment) as terminal:
        terminal.ask("Go")
        terminal.wait("It is 42")
        assert "→ 42" in terminal.text and "error:" in terminal.text
        assert not re.search(forbidden, terminal.raw) and terminal.screen.title == ""


def test_weather_is_drawn(world):
    with Terminal("/weather Kyoto") as terminal:
        assert terminal.status() == 0
        assert "▁" in terminal.text and "Open-Meteo" in terminal.text
