"""Fails if the manual has an example that no test is given. docs/contributing.md says what to do then."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from tests.docs.manual import PAGES, PROSE, Piece, blocks, tables

# Each of these tests unpacks all of its page's blocks, so a new one fails there.
BLOCKS_RUN_ELSEWHERE = {
    "contributing.md": "tests/test_contributing.py",
    "extending.md": "tests/mcp/test_docs.py",
}
# These pages describe the source and its speed. Only their fenced blocks are held to account.
NO_EXAMPLES = {"architecture.md", "benchmarks.md"}

# The tables that are not lists of examples, by their first heading. Their code spans are still checked.
REFERENCE = {
    "README.md": ["", "Page"],
    "CHANGELOG.md": ["Change"],
    "contributing.md": ["To show"],
    "extending.md": ["Key"],
    "figures.md": ["Status", "They", "Answers", "Batch"],
    "language.md": ["Subject", "What"],
    "models.md": ["`--provider`"],
    "pipes.md": ["Exit status", "Template", "Key"],
    "privacy.md": ["To", "Folder, on Linux", "Option of"],
    "python.md": ["`Agent(tools, ...)`", "`Turn`", "Event"],
    "settings.md": ["For"],
    "sheets.md": ["Command"],
    "usage.md": ["Command", "Key", "Mark", "To"],
    "calendar.md": ["In the file"],
    "facts.md": ["Facts"],
    "spans.md": ["Words"],
    "tables.md": ["File", "In the file", "Flag", "Doubt", "What"],
    "weather.md": ["Key"],
}

# Code spans, and the first lines of blocks, that look like examples and are not run. Each has its reason.
NOT_RUN = {
    "It is a diagram.": ["line -> front end -> session -> agent loop -> model"],
    "It is for another program.": ["set -g set-clipboard on", "OLLAMA_CONTEXT_LENGTH=32768"],
    "It is a piece of Python, a protocol or a source file, and no example.": [
        "range(3, 4)",
        "[Sums in words]",
        "data: [DONE]",
        "Result(text, value)",
        "agent.ask(question, function)",
        "Retrying(reason, seconds)",
    ],
}

# A word in capitals or an ellipsis stands for the reader's own words, and a name is no example.
FORM = r".*(\b(FILE|ID|N|NAME|QUERY|QUESTION|WHEN|WORDS?)\b|…|\.\.\.).*"
NAME = r"[A-Za-z_{][\w.{}/-]*"


def pieces_in(value):
    if isinstance(value, Piece):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            yield from pieces_in(each)


@cache
def run_pieces(page):
    """The pieces of a page that some test in this folder takes as parameters."""
    modules = (import_module(f"tests.docs.{path.stem}") for path in Path(__file__).parent.glob("test_*.py"))
    tests = (test for module in modules for name, test in vars(module).items() if name.startswith("test_"))
    cases = [
        mark.args[1]
        for test in tests
        for mark in getattr(test, "pytestmark", ())
        if mark.name == "parametrize"
    ]
    return [piece for piece in pieces_in(cases) if piece and piece.page == page]


def has_a_run_part(piece):
    return any(each.start < piece.end and piece.start < each.end for each in run_pieces(piece.page))


def is_run(span):
    """Whether a test has it, or has an example under the same heading that repeats it word for word."""
    if any(each.holds(span) for each in run_pieces(span.page)):
        return True
    (section,) = (each for each in PROSE[span.page].all(r"(?s)(.+?)(?=\n#|\Z)") if each.holds(span))
    words = re.compile(rf"(?<![^\s`]){re.escape(span)}(?![^\s`])")
    return any(section.holds(each) and words.search(each) for each in run_pieces(span.page))


def lines_not_run(page):
    for block in blocks(page=page) if page not in BLOCKS_RUN_ELSEWHERE else ():
        if not is_excused(block.partition("\n")[0]):
            yield from (line for line in block.all(r"(.*\S.*)") if not has_a_run_part(line))


def rows_not_run(page):
    for headings, rows in tables(page):
        if not any(
            headings[0] == each or (each and headings[0].startswith(f"{each} "))
            for each in REFERENCE.get(page, ())
        ):
            yield from (max(row, key=len) for row in rows if not any(map(has_a_run_part, row)))


def spans_not_run(page):
    for span in PROSE[page].spans:
        is_example = re.search(r"[\s\d]", span) and not re.fullmatch(f"{FORM}|{NAME}", span)
        if is_example and not is_excused(span) and not is_run(span):
            yield span


def is_excused(text):
    return any(text in texts for texts in NOT_RUN.values())


@pytest.mark.parametrize("page", PAGES)
def test_every_example_is_given_to_a_test(page):
    missed = [*lines_not_run(page)]
    if page not in NO_EXAMPLES:
        missed += [*rows_not_run(page), *spans_not_run(page)]
    assert not missed, "No test runs these:\n" + "\n".join(f"{each.where}: {each}" for each in missed)


def test_every_fence_and_table_is_seen():
    for page, text in PAGES.items():
        assert len(re.findall(r"(?m)^\s*(?:```|~~~)", text)) == 2 * len(blocks(page=page)), page
        assert len(re.findall(r"(?m)^[ |:-]*-\s?:?\|[ |:-]*$", text)) == len([*tables(page)]), page


def test_nothing_is_excused_that_has_gone():
    manual = "".join(PAGES.values())
    assert [text for texts in NOT_RUN.values() for text in texts if text not in manual] == []
