import json
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.fake_api import call, reply, thinking
from tests.program import run, start, turns
from tool_agent.settings import data_folder


@pytest.fixture
def database():
    return data_folder() / "conversations.db"


def saved_questions(database):
    with closing(sqlite3.connect(database)) as connection:
        return [question for (question,) in connection.execute("SELECT question FROM turns ORDER BY id")]


def test_a_conversation_resumes_with_other_tools_and_keeps_its_trace(world, own_tools):
    world.script(reply(thinking(), call("calculator", expression="6*7")), reply(thinking(), "It is 42."))
    _, before = turns("Six sevens?", "/trace")
    world.script(reply(thinking(), "It was 42."), reply("Yes."))
    after, again, _ = turns("/trace", "Again?", "Sure?", flags=["-c", *own_tools, "--system", "Be brief."])
    assert after["answer"] == before["answer"]
    assert (again["answer"], again["unverified"]) == ("It was 42.", [])
    assert len(world.requests[-1]["messages"]) == 8


def test_a_summary_is_resumed_and_the_record_stays_whole(world):
    world.script(reply("Hello."), reply("Fine."), reply("THE GIST"), reply("Yes."))
    turns("First words", "How are you?", "/compact")
    _, trace = turns("Still there?", "/trace all", flags=["--continue"])
    sent = str(world.requests[-1]["messages"])
    assert "THE GIST" in sent and "First words" not in sent and "First words" in trace["answer"]


def test_two_processes_may_add_the_same_call_id(world):
    run("/calc 1+1")
    world.script(
        *[reply(call("calculator", expression="1+1") | {"id": "call_0"}), reply("Done.")] * 2, reply("Yes.")
    )
    with start("-c") as one, start("-c") as two:
        assert all("Resumed" in process.stderr.readline() for process in (one, two))
        assert [process.communicate("Go")[0] for process in (one, two)] == ["Done.\n"] * 2
    assert run("-c", "Still there?").stdout == "Yes.\n"


def test_search_in_a_script_without_spaces():
    _, found, missed = turns("東京の天気を教えて", "/history 天気", "/history 気天")
    assert "東京" in found["answer"] and "東京" not in missed["answer"]


def test_search_resume_export_and_delete(database, tmp_path):
    lines = ["Cafés in Zürich", "/calc 6*7", "/clear", "/calc 1+1"]
    *_, found, odd, everything = turns(
        *lines, "/history cafe ZURI 42", "/history it's \"OR -x* (", "/history"
    )
    assert len(everything["answer"].splitlines()) == 2 and odd["error"] is None
    ((conversation, *_),) = map(str.split, found["answer"].splitlines()[:1])

    markdown, as_json = tmp_path / "a b.md", tmp_path / "a.JSON"
    *_, twice = turns(
        f"/resume {conversation[:7]}",
        f"/export {markdown}",
        *[f"/export {as_json}"] * 2,
        flags=["--allow", "/export"],
    )
    assert "> Cafés in Zürich" in markdown.read_text("utf-8") and "6 * 7 = 42" in markdown.read_text("utf-8")
    assert [turn["question"] for turn in json.loads(as_json.read_text())["turns"]] == lines[:2]
    assert "already exists" in twice["error"]

    assert run(f"/delete {conversation[:7]}").returncode == 1
    assert run(f"/delete {conversation}").returncode == 0
    assert saved_questions(database) == ["/calc 1+1"]
    assert b"zurich" not in database.read_bytes() and b"6*7" not in database.read_bytes()
    assert run("--resume", conversation, "/trace").returncode == 2


def test_the_store_is_private_and_holds_no_credential(world, database, monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "my-own-kind-of-key")
    world.script(reply("You said my-own-kind-of-key."))
    run("--trace-file", tmp_path / "trace", "Is it my-own-kind-of-key or sk-ant-api03-abcdefghijkl?")
    for path in (database, tmp_path / "trace"):
        assert b"own-kind" not in path.read_bytes() and b"abcdefghijkl" not in path.read_bytes()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_no_save_leaves_nothing_behind(world, home):
    world.script(reply("Hello."))
    answered = turns("Hi", "/weather Kyoto", "/convert 5 km to mi", "/history", flags=["--no-save", "-c"])
    assert [turn["error"] for turn in answered] == [None] * 4
    assert list(home.iterdir()) == []


def test_a_failed_save_is_reported_and_made_up_for(database):
    database.parent.mkdir(parents=True)
    database.write_text("not a database " * 100)
    with start() as process:
        print("/calc 1+1", file=process.stdin, flush=True)
        assert process.stdout.readline() == "1 + 1 = 2\n"
        assert re.search("not saved.*move it aside", process.stderr.readline())
        assert database.read_text().startswith("not a database")
        database.unlink()
        process.communicate("/calc 2+2")
    assert (process.returncode, saved_questions(database)) == (0, ["/calc 1+1", "/calc 2+2"])


