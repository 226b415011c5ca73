"""Starts the real program as a fork of a process that has imported the SDK, and nothing of ours.

Before Python 3.15 that import is most of a run. From 3.15 it is lazy, and every test starts afresh.
"""

import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["anthropic", __name__])
_STREAMS = {"stdin": "r", "stdout": "w", "stderr": "w"}
_AT_FIRST = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}


def would_help():
    """Whether there is a model to ask, and the test sets nothing that Python reads only as it starts."""
    is_usual = all(
        _AT_FIRST.get(name) == os.environ[name] for name in os.environ if name.startswith("PYTHON")
    )
    return sys.version_info < (3, 15) and "ANTHROPIC_BASE_URL" in os.environ and is_usual


def run(arguments, data, timeout):
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stdin").write_bytes(data)
        process = _forks.Process(target=_become_the_program, args=(arguments, dict(os.environ), folder))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        printed = ((folder / stream).read_bytes() for stream in ("stdout", "stderr"))
        return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def _become_the_program(arguments, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    for number, (stream, mode) in enumerate(_STREAMS.items()):
        with (folder / stream).open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.argv[1:] = arguments

    from tool_agent.__main__ import main

    main()
