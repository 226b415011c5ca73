"""Runs each of the manual's install commands in a copy of the checkout, and then tries what it installed.

It needs a package registry, uv, pipx and the Python that the README names, so it is no part of `make test`.
Run it from the checkout with `python -m scripts.try_installing`. It installs only into a temporary folder.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.docs.manual import COMMAND_AND_OUTPUT, ROOT, blocks, install_commands

# What the program needs from each extra.
MODULES = {"[mcp]": "mcp", "[bedrock]": "boto3", "[vertex]": "google.auth"}
FOLDERS = ("UV_TOOL_DIR", "PIPX_HOME", "PIPX_MAN_DIR", "XDG_DATA_HOME", "XDG_STATE_HOME")


def copy_checkout(folder: Path) -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def shell(line: str, folder: Path, programs: Path) -> str:
    """Run a line with `programs` first on the PATH. It is also where uv and pipx put theirs."""
    environment = os.environ | {name: str(programs.parent / name) for name in FOLDERS}
    environment |= dict.fromkeys(("UV_TOOL_BIN_DIR", "PIPX_BIN_DIR"), str(programs))
    environment["PATH"] = os.pathsep.join([str(programs), os.environ["PATH"]])
    environment["TOOL_AGENT_NO_MODEL"] = "1"
    done = subprocess.run(
        ["bash", "-c", line], cwd=folder, env=environment, input="", capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"`{line}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def try_command(command: str, clone: Path, programs: Path) -> None:
    shell(command, clone, programs)
    for module in (module for extra, module in MODULES.items() if extra in command):
        shell(f"python -c 'import {module}'", programs, programs)
    (example,) = blocks("console", "README.md")
    for line, shown in example.matches(COMMAND_AND_OUTPUT):
        printed = shell(f"{shlex.quote(str(programs))}/{line}", programs, programs)
        if printed != shown:
            sys.exit(f"After `{command}`, `{line}` printed:\n{printed}")
    print(f"ok: {command}", flush=True)


def main() -> None:
    with TemporaryDirectory() as name:
        clone = Path(name, "clone")
        copy_checkout(clone)
        # `make run` makes the environment that the pip commands then add to.
        for command in ["make run", *install_commands()]:
            is_alone = command.startswith(("uv", "pipx"))
            try_command(
                command, clone, Path(name, command.split()[0], "bin") if is_alone else clone / ".venv/bin"
            )


if __name__ == "__main__":
    main()
