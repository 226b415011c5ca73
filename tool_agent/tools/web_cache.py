"""The disk cache behind `Web`."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CACHE_BYTES = 100_000_000
CACHE_FILES = 500


class Cached(NamedTuple):
    body: bytes
    age: float


class Cache:
    """One file for each reply, named by a hash of the request. A disk error counts as a cache miss.

    A file's modification time gives the reply's age.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, key: str) -> Cached | None:
        try:
            with self._path(key).open("rb") as file:
                return Cached(file.read(), time.time() - os.fstat(file.fileno()).st_mtime)
        except OSError:
            return None

    def write(self, key: str, body: bytes) -> None:
        import tempfile

        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._make_room(len(body))
            # mkstemp's file is owner-only. With this suffix, one left by a crash is evicted in its turn.
            handle, name = tempfile.mkstemp(suffix=".reply", dir=self._folder)
            with os.fdopen(handle, "wb") as file:
                file.write(body)
            # Use this machine's clock, not a file server's, since ages are measured by it.
            now = int(time.time())
            os.utime(name, (now, now))
            Path(name).replace(self._path(key))

    def _make_room(self, size: int) -> None:
        entries = []
        for path in self._folder.glob("*.reply"):
            with suppress(OSError):  # another process may be evicting too
                entries.append((path.stat(), path))
        entries.sort(key=lambda entry: entry[0].st_mtime, reverse=True)
        for count, (stat, path) in enumerate(entries, start=2):
            size += stat.st_size
            if size > CACHE_BYTES or count > CACHE_FILES:
                with suppress(OSError):
                    path.unlink()

    def _path(self, key: str) -> Path:
        from hashlib import sha256

        return self._folder / f"{sha256(key.encode()).hexdigest()}.reply"
