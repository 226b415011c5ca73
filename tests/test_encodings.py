"""What users bring arrives whole, however it was saved, or is refused."""

import io
import json

import pytest

from tests.fake_api import reply
from tests.program import run, start
from tests.tools.calendars import event, ics
from tool_agent.core.decoding import decode, decode_stream
from tool_agent.settings import config_folder

TEXT = "Café £12, 1½ kg, –5 °C"


def last_said(world):
    return world.requests[-1]["messages"][-1]["content"][0]["text"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_stdin_and_every_file(world, tmp_path, encoding):
    files = {
        "config.toml": f'system = "{TEXT}"\r\ncalendar = "work.ics"\r\nmcp_config = "mcp.json"',
        "mcp.json": f'{{"mcpServers": {{}}, "note": "{TEXT}"}}',
        "facts.json": f'{{"bill": "{TEXT}"}}',
        "work.ics": ics(
            event("DTSTART:20270301T090000Z", title=TEXT.replace("½", "\r\n ½"), uid="1")
        ).decode(),
    }
    config_folder().mkdir(parents=True)
    for name, text in files.items():
        (config_folder() / name).write_bytes(text.encode(encoding))
    world.script(reply("Seen."), reply("Seen."))
    done = run(stdin=f"/fact bill\r\n/agenda 2027-03-01\r\n{TEXT}\r\n".encode(encoding))
    assert (done.stdout.count(TEXT), last_said(world)) == (2, TEXT)
    assert TEXT in str(world.requests[0]["system"])
    run("Read", stdin=f"{TEXT}\r\nEnd".encode(encoding))
    assert last_said(world).endswith(f"\n{TEXT}\nEnd")


def test_a_later_byte_that_does_not_fit_fails_its_line_alone():
    with start("--json", "--no-model") as process:
        print("/calc 2 × 3", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["error"] is None
        process.stdin.buffer.write("/calc 1½ + 1\n/calc 1 + 1\n".encode("cp1252"))
        damaged, after = map(json.loads, process.communicate()[0].splitlines())
    assert "not utf-8 text" in damaged["error"] and damaged["tool_calls"] == []
    assert (after["answer"], process.returncode) == ("1 + 1 = 2", 1)


def test_an_attachment_that_is_not_text_is_not_sent(world):
    done = run("Read", stdin=b"\x89PNG\r\n\x1a\n\0\x81")
    assert (done.returncode, world.requests) == (1, [])
    assert "Cannot read the piped input: it is not text" in done.stderr and "REPLACE" not in done.stderr


def test_the_built_in_facts_need_no_detection(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run("/fact speed of light")
    assert "299,792,458" in done.stdout and "argparse" in done.stderr and "chardet" not in done.stderr


class Pipe(io.BytesIO):
    """Gives a few bytes at a time."""

    def __init__(self, data, size):
        super().__init__(data)
        self.size = size

    def read1(self, wanted):
        return super().read1(self.size)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_first_chunk_may_end_anywhere(encoding):
    text = "Café\n€😊€\n"
    for size in range(1, 20):
        assert decode_stream(Pipe(text.encode(encoding), size)).read() == text


@pytest.mark.parametrize("data", [b"\xef\xbb\xbfcaf\xe9", b"\x7fELF\x02\x01\0\0\0\0\xff"])
def test_damage_is_refused(data):
    with pytest.raises(ValueError, match="not text"):
        decode(data)


def test_nothing_is_empty_text():
    assert decode(b"") == decode(b"\xef\xbb\xbf") == decode_stream(io.BytesIO()).read() == ""
