"""What the live preview costs for each key, when warm: the beginnings of every example and worst line."""

import sys
import time
from functools import partial
from statistics import median

from benchmarks.worst_inputs import LINES, REPEATED_TERMS
from tool_agent import builtin_tools
from tool_agent.calc.examples import examples
from tool_agent.terminal.preview import KEY_SECONDS, PAUSE_WORK_SECONDS, attempt
from tool_agent.tools.worksheet import MAX_PREVIEW_LENGTH

MAX_MILLISECONDS = 10
HARD = [
    *("solve sin(x) = x/100", "solve x^x = 10^99", "irr(-1000, 1, 2, 3, 4, 5, 6, 7, 8, 9, 2000)"),
    *("rate(360, -1970, 320000)", "payment($1, 1.234567%, 9999 years)", "factor(999999999989*999999999961)"),
    *("business days between 0001-01-01 and 9999-12-31", "today + 2000000 business days in the US"),
    *("business days between 1950-01-01 and 2099-01-01 in Germany", "3pm San Pedro in Springfeld"),
    *("what is the percent of what is the percent of " * 6, "1 to 2 in 3 of 4 at 5 on 6 for " * 9),
    *("15000!", "comb(99999, 5000)", "perm(20000, 9000)", "1e49999", "2^9000", "1/7^3000", "a = 1\n" * 50),
    "How far is it from London to Tokyo, and what would the flight cost at 12 cents a mile if I left today?",
]


def main() -> int:
    command = builtin_tools("calculator")[0].command
    assert command and command.typing
    preview = command.typing.preview

    def show(line: str, seconds: float) -> list[tuple[str, str]] | None:
        return attempt(partial(preview, line, {}), 120, seconds, lambda: True)

    def cost(line: str) -> float:
        started = time.process_time()
        show(line, KEY_SECONDS)
        return (time.process_time() - started) * 1000

    ordinary = [example.line for example in examples()]
    worst = [*HARD, *REPEATED_TERMS, *(line.split(" ", 1)[1] for line in LINES)]
    later, at_once = (sum(bool(show(x, s)) for x in ordinary) for s in (PAUSE_WORK_SECONDS, KEY_SECONDS))
    print(f"Of {len(ordinary)} examples, {at_once} get a preview with the key, and {later} after a pause.")
    highest = 0.0
    for title, lines in ("Examples", ordinary), ("Worst lines", worst):
        ends = [*range(1, 20), *range(20, MAX_PREVIEW_LENGTH + 1, 7)]
        costs = {line: cost(line) for line in {line[:end] for line in lines for end in ends}}
        for line in costs:  # A slow one may have been loading something.
            if costs[line] > 1500 * KEY_SECONDS:
                costs[line] = min(cost(line) for _ in range(3))
        print(f"{title}: {len(costs):,} keys, median {median(costs.values()):.2f} ms. The slowest:")
        for line in sorted(costs, key=costs.__getitem__, reverse=True)[:3]:
            print(f"{costs[line]:7.2f} ms  {line[:70]!r}")
        highest = max(highest, *costs.values())
    return highest > MAX_MILLISECONDS


if __name__ == "__main__":
    sys.exit(main())