def test_a_store_of_version_1_opens_whole(world, database):
    database.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("version_1.db"), database)
    world.script(reply("It was 42."))
    found, trace, answered = turns("/history sevens", "/trace all", "And before?", flags=["-c"])
    assert "4 turns  Six sevens?" in found["answer"]
    assert all(part in trace["answer"] for part in ("result: 6 * 7 = 42", "42: calculator", "(summary)"))
    assert (answered["answer"], answered["unverified"]) == ("It was 42.", [])
    assert all(part in str(world.requests[0]["messages"]) for part in ("THE GIST", "tool_result"))
    assert "5 turns  Six sevens?" in run("/history sevens").stdout
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (2,)


def test_a_store_of_version_2_opens_whole(world, database):
    database.parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("version_2.db"), database)
    world.script(reply("It was $17,400."))
    trace, third, answered = turns(
        "/trace all", "/calc leg * 3 in m", "And the year?", flags=["-c", "--base-url", world.url]
    )
    assert "$17,400: calculator, turn 1" in trace["answer"] and "Hello again." in trace["answer"]
    assert third["tool_calls"][0]["value"] == "10000"
    assert (answered["answer"], answered["unverified"]) == ("It was $17,400.", [])
    sent = world.requests[0]
    assert sent["model"] == "local" and "Be brief." in str(sent["system"])
    assert "Rent is $1450 a month." in str(sent["messages"]) and "'Hello.'" not in str(sent["messages"])


def test_reading_a_store_of_version_1_leaves_it_as_it_is(database):
    database.parent.mkdir(parents=True)
    shutil.copy(old := Path(__file__).with_name("version_1.db"), database)
    assert "Six sevens?" in run("-c", "/trace all").stdout
    assert database.read_bytes() == old.read_bytes()


def test_a_newer_store_is_left_alone(database):
    run("/calc 1+1")
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer tool-agent" in run("/calc 2+2").stderr
    assert saved_questions(database) == ["/calc 1+1"]


def test_twenty_processes_on_a_new_store_lose_nothing(database):
    processes = [start() for _ in range(20)]
    for n, process in enumerate(processes):
        process.stdin.write("".join(f"/calc {n}+{i}\n" for i in range(3)))
        process.stdin.flush()
    assert [process.communicate()[1] for process in processes] == [""] * 20
    assert len(set(saved_questions(database))) == 60


def test_kill_9_loses_no_finished_turn(world, database):
    def step(request):
        is_result = request["messages"][-1]["content"][0]["type"] == "tool_result"
        return reply(thinking(), "Done." if is_result else call("calculator", expression="1+1"))

    world.otherwise, chance, finished = step, random.Random(1), []
    for life in range(4):
        with start("--json", "--quiet", "--continue") as process:
            print(*(f"Question {life}x{i}" for i in range(100)), sep="\n", file=process.stdin, flush=True)
            first = process.stdout.readline()
            time.sleep(chance.uniform(0, 0.1))
            process.kill()
            answered = [json.loads(line) for line in [first, *process.stdout] if line.endswith("\n")]
        assert {turn["answer"] for turn in answered} == {"Done."}
        finished += [turn["question"] for turn in answered]
    assert set(finished) <= set(saved_questions(database))
    assert run("-c", "And now?").stdout == "Done.\n"
    assert all(question in str(world.requests[-1]) for question in finished)


def test_kill_9_amid_a_flood_of_lines_loses_none_that_was_answered(database):
    with start("--no-model", "--quiet", "--value") as process:
        print(*(f"{n} + 0" for n in range(5000)), sep="\n", file=process.stdin, flush=True)
        shown = [process.stdout.readline() for _ in range(300)]
        process.kill()
        shown += [line for line in process.stdout if line.endswith("\n")]
    assert shown == [f"{n}\n" for n in range(len(shown))]
    assert saved_questions(database)[: len(shown)] == [f"{n} + 0" for n in range(len(shown))]


def test_lines_before_a_slow_one_are_saved_and_shown_while_it_runs(database, own_tools, tmp_path):
    slow = f"/call wait_for {json.dumps({'path': str(tmp_path / 'go')})}"
    with start("--no-model", "--value", *own_tools) as process:
        print("1 + 1", "2 + 2", slow, "3 + 3", sep="\n", file=process.stdin, flush=True)
        assert [process.stdout.readline() for _ in range(2)] == ["2\n", "4\n"]
        assert saved_questions(database) == ["1 + 1", "2 + 2"]
        (tmp_path / "go").touch()
        assert process.communicate()[0] == "it came\n6\n"


def test_history_finds_the_lines_that_were_piped_just_before_it():
    *_, listing = turns("1 + 1", "2 + 2", "71 * 3", "/history 213")
    assert "3 turns" in listing["answer"]


