"""Cuts the examples out of the manual.

Each example is a `Piece`, which knows where it stands. A test takes its pieces as parameters, and
test_guard.py reads those parameters to find any example that no test is given.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Piece(str):
    """Some of a page's text."""

    def __new__(cls, text, page, start=0):
        piece = super().__new__(cls, text)
        piece.page, piece.start, piece.end = page, start, start + len(text)
        return piece

    def __getnewargs__(self):
        return str(self), self.page, self.start

    @property
    def where(self):
        line = PAGES[self.page].count("\n", 0, self.start) + 1
        return f"{self.page}:{line}"

    def matches(self, pattern):
        """For each match, its groups. A group that took no part is empty."""
        return [
            [
                Piece(found[n] or "", self.page, self.start + found.start(n))
                for n in range(1, found.re.groups + 1)
            ]
            for found in re.finditer(pattern, self)
        ]

    def all(self, pattern):
        return [piece for (piece,) in self.matches(pattern)]

    @property
    def spans(self):
        return self.all("`([^`]+)`")

    @property
    def quotes(self):
        return self.all('"([^"]+)"')

    def holds(self, other):
        return self.page == other.page and self.start <= other.start and other.end <= self.end


_PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = {path.name: Piece(path.read_text("utf-8"), path.name) for path in _PATHS}
FOLDERS = {path.name: path.parent for path in _PATHS}
assert len(PAGES) == len(_PATHS), "Two pages have one name."
# In a `console` block, a command and all that it prints.
COMMAND_AND_OUTPUT = r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)"
_FENCED = r"(?ms)^ *```(\w*)\n(.*?)^ *```$"


def _prose(page):
    """The page with its fenced blocks blanked and its wrapped lines joined. Nothing changes its place."""
    text = re.sub(_FENCED, lambda block: "\n" * len(block[0]), page)
    return Piece(re.sub(r"(?<!\n)\n(?![\n|#]|- |\d+\. )", " ", text), page.page)


PROSE = {name: _prose(page) for name, page in PAGES.items()}


def _on(page, texts):
    return [texts[page]] if page else texts.values()


def blocks(language=None, page=None):
    found = (match for text in _on(page, PAGES) for match in text.matches(_FENCED))
    return [block for its_language, block in found if language in (None, its_language)]


def in_prose(pattern, page=None):
    """The groups of each match outside the fenced blocks. A space in the pattern may be a line break."""
    found = [match for text in _on(page, PROSE) for match in text.matches(pattern.replace(" ", " +"))]
    assert found, f"Nothing in {page or 'the manual'} matches: {pattern}"
    return found


def spans(pattern, page=None):
    """The code spans that fit the pattern."""
    found = [span for text in _on(page, PROSE) for span in text.spans if re.fullmatch(pattern, span)]
    assert found, f"No code span in {page or 'the manual'} matches: {pattern}"
    return found


def tables(page=None):
    """Each table as its headings and its rows, each of which is a list of cells."""
    for text in _on(page, PAGES):
        for head, body in text.matches(r"(?m)^(\|.*)\n\|[-:| ]+\n((?:\|.*\n)+)"):
            headings, *rows = (
                line.all(r"(?<!\\)\| ?(.*?) ?(?=(?<!\\)\|)") for line in (head, *body.all("(.+)"))
            )
            yield headings, rows


def rows(*headings, page=None):
    """The cells under these headings, from every table that has them all."""
    found = [
        [row[its_headings.index(heading)] for heading in headings]
        for its_headings, its_rows in tables(page)
        if set(headings) <= set(its_headings)
        for row in its_rows
    ]
    assert found, f"No table in {page or 'the manual'} has the headings {headings}"
    return found


def given(names, cases):
    """Parametrises a test with pieces, and names each case after its place in the manual."""
    cases = [case if isinstance(case, list | tuple) else [case] for case in cases]
    assert cases, f"The manual has no example for {names}."
    places = (next(each for each in case if isinstance(each, Piece) and each).where for case in cases)
    return pytest.mark.parametrize(
        names, [pytest.param(*c, id=at) for c, at in zip(cases, places, strict=True)]
    )


def quoting(page, sentence):
    """Gives a test the words that a page has in place of each {name} in the sentence. " … " skips words.

    So the test quotes what the page claims, and the page supplies the example.
    """
    names = re.findall(r"\{(\w+)\}", sentence)
    parts = re.split(r"(`\{\w+\}`|\{\w+\}| … )", sentence)
    pattern = "".join(map(_pattern_for, parts)) + r"(?!\d)" * sentence.endswith(".")  # not a decimal point
    return given(names, in_prose(pattern, page))


def _pattern_for(part):
    if part == " … ":
        return ".*?"
    if re.fullmatch(r"`?\{\w+\}`?", part):
        return "`([^`]+)`" if part[0] == "`" else r"([^|\n]+?)"
    return re.escape(part).replace("\\ ", " ")


def install_commands():
    pattern = r"(?:pip|pipx|uv tool) install [^#\n]*[^#\s]"
    return [*(line for block in blocks("sh") for line in block.all(f"({pattern})")), *spans(pattern)]
