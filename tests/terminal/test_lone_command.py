"""A calculation given as an argument is answered with no session, and must come out as it does in one."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.program import run
from tool_agent.settings import data_folder

COMMANDS = [
    "/calc rent = $1,450 * 12",
    "/CALC  1 / 0 ",
    "/calc",
    "/calc 1..30",
    "/convert 5 km to miles",
    "/convert 5 km",
    "/convert 100 USD to EUR on 3 March 2025",
    "/time 3pm London in Tokyo on 4 July 2027",
    "/date 2027-04-09 + 90 days",
    "/fact speed of light",
]


def saved_turns():
    query = "SELECT question, record, messages, setup, is_lone_command FROM turns ORDER BY id"
    with closing(sqlite3.connect(data_folder() / "conversations.db")) as database:
        rows = database.execute(query).fetchall()
    return [(question, without_times(record), *rest) for question, record, *rest in rows]


def without_times(record):
    return json.loads(record, object_hook=lambda fields: fields | {"seconds": 0})


@pytest.mark.parametrize("command", COMMANDS)
def test_it_is_shown_and_saved_as_a_session_would(command, tmp_path):
    flags = ["--offline", "--value", "--system", "Be brief.", "--base-url", "http://me:pw@127.0.0.1:9/v1"]
    alone = run(*flags, command)
    in_session = run(*flags, "--trace-file", tmp_path / "trace", command)
    assert (alone.returncode, alone.stdout, alone.stderr) == (
        in_session.returncode,
        in_session.stdout,
        in_session.stderr,
    )
    first, second = saved_turns()
    assert first == second


@pytest.mark.parametrize("command", ["/calc 15% of 240", "/time Tokyo", "/convert 100 USD to EUR"])
def test_it_needs_no_event_loop(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "tool_agent", "--offline", command]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "tool_agent.calc" in done.stderr
    assert "asyncio" not in done.stderr


def test_a_tool_that_is_switched_off_is_not_run():
    done = run("--disable", "convert_currency", "/convert 100 USD to AED")
    assert (done.returncode, done.stdout) == (1, "")
    assert "switched off" in run("--disable", "calculator", "/calc 2 + 2").stderr


def test_work_that_cannot_be_cancelled_is_left_to_a_session_and_saved_once():
    assert run("--value", "/calc 2^100000 mod 1000").stdout == "376\n"
    assert len(saved_turns()) == 1
