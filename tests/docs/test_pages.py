"""The pages' links, and the names that they give to parts of the program."""

import re
from dataclasses import fields

import pytest

import tool_agent
from tests.docs.manual import FOLDERS, PAGES, ROOT
from tests.docs.reader import type_in
from tool_agent.settings import Settings


def test_the_public_names():
    assert tool_agent.__all__ == ["Agent", "Result", "ToolError", "Turn", "builtin_tools", "events", "tool"]
    assert all(getattr(tool_agent, name).__name__.endswith(name) for name in tool_agent.__all__)


def test_every_command_and_setting_is_described():
    assert type_in("/help")[0].answer.rpartition("\n\n")[0] in PAGES["usage.md"]
    for setting in fields(Settings):
        default = rf" \(`?{setting.default}\b" if setting.default else ""
        assert re.search(f"`--{setting.name.replace('_', '-')}`{default}", PAGES["settings.md"])


def test_links_between_pages():
    for page, text in PAGES.items():
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text):
            linked = FOLDERS[page] / (target or page)
            assert linked.exists(), f"{page}: {target}"
            if heading:
                headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
                assert heading in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page


@pytest.mark.parametrize("page", ["architecture.md", "contributing.md"])
def test_the_source_files_that_a_page_names_exist(page):
    folders = "tool_agent", "tests", "scripts"
    paths = [path.as_posix() for folder in folders for path in (ROOT / folder).rglob("*.*")]
    for name in re.findall(r"`([\w/]+\.(?:py|txt|tsv))`", PAGES[page]):
        assert any(path.endswith(f"/{name}") for path in paths), name
