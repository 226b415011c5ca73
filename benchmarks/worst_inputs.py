"""The worst inputs that have been devised for the exact tools, each in a whole process of its own."""

import json
import sys

from benchmarks.harness import PROGRAM, run, sandbox

MAX_SECONDS = 1
MAX_MEBIBYTES = 190  # 200 MB


def calc(expression: str) -> str:
    return f"/calc {expression}"


def filled(term: str, joint: str = "+") -> str:
    """As many copies as fit within the calculator's limit on length."""
    return joint.join([term] * (9_980 // len(term + joint)))


def sheet(*lines: str) -> str:
    return "/call calculator " + json.dumps({"expression": "\n".join(lines)})


def units(value: str, source: str, target: str) -> str:
    return "/call convert_units " + json.dumps({"value": value, "from_unit": source, "to_unit": target})


REPEATED_TERMS = [
    *(
        "1",
        "1e9999",
        "1e-9999",
        "9999!",
        "comb(23000, 11000)",
        "gcd(7^59000, 3^104000)",
        "7^59000 mod 3^52000",
    ),
    *("(7/3)^14000+(5/11)^11000", "(7^3500)^(1/3)", "log(7^59000, 3)", "round(1/7, 9999)", "sin(pi)"),
    *("sin(7^2900)", "floor(exp(-99999))", "2^160000*pi"),
]
LINES = [
    *map(
        calc, ["15% of 240", "9**9**9**9", "1e999999999", "1000000000!", "sin(2^160000)", "7^59000 / 2^39000"]
    ),
    *map(
        calc, ["7^59000 / 3^25000", "exp(115000)", "exp(-115000)", "9" * 10_000, "(" * 5_000, "1+" * 400_000]
    ),
    *(calc(filled(term)) for term in REPEATED_TERMS),
    *(calc("sin(pi)+" + filled(term)) for term in ("asin(.7)", "pi^e", "0")),
    calc(f"median({filled('pi', ',')})"),
    calc("max(1," * 48 + ",".join("1" * 4_800) + ")" * 48),
    calc("log(" * 49 + "1+" * 4_700 + "1" + ")" * 49),
    calc("1" + " 111" * 2_400),
    *(calc(filled(term)) for term in ("1 km", "$1", "1 h 5 min", "5%", "1 kWh/100km")),
    calc(filled("2027-01-01", " to ")),
    calc(filled("15% of", " ") + " 2"),
    calc("what is " * 30 + "5% of what is " * 15 + "x"),
    calc("split " * 20 + "$5 between 3 " * 15),
    calc("solve " + "+".join(f"x^{n}" for n in range(1, 300)) + " = 7"),
    calc("solve " + "sin(" * 40 + "x" + ")" * 40 + " = 0.1"),
    calc("payment($1, 0.000001%, 9999999 years)"),
    calc("irr(-1000, " + filled("7", ", ")[:9_900] + ")"),
    calc("business days between 1900-01-01 and 2100-01-01 in Germany"),
    calc(filled("1 m", " * ")),
    calc(filled("10% more than 3 x 4", " plus ")),
    calc("twice " * 40 + "7" + " minus 4" * 40),
    calc("sum(1..1000000000)"),
    calc("sum(sum(j * k for j in 1..10000) for k in 1..10000)"),
    calc("schedule($1, 1%, 9999999 years)"),
    sheet("f(n) = f(n + 1)", "f(1)"),
    sheet("f(n, k) = if n < 1 then k else f(n - 1, 2 * k) + f(n - 1, 2 * k + 1)", "f(90, 1)"),
    sheet("a = 7", *["a = a * a + 1/3"] * 999),
    sheet(*["solve x^7 + x = 3"] * 1000),
    sheet("a0 = 2", *(f"a{n + 1} = a{n} + a0" for n in range(900)), "a900 with a0 = 1..10000"),
    "/convert 5 ft 11 in to cm",
    "/convert 1" + " in" * 66,
    "/convert 1 " + "oz*oz*oz in " * 16 + "m",
    "/convert " + "1 " * 97 + "to m",
    "/convert 1e-9999 ft 1/3 in to m",
    units("1", "m**9**9**9", "km**99999999"),
    units("1e999999999", "km", "m"),
    units("9" * 900_000, "km", "m"),
    units("1", "km " * 300_000, "m"),
    units("1", "㎯" * 100, "ﷺ" * 100),
    units("1", "lb*lb*lb*lb*lb*m*m*m", "kg*kg*kg*kg*kg*ft*ft*ft"),
    units("9" * 100, "*".join(["pc^6", "eV^6"] * 4), "*".join(["Å^6", "BTU^6"] * 4)),
    "/time 3pm London in Tokyo",
    "/time San Pedro",
    "/time " + "x" * 900_000,
    "/time 3pm " + " to ".join("abcdefghijklmnopqrstuvwxyz0123456789"),
    "/time 3pm" + " at" * 11 + " x in" * 25 + " on" * 11,
    "/time 3pm" + " ," * 11 + "".join(f" {c} →" for c in "abcdefghijklmnopqrstuvwxyzαβγδεζηθικλ") + " ," * 11,
    "/time 3pm at at at at a b c d e f g" + " to h i j" * 5 + " on",
    "/date " + "+1d" * 66 + "x",
    "/date between " + "1d and " * 27,
    "/date 0001-01-01 to 9999-12-31",
    '/call date_add {"date": "0001-01-01", "business_days": 2000000}',
    " and ".join(["time in Trinidad"] * 8),
    " and ".join(["3pm a to b to c to d"] * 8),
]


def main() -> int:
    with sandbox():
        # The best of three, since it is the input that is measured and not the machine's other work.
        command = [PROGRAM, "--no-model", "--offline"]
        runs = [min((run(command, line) for _ in range(3)), key=lambda r: r.seconds) for line in LINES]
    print(f"{len(LINES)} inputs. The slowest:")
    for done, line in sorted(zip(runs, LINES, strict=True), key=lambda pair: -pair[0].seconds)[:8]:
        outcome = "refused" if "Error:" in done.output else "answered"
        print(f"{done.seconds:6.2f} s{done.mebibytes:5.0f} MiB  {outcome:10}{line[:60]}")
    most = max(done.mebibytes for done in runs)
    print(f"The most memory: {most:.0f} MiB")
    return max(done.seconds for done in runs) > MAX_SECONDS or most > MAX_MEBIBYTES


if __name__ == "__main__":
    sys.exit(main())
