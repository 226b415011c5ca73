import os
import subprocess
import threading
from base64 import b64encode

import pytest

from tests.fake_api import call, failure, reply
from tests.program import Terminal, run, turns
from tool_agent.settings import read_flags


def test_the_first_minute(tmp_path):
    (tmp_path / "some folder").mkdir()
    (tmp_path / "some folder/notes.md").touch()
    with Terminal(columns=200) as terminal:
        terminal.wait_for_prompt()
        assert "export ANTHROPIC_API_KEY=" in terminal.text and "--base-url" in terminal.text
        start = next(n for n, line in enumerate(terminal.lines, 1) if line.endswith("Try:"))
        for line in terminal.lines[start : start + 3]:
            terminal.ask(line.strip())
        terminal.ask("Help")
        terminal.wait("Conversations")
        assert (
            all(part in terminal.text for part in ("= 36", "180.34", "JST")) and "Error" not in terminal.text
        )
        terminal.wait_for_prompt()
        terminal.child.send(f"/export {tmp_path}/so\t")
        terminal.wait_for_prompt(f"/export {tmp_path}/some folder/")
        terminal.child.send("\t")
        terminal.wait_for_prompt(f"/export {tmp_path}/some folder/notes.md")
        terminal.child.send("\x15quit\r")
        assert terminal.status() == 0


def test_waiting_is_visible_and_exit_does_not_wait(world, own_tools):
    gate = threading.Event()
    world.script(failure(529, "overloaded_error", headers={"retry-after": "1"}))
    world.script(reply(call("hang"), gate=gate))
    with Terminal(*own_tools) as terminal:
        terminal.ask("Go")
        terminal.wait("Trying again in 1 s")
        terminal.wait("Waiting for the model")
        gate.set()
        terminal.wait(lambda: any("hang()  " in line and line.endswith(" s") for line in terminal.lines))
        terminal.child.send("never asked\r/exot\x7f\x7fit\r")
        assert terminal.status() == 0
    assert len(world.requests) == 2


def test_retry_copy_and_going_on_later(world):
    world.script(
        reply(call("calculator", expression="guess = 6*7")), reply("First try."), reply("Second try.")
    )
    with Terminal(DISPLAY="", WAYLAND_DISPLAY="") as terminal:
        for line, sign in [
            ("/retry", "no question"),
            ("/copy", "no answer"),
            ("Say something", "First try."),
            ("/retry", "Second try."),
            ("/copy", "Copied"),
            ("/calc guess", "guess'"),
        ]:
            terminal.ask(line)
            terminal.wait(sign)
        terminal.wait("330 tokens")
        assert "Asking again: Say something" in terminal.text
        assert f"\x1b]52;c;{b64encode(b'Second try.').decode()}\x07" in terminal.raw
        terminal.ask("= 10/3")
        terminal.ask("exit")
        assert terminal.status() == 0
    assert world.requests[2]["messages"] == world.requests[0]["messages"]
    world.script(reply("Third."))
    with Terminal("-c") as terminal:
        terminal.ask("More")
        terminal.wait("Third.")
        assert "you> Say something\nSecond try." in terminal.text and "First try" not in terminal.text
        assert "you> /calc 10/3\n≈ 3.333333\n" in terminal.text and terminal.text.count("10/3") == 1
        terminal.ask("/history First try")
        terminal.wait("turns  Say something")
        conversation = next(line for line in terminal.lines if "turns  Say" in line).split()[0]
        terminal.ask("/clear")
        terminal.ask(f"/resume {conversation}")
        terminal.wait(lambda: terminal.text.count("you> More\nThird.") == 2)
    sent = str(world.requests[3]["messages"])
    assert "Second try." in sent and "First try" not in sent and "6*7" not in sent


def test_a_retry_takes_back_the_evidence_and_a_summary_that_holds_the_answer(world):
    world.script(reply(call("calculator", expression="123*457")), reply("It is 56211."), reply("Said 56211."))
    world.script(reply("It is 56211."), reply("It is 56211."))
    first, _, again, copied = turns("What is 123*457?", "/compact", "/retry", "/copy")
    assert (first["unverified"], again["unverified"], again["is_retry"]) == ([], ["56211"], True)
    assert "56211" not in str(world.requests[3]["messages"]) and "--allow /copy" in copied["error"]


def test_copy_uses_the_desktop_s_clipboard(tmp_path):
    xclip = tmp_path / "xclip"
    xclip.write_text(f"#!/bin/sh\ncat > {tmp_path}/copied")
    xclip.chmod(0o755)
    desktop = {"DISPLAY": ":0", "WAYLAND_DISPLAY": "", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run("--allow", "/copy", stdin="/calc 6*7\n/copy", env=os.environ | desktop)
    assert (tmp_path / "copied").read_text() == "6 * 7 = 42"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shell_completion(shell, capsys):
    with pytest.raises(SystemExit):
        read_flags(["--completion", shell])
    script = capsys.readouterr().out
    assert "no-model" in script
    if shell == "bash":
        script += "\nCOMP_WORDS=(tool-agent --no-m); COMP_CWORD=1; _shtab_tool_agent; echo $COMPREPLY"
        assert subprocess.run(["bash"], input=script, capture_output=True, text=True).stdout == "--no-model\n"
