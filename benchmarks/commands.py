"""Cold commands and piped lines, with no model, beside the native calculators that are on PATH."""

import json
import random
import shutil
import sys
from statistics import median

from benchmarks.harness import PROGRAM, run, sandbox

ROUNDS = 5
LINES = 2000
# Our command, and the same job in the calculators' words, if they can do it.
JOBS = {
    "/calc 2^100": "2^100",
    "/convert 5 km to miles": "5 km to miles",
    "/convert 100 USD to EUR": "",
    "/time Tokyo": "",
    "/date 2027-04-09 + 90 days": '"2027-04-09" + 90 days',
    "/fact speed of light": "c to m/s",
}
SHEET_JOBS = ["/calc sum(k^2 for k in 1..10000)", "/calc schedule($320000, 6.25%, 30 years)"]
CHAIN = "\n".join(["rate0 = 2", *(f"rate{n + 1} = rate{n} + {n} * rate0" for n in range(199))])
PAIRS = ["km miles", "lb kg", "ft m", "oz g", "mph km/h", "acres hectares", "psi bar", "kWh MJ", "inches cm"]


def conversions(seed: int) -> str:
    pick = random.Random(seed)
    return "".join(
        "{} {} to {}\n".format(pick.randrange(1, 99_999) / 100, *pick.choice(PAIRS).split())
        for _ in range(LINES)
    )


def main() -> None:
    ours = [PROGRAM, "--offline", "--no-model", "--quiet"]
    peers = {name: path for name in ("qalc", "fend") if (path := shutil.which(name))}
    commands = {("import anthropic", "python"): [sys.executable, "-c", "import anthropic"]}
    for job, words in JOBS.items():
        commands[job, "tool-agent"] = [*ours, job]
        commands |= {(job, name): [path, words] for name, path in peers.items() if words}
    piped = f"{LINES:,} piped conversions"
    commands[piped, "tool-agent"] = ours
    commands[piped, "tool-agent --each"] = [*ours, "--each"]
    commands |= {(job, "tool-agent"): [*ours, job] for job in SHEET_JOBS}
    sheet = f"/call calculator {json.dumps({'expression': CHAIN})}\n"
    inputs = {"A sheet of 200 lines": sheet, "The same, and a set at its top": sheet + "set rate0 to 3\n"}
    commands |= {(job, "tool-agent"): ours for job in inputs}
    times: dict[tuple[str, str], list[float]] = {key: [] for key in commands}
    with sandbox():
        for seed in range(ROUNDS):
            inputs[piped] = conversions(seed)
            for key in random.Random(seed).sample(list(commands), len(commands)):
                times[key].append(run(commands[key], inputs.get(key[0], "")).seconds)
    bare = median(times["import anthropic", "python"])
    for (job, name), seconds in times.items():
        print(f"{job:44}{name:20}{median(seconds):6.2f} s{median(seconds) / bare:6.2f} F")


if __name__ == "__main__":
    main()
