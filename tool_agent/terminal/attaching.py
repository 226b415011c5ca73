"""Reads a file or piped input into an attachment: as a tool opens it, or else as text."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tool_agent.core.attachments import Attachment, Offer, latest
from tool_agent.core.decoding import decode
from tool_agent.core.events import Notice
from tool_agent.core.threads import in_thread
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.plurals import count

if TYPE_CHECKING:
    from tool_agent.terminal.session import Session

MAX_INPUT_CHARACTERS = 1_000_000
TOO_LONG = f"The input is over the limit of {MAX_INPUT_CHARACTERS:,} characters."
MAX_TEXT_BYTES = 4 * MAX_INPUT_CHARACTERS  # No character takes more.
PIPED = "stdin"
_CHUNK = 1 << 22


async def attach(session: "Session", words: str) -> str:
    """The /attach command."""
    attachment = await read_file(session, _typed_path(words))
    session.agent.conversation.turns[-1].attachments.append(attachment)
    return "\n".join([attachment.note, *(f"⚠ {warning}" for warning in _warnings(attachment))])


def bring(session: "Session", attachment: Attachment) -> None:
    """Have the next turn bring this."""
    session.agent.conversation.pending.append(attachment)
    if attachment.tool:
        session.emit(Notice(attachment.note))
    for warning in _warnings(attachment):
        session.view.warn(warning)


async def reload(session: "Session") -> list[str]:
    """Read a resumed conversation's files again. Returns what is no longer as it was."""
    changes = []
    for saved in session.agent.conversation.attachments:
        if not saved.path:
            changes += [f"{saved.name} was piped in and not kept; pipe it in again."] * bool(saved.tool)
            continue
        try:
            fresh = await read_file(session, Path(saved.path), saved.name)
        except ToolError as error:
            gone = str(error) if os.path.lexists(saved.path) else f"{saved.path} has gone."
            changes.append(gone)
            continue
        if (fresh.digest, fresh.text, fresh.tool) == (saved.digest, saved.text, saved.tool):
            saved.opened = fresh.opened
            continue
        how = "has changed" if fresh.digest != saved.digest else "is read differently now"
        changes.append(f"{saved.path} {how}, so earlier answers may no longer hold.")
        bring(session, fresh)
    return changes


async def read_file(session: "Session", path: Path, name: str = "") -> Attachment:
    try:
        # Unbuffered, since a buffer cannot be closed while a thread waits on it.
        with session.waiting(f"Reading {path}."), await in_thread(lambda: path.open("rb", 0)) as file:
            is_kept = path.is_file() and path.parent != Path("/dev") and path.parent.name != "fd"
            where = str(path.absolute()) if is_kept else ""
            name = name or _free_name(session, well_formed(path.name), where)
            start = await in_thread(lambda: read_up_to(file, MAX_TEXT_BYTES + 1))
            return replace(await read_stream(session, name, start, file), path=where)
    except (OSError, ValueError) as error:
        raise ToolError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


async def read_stream(session: "Session", name: str, start: bytes, rest: BinaryIO) -> Attachment:
    """`start` has one byte more than a text may, unless that is all there is."""
    from hashlib import sha256

    digest = sha256(start)

    async def read(limit: int) -> bytes:
        is_known = rest.seekable() and os.fstat(rest.fileno()).st_size > limit
        data = b"" if is_known else await in_thread(lambda: read_up_to(rest, limit + 1, start))
        if is_known or len(data) > limit:
            raise ToolError(f"{name} is over the limit of {limit / 10**6:,.0f} MB.")
        digest.update(memoryview(data)[len(start) :])
        return data

    for tool in session.agent.toolbox.tools.values():
        if tool.opens and (opened := await tool.opens(Offer(name, start, read))):
            return Attachment(name, opened.text, "", digest.hexdigest(), tool.name, opened.note, opened)
    try:
        if len(start) > MAX_TEXT_BYTES or len(text := decode(start)) > MAX_INPUT_CHARACTERS:
            raise ToolError(TOO_LONG if name == PIPED else f"Cannot attach {name} as text. {TOO_LONG}")
    except ValueError as error:
        raise ToolError(f"Cannot read {'the piped input' if name == PIPED else name}: {error}.") from None
    note = f"Attached {name} as text: {count(len(text.splitlines()), 'line')}."
    return Attachment(name, text, digest=digest.hexdigest(), note=note)


def read_up_to(stream: BinaryIO, limit: int, start: bytes = b"") -> bytes:
    from io import BytesIO

    data = BytesIO()
    data.write(start)
    while (room := limit - data.tell()) > 0 and (chunk := stream.read(min(room, _CHUNK))):
        data.write(chunk)
    return data.getvalue()


def _typed_path(words: str) -> Path:
    """As typed, or as a terminal pastes a dragged file: in quotes, or with backslashes."""
    bare = words.strip("\"'")
    spellings = [os.path.expanduser(each) for each in (words, bare, re.sub(r"\\(.)", r"\1", bare))]  # noqa: PTH111
    return Path(next(filter(os.path.lexists, spellings), spellings[1]))


def _free_name(session: "Session", name: str, where: str) -> str:
    """A file keeps its name. Another that would be mistaken for it, such as old/spend.csv, is spend_2.csv."""

    def key(name: str) -> str:
        return re.sub(r"[\W_]+", "", Path(name).stem.lower())

    others = latest([*session.agent.conversation.attachments, *session.agent.conversation.pending])
    if same := [other.name for other in others if where and other.path == where]:
        return same[0]
    taken, file = {key(other.name) for other in others if other.path or where}, Path(name)
    names = (name, *(f"{file.stem}_{n}{file.suffix}" for n in range(2, len(taken) + 2)))
    return next(each for each in names if key(each) not in taken)


def _warnings(attachment: Attachment) -> tuple[str, ...]:
    return attachment.opened.warnings if attachment.opened else ()
