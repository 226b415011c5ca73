"""Runs the real program, through pipes or on an emulated terminal."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pexpect
import pyte

from tests import forked

COMMAND = [sys.executable, "-m", "tool_agent"]
PATIENCE = 60


def run(*arguments, stdin="", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    words = list(map(str, arguments))
    if forked.would_help() and not options:
        with forked.Piped(words) as process:
            printed = process.communicate(data, PATIENCE)
        done = subprocess.CompletedProcess(words, process.returncode, *printed)
    else:
        done = subprocess.run(
            [*COMMAND, *words], input=data, capture_output=True, timeout=PATIENCE, **options
        )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def turns(*lines, flags=()):
    """Pipe the lines in, and return the JSON object for each."""
    done = run("--json", *flags, stdin="\n".join(lines))
    return [json.loads(line) for line in done.stdout.splitlines()]


def start(*arguments):
    words = list(map(str, arguments))
    if forked.would_help():
        return forked.Piped(words, "utf-8")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *words], encoding="utf-8", preexec_fn=_hear_interrupts, **pipes)


def _hear_interrupts():
    """A shell's background job inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, *arguments, columns=100, rows=30, cold=False, **environment):
        env = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        words = list(map(str, arguments))
        options = {"env": env | {"TERM": "xterm-256color"} | environment, "dimensions": (rows, columns)}
        if forked.would_help() and not cold:
            self.child = forked.Spawn(words, **options)
        else:
            self.child = pexpect.spawn(
                COMMAND[0], [*COMMAND[1:], *words], encoding="utf-8", preexec_fn=_hear_interrupts, **options
            )
        self.child.delaybeforesend = None
        self.raw = ""
        self.screen = pyte.HistoryScreen(columns, rows, history=10_000)
        self.screen.write_process_input = self.child.send
        self._stream = pyte.Stream(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)
        assert "Traceback" not in self.raw

    @property
    def lines(self):
        """The scrollback and the screen."""
        rows = [*self.screen.history.top, *(self.screen.buffer[y] for y in range(self.screen.lines))]
        return ["".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def wait(self, condition):
        """Wait for a text to be on the screen, or for a function to return true."""
        deadline = time.monotonic() + PATIENCE
        while not (condition() if callable(condition) else condition in self.text):
            assert time.monotonic() < deadline, f"never saw {condition!r} in:\n{self.text}"
            with suppress(pexpect.TIMEOUT):
                self._read()

    def wait_for_prompt(self, typed=""):
        def cursor_line():
            return self.screen.display[self.screen.cursor.y][: self.screen.cursor.x]

        self.wait(lambda: cursor_line() == f"you> {typed}")

    def ask(self, line):
        self.wait_for_prompt()
        self.child.send(line)
        self.wait_for_prompt(line)
        self.child.send("\r")
        self.wait(lambda: not self.screen.display[self.screen.cursor.y].startswith(f"you> {line}"))

    def status(self):
        """Wait for the program to end."""
        with suppress(pexpect.EOF):
            self.wait(lambda: False)
        self.child.close()
        return self.child.exitstatus

    def _read(self):
        data = self.child.read_nonblocking(1 << 16, 0.05)
        self.raw += data
        self._stream.feed(data)
