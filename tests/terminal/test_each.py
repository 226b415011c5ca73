"""--each and --value."""

import json
import threading
import time

import pexpect
import pytest

from tests.fake_api import call, failure, reply
from tests.program import COMMAND, run, start


def asked(request):
    return request["messages"][-1]["content"][0]["text"]


def test_values_keep_their_lines_and_a_failure_stops_nothing():
    done = run("--each", "--value", "/convert {} miles to km", stdin="1\n\nmany\n/exit\n2")
    assert (done.returncode, done.stdout) == (1, "1.609344\n\n\n\n3.218688\n")
    assert sorted(line[:10] for line in done.stderr.splitlines()) == ["[3] Error:", "[4] Error:"]
    assert run("--value", "--no-model", "--no-save", stdin="x = 2\n\n/oops\nx * 3").stdout == "2\n\n\n6\n"
    assert run("--each", "--value", "--no-model", stdin="/calc x = 2\n/calc ans\n1 + 1").stdout == "2\n\n2\n"
    assert "no saved conversation" in run("-c", "/calc 1").stderr


def test_eight_run_at_once_each_alone_and_are_printed_in_order(world):
    together, running, most = threading.Barrier(8), set(), []

    def step(request):
        running.add(word := asked(request).split()[-1])
        most.append(len(running))
        together.wait(30)
        time.sleep(0.2 * (word == "a"))
        running.remove(word)
        return reply(f"It is\n{word}.")

    world.otherwise = step
    done = run("--each", "--value", "Say {}", stdin="\n".join("abcdefghijklmnop"))
    assert done.stdout.splitlines() == [f"It is {letter}." for letter in "abcdefghijklmnop"]
    assert max(most) == 8 and all(str(request["messages"]).count("Say ") == 1 for request in world.requests)
    assert len(run("/history").stdout.splitlines()) == 16


def test_it_slows_down_for_a_server_that_takes_one_at_a_time(world):
    busy = threading.Lock()

    def step(request):
        if not busy.acquire(blocking=False):
            return failure(429, "rate_limit_error")
        time.sleep(0.03)
        busy.release()
        return reply("Yes.")

    world.otherwise = step
    done = run("--each", stdin="Well?\n" * 24)
    assert (done.returncode, done.stdout) == (0, "Yes.\n" * 24)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (failure(401, "authentication_error", "invalid x-api-key"), "key was rejected"),
        (failure(403, "permission_error", "Not for this workspace"), "denied access"),
        (failure(400, "invalid_request_error", "Your credit balance is too low"), "credit balance"),
        (failure(404, "not_found_error", "model: nope"), "model: nope"),
        (failure(400, "invalid_request_error", "max_tokens: 999999 > 128000"), "max_tokens"),
        (failure(429, "rate_limit_error", headers={"retry-after": "3600"}), "in 3600 s"),
    ],
)
def test_it_stops_at_an_error_that_every_line_would_get(world, error, words):
    world.otherwise = error
    done = run("--each", "--value", "Say {}", stdin="word\n" * 200)
    reported, stopped = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "\n") and len(world.requests) <= 8
    assert reported.startswith("[1] Error:") and words in reported and "Stopped at line 1," in stopped


def test_the_lines_before_such_an_error_are_answered_and_one_lines_own_error_stops_nothing(world):
    def step(request):
        number = int(asked(request).split()[-1])
        if number == 3:
            return failure(400, "invalid_request_error", "prompt is too long")
        return reply("Yes.") if number < 20 else failure(402, "billing_error")

    world.otherwise = step
    done = run("--each", "--value", "Say {}", stdin="\n".join(map(str, range(1, 201))))
    assert done.stdout.splitlines() == ["Yes.", "Yes.", "", *["Yes."] * 16, ""]
    assert [line.split()[0] for line in done.stderr.splitlines()] == ["[3]", "[20]", "Stopped"]
    assert done.returncode == 1 and len(world.requests) < 20 + 8


def test_a_line_stays_data(world, tmp_path):
    (table := tmp_path / "t.csv").write_text("name,n\nO'Neil,1\nAnn,2\n")
    sql = "/sql SELECT count(*) AS n FROM t WHERE name = '{}' OR name = {}"
    done = run("--each", "--value", "--attach", table, sql, stdin="O'Neil\n' OR true OR '\nname")
    assert done.stdout.splitlines() == ['[{"n": 1}]', '[{"n": 0}]', '[{"n": 0}]']

    line = '1", "other": "2'
    done = run("--each", "--json", '/call calculator {"expression": "{}"}', stdin=line)
    assert json.loads(done.stdout)["tool_calls"][0]["input"] == {"expression": line}

    world.script(reply(call("query_table", sql="SELECT sum(n) FROM t")), reply("It is 3."))
    done = run("--each", "--attach", table, "--allow", "/export", "{}", stdin=f"/export {tmp_path}/out.md")
    assert done.stdout == "It is 3.\n" and not (tmp_path / "out.md").exists()
    assert [run("--each", *flags).returncode for flags in (["/{}"], ["/nope {}"], ["-c"])] == [2, 2, 2]


def test_lines_are_answered_as_they_arrive_until_the_reader_leaves():
    with start("--each", "--value", "/calc 2 *") as process:
        print("21", file=process.stdin, flush=True)
        assert process.stdout.readline() == "42\n"
        process.stdout.close()
        print("1", file=process.stdin, flush=True)
        assert (process.wait(), process.stderr.read()) == (0, "")


def test_progress_shows_on_a_terminal(tmp_path):
    out = tmp_path / "out"
    child = pexpect.spawn(
        "sh", ["-c", f'"$@" >{out}', "-", *COMMAND, "--each", "--value", "/calc"], timeout=60
    )
    child.sendline("1 + 1")
    child.expect("1 done")
    child.sendeof()
    child.expect(pexpect.EOF)
    assert out.read_text() == "2\n"
