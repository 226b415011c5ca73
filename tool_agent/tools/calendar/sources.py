"""Where a calendar comes from. Each source keeps what it has read until the bytes change."""

import os
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tool_agent.errors import ToolError
from tool_agent.tools.web import MINUTE, Fetched, Web, WebError

if TYPE_CHECKING:
    from tool_agent.tools.calendar.index import Index

MAX_BYTES = 100_000_000
MAX_DOWNLOAD = 30_000_000
MAX_AGE = 5 * MINUTE


class _Source:
    def __init__(self, name: str, owner: Sequence[str]) -> None:
        self.name = name
        self._owner = owner
        self._lock = threading.Lock()
        self._last: tuple[bytes, Index] | None = None

    def _index(self, content: bytes) -> "Index":
        from tool_agent.tools.calendar.index import Index

        with self._lock:
            if self._last is None or self._last[0] != content:
                try:
                    self._last = content, Index(content, self._owner)
                except ValueError as error:
                    raise self._error(str(error)) from None
            return self._last[1]

    def _error(self, cause: str | None) -> ToolError:
        return ToolError(f"Cannot read calendar {self.name}: {cause}.")


class File(_Source):
    def __init__(self, path: str, owner: Sequence[str]) -> None:
        self._path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises on an unknown ~user
        super().__init__(str(self._path), owner)

    def check(self) -> None:
        try:
            if self._path.stat().st_size > MAX_BYTES:
                raise self._error(f"it is over the limit of {MAX_BYTES // 10**6} MB")
            if not self._path.is_file():
                raise self._error("it is not a regular file. Name the .ics file itself")
            self._path.open("rb").close()
        except OSError as error:
            # It looks like a mistyped subscription address, which is a secret.
            if re.match(r"(?i)(https?|webcal):?[/\\]|[\w-]+(\.[\w-]+)+[/\\]", self.name):
                raise ToolError("A calendar is neither a readable file nor an https:// address.") from None
            raise self._error(error.strerror) from None

    def read(self) -> "Fetched[Index]":
        self.check()
        try:
            return Fetched(self._index(self._path.read_bytes()))
        except OSError as error:
            raise self._error(error.strerror) from None


class Subscription(_Source):
    """A calendar at a URL. The URL works as a password, so messages name the calendar by its number."""

    def __init__(self, url: str, number: int, web: Web, owner: Sequence[str]) -> None:
        super().__init__(f"subscription {number}", owner)
        self._url = re.sub(r"(?i)^webcals?://", "https://", url.strip())
        self._web = web

    def check(self) -> None:
        if not self._url.lower().startswith(("http://", "https://")):
            raise self._error("its address must start with https://, http:// or webcal://")

    def read(self) -> "Fetched[Index]":
        self.check()
        service = f"Calendar {self.name}"
        try:
            return self._web.get(
                service, self._url, parse=self._index, max_age=MAX_AGE, max_bytes=MAX_DOWNLOAD
            )
        except WebError as error:
            advice = "" if error.is_outage else " Its address may have been reset: check the settings."
            raise ToolError(f"{error}{advice}") from None
