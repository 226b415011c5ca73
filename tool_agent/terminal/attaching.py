"""Turns a file or piped input into an attachment. A tool may open it; otherwise it is read as text."""

import io
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tool_agent.core.agent import AgentLoop
from tool_agent.core.attachments import NO_HINTS, Attachment, Hints, Offer, latest
from tool_agent.core.decoding import decode, encoding_note, find_encoding
from tool_agent.core.events import Emit, Notice
from tool_agent.core.threads import in_thread, waiting
from tool_agent.core.tool import Result
from tool_agent.core.toolbox import Toolbox
from tool_agent.core.well_formed import well_formed
from tool_agent.errors import ToolError
from tool_agent.plurals import count
from tool_agent.reading.regions import NOWHERE
from tool_agent.settings import SettingsError, read_flag

MAX_INPUT_CHARACTERS = 1_000_000
TOO_LONG = f"The input is over the limit of {MAX_INPUT_CHARACTERS:,} characters."
MAX_TEXT_BYTES = 4 * MAX_INPUT_CHARACTERS  # No character takes more than four bytes.
PIPED = "stdin"
_CHUNK_BYTES = 1 << 18
_LAST_FLAG = re.compile(r"\s--([a-z-]+)(?:[\s=]+(\S+))?$")
MAX_PDF_BYTES = 10**8


