"""Decodes files and piped input. No other module decides which encoding a user's bytes are in."""

import codecs
import io
import re
from collections.abc import Iterable
from typing import Any, TextIO

from tool_agent.reading.regions import NOWHERE, Region

NOT_TEXT = "it is not text, or not all in one encoding"

_COMMON_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp932",
    "gb18030",
)
# Each of these is tried only in its own countries, since it would misread some Western files.
_CODE_PAGES = {
    "cp1250": "AL BA CZ HR HU ME PL RO SI SK",
    "cp1251": "BG BY KG KZ MK MN RS RU TJ UA",
    "cp1253": "CY GR",
    "cp1254": "AZ TR",
    "cp1255": "IL",
    "cp1256": "AE BH DZ EG IQ IR JO KW LB LY MA OM QA SA SY TN YE",
    "cp1257": "EE LT LV",
    "cp1258": "VN",
    "cp874": "TH",
    "cp949": "KR",
    "big5hkscs": "HK MO TW",
}
# Bytes that do not fit the encoding are decoded as NUL. Real text has no NUL, so one check finds both those
# bytes and binary data.
_MISFIT = "\0"
_MARK_MISFITS = "tool_agent.mark"
codecs.register_error(_MARK_MISFITS, lambda error: (_MISFIT, error.end))

_CHUNK = 1 << 16
_NOT_ASCII = bytes(range(128, 256))


def decode(data: bytes, encoding: str = "") -> str:
    """A whole file's text with plain line ends, or ValueError with the cause."""
    text = decode_gradually(io.BytesIO(data), encoding or find_encoding([data])).read()
    if is_damaged(text):
        raise ValueError(NOT_TEXT)
    return text


def decode_gradually(source: Any, encoding: str) -> io.TextIOWrapper:
    """A text stream over a binary file. Check each piece that is read with `is_damaged`."""
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    return io.TextIOWrapper(source, "utf-8-sig" if is_utf8 else encoding, _MARK_MISFITS)


def decode_stream(stream: io.BufferedIOBase) -> TextIO:
    """A text stream in the encoding of the first chunk that arrives. Check each line with `is_damaged`."""
    chunk = b""
    while b"\n" not in chunk and len(chunk) < _CHUNK and (more := stream.read1(_CHUNK)):
        chunk += more
    encoding = find_encoding([whole_characters(chunk) if more else chunk])
    return decode_gradually(io.BufferedReader(_Rejoined(chunk, stream)), encoding)


def is_encoding(name: str) -> bool:
    try:
        b"text".decode(name, _MARK_MISFITS)
    except (LookupError, ValueError):
        return False
    return True


def encoding_note(encoding: str) -> list[str]:
    """The encoding's usual name, for the note on how a file was read. UTF-8 is not mentioned."""
    name = re.sub("^CP(?=125)", "WINDOWS-", codecs.lookup(encoding).name.upper())
    return [name] * (not name.startswith("UTF-8"))


def is_damaged(text: str) -> bool:
    return _MISFIT in text


def whole_characters(start: bytes) -> bytes:
    """Trim the first bytes of a text so that they do not end in the middle of a character."""
    return start[: len(start) // 4 * 4] if b"\0" in start else start.rstrip(_NOT_ASCII)


def find_encoding(blocks: Iterable[bytes], region: Region = NOWHERE) -> str:
    """Detect the encoding of a text given in blocks of whole lines, from its first non-ASCII block."""
    block = next((each for each in blocks if not each.isascii() or b"\0" in each), b"")
    if not block or block.startswith(codecs.BOM_UTF8):
        return "utf-8"
    import chardet

    first = next(re.finditer(rb"[^\x01-\x7f]", block)).start()
    own = [name for name, countries in _CODE_PAGES.items() if region.country in countries.split()]
    found = chardet.detect(
        block[max(first - _CHUNK, 0) :], include_encodings=[*_COMMON_ENCODINGS, *own], compat_names=False
    )
    return found["encoding"] or "utf-8"


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were taken from its start put back."""

    def __init__(self, start: bytes, rest: io.BufferedIOBase) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)
