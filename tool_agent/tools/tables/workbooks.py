"""The visible sheets of an Excel or OpenDocument workbook.

They are read in another process. A small file can ask for more memory than there is, and the library then
ends its process at once.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, BinaryIO

from tool_agent.errors import ToolError
from tool_agent.tools.tables.source import TableSource, from_rows

READER = "tool_agent.tools.tables.sheet_reader"
MAX_MEGABYTES = 4000


def read_sheets(file: BinaryIO) -> list[TableSource]:
    file.seek(0)
    command = [sys.executable, "-P", "-m", READER, str(MAX_MEGABYTES)]
    with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as reader:
        try:
            return list(_sheets(json.loads(line) for line in reader.stdout or () if line.endswith(b"\n")))
        finally:
            reader.kill()


def _sheets(messages: Iterator[Any]) -> Iterator[TableSource]:
    """Read the other process's output: for each sheet an object, its rows and null, then a last object."""
    for about in messages:
        if "error" in about:
            raise ToolError(about["error"])
        if "name" not in about:
            return
        source = from_rows(takewhile(lambda row: row is not None, messages))
        source.part, source.decimal_mark = about["name"], None
        source.notes = [f"sheet {about['name']}", *about["notes"]]
        source.caveats, source.summed = about["caveats"], frozenset(about["summed"])
        yield source
    raise ToolError(
        f"it is damaged, or needs more than the limit of {MAX_MEGABYTES:,} MB of memory to unpack."
    )
