"""Files with no name, which the system removes when they are closed, even if the program is killed."""

import os
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tool_agent.errors import ToolError
from tool_agent.once import once

_making = threading.Lock()


def scratch() -> BinaryIO:
    """A new scratch file. Its private folder exists only while the file is being made."""
    with _making:
        try:
            # On Windows the folder cannot be removed while a file in it is open.
            _folder().mkdir(mode=0o700, exist_ok=os.name == "nt")
        except OSError as error:
            raise ToolError(
                f"Cannot make a scratch folder in {_folder().parent}: {error.strerror}."
            ) from None
        try:
            return tempfile.TemporaryFile(dir=_folder())  # type: ignore[return-value,unused-ignore]
        finally:
            with suppress(OSError):
                _folder().rmdir()


def path_of(file: BinaryIO) -> str:
    """The path by which DuckDB can read a scratch file."""
    file.flush()
    file.seek(0)
    return file.name if isinstance(file.name, str) else f"/dev/fd/{file.fileno()}"


def folders() -> list[str]:
    """The folders that DuckDB must be allowed to read, to open the paths from `path_of`."""
    return [str(_folder()), *(["/dev/fd"] * (os.name != "nt"))]


@once
def _folder() -> Path:
    return Path(tempfile.gettempdir()).resolve() / f"tool-agent-{os.urandom(8).hex()}"
