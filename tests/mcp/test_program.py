"""MCP servers and own tools in the whole program."""

import json
import signal

import pexpect
import pytest

from tests.fake_api import call, repeat_results, reply, results
from tests.mcp.support import PROGRAM, listed, run, stub, survivors, until, write_config
from tests.mcp.web_server import TOKEN
from tests.program import start
from tests.services import Server

LOUD_TOOL = '''
import os
from tool_agent import tool
print("loading")

@tool
async def loud() -> str:
    """Prints."""
    print("printed")
    os.write(1, b"written")
    return "done"
'''


def test_a_server_on_loopback_is_reached_with_no_proxy(tmp_path, web, monkeypatch):
    config = write_config(tmp_path, web={"url": web.url, "headers": {"Authorization": f"Bearer {TOKEN}"}})
    with Server() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        done = run("--mcp-config", config, "--allow", "web_add", '/call web_add {"a": 2, "b": 3}')
    assert done.stdout == "5\n"


def test_a_conversation_with_every_kind_of_tool(tmp_path, api, web):
    (tmp_path / "loud.py").write_text(LOUD_TOOL)
    config = write_config(
        tmp_path,
        web={"url": web.url, "headers": {"Authorization": f"Bearer {TOKEN}"}},
        odd=stub(noisy=True, tools=[listed("a.b"), listed("bad", oneOf=[{}])]),
        gone={"command": "./missing"},
    )
    calls = [call("web_add", a=2, b=3), call("odd_a_b"), call("loud"), call("calculator", expression="6*7")]
    api.script(reply(*calls), repeat_results)
    flags = ["--base-url", api.url, "--mcp-config", config, "--tools", tmp_path / "loud.py"]
    done = run(*flags, "--allow", "web_*", "--json", "Add 2 and 3, and multiply 6 by 7.")

    assert done.returncode == 0
    assert [made["value"] for made in json.loads(done.stdout)["tool_calls"]] == [
        {"result": 5},
        None,
        "done",
        "42",
    ]
    assert "needs consent" in results(api.requests[1])[1]["content"]
    assert {"web_add", "odd_a_b", "loud"} <= {tool["name"] for tool in api.requests[0]["tools"]}
    assert all(word in done.stderr for word in ("loading", "printed", "written"))
    assert (done.stderr.count("MCP server odd"), done.stderr.count("MCP server gone")) == (1, 1)
    assert "chatter" not in done.stderr and "Traceback" not in done.stderr
    assert survivors(tmp_path) == []


def test_a_server_that_never_answers_delays_neither_the_prompt_nor_the_exit(tmp_path):
    config = write_config(tmp_path, s=stub(wait_for="never") | {"startup_timeout_sec": 600})
    with pexpect.spawn(str(PROGRAM), ["--no-model", "--mcp-config", str(config)], encoding="utf-8") as chat:
        chat.expect("you>")
        chat.sendline("/calc 111*111")
        chat.expect("12,321")
        chat.expect("you>")
        chat.sendline("/exit")
        chat.expect(pexpect.EOF)
    assert chat.exitstatus == 0


@pytest.mark.anyio
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
async def test_a_signal_during_a_stuck_call_leaves_no_server_behind(tmp_path, ending):
    config = write_config(tmp_path, s=stub(stubborn=True))
    with start("--mcp-config", config, "--allow", "s_*", "/call s_hang {}") as process:
        await until((tmp_path / "hanging").exists)
        process.send_signal(ending)
        assert process.wait(20) == 128 + ending
    assert survivors(tmp_path) == []


def test_a_broken_tools_file_or_server_list_stops_the_start(tmp_path):
    path = tmp_path / "broken"
    path.write_text("(")
    for flag in ("--tools", "--mcp-config"):
        done = run(flag, path, "/calc 1+1")
        assert (done.returncode, done.stdout) == (2, "")
        [line] = done.stderr.splitlines()
        assert str(path) in line and "line 1" in line
