"""Each feature through each way in. An argument is a whole process; the rest are for one more line."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from mcp import Client, StdioServerParameters

from benchmarks.harness import PROGRAM, expect, on_terminal, run, sandbox
from tests.services import Server, standard_routes
from tool_agent import builtin_tools
from tool_agent.core.tool import Json

TIMES = 12
# The number makes each line a new one.
FEATURES: dict[str, Callable[[int], str]] = {
    "percentage": lambda n: f"/calc {n}.5% off $1,299",
    "units": lambda n: f"/convert 5 ft {n % 12} in to cm",
    "money": lambda n: f"/convert {n}00 JPY to USD",
    "time zone": lambda n: f"/time 3:{n + 10}pm Lisbon in Kyoto",
    "business days": lambda n: f"/date 2027-04-09 + {n} business days",
    "loan": lambda n: f"/calc payment(${n}0000, 6.25%, 30 years)",
    "equation": lambda n: f"/calc solve 500*(1+x)^8 = 9{n}",
    "sum of 1,000": lambda n: "/calc " + " + ".join(f"{n}.{k}" for k in range(1000)),
    "list": lambda n: f"/calc sum(k^2 for k in 1..{n}00 if k mod 3 == 0)",
    "schedule": lambda n: f"/calc schedule(${n}0000, 6.25%, 30 years)",
    "fact": lambda n: "/fact boiling point of water",
    "weather": lambda n: f"/weather Kyoto {n % 3 + 1} days",
    "calendar": lambda n: f"/agenda {n} March 2027",
    "table": lambda n: f"/sql SELECT kind, sum(amount) FROM spend WHERE amount > {n} GROUP BY kind",
}
EVENT = "UID:1\nSUMMARY:Review\nDTSTART:20270301T090000Z\nDTEND:20270301T100000Z\nRRULE:FREQ=DAILY"
ATTACH = ["--attach", "spend.csv"]

Answer = Callable[[str], object]


@contextmanager
def piped(*flags: str) -> Iterator[Answer]:
    command = [PROGRAM, "--quiet", "--json", *ATTACH, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:

        def answer(line: str) -> Json:
            assert program.stdin and program.stdout
            print(line, file=program.stdin, flush=True)
            turn = json.loads(program.stdout.readline())
            assert not turn["error"], turn["error"]
            return dict(turn["tool_calls"][0])

        yield answer


@contextmanager
def chatting() -> Iterator[Answer]:
    """From a pasted line to the next prompt."""
    with on_terminal([PROGRAM, "--no-model", *ATTACH]) as chat:
        expect(chat, r"\?2004h(?s:.*)you>")

        def answer(line: str) -> None:
            chat.send(f"\x1b[200~{line}\x1b[201~\r")
            for sign in (r"\?2004l", r"\?2004h", r"\?2004l", r"\?2004h", "you>"):  # the turn, then the prompt
                expect(chat, sign)

        yield answer


def timed(answer: Answer, lines: list[str]) -> float:
    """The median, which leaves out the first line's loading."""
    times = []
    for line in lines:
        started = time.perf_counter()
        answer(line)
        times.append(time.perf_counter() - started)
    return median(times)


async def over_mcp(calls: dict[str, list[Json]]) -> dict[str, float]:
    served = StdioServerParameters(
        command=PROGRAM, args=["--serve-mcp", "--serve-private"], env=dict(os.environ)
    )
    times: dict[str, list[float]] = {name: [] for name in calls}
    async with Client(served) as client:
        for name, call in ((each, call) for each in calls for call in calls[each]):
            started = time.perf_counter()
            assert not (await client.call_tool(call["name"], call["input"])).is_error
            times[name].append(time.perf_counter() - started)
    return {name: median(each) for name, each in times.items()}


def in_python(calls: dict[str, list[Json]]) -> dict[str, float]:
    tools = {tool.name: tool for tool in builtin_tools()}

    def answer(text: str) -> None:
        tool = tools[(call := json.loads(text))["name"]]
        tool(**tool.validate(call["input"]))

    return {name: timed(answer, list(map(json.dumps, each))) for name, each in calls.items()}


def measure() -> dict[str, dict[str, float]]:
    lines = {name: [make(n) for n in range(1, TIMES + 1)] for name, make in FEATURES.items()}
    found = {
        "argument": {
            name: median(run([PROGRAM, *ATTACH * (name == "table"), line]).seconds for line in each[:3])
            for name, each in lines.items()
        }
    }
    for way, opened in {"chat": chatting(), "pipe": piped(), "--each": piped("--each")}.items():
        with opened as answer:
            found[way] = {name: timed(answer, each) for name, each in lines.items()}
    with piped() as answer:  # A table belongs to a conversation, so the last two ways have none.
        calls: Json = {name: list(map(answer, each)) for name, each in lines.items() if name != "table"}
    return found | {"MCP": asyncio.run(over_mcp(calls)), "Python": in_python(calls)}


def main() -> None:
    with sandbox(), Server(standard_routes()) as services:
        Path("work.ics").write_text(f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{EVENT}\nEND:VEVENT\nEND:VCALENDAR\n")
        Path("spend.csv").write_text("kind,amount\n" + "".join(f"k{n % 7},{n}.25\n" for n in range(1000)))
        os.environ.update(
            {f"TOOL_AGENT_{name}_URL": services.url for name in ("WEATHER", "GEOCODING", "RATES")}
        )
        os.environ.update(TOOL_AGENT_CALENDAR=str(Path("work.ics").absolute()), TOOL_AGENT_REGION="GB")
        found = measure()
    print(f"{'milliseconds':16}" + "".join(f"{way:>10}" for way in found))
    for name in FEATURES:
        cells = (f"{times[name] * 1000:10.1f}" if name in times else " " * 10 for times in found.values())
        print(f"{name:16}{''.join(cells)}")


if __name__ == "__main__":
    main()
