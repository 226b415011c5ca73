"""Scores the figure check on its corpus, and times it.

The corpus has its results as plain text, so it tries the path that your own and MCP tools take. The
built-in tools give quantities, and the tests in tests/check/ cover those.

Name corpus files to score only those. Every miss and false alarm is listed.

Each line of one has a `question`, its `calls` with their results as text, any `earlier` turns, `right`
answers, and `wrong` ones with the `planted` figure and its `kind`. All labels are model-labelled.
"""

import gc
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from tests.check.conversations import Talk
from tests.exact import calculator, convert_time, convert_units
from tool_agent.core.attachments import Attachment
from tool_agent.core.tool import Call, Json, Result

CORPUS = Path(__file__).parents[1] / "tests" / "check" / "corpus"
SIZE, RESULTS = 100_000, 1000


@dataclass
class Score:
    right: int = 0
    wrong: Counter[str] = field(default_factory=Counter)  # by kind
    caught: Counter[str] = field(default_factory=Counter)
    false_alarms: list[str] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)


def score(*paths: Path) -> Score:
    """A planted error is caught only if the planted figure itself is marked."""
    total = Score()
    for line in (line for path in paths for line in path.read_bytes().splitlines()):
        situation = json.loads(line)
        talk = _talk(situation)
        for answer in situation["right"]:
            total.right += 1
            if marked := talk.marked(answer):
                total.false_alarms.append(f"{marked} in {answer!r}")
        for case in situation["wrong"]:
            total.wrong[case["kind"]] += 1
            if any(_is_planted(figure, case["planted"]) for figure in talk.marked(case["answer"])):
                total.caught[case["kind"]] += 1
            else:
                total.misses.append(f"{case['planted']!r} ({case['kind']}) in {case['answer']!r}")
    return total


def _talk(situation: Json) -> Talk:
    talk = Talk(told="Today is Friday 2027-01-01.")
    for turn in [*situation.get("earlier", []), situation]:
        talk.ask(turn["question"])
        for call in turn["calls"]:
            talk.got(
                Result(call["text"], call.get("value"), call.get("is_error", False)),
                call["name"],
                **call["input"],
            )
    return talk


def _is_planted(figure: str, planted: str) -> bool:
    """A marked date holds its wrong weekday. A label may hold more than the figure, such as a sign."""
    figure, planted = ("".join(filter(str.isalnum, text)) for text in (figure, planted))
    digits = ["".join(filter(str.isdecimal, text)) for text in (figure, planted)]
    return planted in figure or (figure in planted and digits[0] == digits[1])


def _workload() -> tuple[str, list[tuple[Call, Result]], list[str]]:
    """A question, real results of three kinds, and a sentence on each. One in ten has a wrong figure."""
    chance = random.Random(0)
    asked, results, sentences = [], [], []
    for index in range(RESULTS):
        a, b, slip = chance.randrange(100, 99_999), chance.randrange(100, 999), int(index % 10 == 0)
        arguments: Json
        if index % 3 == 0:
            tool, arguments = calculator, {"expression": f"{a}*{b}"}
            sentences.append(
                f"Multiplying the two amounts that you gave comes to **{a * b + slip:,}** in all."
            )
        elif index % 3 == 1:
            tool, arguments = convert_units, {"value": a, "from_unit": "km", "to_unit": "miles"}
            sentences.append(f"That distance is about {a / 1.609344 + slip:,.2f} miles, a long way by road.")
        else:
            day, clock = date(2027, 1, 1) + timedelta(b), f"{a % 11 + 1:02}:{b % 60:02}"
            tool, arguments = (
                convert_time,
                {"time": f"{day} {clock}", "from_timezone": "Seoul", "to_timezone": "Tokyo"},
            )
            sentences.append(f"In Tokyo it is {clock} {'PM' if slip else 'AM'} on {day:%A, %B %d, %Y}.")
        asked.append(str(next(iter(arguments.values()))))
        results.append((Call(tool.name, arguments), tool(**tool.validate(arguments))))
    return "; ".join(asked), results, sentences


def _gather(question: str, results: list[tuple[Call, Result]]) -> Talk:
    talk = Talk(question)
    for call, result in results:
        talk.got(result, call.name, **call.input)
    talk.figures("")
    return talk


def _seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs."""
    gc.freeze()  # as the program does once its imports are loaded
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    found = score(*([Path(name) for name in sys.argv[1:]] or sorted(CORPUS.glob("*.jsonl"))))
    for kind, count in found.wrong.most_common():
        print(f"{kind:<12}caught {found.caught[kind]} of {count}")
    print(f"{'all':<12}caught {found.caught.total()} of {found.wrong.total()}")
    print(f"marked {len(found.false_alarms)} of {found.right} right answers")
    for line in [f"missed {m}" for m in found.misses] + [f"marked {a}" for a in found.false_alarms]:
        print(f"  {line}")

    question, results, sentences = _workload()
    talk, answer = _gather(question, results), "\n".join(sentences * 2)[:SIZE]
    piped = "\n".join(f"{n},widget {n % 97},{n * 37 % 9973}.{n % 100:02}" for n in range(50_000))[: 10 * SIZE]
    dense = " ".join(f"It is {n * 7919 % 99_991}.{n % 100:02}." for n in range(SIZE // 10))[:SIZE]
    cases: dict[str, Callable[[], object]] = {
        "add 1,000 results": partial(_gather, question, results),
        "check a 100 KB answer against them": partial(talk.figures, answer),
        "check 100 KB, a wrong figure a phrase": partial(talk.figures, dense),
        "add 1 MB of piped text": lambda: Talk(attachments=[Attachment("stdin", piped)]).figures(
            "It is 37.01."
        ),
    }
    for piece in "7", "1,", "1.", "123 ", "1/", "1:", "1-", "*", "`", "one ", "1 + 1 = 3, ", "Tokyo 9:00 ":
        cases[f"check 100 KB of {piece!r}"] = partial(talk.figures, piece * (SIZE // len(piece)))
    for name, work in cases.items():
        print(f"{name:<40}{_seconds(work):7.3f} s")


if __name__ == "__main__":
    main()
