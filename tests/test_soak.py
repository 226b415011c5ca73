"""A seeded run of turns under random faults. `make soak` runs 2,000 of them."""

import asyncio
import gc
import io
import json
import os
import random
import signal
import sqlite3
import threading
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests.exact import calculator
from tests.fake_api import call, failure, reply, thinking
from tests.program import run, start
from tool_agent import Agent, tool
from tool_agent.core import model
from tool_agent.settings import data_folder
from tool_agent.storage import journal
from tool_agent.storage.journal import Journal
from tool_agent.storage.secrets import Secrets
from tool_agent.storage.store import Store
from tool_agent.terminal.commands import all_commands
from tool_agent.terminal.plain import PlainView
from tool_agent.terminal.session import Session

TURNS = int(os.environ.get("SOAK_TURNS", 200))


@tool
def crash() -> None:
    """Raise."""
    raise RuntimeError("boom")


@tool(timeout=0.01)
def dawdle() -> None:
    """Outlast the timeout."""
    time.sleep(0.03)


@tool(sensitive=True)
async def launch() -> str:
    """Need consent."""
    return "launched"


def random_step(chance, request, tally):
    names = chance.choices(["calculator", "crash", "dawdle", "launch", "unknown"], k=chance.randint(1, 4))
    calls = [call(n, expression="6*7") if n == "calculator" else call(n) for n in names if "tools" in request]
    lead = chance.choice([[], [thinking()], [thinking("hm"), "Let me see."], [" ", thinking()]])
    size = chance.choice([100] * 30 + [90_000])
    weighted = {
        "answer": (30, reply(*lead[:1], "Done.", input_tokens=size)),
        "unbacked figure": (4, reply(*lead[:1], f"It is {chance.randrange(1000, 9999)} km.")),
        "calls": (30, reply(*lead, *calls)),
        "overload": (4, failure(529, "overloaded_error")),
        "overload in the stream": (3, reply(*lead, *calls, fault="overload", after=chance.randint(0, 4))),
        "dropped stream": (3, reply(*lead, *calls, fault="drop", after=-chance.randint(1, 4))),
        "truncated stream": (3, reply(*lead, *calls, fault="end", after=-chance.randint(1, 4))),
        "stall": (0.5, None),
        "stall in the stream": (0.5, reply(*lead, *calls, fault="stall", after=chance.randint(0, 2))),
        "[DONE]": (4, reply(*lead[:1], "Done.", ending="done")),
        "left open": (2, reply(*lead, *calls, ending="open")),
        "calls with end_turn": (2, reply(*lead, *calls, stop="end_turn")),
        "cut call": (2, reply(*lead, call("calculator", '{"expression": "1'), stop="max_tokens")),
        "refusal": (2, reply(*lead, *calls, stop="refusal")),
        "empty reply": (1, reply(*lead[:1])),
        "too long": (1, failure(400, "invalid_request_error", "prompt is too long")),
        "stale thinking": (
            1,
            failure(400, "invalid_request_error", "Invalid `signature` in `thinking` block"),
        ),
    }
    (kind,) = chance.choices(list(weighted), [weight for weight, _ in weighted.values()])
    tally[kind if "tools" in request else "summary request"] += 1
    return weighted[kind][1]


def meddle(chance, database):
    """Be another program, which now and then takes or gives up a lock on the store."""
    if chance.random() < 0.3:
        database.rollback()
        database.execute(chance.choice(["SELECT 1", "BEGIN", "BEGIN IMMEDIATE"]))
        database.execute("SELECT * FROM sqlite_master").fetchall()
    return "store locked" if database.in_transaction else "store free"


class Watcher(PlainView):
    """Cancels the turn after a number of events."""

    task, countdown = None, -1

    def show(self, event):
        super().show(event)
        self.countdown -= 1
        if self.countdown == 0:
            self.task.cancel()


