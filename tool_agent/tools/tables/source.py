"""Every format becomes delimited text in a scratch file, so that one set of rules reads them all."""

import csv
import io
import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import BinaryIO, TextIO

from tool_agent.core.attachments import Offer
from tool_agent.core.decoding import NOT_TEXT, decode_gradually, encoding_note, find_encoding, is_damaged
from tool_agent.errors import ToolError
from tool_agent.reading.spelling import plain_marks
from tool_agent.tools.tables.scratch import scratch

MAX_BYTES = 10**9
MAX_COLUMNS = 1000
TOO_BIG = f"unpacked, it is over the limit of {MAX_BYTES // 10**6:,} MB."
TOO_WIDE = f"it has more than the limit of {MAX_COLUMNS:,} columns."
BLOCK = 1 << 18
UNSAVED = "#UNSAVED!"  # stands for a formula whose value the workbook does not hold

# The digits of Arabic, Persian, Devanagari, Bengali and Thai, and the wide ones of East Asia.
_OTHER_DIGITS = "\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59\uff10-\uff19"
# A whole cell of those digits, with the marks of a number or a date.
_OTHER_FIGURE = re.compile(
    rf'(?<![^\n\t,;|"])(?:[{_OTHER_DIGITS}\u066b －．／：./:+-]|[，\u066c](?=\d{{3}}))++(?![^\n\t,;|"])'
)


@dataclass(eq=False)
class TableSource:
    """One table as delimited text. `file` is UTF-8, normalised by `evened`.

    `place` is the word for a position in messages, such as "line" or "row". `part` names a sheet or a list
    within the file.

    A number such as 1.234 is read with the `decimal_mark`, unless the file shows another. If that is None,
    each column has to show its own.
    """

    file: BinaryIO
    separator: str = ","
    place: str = "row"
    decimal_mark: str | None = "point"
    header_row: int | None = None
    may_have_totals: bool = True
    summed: frozenset[int] = frozenset()  # the rows in which a formula adds up the cells of its own column
    part: str = ""
    notes: list[str] = field(default_factory=list)
    above: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)  # for queries, which run side by side

    def measure(self) -> tuple[int, bool]:
        """The number of lines, less empty ones at the end, and whether tabs or ="…" may pad cells."""
        lines, is_padded, block = 0, False, b""
        for block in _blocks(self.file):
            lines += block.count(b"\n")
            is_padded |= (self.separator != "\t" and b"\t" in block) or (b"=" in block and b'="' in block)
        return lines + 1 - (len(block) - len(block.rstrip(b"\n"))), is_padded


@contextmanager
def as_text(file: BinaryIO) -> Iterator[TextIO]:
    """A scratch file from its start, to read or write. It stays open afterwards."""
    file.seek(0)
    text = io.TextIOWrapper(file, "utf-8", "replace", newline="\n")
    try:
        yield text
    finally:
        text.detach()


def from_rows(rows: Iterable[Sequence[str]]) -> TableSource:
    file, size = scratch(), 0
    with as_text(file) as out:
        writer = csv.writer(out, lineterminator="\n")
        for row in rows:
            if len(row) > MAX_COLUMNS:
                raise ToolError(TOO_WIDE)
            if (size := size + writer.writerow(map(_cell, row))) > MAX_BYTES:
                raise ToolError(TOO_BIG)
    return TableSource(file)


def from_records(records: Sequence[Mapping[str, str]], first: Sequence[str] = ()) -> TableSource:
    """A table whose columns are those in `first`, then every other key that any record has."""
    names = list(dict.fromkeys([*first, *(name for record in records for name in record)]))
    rows = ([record.get(name, "") for name in names] for record in records)
    source = from_rows(row for part in ([names], rows) for row in part)
    source.header_row = 1
    return source


def decoded(file: BinaryIO, offer: Offer) -> tuple[BinaryIO, list[str]]:
    """The file as evened UTF-8 with plain line ends, and a note of any other encoding that it had."""
    if not offer.hints.encoding and all(map(_is_plain, _blocks(file))):
        return file, []
    encoding = offer.hints.encoding or find_encoding(_blocks(file), offer.region)
    file.seek(0)
    copy, line = scratch(), 1
    with decode_gradually(file, encoding) as text:
        while block := text.read(BLOCK) + text.readline(BLOCK):
            if is_damaged(block):
                line += block.count("\n", 0, block.index("\0"))
                cause = f"line {line} has a NUL or a byte that is not {encoding}, so {NOT_TEXT}"
                raise ToolError(f"{cause}. Save it as UTF-8, or name its encoding with --encoding.")
            line += block.count("\n")
            copy.write(evened(block).encode(errors="replace"))
    return copy, encoding_note(encoding)


def with_certain_point(number: str) -> str:
    """Add a 0 to a number with three decimals, so that 1.234 cannot later be read as 1,234."""
    return f"{number}0" if number[-4:-3] == "." and number[-3:].isdecimal() else number


def evened(text: str) -> str:
    """The text with plain spaces and figures and one form of each accent, so that equals compare equal."""
    if text.isascii():
        return text
    for space in "\xa0\u2009\u202f":
        text = text.replace(space, " ")
    for unseen in "\ufeff\u200b\u200e\u200f":
        text = text.replace(unseen, "")
    if re.search(f"[{_OTHER_DIGITS}]", text):
        text = _OTHER_FIGURE.sub(lambda figure: "".join(map(_plain_sign, figure[0])), text)
    return unicodedata.normalize("NFC", text)


def _plain_sign(sign: str) -> str:
    """A digit or mark of another script in ASCII. Thousands get an apostrophe, as a comma parts cells."""
    marks = {"\u066b": ".", "\u066c": "'", "，": "'"}
    return str(int(sign)) if sign.isdecimal() else marks.get(sign) or plain_marks(sign)


def _cell(text: str) -> str:
    return evened(text).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


def _is_plain(block: bytes) -> bool:
    return block.isascii() and b"\0" not in block and b"\r" not in block


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(BLOCK):
        yield block + file.readline(BLOCK)