def test_history_finds_the_start_of_a_word_and_shows_the_line_that_matched(world):
    long_line = "Some words. " * 20 + "The payment is due in spring. " + "More words. " * 20
    world.script(reply(f"Soon.\nService the boiler first.\n{long_line}"), reply("Paint it, currently."))
    run("What now?")
    run("And the holidays?")

    def found(words):
        return [
            line if line.startswith(" ") else line[41:]
            for line in run(f"/history {words}").stdout.splitlines()
        ]

    assert found("boil") == found("BOILERS") == ["What now?", "  Service the boiler first."]
    title, excerpt = found("pay")
    assert title == "What now?" and excerpt.startswith("  …") and "The payment is due" in excerpt
    assert found("holiday") == ["And the holidays?"] and len(found("servic paymen")) == 3
    assert run("/history rent").stdout.startswith("No saved conversation")


def test_continue_passes_over_a_lone_sum_but_not_piped_ones():
    run("--no-model", stdin="rent = 900")
    assert run("--no-model", "rent = 5").returncode == run("2 + 2").returncode == 0
    assert run("-c", "--value", "rent * 2").stdout == "1800\n"


def test_continue_passes_over_a_lone_command_unless_there_is_no_other(world):
    world.otherwise = reply("Hello.")
    run("/calc 6*7")
    assert "6 * 7" in run("-c", "/trace").stdout
    run("First words")
    run("/fact speed of light")
    run("-c", "And?")
    assert "First words" in str(world.requests[-1]) and "speed of light" not in str(
        world.requests[-1]["messages"]
    )


def test_piped_lines_export_and_delete_only_if_allowed_by_name(database, tmp_path):
    _, listed = turns("/calc 1+1", "/history")
    lines = [f"/EXPORT {tmp_path / 'out.md'}", f"/delete {listed['answer'].split()[0]}"]
    export, delete = turns(*lines, flags=["-c", "--allow", "*", "--allow", "/*"])
    assert "--allow /export" in export["error"] and "--allow /delete" in delete["error"]
    assert saved_questions(database) and not (tmp_path / "out.md").exists()
    export, delete = turns(*lines, flags=["-c", "--allow", "/delete"])
    assert export["error"] and not saved_questions(database)


@pytest.mark.parametrize(
    "damage",
    [
        "record = 'null'",
        "record = json_set(record, '$.question', 5)",
        "record = json_set(record, '$.tool_calls[0].content', NULL)",
        "messages = '[1]'",
    ],
)
def test_a_damaged_turn_is_left_out(database, damage):
    turns("/calc 1+1", "/calc 2+2")
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(f"UPDATE turns SET {damage} WHERE id = 2")
    done = run("-c", "/trace all")
    assert "1 + 1" in done.stdout and "Left out 1 damaged turn" in done.stderr


def test_a_wholly_damaged_conversation_is_refused(database):
    run("/calc 1+1")
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE turns SET record = 'null'")
    done = run("-c", "/trace")
    assert done.returncode == 2 and "is damaged; /delete" in done.stderr


def test_a_reader_does_not_hold_up_a_save(database):
    run("/calc 1+1")
    with closing(sqlite3.connect(database)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM turns").fetchall()
        assert run("/calc 2+2").stderr == ""
        assert saved_questions(database) == ["/calc 1+1", "/calc 2+2"]


@pytest.mark.parametrize("is_released", [True, False])
def test_answers_do_not_wait_for_a_lock_and_the_exit_tells_of_any_loss(database, is_released):
    run("/calc 0")
    lines = [f"/calc {number}" for number in range(1, 30)]
    with closing(sqlite3.connect(database)) as writer, start() as process:
        writer.execute("BEGIN IMMEDIATE")
        print(*lines, sep="\n", file=process.stdin, flush=True)
        assert all(process.stdout.readline() for _ in lines)
        writer.rollback() if is_released else process.send_signal(signal.SIGTERM)
        said = process.communicate()[1]
    assert saved_questions(database) == ["/calc 0", *lines * is_released]
    assert ("Leaving with 29 turns not saved. Another program has locked" in said) != is_released


def test_a_failed_save_is_tried_again_at_the_exit(database):
    database.mkdir(parents=True)
    with start() as process:
        print("/calc 1+1", file=process.stdin, flush=True)
        assert "not saved" in process.stderr.readline()
        database.rmdir()
        process.communicate()
    assert saved_questions(database) == ["/calc 1+1"]


def test_a_full_disk_leaves_no_cut_export_and_no_half_line(tmp_path):
    export, trace = tmp_path / "out.json", tmp_path / "trace"
    done = run(
        *("--no-save", "--trace-file", trace, "--allow", "/export"),
        stdin=f"/calc 1+1\n/calc 9^999\n/calc 2+2\n/export {export}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2500, 2500)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert "not in the trace file" in done.stderr and f"Cannot write {export}" in done.stderr
    assert [json.loads(line)["question"] for line in trace.read_text().splitlines()] == [
        "/calc 1+1",
        "/calc 2+2",
    ]
    assert not export.exists()