async def resources():
    await asyncio.sleep(0.3)  # for the tools that timed out
    gc.collect()
    return threading.active_count(), len(list(Path("/dev/fd").iterdir())), len(asyncio.all_tasks())


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_no_fault_spoils_the_history_loses_a_turn_or_leaks(api, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(model, "BACKOFF_SECONDS", (0.001,) * 4)
    monkeypatch.setattr(journal, "BRIEF_WAIT_SECONDS", 0)
    chance, server_chance, tally = random.Random(8), random.Random(9), Counter()
    api.otherwise = lambda request: random_step(server_chance, request, tally)
    store, printed, taken = Store(tmp_path / "store.db", Secrets([])), io.StringIO(), {}
    view = Watcher(printed, printed, as_json=False, quiet=False)

    async def approve(call):
        return chance.random() < 0.5

    def new_session():
        tools = [calculator, crash, dawdle, launch]
        agent = Agent(chance.sample(tools, 4), base_url=api.url, max_steps=4, timeout=0.2, approve=approve)
        record = Journal(store, saves=True, trace=None)
        return Session(agent, record, all_commands([calculator], {}), lambda: view, no_model=False)

    async def take_turn(session, number):
        line = chance.choices([f"Question {number}", f"/calc {number}+1", "/compact"], [45, 4, 1])[0]
        taken.setdefault(session.journal.id, []).append(line)
        view.task = asyncio.create_task(session.handle(line))
        view.countdown = chance.randint(1, 8) if chance.random() < 0.15 else -1
        await asyncio.wait([view.task])
        view.countdown = -1
        tally[
            "cancelled" if view.task.cancelled() else "failed" if view.task.result().error else "answered"
        ] += 1
        api.requests.clear()

    async def main():
        readings, previous = [], None
        for first in range(0, TURNS, 25):
            session = new_session()
            async with session.agent:
                if previous and chance.random() < 0.8:
                    assert not (await session.handle(f"/resume {previous}")).error
                    tally["resumed"] += 1
                with closing(sqlite3.connect(store.path)) as other:
                    for number in range(first, first + 25):
                        await take_turn(session, number)
                        tally[meddle(chance, other)] += 1
                await session.journal.wait_for_lock(60)
                assert session.journal.close() == []
            previous = session.journal.id
            if first in (0, TURNS - 25):
                readings.append(await resources())
        first, last = readings
        # On a busy machine, a stalled stream's thread may take a while to end. A leak never does.
        for _ in range(30):
            if all(now <= before for before, now in zip(first, last, strict=True)):
                break
            last = await resources()
        return first, last

    first, last = asyncio.run(main())
    print(f"\n{dict(tally)}\nthreads, open files and tasks: {first} at first, {last} at last")
    assert all(now <= before for before, now in zip(first, last, strict=True))
    assert {name: [turn.question for turn in store.load(name).turns] for name in taken} == taken
    assert "Traceback" not in printed.getvalue() and not [r for r in caplog.records if r.levelname == "ERROR"]
    kinds = ("answered", "failed", "cancelled", "resumed", "summary request", "[DONE]", "store locked")
    assert min(tally[kind] for kind in kinds) > 0 and tally["stall"] + tally["stall in the stream"] > 0


def test_sigterm_amid_faults_and_locks_loses_no_turn(world):
    chance, server_chance, tally, shown = random.Random(3), random.Random(4), Counter(), ["/calc 0"]
    world.otherwise = lambda request: random_step(server_chance, request, tally)
    run(*shown)
    store = Store(data_folder() / "conversations.db", Secrets([]))
    for life in range(TURNS // 100):
        with start("-c", "--json", "--timeout", 0.2) as process:
            print(*(f"Question {life}x{n}" for n in range(200)), sep="\n", file=process.stdin, flush=True)
            lines = []
            with closing(sqlite3.connect(store.path)) as other:
                for _ in range(chance.randint(3, 10)):
                    lines.append(process.stdout.readline())
                    meddle(chance, other)
                time.sleep(chance.uniform(0, 0.05))
                process.send_signal(signal.SIGTERM)
            lines += process.stdout
            assert process.wait() == 143 and "Traceback" not in process.stderr.read()
        shown += [json.loads(line)["question"] for line in lines]
    assert [turn.question for turn in store.load(store.latest()).turns] == shown
