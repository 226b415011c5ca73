"""The manual cannot drift from the program."""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import tool_agent
from tests.exact import LANGUAGE, Tools
from tests.fake_api import call, reply
from tests.program import COMMAND, Terminal, run
from tool_agent.settings import Settings, config_folder
from tool_agent.tools.spans import read_span

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
USAGE, SETTINGS = PAGES["docs/usage.md"], PAGES["docs/settings.md"]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def rows(text, after):
    """For each row of the first table after some words, the code spans in each of its cells."""
    table = text.partition(after)[2].partition("---|\n")[2].partition("\n\n")[0]
    assert table, after
    return [[re.findall("`(.*?)`", cell) for cell in row.split(" | ")] for row in table.splitlines()]


def test_the_public_names():
    assert tool_agent.__all__ == ["Agent", "Result", "ToolError", "Turn", "builtin_tools", "events", "tool"]
    assert all(getattr(tool_agent, name).__name__.endswith(name) for name in tool_agent.__all__)


@pytest.mark.parametrize(
    ("index", "steps", "printed"),
    [
        (0, [reply(call("calculator", expression="15% of 240")), reply("It is 36.")], "It is 36.\n"),
        (1, [reply(call("word_count", text="to be or not")), reply("4 words.")], "word_count 4\n4 words.\n"),
    ],
)
def test_the_python_examples(world, home, index, steps, printed):
    world.script(*steps)
    code = blocks(PAGES["docs/python.md"], "python")[index]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr, list(home.iterdir())) == (printed, "", [])


def test_every_command_and_setting_is_described():
    assert run("/help").stdout.rpartition("\n\n")[0] in USAGE
    for setting in fields(Settings):
        default = rf" \(`?{setting.default}\b" if setting.default else ""
        assert re.search(f"`--{setting.name.replace('_', '-')}`{default}", SETTINGS)


def test_the_example_config(home):
    config_folder().mkdir(parents=True)
    (config_folder() / "config.toml").write_text(blocks(SETTINGS, "toml")[0])
    (home / "work.ics").write_text("BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    done = run(stdin="/model\n/agenda")
    assert "claude-sonnet-5-6" in done.stdout and "No events" in done.stdout


def test_links_between_pages():
    for page, text in PAGES.items():
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text):
            linked = (ROOT / page).parent / target if target else ROOT / page
            assert linked.exists(), f"{page}: {target}"
            if heading:
                headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
                assert heading in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page


@pytest.mark.parametrize("page", ["docs/architecture.md", "docs/contributing.md"])
def test_the_source_files_that_a_page_names_exist(page):
    paths = [path.as_posix() for folder in ("tool_agent", "tests") for path in (ROOT / folder).rglob("*.*")]
    for name in re.findall(r"`([\w/]+\.(?:py|txt|tsv))`", PAGES[page]):
        assert any(path.endswith(f"/{name}") for path in paths), name


FILES = {
    "spend.csv": "date,kind,amount\n2026-02-01,rent,900.10\n2026-02-14,food,75.50\n",
    "payees.txt": "Acme\n",
    "umsatz.csv": "Umsätze\nDatum;Text;Betrag\n31.01.2026;Miete;-900,10\n02.02.2026;Brot;-3,50\n"
    "03.02.2026;Lohn;2.000,00\nSumme;;1.096,40\n",
    "work.ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Bank holiday\nDTSTART;VALUE=DATE:20270101\n"
    "END:VEVENT\nBEGIN:VEVENT\nUID:2\nSUMMARY:Review\nLOCATION:Kyoto, Japan\nDTSTART:20270101T150000Z\n"
    "DTEND:20270101T163000Z\nEND:VEVENT\nEND:VCALENDAR\n",
}


