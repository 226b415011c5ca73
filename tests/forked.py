"""Starts the real program as a fork of a process that has imported the slow libraries, and nothing of ours.

Before Python 3.15 those imports are most of a run. From 3.15 the SDK's are lazy, and each run starts afresh.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pexpect.fdpexpect import fdspawn

_LIBRARIES = ["anthropic", "httpcore2", "truststore", "prompt_toolkit", "rich.markdown", "sqlite3"]
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([*_LIBRARIES, __name__])


def _read_at_start():
    """The variables that Python reads only as it starts. A fork can still follow PYTHONPATH."""
    return {
        name: text for name, text in os.environ.items() if name.startswith("PYTHON") and name != "PYTHONPATH"
    }


_AT_FIRST = _read_at_start()


def would_help():
    """Whether the imports are slow, and the test sets nothing that a fork would miss."""
    return sys.version_info < (3, 15) and _read_at_start() == _AT_FIRST


class Piped:
    """With a pipe for each stream, and as much of `subprocess.Popen` as the tests use."""

    def __init__(self, arguments, encoding=None):
        (its_in, our_in), (our_out, its_out), (our_err, its_err) = (_forks.Pipe(False) for _ in range(3))
        with its_in, our_in, our_out, its_out, our_err, its_err:
            self._process = _start(arguments, os.environ, [its_in, its_out, its_err])
            self.stdin, self.stdout, self.stderr = (
                os.fdopen(os.dup(end.fileno()), mode if encoding else f"{mode}b", encoding=encoding)
                for end, mode in ((our_in, "w"), (our_out, "r"), (our_err, "r"))
            )
        self.args, self.pid = arguments, self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stdout.close()
        self.stderr.close()
        self._send_last(None)
        self.wait()

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def communicate(self, data=None, timeout=None):
        """Unlike Popen's, this kills a program that outlasts the timeout."""
        with ThreadPoolExecutor(3) as threads:
            threads.submit(self._send_last, data)
            printed = [threads.submit(stream.read) for stream in (self.stdout, self.stderr)]
            try:
                self.wait(timeout)
            finally:
                self.kill()
        return tuple(each.result() for each in printed)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _send_last(self, data):
        with suppress(BrokenPipeError):
            try:
                if data:
                    self.stdin.write(data)
            finally:
                self.stdin.close()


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
    """Each stream is the end of a pipe or the name of a terminal. Returns once the program has them open."""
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
    for number, stream in enumerate(streams):
        if isinstance(stream, str):
            os.dup2(os.open(stream, os.O_RDWR), number)
        else:
            with stream:
                os.dup2(stream.fileno(), number)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    ready.send(True)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    tempfile.tempdir = None  # so that it reads TMPDIR again
    time.tzset()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv[1:] = arguments

    from tool_agent.__main__ import main

    main()
