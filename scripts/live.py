"""A few real questions, to check the live API and services. It needs a key and a network.

Its arguments are passed on as flags, so `--provider bedrock` checks that platform.
"""

import json
import subprocess
import sys

# Each question, and the tools that must answer it without an error.
QUESTIONS = {
    "What's 15% of 240, and what time is it in Tokyo?": {"calculator", "current_datetime"},
    "412 miles at 47 UK mpg and £1.43 a litre, split three ways?": {"calculator"},
    "What's the weather in Kyoto, and what's 20000 JPY in USD?": {"get_weather", "convert_currency"},
    "What did 1,200 AED come to in INR on 3 March 2026?": {"convert_currency"},
    "What does Wikipedia say about Alan Turing?": {"search_wikipedia"},
    "How has the pound done against the euro over the last 90 days?": {"exchange_rates"},
    "How much rain fell in Oslo in March 2024?": {"get_weather"},
    # A model may word its calls in any way, so these make sure of the archive's hours and its latest days.
    "/weather Kyoto 14 July 2019": {"get_weather"},
    "/weather Oslo last 7 days": {"get_weather"},
}


def main() -> int:
    command = [sys.executable, "-m", "tool_agent", "--json", "--quiet", "--no-save", *sys.argv[1:]]
    done = subprocess.run(command, input="\n".join(QUESTIONS), stdout=subprocess.PIPE, text=True)
    passed = 0
    for turn in map(json.loads, done.stdout.splitlines()):
        # The bundled rates would hide an outage of the rate service.
        used = {
            c["name"] for c in turn["tool_calls"] if not c["is_error"] and "bundled copy" not in c["content"]
        }
        faults = [f"no live result from {name}" for name in QUESTIONS[turn["question"]] - used]
        faults += filter(None, [turn["error"], "no model answered" * (turn["kind"] == "direct")])
        print(f"{'FAIL' if faults else 'ok'}: {turn['question']}", turn["answer"], *faults, sep="\n    ")
        passed += not faults
    print(f"{passed} of {len(QUESTIONS)} passed.")
    return passed < len(QUESTIONS)


if __name__ == "__main__":
    sys.exit(main())
