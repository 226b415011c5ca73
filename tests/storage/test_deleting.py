"""A deleted conversation leaves no trace in the store's files."""

import random
import sqlite3
from contextlib import closing

import pytest

from tool_agent.core.turn import Setup, Turn
from tool_agent.storage import store as storing
from tool_agent.storage.secrets import Secrets
from tool_agent.storage.store import Store, StoreEntry

NAMES = ("aardvark", "zorblat", "quokka", "mongoose", "narwhal")


def seeded(folder, seed):
    """Conversations whose turns are mingled and of many sizes, so that rows move between pages."""
    chance, store = random.Random(seed), Store(folder / "conversations.db", Secrets([]))
    names = chance.choices(NAMES, k=300)
    turns = [Turn(f"{name}{n} " * chance.randint(1, 12), "direct") for n, name in enumerate(names)]
    store.save([StoreEntry(name, Setup("", "", ""), turn) for name, turn in zip(names, turns, strict=True)])
    return store, names


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.glob("conversations.db*"))


@pytest.mark.parametrize("seed", range(12))
def test_its_text_is_gone_and_the_rest_is_whole(tmp_path, seed):
    store, names = seeded(tmp_path, seed)
    for name in NAMES[:-1]:
        assert name.encode() in on_disk(tmp_path)
        store.delete(name)
        assert name.encode() not in on_disk(tmp_path)
    assert [(found.id, found.turns) for found in store.search("narwhal")] == [
        ("narwhal", names.count("narwhal"))
    ]


def test_a_reader_that_holds_the_old_pages_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "READER_WAIT_SECONDS", 0)
    store, _ = seeded(tmp_path, 0)
    with closing(sqlite3.connect(store.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM turns").fetchall()
        assert not store.delete("zorblat")
    assert b"zorblat" not in on_disk(tmp_path) and store.delete("quokka")
