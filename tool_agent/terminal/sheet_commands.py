"""The slash commands that show, edit and draw the conversation's sheet."""

import os
import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Row
from tool_agent.core.turn import TurnFailed
from tool_agent.errors import ToolError
from tool_agent.quantities.sheet import SheetLine
from tool_agent.terminal.attaching import worked_out
from tool_agent.terminal.fitting import safe
from tool_agent.terminal.layout import lay_out

if TYPE_CHECKING:
    from tool_agent.terminal.session import Session

EMPTY = "The sheet is empty. A line such as rent = $1,450 or Flights: £845 starts it."


async def sheet(session: "Session", words: str) -> str:
    from tool_agent.storage.sheet_files import working_of

    names = session.agent.conversation.names
    rows = []
    for line in names.lines:
        if line.name and (quantity := line.quantity):
            words = line.text.partition("#")[0].strip()
            is_function = hasattr(quantity.value, "parameters")
            if not words or (quantity.inputs == (quantity.value,) and not quantity.uses and not is_function):
                words = (
                    words.removesuffix(working_of(line)).rstrip(":= ") or line.name
                )  # Its value says the rest.
            remark = "" if names.get(line.name) is quantity else "defined again below"
            rows.append(Row(words, None if is_function else quantity.value, remark))
        elif line.text.startswith("#"):
            rows.append(Row(line.text))
    return "\n".join(lay_out(rows, _width())) if rows else EMPTY


async def plot(session: "Session", words: str) -> str:
    from tool_agent.core.plots import plot_of
    from tool_agent.core.tables import table_of
    from tool_agent.quantities.values import Columns, Items

    values = (
        line.quantity.value for line in reversed(session.agent.conversation.names.lines) if line.quantity
    )
    last = next((value for value in values if isinstance(value, Columns | Items)), None)
    if last is None:
        raise TurnFailed("There is no table or list to plot. Make one first, as in [k^2 for k in 1..10].")
    return "\n".join(lay_out([Row("", drawing=plot_of(table_of(last).columns))], _width()))


async def edit(session: "Session", words: str) -> str:
    """An edit with a mistake changes nothing, and is what the next /edit opens."""
    from tool_agent.storage.sheet_files import as_worksheet

    conversation = session.agent.conversation
    before = as_worksheet(conversation.names.lines)
    text = session.unfinished_edit = await _edited(session.unfinished_edit or before)
    if text.strip() == before.strip() or not text.strip():
        session.unfinished_edit = ""
        return "The sheet is as it was."
    try:
        result = await worked_out(session, text)
    except ToolError as error:
        advice = "The sheet is as it was. /edit opens your edit again; save it empty to drop it."
        raise TurnFailed(f"{error}\n{advice}") from None
    session.unfinished_edit = ""
    lines = (SheetLine("", "", "restart"), *result.lines)
    conversation.turns[-1].attachments.append(Attachment("the sheet, as edited", result.text, lines=lines))
    return (
        "\n".join(lay_out(result.layout.rows, _width()) + list(result.layout.notes)) if result.layout else ""
    )


async def _edited(text: str) -> str:
    import asyncio
    import tempfile

    from tool_agent.core.decoding import decode

    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sheet.calc")
        path.write_text(safe(text), "utf-8")
        try:
            process = await asyncio.create_subprocess_exec(*shlex.split(editor, posix=os.name != "nt"), path)
            if await process.wait():
                raise TurnFailed(f"{editor} ended with an error, so the sheet is as it was.")
            return decode(path.read_bytes())
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise TurnFailed(f"Cannot edit with {editor}: {cause}. Set VISUAL or EDITOR.") from None


def _width() -> int:
    return shutil.get_terminal_size().columns
