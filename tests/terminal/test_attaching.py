"""Files in a conversation, through the real program."""

import json
import signal
import time
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pytest

from tests.fake_api import call, reply, results, thinking
from tests.program import Terminal, run, start, turns
from tool_agent.settings import data_folder

SPEND = "day,payee,amount\n2026-02-02,Zorblat,€1450.00\n2026-02-14,Baker,€4.25\n"
TOTAL = "SELECT sum(amount) AS total FROM spend"


@pytest.fixture
def spend(tmp_path):
    (path := tmp_path / "spend.csv").write_text(SPEND, "utf-8")
    return path


def offered(request):
    return "query_table" in [tool["name"] for tool in request["tools"]]


def test_a_big_piped_table_is_totalled_in_two_small_requests(world, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    amounts = [Decimal(n * 7919 % 100_000) / 100 for n in range(100_000)]
    table = "id,payee,amount\n" + "".join(
        f"{n},A shop with a long name {n},{a}\n" for n, a in enumerate(amounts)
    )
    answer = f"The total is {sum(amounts):,}."
    world.script(reply(call("query_table", sql="SELECT sum(amount) AS total FROM stdin")), reply(answer))
    turn = json.loads(run("--json", "What is the total?", stdin=table).stdout)
    assert (turn["answer"], turn["unverified"], turn["steps"]) == (answer, [], 2)
    assert turn["figures"][0]["source"].startswith("query_table")
    assert len(json.dumps(world.requests)) < 30_000 and not list(scratch.iterdir())
    assert "stdin(id BIGINT, payee VARCHAR, amount DECIMAL) has 100,000 rows" in str(world.requests[0])
    assert "stdin was piped in and not kept" in run("-c", "/calc 1").stderr


def test_a_file_attached_midway_brings_the_tool_and_stays_private(world, spend, tmp_path):
    (note := tmp_path / "my note.md").write_text("Rent, they say, is due.")
    searches = [call("search_wikipedia", query=word) for word in ("Zorblat", "Talbroz")]
    world.script(reply(thinking("Hm."), "Hello."))
    world.script(reply(call("query_table", sql="SELECT reverse(payee) FROM spend")), reply(*searches))
    world.script(reply("Done."), reply("Again."), reply("New."))
    lines = [
        "Hi",
        f"/attach {spend}",
        f"/attach '{note}'",
        "Look",
        "/retry",
        f"/sql {TOTAL}",
        "/calc ans * 2",
    ]
    *_, doubled, _, lost, _ = turns(*lines, "/clear", f"/sql {TOTAL}", "Hi", flags=["--allow", "/attach"])
    assert list(map(offered, world.requests)) == [False, True, True, True, True, False]
    assert all("needs consent" in result["content"] for result in results(world.requests[3]))
    for request in world.requests[1], world.requests[4]:
        assert str(request).count("2026-02-14 | Baker | 4.25") == str(request).count("they say") == 1
    assert doubled["answer"].endswith("2908.50 EUR") and "There is no table" in lost["error"]


def test_a_resumed_conversation_reloads_its_files(world, spend):
    world.script(reply("Seen."), reply("Again."), reply("Later."))
    run("--attach", spend.name, stdin="Look\n/retry", cwd=spend.parent)
    assert all("Baker" in str(request) for request in world.requests)
    same = run("-c", f"/sql {TOTAL}")
    assert same.stdout == "total = 1454.25 EUR\n" and "changed" not in same.stderr
    spend.write_text(SPEND + "2026-02-15,Grocer,€1.00\n", "utf-8")
    changed = run("-c", "--quiet", stdin=f"/sql {TOTAL}\nAnd now?")
    assert "1455.25" in changed.stdout and f"{spend} has changed" in changed.stderr
    assert "Grocer" in str(world.requests[-1])
    spend.unlink()
    gone = run("-c", f"/sql {TOTAL}")
    assert gone.returncode == 1 and f"{spend} has gone" in gone.stderr


def test_files_with_one_name_and_files_that_cannot_be_attached(spend, tmp_path):
    (tmp_path / "old").mkdir()
    (old := tmp_path / "old/spend.csv").write_text("k,amount\na,7\n")
    (tmp_path / "a.png").write_bytes(b"\x89PNG\0\0")
    lines = [f"/attach {spend}", f"/attach {old}", f"/attach {spend}", "/sql SHOW TABLES"]
    lines += (f"/attach {tmp_path / name}" for name in ("nope.csv", "old", "a.png"))
    *_, shown, missing, folder, picture = turns(*lines, flags=["--allow", "/attach"])
    assert shown["tool_calls"][0]["value"] == [{"name": "spend"}, {"name": "spend_2"}]
    assert (
        "No such file" in missing["error"]
        and "directory" in folder["error"]
        and "not text" in picture["error"]
    )
    assert "--allow /attach" in turns(f"/attach {spend}", flags=["--allow", "*"])[0]["error"]
    assert run("--attach", tmp_path / "nope.csv", "Hi").returncode == 2


def test_sql_reads_stdin_if_it_names_it():
    done = run("--value", "/sql SELECT sum(amount) AS total FROM stdin", stdin=SPEND)
    assert done.stdout == '[{"total": "1454.25"}]\n'


def test_the_chat_draws_a_table_and_stops_a_query(spend):
    with Terminal("--no-model") as terminal:
        terminal.ask(f"/attach {spend}")
        terminal.wait("the table spend: 2 rows")
        terminal.ask("/sql SELECT sum(hash(range)) FROM range(1000000000000)")
        terminal.wait("query_table(")
        terminal.child.sendintr()
        terminal.ask("/sql FROM spend")
        terminal.wait("2026-02-14  Baker            4.25")


def test_only_the_rows_that_were_sent_are_saved(tmp_path):
    (path := tmp_path / "long.csv").write_text("n,payee\n" + "".join(f"{n},Shop{n}x\n" for n in range(300)))
    [turn] = turns("/sql FROM long", flags=["--attach", path])
    assert len(turn["tool_calls"][0]["value"]) == 300
    saved = b"".join(file.read_bytes() for file in data_folder().iterdir())
    assert b"Shop99x" in saved and b"Shop100x" not in saved
    run("-c", f"/export {tmp_path / 'out.json'}")
    [call] = json.loads((tmp_path / "out.json").read_text())["turns"][0]["tool_calls"]
    assert (call["value"], call["is_cut"]) == (None, True)


def test_there_is_no_ans_after_a_query_that_gave_no_figure(spend):
    *_, after = turns(
        f"/sql {TOTAL}", f"/sql {TOTAL} WHERE false", "/calc ans * 2", flags=["--attach", spend]
    )
    assert "no earlier result" in after["error"]
    assert "no earlier result" in run("-c", "/calc ans * 2").stderr


def test_attach_takes_flags_and_a_resumed_conversation_keeps_them(tmp_path):
    (path := tmp_path / "my shop.csv").write_bytes("a;1;2\nμέρα;x\n01/03/2026;1.234\n".encode("cp1253"))
    flags = "--header-row 2 --encoding=cp1253 --date-order mdy --decimal-mark comma"
    lines = [f"/attach {path} {each}" for each in ("--header 2", "--encoding rot13", "--date-order", flags)]
    *refused, attached = turns(*lines, flags=["--allow", "/attach"])
    for turn, cause in zip(
        refused, ["no flag --header.", "name of an encoding", "--date-order must"], strict=True
    ):
        assert cause in turn["error"]
    done = run("-c", "--value", "/sql FROM my_shop")
    assert json.loads(done.stdout) == [{"μέρα": "2026-01-03", "x": 1234}] and "differently" not in done.stderr
    assert "WINDOWS-1253" in attached["answer"]


def test_sql_needs_no_file():
    assert run("/sql SELECT 6 * 7 AS x").stdout == "x = 42\n"


def test_times_with_offsets_are_in_the_users_zone(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    (path := tmp_path / "t.csv").write_text("own,far\n2026-02-01T00:30:00+09:00,2026-01-31 23:30Z\n")
    own, far = turns("/sql SELECT month(own) AS m FROM t", "/sql SELECT far FROM t", flags=["--attach", path])
    assert own["answer"] == "m = 2"
    assert far["answer"].startswith("far = 2026-02-01T08:30:00+09:00") and "your time zone" in far["answer"]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="It watches the program's open files.")
def test_a_killed_program_leaves_no_copy_of_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    (path := tmp_path / "big.csv").write_text("k;x\n" + "a ;1,5\n" * 400_000)
    with start("--attach", path, "/sql SELECT sum(hash(range)) FROM range(1000000000000)") as process:
        while process.poll() is None and not has_scratch_with_data(process.pid, scratch):
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert not [file for file in scratch.rglob("*") if file.is_file()]


def has_scratch_with_data(pid, folder):
    with suppress(OSError):
        files = Path(f"/proc/{pid}/fd").iterdir()
        return any(str(folder) in str(file.readlink()) and file.stat().st_size for file in files)
