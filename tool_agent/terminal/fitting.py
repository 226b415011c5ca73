"""Text made fit for a terminal: safe, cut or wrapped."""

import json
import re

from tool_agent.core.tool import Call

# Control codes other than tab and line feed, the marks that reorder text, and lone surrogates.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def safe(text: str) -> str:
    """Untrusted text, with every character that could control a terminal written as an escape."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int) -> str:
    """Safe text on one line of at most `limit` characters, cut between words where it can be."""
    line = safe(" ".join(text[: limit * 20].split()))
    if len(line) <= limit and len(text) <= limit * 20:
        return line
    end = line.rfind(" ", limit // 2, limit)
    return line[: end if end > 0 else max(limit - 1, 0)] + "…"


def wrapped(text: str, width: int) -> str:
    """Wrap long lines, indenting the rest under the second column.

    A long number stays whole, to be copied.
    """

    def wrap(line: str) -> str:
        import textwrap

        column = re.match(r" *\S.*?  +(?=\S)", line[: width // 2])
        indent = " " * (column.end() if column else min(len(line) - len(line.lstrip()) + 2, width // 2))
        return textwrap.fill(
            line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )

    return "\n".join(wrap(line) if len(line) > width else line for line in text.split("\n"))


def arguments(call: Call) -> str:
    """A call's input in brief, as in `today, days=90`. Strings and the first value go without a name."""
    return ", ".join(
        value if isinstance(value, str) else f"{name}=" * bool(index) + json.dumps(value, ensure_ascii=False)
        for index, (name, value) in enumerate(call.input.items())
    )


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