class Attacher:
    """Reads files into an agent's conversation. `hints` and `region` say how to read ambiguous ones."""

    def __init__(self, agent: AgentLoop, emit: Emit, warn: Callable[[str], None]) -> None:
        self._agent, self._emit, self._warn = agent, emit, warn
        self.hints, self.region = NO_HINTS, NOWHERE

    async def attach(self, words: str) -> str:
        """The /attach command."""
        hints = self.hints
        while not os.path.lexists(_typed_path(words)) and (flag := _LAST_FLAG.search(words)):
            hints, words = _with_flag(hints, flag[1], flag[2] or ""), words[: flag.start()].rstrip()
        attachment = await self.read_file(_typed_path(words), hints=hints)
        self._agent.conversation.turns[-1].attachments.append(attachment)
        return "\n".join([attachment.note, *(f"⚠ {warning}" for warning in _warnings(attachment))])

    def add_to_next_turn(self, attachment: Attachment) -> None:
        """Attach it to the next turn, and show its note and warnings."""
        self._agent.conversation.pending.append(attachment)
        if attachment.tool or attachment.name != PIPED:
            self._emit(Notice(attachment.note))
        for warning in _warnings(attachment):
            self._warn(warning)

    async def reload(self) -> list[str]:
        """Read a resumed conversation's files again. Returns a warning for each that has changed or gone."""
        changes = []
        for saved in self._agent.conversation.attachments:
            if not saved.path:
                changes += [f"{saved.name} was piped in and not kept; pipe it in again."] * bool(saved.tool)
                continue
            # These two only settle ambiguous cells, so this run's flags are safe to apply to any file.
            hints = saved.hints._replace(
                date_order=self.hints.date_order or saved.hints.date_order,
                decimal_mark=self.hints.decimal_mark or saved.hints.decimal_mark,
            )
            try:
                fresh = await self.read_file(Path(saved.path), saved.name, hints)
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
            self.add_to_next_turn(fresh)
        return changes

    async def read_file(self, path: Path, name: str = "", hints: Hints | None = None) -> Attachment:
        try:
            # Unbuffered, since a buffer cannot be closed while a thread waits on it.
            with waiting(self._emit, f"Reading {path}."), await in_thread(lambda: path.open("rb", 0)) as file:
                can_be_reread = path.is_file() and path.parent != Path("/dev") and path.parent.name != "fd"
                where = str(path.absolute()) if can_be_reread else ""
                name = name or self._unique_name(well_formed(path.name), where)
                start = await in_thread(lambda: read_up_to(file, MAX_TEXT_BYTES + 1))
                return replace(await self.read_stream(name, start, file, hints), path=where)
        except (OSError, ValueError) as error:
            raise ToolError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None

    async def read_stream(
        self, name: str, start: bytes, rest: BinaryIO, hints: Hints | None = None
    ) -> Attachment:
        """`start` is the first MAX_TEXT_BYTES + 1 bytes, or all of a shorter stream."""
        from hashlib import sha256

        digest, hints = sha256(start), hints or self.hints

        def copy(out: BinaryIO, limit: int) -> None:
            is_too_big = rest.seekable() and os.fstat(rest.fileno()).st_size > limit
            size = out.write(start)
            while not is_too_big and size <= limit and (chunk := rest.read(_CHUNK_BYTES)):
                digest.update(chunk)
                size += out.write(chunk)
            if is_too_big or size > limit:
                raise ToolError(f"{name} is over the limit of {limit / 10**6:,.0f} MB.")

        offer = Offer(name, start, lambda out, limit: in_thread(lambda: copy(out, limit)), hints, self.region)
        is_pdf = start.lstrip()[:5] == b"%PDF-"
        for tool in self._agent.toolbox.tools.values():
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
            return replace(await self._read_worksheet(name, text), digest=digest.hexdigest(), hints=hints)
        return Attachment(
            name, text, digest=digest.hexdigest(), note=f"Attached {name} as text: {note}.", hints=hints
        )

    async def _read_worksheet(self, name: str, text: str) -> Attachment:
        try:
            result = await work_out_sheet(self._agent.toolbox, text)
        except ToolError as error:
            raise ToolError(f"Cannot work out {name}. {error}") from None
        names = count(len({line.name for line in result.lines} - {""}), "name")
        told = f"{text.strip()}\n\nThe calculator has these lines as its sheet, and they give:\n{result.text}"
        return Attachment(
            name, told, note=f"Worked out {name}: {names}. /sheet shows them.", lines=result.lines
        )

    def _unique_name(self, name: str, where: str) -> str:
        """The file's own name, or a numbered one such as spend_2.csv if another file already has it."""

        def key(name: str) -> str:
            return re.sub(r"[\W_]+", "", Path(name.lower().removesuffix(".gz")).stem)

        others = latest([*self._agent.conversation.attachments, *self._agent.conversation.pending])
        if same := [other.name for other in others if where and other.path == where]:
            return same[0]
        taken = {key(other.name) for other in others if other.path or where}
        stem = Path(re.sub(r"(?i)\.gz$", "", name)).stem
        names = (name, *(f"{stem}_{n}{name[len(stem) :]}" for n in range(2, len(taken) + 2)))
        return next(each for each in names if key(each) not in taken)


async def work_out_sheet(toolbox: Toolbox, worksheet: str) -> Result:
    work_out = next((tool.works_out for tool in toolbox.tools.values() if tool.works_out), None)
    if not work_out:
        raise ToolError("A worksheet needs the calculator, which is switched off.")
    return await in_thread(lambda: work_out(worksheet))


def read_up_to(stream: BinaryIO, limit: int) -> bytes:
    data = io.BytesIO()
    while (room := limit - data.tell()) > 0 and (chunk := stream.read(room)):
        data.write(chunk)
    return data.getvalue()


def _plain_text(offer: Offer) -> tuple[str, str]:
    """Returns the text, and a note on how it was read."""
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
    """The path as typed, or as a terminal pastes a dragged file: in quotes, or with backslashes."""
    bare = words.strip("\"'")
    spellings = [os.path.expanduser(each) for each in (words, bare, re.sub(r"\\(.)", r"\1", bare))]  # noqa: PTH111
    return Path(next(filter(os.path.lexists, spellings), spellings[1]))


def _warnings(attachment: Attachment) -> tuple[str, ...]:
    return attachment.opened.warnings if attachment.opened else ()
