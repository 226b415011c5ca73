import json
import os
import signal
import socket
import threading

import pytest

from tests.fake_api import call, failure, reply, results
from tests.program import run, start, turns

ESCAPES = "\x1b]0;title\x07 \x9b2J \u202e [/bold] a\rb"


def test_stdout_carries_the_final_answer_alone(world):
    world.script(reply("Let me see.", call("calculator", expression="15% of 240")))
    world.script(reply("It is 3", fault="drop"), reply("It is 37."), reply("It is 36."))
    done = run("What's", "15%", "of 240?")
    assert (done.returncode, done.stdout) == (0, "It is 36.\n")
    assert [line[0] for line in done.stderr.splitlines()] == list("L→✓↻↻✓")
    assert world.requests[0]["messages"][-1]["content"][0]["text"] == "What's 15% of 240?"


def test_quiet_keeps_errors_and_the_mark_on_unbacked_figures(world):
    world.script(
        reply(call("calculator", expression="1+1"), call("nope")), reply("It is 37."), reply("It is 37.")
    )
    done = run("--quiet", "Sum?")
    assert [line[:14] for line in done.stderr.splitlines()] == ["✗ nope error: ", "Not verified, "]
    assert done.returncode == 0


def test_json_and_the_trace_file_have_an_object_for_each_turn(world, tmp_path):
    world.script(failure(401, "authentication_error"), reply(call("calculator", expression="15% of 240")))
    world.script(reply("It is 36."))
    trace = tmp_path / "trace.jsonl"
    done = run(
        "--json", "--trace-file", trace, stdin="\ufeffHi\r\n\r\n  \nWhat's 15% of 240?\n/oops\n/exit\nNever"
    )
    failed, answered, mistyped, left = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert failed["question"] == "Hi" and "API key" in failed["error"]
    assert (answered["answer"], answered["error"], answered["steps"]) == ("It is 36.", None, 2)
    assert (answered["usage"]["input_tokens"], answered["usage"]["output_tokens"]) == (200, 20)
    wanted = {"name": "calculator", "input": {"expression": "15% of 240"}, "value": "36", "is_error": False}
    assert wanted.items() <= answered["tool_calls"][0].items()
    assert mistyped["error"] and not left["error"]
    assert list(map(json.loads, trace.read_text().splitlines())) == [failed, answered]


def test_piped_input_is_attached_and_waited_for_aloud(world):
    world.script(reply("Seen."))
    with start("Summarise") as process:
        assert "Waiting for piped input" in process.stderr.readline()
        process.stdin.buffer.write(b"late caf\xe9")
        assert process.communicate()[0] == "Seen.\n"
    assert (
        world.requests[0]["messages"][-1]["content"][0]["text"]
        == "Summarise\n\n[Attached as data: stdin]\nlate café"
    )


def test_a_slash_command_reads_no_stdin_and_loads_no_sdk(world, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with start("/calc 2^100") as process:
        imported = {line.split("|")[-1].strip() for line in process.stderr}
        assert process.stdout.read() == f"2^100 = {2**100}\n"
    assert "argparse" in imported
    assert not imported & {
        "anthropic",
        "rich",
        "prompt_toolkit",
        "pint",
        "mpmath",
        "httpx2",
        "icalendar",
        "mcp",
    }


def test_each_line_is_answered_as_it_arrives_and_a_closed_pipe_ends_quietly():
    with start("--no-model") as process:
        print("/calc 1+1", file=process.stdin, flush=True)
        assert process.stdout.readline() == "1 + 1 = 2\n"
        process.stdout.close()
        print("/calc 2+2", file=process.stdin, flush=True)
        assert (process.wait(), process.stderr.read()) == (0, "")


def test_no_line_takes_effect_once_the_reader_has_gone(tmp_path):
    with start("--no-model", "--allow", "/export") as process:
        process.stdout.close()
        print(f"/calc 2+2\n/export {tmp_path / 'x.md'}", file=process.stdin, flush=True)
        assert process.wait() == 0
    assert not (tmp_path / "x.md").exists()


def test_a_lone_command_that_waits_for_a_server_is_saved_at_sigterm():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with start("--rates-url", url, "/convert $20 in yen") as process, silent.accept()[0]:
            process.terminate()
            assert process.wait(30) == 143
    assert "$20 in yen" in run("/history").stdout


@pytest.mark.parametrize("stuck_in", ["stream", "tool", "stdin"])
def test_an_interrupt_ends_with_130(world, own_tools, stuck_in):
    world.script(reply(call("hang")) if stuck_in == "tool" else reply(call("nope")))
    world.script(reply("Half", gate=threading.Event()))
    with start(*own_tools, "Go") as process:
        if stuck_in != "stdin":
            process.stdin.close()
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert "Traceback" not in process.stderr.read()


def test_input_past_the_limit_is_refused(world):
    huge = "x" * 2_500_000
    attached = run("Summarise", stdin=huge)
    assert attached.returncode == 1 and "limit of 1,000,000" in attached.stderr
    assert [bool(turn["error"]) for turn in turns(huge, "/calc 1+1")] == [True, False]
    assert world.requests == []


def test_escape_codes_stay_inert(world):
    world.script(
        reply(ESCAPES, call(ESCAPES, text=ESCAPES), call("calculator", expression=ESCAPES)), reply(ESCAPES)
    )
    done = run("--no-check", stdin="Hi\n/trace")
    assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b\u202e\r")
    assert done.stdout.startswith(r"\x1b]0;title\x07 \x9b2J \u202e [/bold] a\rb")


@pytest.mark.parametrize(("flags", "content"), [([], "nobody to ask"), (["--allow", "launch"], "launched")])
def test_a_sensitive_tool_needs_allow_and_its_prints_miss_stdout(world, own_tools, flags, content):
    world.script(reply(call("launch", target="moon")), reply("Over."))
    assert run(*own_tools, *flags, "Go").stdout == "Over.\n"
    assert content in results(world.requests[1])[0]["content"]


@pytest.mark.parametrize(("closed", "printed"), [(0, "-5 + 3 = -2\n"), (1, ""), (2, "-5 + 3 = -2\n")])
def test_a_closed_stream_and_a_leading_minus(closed, printed):
    done = run("/calc", "-5+3", preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stdout) == (0, printed)


def test_nothing_is_loaded_from_the_current_folder(tmp_path):
    for name in ("calendar.py", "typing.py", "argparse.py", "tools.py", "config.toml", "facts.json"):
        (tmp_path / name).write_text("raise SystemExit('loaded')")
    done = run("/fact speed of light", cwd=tmp_path, env=dict(os.environ))
    assert "299,792,458" in done.stdout
