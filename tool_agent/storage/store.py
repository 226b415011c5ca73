"""Conversations in one SQLite file. A turn is saved whole or not at all."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tool_agent.core.addresses import is_http_url
from tool_agent.core.conversation import Conversation, without_thinking
from tool_agent.core.endpoint import without_credentials
from tool_agent.core.providers import ANTHROPIC, PROVIDERS
from tool_agent.core.turn import Setup, Turn
from tool_agent.errors import ToolError
from tool_agent.storage import schema
from tool_agent.storage.record import from_record, to_record
from tool_agent.storage.search import FoundLine, first_match, first_turns, spaced, words_in
from tool_agent.storage.secrets import Secrets

LOCK_WAIT_SECONDS = 10
READER_WAIT_SECONDS = 2
LISTED = 20
RECALLED = 1000
MAX_RECALLED_CHARACTERS = 10_000


class StoreError(Exception):
    """The store could not do what was asked. The message is a sentence for the user."""


class Locked(StoreError):
    """Another process has locked the store. Trying again later may work."""


class StoreEntry(NamedTuple):
    """A turn to add to a conversation, or with no turn, a change to its setup."""

    conversation: str
    setup: Setup
    turn: Turn | None
    is_lone_command: bool = False


class Saved(NamedTuple):
    """A conversation as it was left. `setup` has the fields of a Setup, or none if it was not recorded."""

    turns: list[Turn]
    setup: dict[str, str]
    damaged: int


class Listing(NamedTuple):
    id: str
    saved: float
    turns: int
    title: str
    matches: list[FoundLine]  # one for each word that was searched for


def new_id() -> str:
    return os.urandom(5).hex()


def _searchable(turn: Turn) -> str:
    texts = [turn.question, turn.answer, *(outcome.result.text for outcome in turn.outcomes)]
    texts += [f"{attachment.name}\n{attachment.text}" for attachment in turn.attachments]
    return "\n".join(dict.fromkeys(texts))


def _change_setups(database: sqlite3.Connection, entries: list[StoreEntry], setups: dict[Setup, str]) -> None:
    update = "UPDATE turns SET setup = ? WHERE id = (SELECT max(id) FROM turns WHERE conversation = ?)"
    database.executemany(update, [(setups[entry.setup], entry.conversation) for entry in entries])


def _read_turn(record: str, messages: str, summary: str) -> Turn | None:
    """The saved turn, or None if the row is damaged. It is used once here, so that it cannot fail later."""
    try:
        turn = replace(from_record(json.loads(record)), messages=json.loads(messages), summary=summary)
        Conversation([turn]).is_due_for_summary(turn.usage.prompt_tokens)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, ToolError):
        return None
    texts = [turn.question, turn.answer, turn.error or "", summary]
    texts += (text for round in turn.rounds for text in (round.text, round.model))
    texts += (text for o in turn.outcomes for text in (o.call.name, o.result.text, o.result.footnote))
    return turn if all(isinstance(text, str) for text in texts) else None


def _read_setup(text: str) -> dict[str, str]:
    setup = json.loads(text)
    is_sound = isinstance(setup, dict) and all(isinstance(value, str) for value in setup.values())
    if not is_sound or (setup.get("base_url") and not is_http_url(setup["base_url"])):
        raise ValueError("the conversation's server, model or instructions are damaged")
    if setup.get("provider", ANTHROPIC) not in PROVIDERS:
        raise StoreError("This conversation uses a provider of a newer tool-agent; upgrade to use it.")
    # A setup with no provider was saved when Anthropic was the only one.
    return {"provider": ANTHROPIC, **setup} if setup else {}


class Store:
    """The file is made by the first save and is open only while it is in use."""

    def __init__(self, path: Path, secrets: Secrets) -> None:
        self.path = path
        self.secrets = secrets
        self._writer: sqlite3.Connection | None = None

    def stored_form(self, setup: Setup) -> dict[str, str]:
        """A setup with no credential in it."""
        plain = setup._asdict() | {"base_url": setup.base_url and without_credentials(setup.base_url)}
        return {name: self.secrets.hide(text) for name, text in plain.items()}

    def save(
        self, entries: Sequence[StoreEntry], *, wait: float = LOCK_WAIT_SECONDS, keep: bool = False
    ) -> None:
        """Save the entries in one transaction. With `keep`, the file stays open until `rest` is called.

        Either way, killing the program afterwards loses nothing.
        """
        if any(entry.turn for entry in entries) or self.path.exists():
            with self._open(write=True, wait=wait, keep=keep) as database:
                setups = {each: json.dumps(self.stored_form(each)) for each in {e.setup for e in entries}}
                for are_turns, run in groupby(entries, lambda entry: bool(entry.turn)):
                    (self._add_turns if are_turns else _change_setups)(database, list(run), setups)

    def rest(self) -> None:
        """Close the file, which moves the log into it and waits for the disk."""
        if self._writer:
            self._writer.close()
            self._writer = None

    def load(self, conversation: str) -> Saved:
        query = "SELECT record, messages, summary, setup FROM turns WHERE conversation = ? ORDER BY id"
        with self._open() as database:
            rows = database.execute(query, (conversation,)).fetchall()
            turns = [turn for row in rows if (turn := _read_turn(*row[:3]))]
            if not turns:
                raise StoreError(
                    f"The conversation {conversation} is damaged; /delete {conversation} removes it."
                )
            return Saved(turns, _read_setup(rows[-1][3]), len(rows) - len(turns))

    def latest(self) -> str | None:
        """The id of the conversation to continue. A lone command is chosen only if there is nothing else."""
        query = "SELECT conversation FROM turns ORDER BY is_lone_command, id DESC LIMIT 1"
        with self._open() as database:
            return next((str(row[0]) for row in database.execute(query).fetchall()), None)

    def find(self, prefix: str) -> str:
        """The one conversation id with this prefix, or StoreError."""
        query = "SELECT DISTINCT conversation FROM turns WHERE conversation BETWEEN ? AND ? LIMIT 2"
        bounds = (prefix.lower(), prefix.lower() + "~")
        with self._open() as database:
            found = database.execute(query, bounds).fetchall() if prefix else []
        if len(found) != 1:
            how_many = "More than one saved conversation" if found else "No saved conversation"
            raise StoreError(f"{how_many} has an id that begins {prefix!r}; /history lists them.")
        return str(found[0][0])

    def search(self, words: str = "", limit: int = LISTED) -> list[Listing]:
        """The latest conversations, or the latest that hold all the words."""
        with self._open() as database:
            found = {word: first_turns(database, word) for word in words_in(words)}
            common = set.intersection(*map(set, found.values())) if found else None
            where = "" if common is None else "WHERE conversation IN (SELECT value FROM json_each(:common))"
            query = f"""
                SELECT conversation, last.saved, count, substr(first.question, 1, 200) FROM (
                    SELECT conversation, min(id) AS first_id, max(id) AS last_id, count(*) AS count FROM turns
                    {where} GROUP BY conversation ORDER BY last_id DESC LIMIT :limit)
                JOIN turns AS first USING (conversation) JOIN turns AS last USING (conversation)
                WHERE first.id = first_id AND last.id = last_id ORDER BY last_id DESC"""
            rows = database.execute(query, {"common": json.dumps(list(common or ())), "limit": limit})
            return [
                Listing(id, saved, turns, title, [first_match(database, found[w][id], w) for w in found])
                for id, saved, turns, title in rows.fetchall()
            ]

    def questions(self) -> list[str]:
        """The latest questions, newest first."""
        query = "SELECT question FROM turns WHERE length(question) <= ? ORDER BY id DESC LIMIT ?"
        with self._open() as database:
            return [row[0] for row in database.execute(query, (MAX_RECALLED_CHARACTERS, RECALLED))]

    def delete(self, conversation: str) -> bool:
        """Delete a conversation. Returns whether its text is gone from the file, which a reader can delay."""
        with self._open(write=True) as database:
            ids = "SELECT id FROM turns WHERE conversation = ?"
            database.execute(f"DELETE FROM words WHERE rowid IN ({ids})", (conversation,))
            database.execute("DELETE FROM turns WHERE conversation = ?", (conversation,))
            # Otherwise the search index would keep the deleted words.
            database.execute("INSERT INTO words (words) VALUES ('rebuild')")
            database.commit()
            # A row that moved between pages leaves a copy in the old one, which only a rewrite removes.
            database.execute("PRAGMA temp_store = MEMORY")
            database.execute("VACUUM")
            database.execute(f"PRAGMA busy_timeout = {READER_WAIT_SECONDS * 1000}")
            is_held_up, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not is_held_up

    def _add_turns(
        self, database: sqlite3.Connection, entries: list[StoreEntry], setups: dict[Setup, str]
    ) -> None:
        """Insert the turns. Doing each step for all of them is faster than doing all steps for each."""
        hide, dump = self.secrets.hide, self.secrets.dump
        turns = [entry.turn for entry in entries if entry.turn]
        records = list(map(dump, [to_record(turn, to_save=True) for turn in turns]))
        rows = [
            (
                *(entry.conversation, time.time(), hide(turn.question), record),
                dump(without_thinking(turn.messages) if turn.kind == "model" else turn.messages),
                *(hide(turn.summary), setups[entry.setup], entry.is_lone_command),
            )
            for entry, turn, record in zip(entries, turns, records, strict=True)
        ]
        insert = "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        database.executemany(insert, rows)
        (last,) = database.execute("SELECT last_insert_rowid()").fetchone()
        ids = range(last - len(rows) + 1, last + 1)  # They run on, since no other writer can come between.
        words = [spaced(hide(_searchable(turn))) for turn in turns]
        database.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", zip(ids, words, strict=True))

    @contextmanager
    def _open(
        self, *, write: bool = False, wait: float = LOCK_WAIT_SECONDS, keep: bool = False
    ) -> Iterator[sqlite3.Connection]:
        if not keep:
            self.rest()
        try:
            with ExitStack() as opened:
                database, self._writer = self._writer or self._connect(write, wait), None
                opened.callback(database.close)
                with database:
                    database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    schema.migrate(database)
                    yield database
                if keep:
                    self._writer = database
                    opened.pop_all()
        except (sqlite3.Error, OSError, ValueError, LookupError) as error:
            raise self._explain(error) from None

    def _connect(self, write: bool, wait: float) -> sqlite3.Connection:
        if write:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
        elif not self.path.exists():  # To a reader, a store that has not been written yet is an empty one.
            return sqlite3.connect(":memory:")
        with ExitStack() as opened:
            database = opened.enter_context(closing(sqlite3.connect(self.path, timeout=wait)))
            if (version := schema.version(database)) > schema.VERSION:
                raise StoreError(f"{self.path} was written by a newer tool-agent; upgrade to use it.")
            if write:
                database.execute("PRAGMA secure_delete = ON")
                # With a write-ahead log no reader holds up a writer. If this fails, a later save does it.
                with suppress(sqlite3.OperationalError):
                    if database.execute("PRAGMA journal_mode = WAL").fetchone()[0] == "wal":
                        database.execute("PRAGMA synchronous = NORMAL")
            elif version < schema.VERSION:
                # A reader migrates a copy, so it needs no lock and changes nothing.
                database.backup(copy := sqlite3.connect(":memory:"))
                return copy
            opened.pop_all()
            return database

    def _explain(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return Locked(f"Another program has locked {self.path}; close it.")
        text = f"Cannot use {self.path}: {getattr(error, 'strerror', None) or error}."
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT) or str(error).startswith("no such "):
            text += " It is damaged: move it aside, with any -wal file, and the next turn begins a new one."
        return StoreError(text)
