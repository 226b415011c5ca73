"""Markdown, rendered line by line as it streams in.

A full Markdown parser changes answers: it reads `2*3*4` as emphasis and `<x or x>` as a tag, renumbers lists
and drops table cells. This knows a few constructs, only where they cannot be anything else, and prints the
rest as it came.
"""

import re

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from tool_agent.terminal.fitting import safe
from tool_agent.terminal.marks import MARK_STYLES

CODE = "cyan"
# An asterisk marks emphasis only if a space or punctuation is outside it, which is not so in 2*3*4.
_OPEN, _CLOSE = r"(?<![^\s(\[\"“|~≈])", r"(?=$|[\s|]|[.,;:!?)\]\"”'’—]+(?![\d*]))"
_INLINE = re.compile(
    rf"(?<![`\w])`(?P<code>[^`]{{1,500}})`(?!`)"
    rf"|{_OPEN}\*\*(?P<bold>[^\s*](?:(?:(?!\*\*).){{0,500}}[^\s*])?)\*\*{_CLOSE}"
    rf"|{_OPEN}(?<!\d\s)\*(?P<italic>[^\W\d][^*]{{0,500}}[^\s*])\*{_CLOSE}"
)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(?:[A-Za-z][\w+#.-]*)?\s*")
_HEADING = re.compile(r"#{1,6} +(?=[^\sa-z])")  # but not "# of seats"
_ITEM = re.compile(r" *(?:[-*>]|\d{1,9}[.)]) +")
_UNBROKEN = re.compile(r"(?:\S|(?<=\d)\s(?=\d))+")
_MARKED = r"[^\s\[]{0,40}(?:(?<=\d) [^\s\d\[]{1,20})?"  # a figure, perhaps with one word after it
_DIVIDER_CELL = re.compile(r":?-+:?")


class MarkdownStream:
    """`feed` and `finish` return finished lines, to be printed once. `tail` is what may still change."""

    def __init__(self, console: Console, *, gap: bool = False) -> None:
        """With `gap`, a blank line comes before the first text."""
        self._console = console
        self._pieces: list[str] = []
        self._rows: list[str] = []
        self._fence = ""
        self._has_begun, self._needs_gap = False, gap

    def feed(self, text: str) -> list[RenderableType]:
        *ends, rest = text.split("\n")
        done = []
        for end in ends:
            line, self._pieces = "".join([*self._pieces, end]), []
            done += self._take(safe(line.removesuffix("\r")).expandtabs(4))
        self._pieces.append(rest)
        return done

    def finish(self) -> list[RenderableType]:
        return [*(self.feed("\n") if any(self._pieces) else []), *self._take_table()]

    def tail(self, height: int) -> list[Text]:
        """The unfinished text, in at most `height` rows.

        Only the end of a long line is laid out, for speed.
        """
        width = self._console.width
        line = "".join(self._pieces)
        line = safe(line[max(len(line) // width - height, 0) * width :])
        rows = [Text()] * self._needs_gap + [Text(row, "dim", no_wrap=True) for row in self._rows[-height:]]
        if line:
            rows += (Text(line, CODE) if self._fence else self._prose(line)).wrap(self._console, width)
        return rows[-height:] if line or self._rows else []

    def _take(self, line: str) -> list[RenderableType]:
        fence = _FENCE.fullmatch(line)
        if self._fence:
            if fence and line.strip().startswith(self._fence) and line.strip() == fence[1]:
                self._fence = ""
                return []
            return self._spaced(Text(line, CODE))
        if line.strip().startswith("|") and line.strip().endswith("|"):
            self._rows.append(line)
            return []
        done = self._take_table()
        if fence:
            self._fence = fence[1]
        elif line.strip():
            done += self._spaced(self._prose(line))
        else:
            self._needs_gap |= self._has_begun
        return done

    def _spaced(self, *parts: RenderableType) -> list[RenderableType]:
        gap: list[RenderableType] = [Text()] * self._needs_gap
        self._has_begun, self._needs_gap = True, False
        return [*gap, *parts]

    def _prose(self, line: str) -> Text:
        if heading := _HEADING.match(line):
            return _inline(line[heading.end() :], "bold")
        item = _ITEM.match(line)
        if not item or item.end() > self._console.width // 2:
            return _inline(line)
        marker = item[0]  # A bullet stays as it is: it may be a minus or a times sign.
        rows = _inline(line[item.end() :]).wrap(self._console, self._console.width - len(marker))
        return Text(marker) + Text("\n" + " " * len(marker)).join(rows)

    def _take_table(self) -> list[RenderableType]:
        rows, self._rows = self._rows, []
        if not rows:
            return []
        table = _table(rows, self._console.width)
        return self._spaced(table) if table else self._spaced(*map(_inline, rows))


def _inline(line: str, style: str = "") -> Text:
    text, position = Text(style=style), 0
    for match in _INLINE.finditer(line):
        text.append(line[position : match.start()])
        kind = str(match.lastgroup)
        text.append_text(Text(match[kind], CODE) if kind == "code" else _inline(match[kind], kind))
        position = match.end()
    text.append(line[position:])
    for mark, colour in MARK_STYLES.items():
        if mark in line:
            text.highlight_regex(_MARKED + re.escape(mark), colour)
    return text


def _table(rows: list[str], width: int) -> Table | None:
    """The rows as a table, or None if they are ragged or would not fit without breaking a word or figure."""
    cells = [[cell.strip() for cell in row.strip()[1:-1].split("|")] for row in rows]
    if len(cells) < 2 or len(set(map(len, cells))) > 1 or not all(map(_DIVIDER_CELL.fullmatch, cells[1])):
        return None
    dividers = cells.pop(1)
    texts = [[_inline(cell) for cell in row] for row in cells]
    columns = list(zip(*texts, strict=True))
    least = [
        max([1, *(cell_len(word) for cell in column for word in _UNBROKEN.findall(cell.plain))])
        for column in columns
    ]
    spare = width - sum(least) - 3 * (len(least) - 1)
    if spare < 0:
        return None
    headers = []
    for column, size, divider in zip(columns, least, dividers, strict=True):
        extra = min(max(max(cell.cell_len for cell in column) - size, 0), spare)
        spare -= extra
        is_right = divider.endswith(":") and not divider.startswith(":")
        headers.append(
            Column(column[0], width=size + extra, justify="right" if is_right else "left", overflow="fold")
        )
    table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
    for row in texts[1:]:
        table.add_row(*row)
    return table
