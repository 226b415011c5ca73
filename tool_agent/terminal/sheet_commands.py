"""The slash commands that show, edit and draw the conversation's sheet."""

import asyncio
import os
import shlex
import shutil
from pathlib import Path

from tool_agent.core.agent import AgentLoop
from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Row
from tool_agent.core.turn import TurnFailed
from tool_agent.errors import ToolError
from tool_agent.quantities.quantity import Quantity
from tool_agent.quantities.sheet import Sheet, SheetLine, lasting, sources
from tool_agent.terminal.attaching import work_out_sheet
from tool_agent.terminal.fitting import safe
from tool_agent.terminal.layout import lay_out

EMPTY = "The sheet is empty. A line such as rent = $1,450 or Flights: £845 starts it."


def sheet(names: Sheet) -> str:
    """The named lines and comments, and any unnamed line that those rest on, as a total may."""
    rows = []
    for line in (names.lines[at] for at in sources(names.lines, lasting(names.lines))):
        if line.name and line.quantity:
            rows.append(_named_row(line, line.quantity, names))
        elif line.quantity:
            rows.append(Row(line.text.partition("#")[0].strip() or line.quantity.label, line.quantity.value))
        elif line.text.startswith("#"):
            rows.append(Row(line.text))
    return "\n".join(lay_out(rows, _width())) if rows else EMPTY


def _named_row(line: SheetLine, quantity: Quantity, names: Sheet) -> Row:
    from tool_agent.storage.sheet_files import working_of

    words = line.text.partition("#")[0].strip()
    is_function = hasattr(quantity.value, "parameters")
    if not words or (quantity.inputs == (quantity.value,) and not quantity.uses and not is_function):
        # The working would only repeat the value, so the name is shown alone.
        words = words.removesuffix(working_of(line)).rstrip(":= ") or line.name
    remark = "" if names.get(line.name) is quantity else "defined again below"
    return Row(words, None if is_function else quantity.value, remark)


def plot(names: Sheet) -> str:
    from tool_agent.core.plots import plot_of
    from tool_agent.core.tables import table_of
    from tool_agent.quantities.values import Columns, Items

    values = (line.quantity.value for line in reversed(names.lines) if line.quantity)
    last = next((value for value in values if isinstance(value, Columns | Items)), None)
    if last is None:
        raise TurnFailed("There is no table or list to plot. Make one first, as in [k^2 for k in 1..10].")
    return "\n".join(lay_out([Row("", drawing=plot_of(table_of(last).columns))], _width()))


class SheetEditor:
    """The /edit command. An edit with a mistake changes nothing, and the next /edit opens it again."""

    def __init__(self, agent: AgentLoop) -> None:
        self._agent = agent
        self._draft = ""

    async def edit(self) -> str:
        from tool_agent.storage.sheet_files import as_worksheet

        conversation = self._agent.conversation
        before = as_worksheet(conversation.names.lines)
        text = self._draft = await _run_editor(self._draft or before)
        if text.strip() == before.strip() or not text.strip():
            self._draft = ""
            return "The sheet is as it was."
        try:
            result = await work_out_sheet(self._agent.toolbox, text)
        except ToolError as error:
            advice = "The sheet is as it was. /edit opens your edit again; save it empty to drop it."
            raise TurnFailed(f"{error}\n{advice}") from None
        self._draft = ""
        lines = (SheetLine("", "", "restart"), *result.lines)
        conversation.turns[-1].attachments.append(
            Attachment("the sheet, as edited", result.text, lines=lines)
        )
        if not result.layout:
            return ""
        return "\n".join([*lay_out(result.layout.rows, _width()), *result.layout.notes])


async def _run_editor(text: str) -> str:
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
