"""The examples that start the program: command lines, settings, the chat and the Python API."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pexpect
import pytest

from scripts import screenshot
from tests.docs.manual import COMMAND_AND_OUTPUT, ROOT, blocks, given, in_prose, quoting, rows, spans
from tests.fake_api import call, reply
from tests.program import PATIENCE, Terminal, run, turns
from tool_agent.settings import config_folder, read_flags, read_settings

BIN = str(Path(sys.executable).parent)


def in_shell(line, shell="bash"):
    """Runs a line with the installed program on the PATH, and returns what it printed."""
    environment = os.environ | {"PATH": os.pathsep.join([BIN, os.environ["PATH"]])}
    strict = ["-o", "pipefail"] * (shell == "bash")
    done = subprocess.run(
        [shell, *strict, "-c", line],
        input="",
        capture_output=True,
        encoding="utf-8",
        env=environment,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask(line):
    """Has the shell read a line's words and redirections, then runs the program in the quicker way."""
    *words, piped = in_shell(f"""tool-agent() {{ printf '%s\\0' "$@"; cat; }}; {line}""").split("\0")
    done = run(*words, stdin=piped)
    assert done.returncode == 0, done.stderr
    return done.stdout


def examples(language, pattern):
    """tests/mcp/test_docs.py has those of extending.md."""
    return [
        found
        for block in blocks(language)
        if block.page != "extending.md"
        for found in block.matches(pattern)
    ]


@given(["line", "shown"], examples("console", COMMAND_AND_OUTPUT))
def test_a_command_prints_what_the_manual_shows(world, folder, line, shown):
    assert in_shell(f"{line} || true" if "Error:" in shown else line) == shown


@given(["line"], examples("sh", r'(?m)^(tool-agent .*".*)'))
def test_a_question_reaches_the_model(world, folder, line):
    world.otherwise = reply("Noted.")
    assert ask(line) == "Noted.\n"
    asked = world.requests[0]["messages"][-1]["content"][0]["text"]
    assert asked.startswith(line.quotes[0].replace("{}", "Acme"))
    assert ("900.10" in str(world.requests[0]["messages"])) == ("spend.csv" in line)


@given(["server", "line"], examples("sh", r"(llama-server .*)\n(tool-agent .*)"))
def test_the_example_of_a_local_server(api, server, line):
    """The loopback API stands in for llama-server, which needs a model."""
    address = f"http://127.0.0.1:{server.partition('--port ')[2].split()[0]}"
    assert address in line.split()
    api.script(reply("Noted."))
    assert ask(f"echo Hello | {line.replace(address, api.url)}") == "Noted.\n"
    assert api.requests[0]["model"] == line.split()[-1]


@quoting("usage.md", "| `{one}`, `{other}` | Starts the chat |")
def test_the_ways_to_start_the_chat(one, other):
    for line in one, other:
        with pexpect.spawn(f"{BIN}/{line}", encoding="utf-8") as chat:
            assert chat.expect(["you>", pexpect.EOF]) == 0


@quoting("usage.md", "| `{line}` | Runs one slash command.")
def test_one_slash_command(line):
    assert in_shell(line).startswith(f"{line.quotes[0].removeprefix('/calc ')} = ")


@quoting("usage.md", "| Continue the latest one | `{line}`, which shows its last turns again.")
def test_continuing(line):
    run("--no-model", stdin="rent = 900")
    with Terminal(*line.split()[1:]) as terminal:
        terminal.wait_for_prompt()
        assert "rent = 900" in terminal.text


@quoting("usage.md", 'that begin with it: `{word}` finds "{one}" and "{other}".')
def test_a_search_word_finds_its_other_forms(word, one, other):
    *_, found = turns(f"/calc {one} = 1", "/clear", f"/calc {other} = 2", f"/history {word}")
    assert one in found["answer"] and other in found["answer"]


@quoting("settings.md", "`{line}` describes every flag.")
def test_help(line):
    assert {*spans(r"--[a-z-]+", "settings.md")} <= {*re.findall(r"--[a-z-]+", ask(line))}


@given(
    ["template", "value", "lines"],
    in_prose(r"so `(/calc [^`]*\{\}[^`]*)` gives (\d+) for (?:both )?(.*?) \|"),
)
def test_a_line_is_one_value_in_a_template(template, value, lines):
    assert run("--each", "--value", template, stdin="\n".join(lines.spans)).stdout.split() == [value] * len(
        lines.spans
    )


@quoting("CHANGELOG.md", "contains a NUL, is an error | Filter it first, as with `{command}` |")
def test_filtering_out_a_nul(command):
    assert run("--value", stdin="1 + 1\x002 + 2\x00").returncode != 0
    assert ask(f"printf '1 + 1\\0002 + 2\\0' | {command} | tool-agent --value") == "2\n4\n"


@given(["example"], spans(r"--[a-z-]+ (?![A-Z]+\b)\S+"))
def test_a_flag_takes_its_value(example):
    flag, value = example.split()
    setting = getattr(read_settings(read_flags([flag, value])), flag[2:].replace("-", "_"))
    assert setting == (value,) or str(setting) == value


