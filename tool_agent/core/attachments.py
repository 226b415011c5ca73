"""Files and piped input that are attached to a turn. A conversation has the files of all its turns."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from tool_agent.quantities.sheet import SheetLine
from tool_agent.reading.regions import NOWHERE, Region


class Hints(NamedTuple):
    """The user's settings for how to read a file. A `header_row` of 0 means that it has no header."""

    date_order: str = ""
    decimal_mark: str = ""
    encoding: str = ""
    header_row: int | None = None


NO_HINTS = Hints()


class Offer(NamedTuple):
    """A file as it is offered to each tool, which may open it. The `region` suggests its encoding.

    `start` is its first bytes. `copy(out, limit)` writes the whole file to `out`, or raises ToolError if it
    is over `limit` bytes. It can be called only once.
    """

    name: str
    start: bytes
    copy: Callable[[BinaryIO, int], Awaitable[None]]
    hints: Hints = NO_HINTS
    region: Region = NOWHERE


class Opened(NamedTuple):
    """A file that a tool has opened.

    The model reads `text` once, and is given `outline` again whenever it may have lost it. The user is shown
    `note`, which says how the file was read, and the `warnings`. Only the tool uses `data`.
    """

    text: str
    outline: str
    note: str
    warnings: tuple[str, ...]
    data: object


@dataclass
class Attachment:
    """`text` is what the model reads. Piped input has no `path`, and plain text no `tool`.

    `opened` is never saved. It is None for plain text, and for a file that could not be read again.
    A worksheet has `lines`, which join the conversation's sheet.
    """

    name: str
    text: str
    path: str = ""
    digest: str = ""
    tool: str = ""
    note: str = ""
    hints: Hints = NO_HINTS
    opened: Opened | None = field(default=None, compare=False, repr=False)
    lines: tuple[SheetLine, ...] = field(default=(), compare=False, repr=False)


def latest(attachments: Iterable[Attachment]) -> list[Attachment]:
    """The newest attachment of each name. Attaching a file again replaces the earlier copy."""
    return list({attachment.name: attachment for attachment in attachments}.values())


def with_attached(question: str, attachments: Iterable[Attachment]) -> str:
    return "\n\n".join([question, *(f"[Attached as data: {a.name}]\n{a.text}" for a in attachments)])
