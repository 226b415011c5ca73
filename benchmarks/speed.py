"""tool-agent beside its peers, against one loopback API, in shuffled order. Figures are medians."""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from statistics import median

from benchmarks import peers
from benchmarks.harness import run, sandbox, time_to_prompt
from tests.fake_api import FakeApi, call, reply
from tool_agent.core.tool import Json

ROUNDS = 5
QUESTION = "Take a nap."

# The least that a question can cost: the SDK, loaded as we load it, and two streamed requests.
SDK_ALONE = """
import asyncio, gc, os, sys
gc.disable()
if sys.version_info >= (3, 15):
    sys.set_lazy_imports_filter(lambda importer, name, names: (importer or "").startswith("anthropic"))
    sys.set_lazy_imports("all")
import anthropic

async def main():
    client = anthropic.AsyncAnthropic()
    body = b'{"model":"m","max_tokens":5,"stream":true,"messages":[{"role":"user","content":"Hi"}]}'
    options = {"cast_to": object, "stream": True, "stream_cls": anthropic.AsyncStream[object]}
    for _ in range(2):
        async with await client.post("/v1/messages", content=body, **options) as stream:
            async for _ in stream.raw_events(stream.response):
                pass

asyncio.run(main())
os._exit(0)
"""

Samples = dict[str, float]


def ask(api: FakeApi, contender: peers.Contender, naps: list[float]) -> tuple[Samples, float]:
    """One question with one tool round, and how long that round took as the API saw it."""
    moments: dict[str, float] = {}

    def step(request: Json) -> object:
        if "slept" in str(request["messages"]) or not request.get("tools"):
            if request.get("tools"):  # gptme also asks for a title, without them
                moments.setdefault("back", time.perf_counter())
            return reply("Rested.")
        moments["out"] = time.perf_counter()
        # aichat drops a call that repeats another.
        return reply(
            *(call("nap", seconds=seconds + n * 1e-4 * bool(seconds)) for n, seconds in enumerate(naps))
        )

    api.otherwise = step
    done = run([*contender.once, QUESTION])
    if "Rested." not in done.output or "back" not in moments:
        sys.exit(f"{contender.name} did not answer through its tool:\n{done.output}")
    return {"question": done.seconds, "memory": done.mebibytes}, moments["back"] - moments["out"]


def trials(api: FakeApi) -> list[tuple[str, Callable[[], Samples]]]:
    def one_question(contender: peers.Contender) -> Samples:
        return ask(api, contender, [0])[0]

    def four_naps(contender: peers.Contender) -> Samples:
        return {"round": ask(api, contender, [0.5] * 4)[1]}

    def launch(contender: peers.Contender) -> Samples:
        return {"prompt": time_to_prompt(contender.chat, contender.prompt)}

    def sdk_alone() -> Samples:
        api.otherwise = lambda request: reply("Rested.")
        done = run([sys.executable, "-c", SDK_ALONE])
        if done.output:
            sys.exit(f"The SDK alone failed:\n{done.output}")
        return {"question": done.seconds, "memory": done.mebibytes}

    contenders = peers.set_up(api.url)
    return [
        ("F", lambda: {"time": run([sys.executable, "-c", "import anthropic"]).seconds}),
        ("SDK", sdk_alone),
        *((c.name, partial(trial, c)) for c in contenders for trial in (one_question, four_naps, launch)),
    ]


def main() -> None:
    peers.install()
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with sandbox() as api:
        planned = trials(api)
        # A first run compiles what is left to compile, and makes each program's files.
        for _, trial in planned:
            trial()
        for seed in range(ROUNDS):
            for name, trial in random.Random(seed).sample(planned, len(planned)):
                for measure, value in trial().items():
                    samples[name][measure].append(value)
    medians = {
        name: {key: median(values) for key, values in found.items()} for name, found in samples.items()
    }
    f = medians.pop("F")["time"]
    print(f"F, a bare `import anthropic`: {f:.2f} s")
    least = medians.pop("SDK")
    print(f"The SDK alone, for two requests: {least['question']:.2f} s, {least['memory']:.0f} MiB")
    print(f"{'':12}{'to a prompt':>18}{'one question':>18}{'4 × 0.5 s tools':>18}{'peak memory':>14}")
    for name, m in sorted(medians.items()):
        times = "".join(f"{f'{m[key]:.2f} s, {m[key] / f:.2f} F':>18}" for key in ("prompt", "question"))
        print(f"{name:12}{times}{m['round']:>16.3f} s{m['memory']:>10.0f} MiB")


if __name__ == "__main__":
    main()
