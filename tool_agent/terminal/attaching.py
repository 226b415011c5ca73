"""Reads a file or piped input into an attachment: as a tool opens it, or else as text."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tool_agent.core.attachments import Attachment, Hints, Offer, latest
from tool_agent.core.decoding import decode, encoding_note, find_encoding
from tool_agent.core.events import Notice
from tool_agent.core.threads import in_thread
from tool_agent.core.tool import Result
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.settings import SettingsError, read_flag

if TYPE_CHECKING:
    from tool_agent.terminal.session import Session

MAX_INPUT_CHARACTERS = 1_000_000
TOO_LONG = f"The input is over the limit of {MAX_INPUT_CHARACTERS:,} characters."
MAX_TEXT_BYTES = 4 * MAX_INPUT_CHARACTERS  # No character takes more.
PIPED = "stdin"
_CHUNK = 1 << 18
_LAST_FLAG = re.compile(r"\s--([a-z-]+)(?:[\s=]+(\S+))?$")
MAX_PDF_BYTES = 10**8


async def attach(session: "Session", words: str) -> str:
    """The /attach command."""
    hints = session.hints
    while not os.path.lexists(_typed_path(words)) and (flag := _LAST_FLAG.search(words)):
        hints, words = _with_flag(hints, flag[1], flag[2] or ""), words[: flag.start()].rstrip()
    attachment = await read_file(session, _typed_path(words), hints=hints)
    session.agent.conversation.turns[-1].attachments.append(attachment)
    return "\n".join([attachment.note, *(f"⚠ {warning}" for warning in _warnings(attachment))])


def bring(session: "Session", attachment: Attachment) -> None:
    """Have the next turn bring this."""
    session.agent.conversation.pending.append(attachment)
    if attachment.tool or attachment.name != PIPED:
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
        hints = saved.hints._replace(  # These only settle doubts, so they suit any file.
            date_order=session.hints.date_order or saved.hints.date_order,
            decimal_mark=session.hints.decimal_mark or saved.hints.decimal_mark,
        )
        try:
            fresh = await read_file(session, Path(saved.path), saved.name, hints)
        except ToolError as error:
            gone = str(error) if os.path.lexists(saved.path) else f"{saved.path} has gone."
            changes.append(gone)
            continue
        is_read_alike = bool(saved.lines) or (fresh.text, fresh.tool) == (saved.text, saved.tool)
        if fresh.digest == saved.digest and is_read_alike:
            saved.opened = fresh.opened
            continue
        how = "has changed" if fresh.digest != saved.digest else "is read differently now"
        changes.append(f"{saved.path} {how}, so earlier answers may no longer hold.")
        bring(session, fresh)
    return changes


async def read_file(session: "Session", path: Path, name: str = "", hints: Hints | None = None) -> Attachment:
    try:
        # Unbuffered, since a buffer cannot be closed while a thread waits on it.
        with session.waiting(f"Reading {path}."), await in_thread(lambda: path.open("rb", 0)) as file:
            is_kept = path.is_file() and path.parent != Path("/dev") and path.parent.name != "fd"
            where = str(path.absolute()) if is_kept else ""
            name = name or _free_name(session, well_formed(path.name), where)
            start = await in_thread(lambda: read_up_to(file, MAX_TEXT_BYTES + 1))
            return replace(await read_stream(session, name, start, file, hints), path=where)
    except (OSError, ValueError) as error:
        raise ToolError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


async def read_stream(
    session: "Session", name: str, start: bytes, rest: BinaryIO, hints: Hints | None = None
) -> Attachment:
    """`start` has one byte more than a text may, unless that is all there is."""
    from hashlib import sha256

    digest, hints = sha256(start), hints or session.hints

    def copy(out: BinaryIO, limit: int) -> None:
        is_known = rest.seekable() and os.fstat(rest.fileno()).st_size > limit
        size = out.write(start)
        while not is_known and size <= limit and (chunk := rest.read(_CHUNK)):
            digest.update(chunk)
            size += out.write(chunk)
        if is_known or size > limit:
            raise ToolError(f"{name} is over the limit of {limit / 10**6:,.0f} MB.")

    offer = Offer(name, start, lambda out, limit: in_thread(lambda: copy(out, limit)), hints, session.region)
    is_pdf = start.lstrip()[:5] == b"%PDF-"
    for tool in session.agent.toolbox.tools.values():
        if tool.opens and not is_pdf and (opened := await tool.opens(offer)):
            return Attachment(
                name, opened.text, "", digest.hexdigest(), tool.name, opened.note, hints, opened
            )
    try:
        text, note = await _pdf_text(offer) if is_pdf else _plain_text(offer)
    except ValueError as error:
        raise ToolError(f"Cannot read {'the piped input' if name == PIPED else name}: {error}.") from None
    if len(text) > MAX_INPUT_CHARACTERS:
        raise _too_long(name)
    if name.lower().endswith(".calc"):
        return replace(await _worksheet(session, name, text), digest=digest.hexdigest(), hints=hints)
    return Attachment(
        name, text, digest=digest.hexdigest(), note=f"Attached {name} as text: {note}.", hints=hints
    )


async def worked_out(session: "Session", worksheet: str) -> Result:
    tools = session.agent.toolbox.tools.values()
    work_out = next((tool.works_out for tool in tools if tool.works_out), None)
    if not work_out:
        raise ToolError("A worksheet needs the calculator, which is switched off.")
    return await in_thread(lambda: work_out(worksheet))


async def _worksheet(session: "Session", name: str, text: str) -> Attachment:
    try:
        result = await worked_out(session, text)
    except ToolError as error:
        raise ToolError(f"Cannot work out {name}. {error}") from None
    names = count(len({line.name for line in result.lines} - {""}), "name")
    told = f"{text.strip()}\n\nThe calculator has these lines as its sheet, and they give:\n{result.text}"
    return Attachment(name, told, note=f"Worked out {name}: {names}. /sheet shows them.", lines=result.lines)


def read_up_to(stream: BinaryIO, limit: int) -> bytes:
    data = io.BytesIO()
    while (room := limit - data.tell()) > 0 and (chunk := stream.read(room)):
        data.write(chunk)
    return data.getvalue()


def _plain_text(offer: Offer) -> tuple[str, str]:
    """The text, and how it was read."""
    if len(offer.start) > MAX_TEXT_BYTES:
        raise _too_long(offer.name)
    encoding = offer.hints.encoding or find_encoding([offer.start], offer.region)
    text = decode(offer.start, encoding)
    return text, "; ".join([count(len(text.splitlines()), "line"), *encoding_note(encoding)])


async def _pdf_text(offer: Offer) -> tuple[str, str]:
    from tool_agent.core.pdf import read_pdf

    await offer.copy(data := io.BytesIO(), MAX_PDF_BYTES)
    return await in_thread(lambda: read_pdf(data.getvalue(), MAX_INPUT_CHARACTERS))


def _too_long(name: str) -> ToolError:
    return ToolError(TOO_LONG if name == PIPED else f"Cannot attach {name} as text. {TOO_LONG}")


def _with_flag(hints: Hints, flag: str, value: str) -> Hints:
    if (name := flag.replace("-", "_")) not in Hints._fields:
        flags = ", ".join(f"--{field.replace('_', '-')}" for field in Hints._fields)
        raise ToolError(f"/attach has no flag --{flag}. After the file, it takes {flags}.")
    try:
        return hints._replace(**{name: read_flag(name, value)})
    except SettingsError as error:
        raise ToolError(str(error)) from None


def _typed_path(words: str) -> Path:
    """As typed, or as a terminal pastes a dragged file: in quotes, or with backslashes."""
    bare = words.strip("\"'")
    spellings = [os.path.expanduser(each) for each in (words, bare, re.sub(r"\\(.)", r"\1", bare))]  # noqa: PTH111
    return Path(next(filter(os.path.lexists, spellings), spellings[1]))


def _free_name(session: "Session", name: str, where: str) -> str:
    """A file keeps its name. Another that would be mistaken for it, such as old/spend.csv, is spend_2.csv."""

    def key(name: str) -> str:
        return re.sub(r"[\W_]+", "", Path(name.lower().removesuffix(".gz")).stem)

    others = latest([*session.agent.conversation.attachments, *session.agent.conversation.pending])
    if same := [other.name for other in others if where and other.path == where]:
        return same[0]
    taken = {key(other.name) for other in others if other.path or where}
    stem = Path(re.sub(r"(?i)\.gz$", "", name)).stem
    names = (name, *(f"{stem}_{n}{name[len(stem) :]}" for n in range(2, len(taken) + 2)))
    return next(each for each in names if key(each) not in taken)


def _warnings(attachment: Attachment) -> tuple[str, ...]:
    return attachment.opened.warnings if attachment.opened else ()
