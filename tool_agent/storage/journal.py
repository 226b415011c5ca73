"""Writes each finished turn to the store and the trace file."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tool_agent.core.tool import Json
from tool_agent.core.turn import Setup, Turn
from tool_agent.plurals import count
from tool_agent.storage.export import private
from tool_agent.storage.record import to_record
from tool_agent.storage.store import LOCK_WAIT_SECONDS, Locked, Saved, Store, StoreEntry, StoreError, new_id

# How long an answer waits for another process's write. After that it is shown first and saved later.
BRIEF_WAIT_SECONDS = 0.25
RETRY_SECONDS = 0.1
# Opening and closing the store costs more than a piped line does, so it stays open while turns keep coming.
IDLE_SECONDS = 0.1
TURNS_A_COMMIT = 256


class TraceFile:
    """The file of --trace-file: JSON lines, of which a failed write never leaves half."""

    def __init__(self, path: Path) -> None:
        self._file = open(path, "ab", buffering=0, opener=private)  # noqa: SIM115 (open until the exit)

    def append(self, record: Json) -> None:
        line, written = f"{json.dumps(record)}\n".encode(), 0
        try:
            while written < len(line):
                written += self._file.write(line[written:]) or 0
        except OSError:
            if written:
                with suppress(OSError):  # A pipe cannot take it back.
                    self._file.truncate(self._file.tell() - written)
            raise


class Journal:
    """Tracks the current conversation's id, and the turns that are not saved yet.

    Whoever sets `is_batching` must call `save` before showing a turn. `is_lone_line` means that the
    conversation is one line given as an argument; `-c` then continues it only if a model was asked.
    """

    def __init__(self, store: Store, *, saves: bool, trace: TraceFile | None) -> None:
        self._store = store
        self.secrets = store.secrets
        self.id = new_id()
        self.is_lone_line = self.is_batching = False
        self._saves = saves
        self._trace = trace
        self._unsaved: deque[StoreEntry] = deque()
        self._added = 0  # since the last `save`
        self._fault: StoreError | None = None
        self._failing_since = 0.0
        self._retries: asyncio.Task[None] | None = None
        self._idle_timer: asyncio.TimerHandle | None = None

    @property
    def store(self) -> Store:
        """The store, after saving every turn that can be saved."""
        self._flush()
        return self._store

    @property
    def is_locked(self) -> bool:
        return isinstance(self._fault, Locked)

    def begin(self) -> None:
        self.id = new_id()

    def resume(self, prefix: str) -> Saved:
        found = self.store.find(prefix)
        saved = self._store.load(found)
        waiting = [entry.turn for entry in self._unsaved if entry.conversation == found and entry.turn]
        self.id, self.is_lone_line = found, False
        return saved._replace(turns=saved.turns + waiting)

    def delete(self, conversation: str) -> bool:
        """Delete a conversation. Returns whether its text is gone from the file too."""
        is_erased = self.store.delete(conversation)
        self._unsaved = deque(entry for entry in self._unsaved if entry.conversation != conversation)
        return is_erased

    def write(self, setup: Setup, turn: Turn | None = None, *, saves: bool = True) -> list[str]:
        """Record a turn, or only a change of setup. Returns what went wrong."""
        if self._saves and saves:
            is_passed_over = self.is_lone_line and not (turn and turn.kind == "model")
            self._unsaved.append(StoreEntry(self.id, setup, turn, is_passed_over))
            self._added += 1
        problems = [] if self.is_batching else self.save()
        if self._trace and turn:
            try:
                self._trace.append(self.secrets.hide(to_record(turn)))
            except OSError as error:
                problems.append(f"This turn is not in the trace file: {error.strerror}.")
        return problems

    def save(self) -> list[str]:
        """Commit what has been written. Returns what went wrong."""
        added, self._added = self._added, 0
        if not added:
            return []
        self._flush(keep=True)
        if not self.is_lone_line:  # After a lone line the program ends, so there is nothing to schedule.
            self._schedule_upkeep()
        # Say nothing of a lock that may soon be released.
        if not self._fault or (self.is_locked and time.monotonic() < self._failing_since + LOCK_WAIT_SECONDS):
            return []
        which = "This turn is" if added == 1 else f"The last {added:,} turns are"
        return [f"{which} not saved yet. {self._fault}"]

    async def wait_for_lock(self, seconds: float) -> None:
        """If a lock is keeping turns from being saved, wait up to `seconds` for it to be released."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._retry_while_locked(), seconds)

    def close(self) -> list[str]:
        """Try once more to save, and close the store. Returns what went wrong."""
        self._flush()
        self._store.rest()
        lost = sum(entry.turn is not None for entry in self._unsaved)
        return [f"Leaving with {count(lost, 'turn')} not saved. {self._fault}"] if lost else []

    def _schedule_upkeep(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._store.rest)
        if self.is_locked and (self._retries is None or self._retries.done()):
            self._retries = asyncio.create_task(self._retry_while_locked())

    async def _retry_while_locked(self) -> None:
        while self.is_locked:
            await asyncio.sleep(RETRY_SECONDS)
            self._flush()

    def _flush(self, *, keep: bool = False) -> None:
        """Save the waiting turns in order.

        After a failure, try just one first, so that a retry stays cheap.
        """
        try:
            while self._unsaved:
                entries = list(islice(self._unsaved, 1 if self._fault else TURNS_A_COMMIT))
                self._store.save(entries, wait=0 if self._fault else BRIEF_WAIT_SECONDS, keep=keep)
                for _ in entries:
                    self._unsaved.popleft()
            self._fault = None
        except StoreError as error:
            self._failing_since = self._failing_since if self._fault else time.monotonic()
            self._fault = error
