"""Starts the real program as a fork of a process that has imported the SDK, and nothing of ours.

Before Python 3.15 that import is most of a run. From 3.15 it is lazy, and every test starts afresh.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pexpect.fdpexpect import fdspawn

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["anthropic", __name__])
_AT_FIRST = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}


def would_help():
    """Whether there is a model to ask, and the test sets nothing that Python reads only as it starts."""
    is_usual = all(
        _AT_FIRST.get(name) == os.environ[name] for name in os.environ if name.startswith("PYTHON")
    )
    return sys.version_info < (3, 15) and "ANTHROPIC_BASE_URL" in os.environ and is_usual


def run(arguments, data, timeout):
    with TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        streams[0].write_bytes(data)
        process = _start(arguments, os.environ, streams)
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        return subprocess.CompletedProcess(arguments, process.exitcode, *map(Path.read_bytes, streams[1:]))


class Spawn(fdspawn):
    """On a terminal of its own, with as much of `pexpect.spawn` as the tests use."""

    def __init__(self, arguments, env, dimensions):
        master, terminal = os.openpty()
        termios.tcsetwinsize(terminal, dimensions)
        self._process = _start(arguments, env, [os.ttyname(terminal)] * 3)
        os.close(terminal)
        super().__init__(master, encoding="utf-8")
        self.pid = self._process.pid

    def sendintr(self):
        self.send("\x03")

    def kill(self, number):
        os.kill(self.pid, number)

    def close(self, force=False):
        if force:
            self._process.kill()
        self._process.join()
        self.exitstatus = self._process.exitcode
        super().close()


def _start(arguments, environment, streams):
    """Returns once the program has its streams open."""
    ready, its_end = _forks.Pipe()
    process = _forks.Process(
        target=_become, args=(arguments, dict(environment), Path.cwd(), streams, its_end)
    )
    process.start()
    its_end.close()
    ready.recv()
    return process


def _become(arguments, environment, folder, streams, ready):
    os.setsid()  # after which the first terminal that it opens is its own
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    ready.send(True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv[1:] = arguments

    from tool_agent.__main__ import main

    main()