@pytest.fixture
def shell(world, tmp_path):
    """Runs a line in a folder that has the files which the manual names."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "cp1252")
    world.otherwise = lambda request: reply("Noted.")

    def type_in(line):
        program = f'tool-agent() {{ {shlex.join(COMMAND)} "$@"; }}'
        line = line.replace("http://127.0.0.1:8080", world.url)
        options = {"cwd": tmp_path, "input": "", "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run(["bash", "-o", "pipefail", "-c", f"{program}; {line}"], **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return type_in


def examples(language, pattern):
    """tests/mcp/test_docs.py has those of extending.md."""
    texts = (text for page, text in PAGES.items() if page != "docs/extending.md")
    return [
        found for text in texts for block in blocks(text, language) for found in re.findall(pattern, block)
    ]


@pytest.mark.parametrize(("line", "shown"), examples("console", r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)"))
def test_a_command_prints_what_the_manual_shows(shell, line, shown):
    assert shell(f"{line} || true" if "Error:" in shown else line) == shown


@pytest.mark.parametrize("line", examples("sh", r'(?m)^tool-agent .*".*'))
def test_a_question_reaches_the_model(shell, world, line):
    assert shell(line) == "Noted.\n"
    question = re.findall('"(.*?)"', line)[0].replace("{}", "Acme")
    assert world.requests[0]["messages"][-1]["content"][0]["text"].startswith(question)


@pytest.mark.parametrize("line", examples("text", r"(?m)^/weather .*"))
def test_a_forecast_is_given(shell, line):
    assert re.search(r"\d°[CF]", shell(f"tool-agent '{line}'"))


def test_the_tutorial(tmp_path):
    steps = re.findall(
        r"(?m)^you> (.*)\n((?:(?!you> ).*\n)*)", "".join(blocks(PAGES["docs/sheets.md"], "chat"))
    )
    flags = ["--no-model", "--json", "--allow", "/export", "--allow", "/attach"]
    done = run(*flags, stdin="\n".join(line for line, _ in steps), cwd=tmp_path)
    assert [json.loads(turn)["answer"] + "\n" for turn in done.stdout.splitlines()] == [x for _, x in steps]


def test_the_note_on_a_table(shell):
    assert shell("tool-agent '/attach umsatz.csv'") == blocks(PAGES["docs/tools/tables.md"], "text")[0]


def test_the_example_facts(shell):
    config_folder().mkdir(parents=True)
    (config_folder() / "facts.json").write_text(blocks(PAGES["docs/tools/facts.md"], "json")[0])
    assert shell("tool-agent --value '/fact bin day'") == "Tuesday\n"


def test_the_wordings_of_a_fact(shell):
    config_folder().mkdir(parents=True)
    (config_folder() / "facts.json").write_text('{"wife\'s father": "Tom"}')
    table = PAGES["docs/tools/facts.md"].partition("|---|---|---|\n")[2].partition("\n\n")[0]
    for topic, matches, other in (row.strip("| ").split(" | ") for row in table.splitlines()):
        wordings = [topic, *(each.partition(",")[0] for each in matches.split("; ")), other]
        answers = run("--value", stdin="\n".join(f"/fact {words}" for words in wordings)).stdout
        first, *alike, last = answers.splitlines()
        assert first and set(alike) == {first} and not last


def test_the_wordings_of_an_agenda(shell):
    sentence = re.findall(r"`/agenda` also takes (.*?)\. ", PAGES["docs/tools/calendar.md"])[0]
    lines = [f"/agenda {words}" for words in re.findall("`(.*?)`", sentence)]
    answers = shell(f"printf '%s\\n' {shlex.join(lines)} | tool-agent --calendar work.ics")
    assert answers.count("Source:") == len(lines) > 5


@pytest.mark.parametrize(
    "words", [words for _, spans in rows(PAGES["docs/tools/spans.md"], "| Kind") for words in spans]
)
def test_the_wordings_of_a_span(words):
    span = read_span(words, LANGUAGE.around(), looks_back=False)
    assert span.first <= span.last


@pytest.mark.parametrize(("refused", "instead"), rows(PAGES["CHANGELOG.md"], "now refused"), ids=str)
def test_the_lines_that_the_changelog_says_are_refused(refused, instead):
    tools = Tools("DE" if "1,500" in refused else "none")
    for line in refused:
        with pytest.raises(tool_agent.ToolError):
            tools.ask(f"/calc {line}")
    assert all(tools.ask(f"/calc {line}").value for line in instead)


def test_the_example_of_a_request_for_consent(world):
    config_folder().mkdir(parents=True)
    (config_folder() / "facts.json").write_text('{"padlock": "4821"}')
    world.script(reply(call("search_wikipedia", query="locker 4821")))
    with Terminal() as terminal:
        terminal.ask("Look up my locker")
        for line in blocks(PAGES["docs/privacy.md"], "text")[0].splitlines():
            terminal.wait(line)


def test_the_example_of_the_preview():
    named, answer, _, typed, previewed = blocks(USAGE, "text")[0].splitlines()
    with Terminal("--no-model") as terminal:
        terminal.ask(named.removeprefix("you> "))
        terminal.wait(answer)
        terminal.wait_for_prompt()
        terminal.child.send(typed.removeprefix("you> "))
        terminal.wait(previewed)


def test_the_example_of_a_local_server(shell, world, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    line = blocks(PAGES["docs/models.md"], "sh")[0].splitlines()[-1]
    assert (shell(f"echo Hello | {line}"), world.requests[0]["model"]) == ("Noted.\n", "local")
