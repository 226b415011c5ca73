"""The one place where the bytes that a user brings become text."""

import codecs
import io
from typing import Any, TextIO

NOT_TEXT = "it is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark"

# Text has no NUL, so one check finds both binary data and the bytes that do not fit an encoding.
_MISFIT = "\0"
_MARK_MISFITS = "tool_agent.mark"
codecs.register_error(_MARK_MISFITS, lambda error: (_MISFIT, error.end))

_CHUNK = 1 << 16
_NOT_ASCII = bytes(range(128, 256))


def decode(data: bytes) -> str:
    """A whole file's text with plain line ends, or ValueError with the cause."""
    text = decode_gradually(data).read()
    if is_damaged(text):
        raise ValueError(NOT_TEXT)
    return text


def decode_gradually(data: bytes, *, is_whole: bool = True) -> TextIO:
    """A file's text, or that of its start, to read bit by bit. Ask `is_damaged` of each bit."""
    encoding, start = _find_encoding(data if is_whole else data.rstrip(_NOT_ASCII))
    source = io.BytesIO(data)
    source.seek(start)
    return io.TextIOWrapper(source, encoding, _MARK_MISFITS)


def decode_stream(stream: io.BufferedIOBase) -> TextIO:
    """Text to read as it arrives, in the encoding of the first chunk. Ask `is_damaged` of each line."""
    chunk = b""
    while b"\n" not in chunk and len(chunk) < _CHUNK and (more := stream.read1(_CHUNK)):
        chunk += more
    # Unless the stream has ended, the chunk may stop in the middle of a character.
    encoding, start = _find_encoding(chunk.rstrip(_NOT_ASCII) if more else chunk)
    return io.TextIOWrapper(io.BufferedReader(_Rejoined(chunk[start:], stream)), encoding, _MARK_MISFITS)


def is_damaged(text: str) -> bool:
    return _MISFIT in text


def _find_encoding(data: bytes) -> tuple[str, int]:
    """The encoding, and the length of its byte-order mark."""
    if data.isascii():
        return "utf-8", 0
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # It warns of damage, which is an error here.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return str(found.detector.sniffed_encoding or found.original_encoding), len(data) - len(found.markup)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were taken from its start put back."""

    def __init__(self, start: bytes, rest: io.BufferedIOBase) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)