@quoting("settings.md", "a flag (`{flag}`) and an environment variable (`{variable}`).")
def test_a_variable_does_what_its_flag_does(monkeypatch, flag, variable):
    usual, flagged = (vars(read_settings(read_flags(words))) for words in ([], flag.split()))
    monkeypatch.setenv(*variable.split("="))
    assert vars(read_settings(read_flags([]))) == flagged != usual


def write_config(text):
    config_folder().mkdir(parents=True)
    (config_folder() / "config.toml").write_text(text)


@given(["config"], blocks("toml", "settings.md"))
def test_the_example_config(home, config):
    write_config(config)
    (home / "work.ics").write_text("BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    done = run(stdin="/model\n/agenda")
    assert config.quotes[0] in done.stdout and "No events" in done.stdout
    settings = read_settings(read_flags([]))
    assert [settings.model, settings.home, settings.temperature_unit] == config.quotes[:3]


@given(
    ["config", "name", "sent"], in_prose(r"(?s)Put `(.*?)` in `config.*?On Bedrock, `(.*?)` becomes `(.*?)`")
)
def test_a_default_provider_and_its_name_for_the_model(api, monkeypatch, config, name, sent):
    write_config(config)
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "a-key-for-the-platform")
    monkeypatch.setenv("ANTHROPIC_BEDROCK_MANTLE_BASE_URL", api.url)
    api.script(reply("Noted."))
    assert (run("--model", name, "Hello").stdout, api.requests[0]["model"]) == ("Noted.\n", sent)


# Each asks a shell, which has read only its usual files, to complete `tool-agent --no-m`.
COMPLETING = {
    "bash": ". ~/.bash_completion; COMP_WORDS=(tool-agent --no-m) COMP_CWORD=1; "
    "$(complete -p tool-agent | sed 's/.*-F //; s/ .*//'); echo $COMPREPLY",
    "zsh": "zmodload zsh/zpty; zpty inner zsh -f; "
    "zpty -w inner 'fpath+=~/functions; autoload compinit; compinit -u; tool-agent() { echo got $1 done }'; "
    "zpty -w inner $'tool-agent --no-m\\t\\t'; "
    "zpty -r inner shown '*got --* done*'; print -r -- ${${shown##*got }%% done*}",
    "fish": "complete -C 'tool-agent --no-m' | cut -f1",
}


@given(["shell", "line"], rows("Shell", "Line"))
def test_shell_completion(home, shell, line):
    """.ci/run installs the shells that a machine may lack."""
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed.")
    (home / "functions").mkdir()
    in_shell(line.spans[0].replace("DIR", "~/functions"), shell)
    assert in_shell(COMPLETING[shell], shell) == "--no-model\n"


@given(
    ["code", "steps", "printed"],
    zip(
        blocks("python", "python.md"),
        [
            [reply(call("calculator", expression="15% of 240")), reply("It is 36.")],
            [reply(call("word_count", text="to be or not")), reply("4 words.")],
        ],
        ["It is 36.\n", "word_count 4\n4 words.\n"],
        strict=True,
    ),
)
def test_the_python_examples(world, home, capfd, code, steps, printed):
    world.script(*steps)
    exec(code, {"__name__": "__main__"})
    assert (*capfd.readouterr(), list(home.iterdir())) == (printed, "", [])


@given(["prompt"], blocks("text", "privacy.md"))
def test_the_example_of_a_request_for_consent(world, prompt):
    config_folder().mkdir(parents=True)
    (config_folder() / "facts.json").write_text('{"padlock": "4821"}')
    world.script(reply(call("search_wikipedia", query=prompt.quotes[0])))
    with Terminal() as terminal:
        terminal.ask("Look up my locker")
        for line in prompt.splitlines():
            terminal.wait(line)


@given(["chat"], blocks("text", "usage.md")[:1])
def test_the_example_of_the_preview(chat):
    named, answer, _, typed, previewed = chat.splitlines()
    with Terminal("--no-model") as terminal:
        terminal.ask(named.removeprefix("you> "))
        terminal.wait(answer)
        terminal.wait_for_prompt()
        terminal.child.send(typed.removeprefix("you> "))
        terminal.wait(previewed)


@given(
    ["wrong", "doubtful", "escape"],
    in_prose(r"(?s)\| `([^`]+)`, `([^`]+)`, `⚠` \| A figure.*?as escapes, such as `([^`]+)`", "usage.md"),
)
def test_the_marks_in_the_chat(world, wrong, doubtful, escape):
    figure, code = wrong.partition("[")[0], escape.encode().decode("unicode_escape")
    world.script(
        reply(f"Its number is {figure}. Odd{code}."), reply(call("calculator", expression="26.2 miles in km"))
    )
    world.otherwise = reply(f"That is {figure}.")
    with Terminal() as terminal:
        terminal.ask("Tell me of a pebble")
        terminal.wait(doubtful)
        terminal.wait(f"Odd{escape}")
        terminal.ask("How far is 26.2 miles in km?")
        terminal.wait(wrong)


def test_the_picture_shows_what_the_program_does(folder):
    def words(picture):
        return re.sub(
            r"\d+ ms", "", " ".join(re.findall(">([^<]*)</text>", picture.read_text("utf-8")))
        ).split()

    (folder / "docs").mkdir()
    with patch.dict(os.environ):
        screenshot.main()
    assert words(folder / "docs/chat.svg") == words(ROOT / "docs/chat.svg"), (
        "Run `python -m scripts.screenshot`."
    )
