"""What a warm turn, a long conversation, a long answer and a full store cost."""

import json
import subprocess
import time
from functools import partial
from statistics import median

from benchmarks.harness import PROGRAM, expect, has_results, on_terminal, run, sandbox, time_to_prompt
from tests.fake_api import FakeApi, call, reply
from tool_agent.core.turn import Setup, Turn
from tool_agent.settings import data_folder
from tool_agent.storage.secrets import Secrets
from tool_agent.storage.store import Store, StoreEntry, new_id

WINDOW = 20


def long_conversation(api: FakeApi) -> None:
    """The API reports few tokens, so nothing is summarised. Times include the loopback API's own."""
    api.otherwise = lambda request: (
        reply("It is 36.") if has_results(request) else reply(call("calculator", expression="15% of 240"))
    )
    print(f"{'turn':>6}{'ms a turn':>11}{'request':>10}{'ms to encode and parse its two requests':>42}")
    times = []
    with subprocess.Popen(
        [PROGRAM, "--quiet"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as program:
        assert program.stdin and program.stdout
        for turn in range(1, 1001):
            api.requests.clear()
            started = time.perf_counter()
            print("What's 15% of 240?", file=program.stdin, flush=True)
            assert program.stdout.readline() == "It is 36.\n"
            times.append(time.perf_counter() - started)
            if turn in (25, 100, 500, 1000):
                started = time.perf_counter()
                size = max(len(json.dumps(json.loads(json.dumps(r)))) for r in api.requests) / 1000
                floor = (time.perf_counter() - started) * 1000
                print(f"{turn:>6}{median(times[-WINDOW:]) * 1000:>11.1f}{size:>7.0f} KB{floor:>42.1f}")


def long_answers(api: FakeApi) -> None:
    with on_terminal([PROGRAM]) as chat:
        for count in (1, 300, 1200):
            paragraphs = [
                "Here is a **paragraph** of ordinary length, with `code` and *emphasis* in it."
            ] * count
            times = []
            for _ in range(5):
                api.script(reply("\n\n".join([*paragraphs, "The-end.\n"]), piece=80))
                expect(chat, r"(?s)you>.*\?25h")
                started = time.perf_counter()
                chat.send("Go\r")
                expect(chat, r"The-end\.")
                times.append(time.perf_counter() - started)
            print(f"{count} paragraphs, from Enter to the last one on the screen: {median(times):.2f} s")


def full_store() -> None:
    def timed(*arguments: str) -> float:
        return run([PROGRAM, "--no-save", *arguments]).seconds

    measures = {
        "to a prompt": partial(time_to_prompt, [PROGRAM], "you>"),
        "--continue": partial(timed, "-c", "/usage"),
        "/history": partial(timed, "/history"),
        "/history, rare word": partial(timed, "/history topic1234"),
        "/history, common words": partial(timed, "/history weather answer"),
    }
    before = {name: median(measure() for _ in range(5)) for name, measure in measures.items()}
    Store(data_folder() / "conversations.db", Secrets([])).save(
        [
            StoreEntry(
                conversation,
                Setup("local", "", ""),
                Turn(f"What is the weather for topic{n}?", "model", "An answer. " * 20),
            )
            for n, conversation in enumerate(new_id() for _ in range(10_000))
            for _ in range(3)
        ]
    )
    print(f"{'':24}{'empty store':>12}{'10,000 conversations':>22}")
    for name, measure in measures.items():
        print(f"{name:24}{before[name]:>10.2f} s{median(measure() for _ in range(5)):>20.2f} s")


def main() -> None:
    for benchmark in (long_conversation, long_answers):
        with sandbox() as api:
            benchmark(api)
    with sandbox():
        full_store()


if __name__ == "__main__":
    main()
