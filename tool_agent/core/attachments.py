"""Files and piped input that come with a turn. A conversation's files are those that its turns brought."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from tool_agent.quantities.sheet import SheetLine
from tool_agent.reading.regions import NOWHERE, Region


class Hints(NamedTuple):
    """The user's word on how to read a file, under the settings' names. A `header_row` of 0 means none."""

    date_order: str = ""
    decimal_mark: str = ""
    encoding: str = ""
    header_row: int | None = None


NO_HINTS = Hints()


class Offer(NamedTuple):
    """A file as a tool sees it before taking it. The `region` suggests its encoding.

    `copy` writes every byte to another file, or refuses more than so many. It can be used only once.
    """

    name: str
    start: bytes
    copy: Callable[[BinaryIO, int], Awaitable[None]]
    hints: Hints = NO_HINTS
    region: Region = NOWHERE


class Opened(NamedTuple):
    """What a tool has made of a file.

    The model reads `text` once, and is reminded of `outline` whenever it may have lost it. The user is
    shown `note`, which says how the file was read, and the `warnings`. `data` is the tool's own.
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
    """A file that is attached again replaces its earlier self."""
    return list({attachment.name: attachment for attachment in attachments}.values())


def with_attached(question: str, attachments: Iterable[Attachment]) -> str:
    return "\n\n".join([question, *(f"[Attached as data: {a.name}]\n{a.text}" for a in attachments)])
