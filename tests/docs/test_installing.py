"""The commands that set the program up or need a network, as far as they can be checked without one.

scripts/try_installing.py runs the install commands in full, and .ci/run calls it.
"""

import re
import shlex
import subprocess
import tomllib
from importlib.util import find_spec

from tests.docs.manual import ROOT, blocks, given, install_commands, spans

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@given(["command"], install_commands())
def test_an_install_command_names_the_project_an_extra_or_its_dependencies(command):
    words = shlex.split(re.sub(r"--python \S+", "", command.partition(" install ")[2]))
    known = {".", *(f".[{extra}]" for extra in PROJECT["optional-dependencies"])}
    known |= {re.match(r"[\w-]+", requirement)[0] for requirement in PROJECT["dependencies"]}
    assert set() < {word for word in words if word[0] != "-"} <= known


@given(
    ["command"],
    [*(line for block in blocks("sh") for line in block.all(r"(?m)^(make \w+)")), *spans("make .*")],
)
def test_make_has_the_target_and_passes_on_its_arguments(command):
    words = shlex.split(command)
    planned = subprocess.run(
        [*words, "--dry-run"], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    assert "/bin/" in planned and all(word.partition("ARGS=")[2] in planned for word in words)


@given(["command"], spans(r"\S*python -m (?!tool_agent).*|\S*pytest .*"))
def test_a_module_or_folder_to_run_exists(command):
    target = command.split()[-1]
    assert (ROOT / target).is_dir() if "pytest" in command else find_spec(target)
