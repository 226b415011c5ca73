"""A PDF's text, spaced as it stands on the page, so that each figure stays under its heading."""

import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2

from tool_agent.plurals import count

MAX_PAGES = 500
MAX_LINE_CHARACTERS = 300
GAP = 2  # spaces between columns, so that two figures cannot be read as one
WORD_GAP = 0.15  # Letters further apart than this share of their height get a space between them.
COLUMN_GAP = 0.75  # Letters further apart than this share of their height are in different columns.
MIN_SCAN_AREA = 0.5  # the share of a page that pictures must cover for it to be a scan
MAX_SCAN_CHARACTERS = 100  # A scanner may stamp its name or a page number on the picture.

_pdfium_lock = threading.Lock()  # PDFium must not be used by two threads at once.


class _Piece(NamedTuple):
    """A letter or a run of words. `depth` is how far down the page its middle is."""

    left: float
    right: float
    depth: float
    height: float
    text: str


def read_pdf(data: bytes, max_characters: int) -> tuple[str, str]:
    """Returns the text and a note on how it was read, or raises ValueError with the cause.

    Reading stops at the first page past `max_characters`.
    """
    texts: list[str] = []
    scans: list[int] = []
    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as document:
            if (pages := len(document)) > MAX_PAGES:
                raise ValueError(f"it has more than the limit of {MAX_PAGES} pages")
            for number in range(1, pages + 1):
                if sum(map(len, texts)) > max_characters:
                    break
                with closing(document[number - 1]) as page:
                    text = _laid_out(_lines(list(_letters(page, max_characters))))
                    if _is_scan(page, text):
                        scans.append(number)
                        text = "[This page is a picture, and was not read.]"
                texts.append(text and f"[Page {number}]\n{text}")
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise ValueError("it is locked with a password. Open it and save a copy with none") from None
        raise ValueError("it is a damaged PDF. Download it or save it again") from None
    if sum(map(bool, texts)) == len(scans):
        raise ValueError(
            "it is a scan, or has no text. Ask for a CSV file or a PDF with text, or run OCR on it"
        )
    unread = f"; not read, being scanned: page {', '.join(map(str, scans))}" * bool(scans)
    return "\n\n".join(filter(None, texts)), count(pages, "page") + unread


def _is_scan(page: Any, text: str) -> bool:
    if len("".join(text.split())) > MAX_SCAN_CHARACTERS:
        return False
    boxes = [each.get_bounds() for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > MIN_SCAN_AREA * page.get_width() * page.get_height())


def _letters(page: Any, limit: int) -> Iterator[_Piece]:
    """The page's letters, placed as the page is displayed, which may be rotated from how it is stored."""
    turns = page.get_rotation() // 90
    with closing(page.get_textpage()) as letters:
        for index in range(min(letters.count_chars(), limit + 1)):
            letter = chr(pypdfium2.raw.FPDFText_GetUnicode(letters, index)).replace("\x02", "-")
            if letter.isprintable() and not letter.isspace():
                left, bottom, right, top = letters.get_charbox(index, loose=True)
                for _ in range(turns):
                    left, bottom, right, top = bottom, -right, top, -left
                yield _Piece(left, right, -(top + bottom) / 2, top - bottom, letter)


def _lines(letters: list[_Piece]) -> list[list[_Piece]]:
    """Group the letters into lines from the top down, whatever order they were drawn in."""
    lines: list[list[_Piece]] = []
    for letter in sorted(letters, key=lambda letter: letter.depth):
        if not lines or letter.depth - lines[-1][0].depth > min(letter.height, lines[-1][0].height) / 2:
            lines.append([])
        lines[-1].append(letter)
    return [_joined(sorted(line, key=lambda letter: letter.left)) for line in lines]


def _joined(letters: list[_Piece]) -> list[_Piece]:
    pieces = letters[:1]
    for before, letter in pairwise(letters):
        last = pieces[-1]
        if letter.text == before.text and letter.left - before.left < (before.right - before.left) / 3:
            continue  # Some programs make bold letters by drawing them twice.
        if (gap := letter.left - last.right) > COLUMN_GAP * letter.height:
            pieces.append(letter)
        else:
            space = " " * (gap > WORD_GAP * letter.height)
            pieces[-1] = last._replace(right=letter.right, text=last.text + space + letter.text)
    return pieces


def _laid_out(lines: list[list[_Piece]]) -> str:
    """The lines as text, on a character grid fine enough that no piece pushes the next out of its column."""
    if not (pieces := [piece for line in lines for piece in line]):
        return ""
    margin = min(piece.left for piece in pieces)
    usual = median((piece.right - piece.left) / len(piece.text) for piece in pieces)
    needed = [(b.left - a.left) / (len(a.text) + GAP) for line in lines for a, b in pairwise(line)]
    finest = (max(piece.right for piece in pieces) - margin) / MAX_LINE_CHARACTERS
    step = max(min([usual, *needed]), finest) or 1
    texts = []
    for line in lines:
        text = ""
        for piece in line:
            text = (text + " " * GAP if text else "").ljust(round((piece.left - margin) / step)) + piece.text
        texts.append(text)
    return "\n".join(texts)
