"""Revising a sheet, keeping it and handing it over, through the real program."""

import csv
import json
import re
import shlex
import sqlite3
import sys
from contextlib import closing, suppress

import openpyxl
import pytest

from tests.exact import ask
from tests.fake_api import call, reply
from tests.program import Terminal, run, turns
from tool_agent import ToolError
from tool_agent.calc.functions import functions
from tool_agent.settings import data_folder

TRIP = ["# Japan", "people = 2", "Flights: £845 * people  # return", "Hotel: 14 * £90", "total"]
DIRECT = ["--no-model", "--offline", *(x for c in ("/export", "/attach", "/edit") for x in ("--allow", c))]


def typed(*lines, flags=()):
    return turns(*lines, flags=[*DIRECT, *flags])


def value(turn):
    assert not turn["error"], turn["error"]
    return turn["tool_calls"][-1]["value"]


def sheet(*lines):
    return ask("/calc " + "\n".join(lines))


@pytest.mark.parametrize(
    ("lines", "gives"),
    [
        ([*TRIP, "people = 3", "set people to 3", "total"], "3795"),
        ([*TRIP, "set people to people + 1", "set people to people + 1", "total"], "4640"),
        ([*TRIP, "extra = 5", "set people to extra", "set extra to 6", "total"], "5485"),
        (["a = 1", "b = 2", "c = b * 10", "set b to a * 3", "set a to 2", "c"], "60"),
        (["n = 2", "n * 10", "twice = ans * 2", "set n to 3", "twice"], "60"),
        (["n = 2", "£5 * n", "£1", "set n to 3", "total"], "16"),
        (["rate = 2", "f(x) = x * rate", "rate = 10", "f(3)"], "6"),
        (["rate = 2", "f(x) = x * rate", "y = f(3)", "set rate to 5", "y + f(1)"], "20"),
        (["rate = 2", "f(x) = x * rate", "f(3) with rate = 4"], "12"),
        ([*TRIP, "cost(n) = total with people = n", "cost(4)"], "4640"),
        (["xs = [1, 2]", "s = sum(xs)", "s with xs = [5, 6, 7]"], "18"),
        (["f(n) = if n == 0 then 0 else 1 + f(n - 1)", "f(240)"], "240"),
        (["f(x) = if x > 1 then x else 0", "f([1, 2])"], ["0", "2"]),
        (["f(h) = 6/h + 2h", "f(3)"], "8"),
        (["m = 100", "sum(m for m in [1 m, 2 m]) in cm"], "300"),
        ([*TRIP, "total if people = 4"], "4640"),
        ([*TRIP, "flights when people = 3"], "2535"),
        ([*TRIP, "extra people = 4", "extra people + people"], "6"),
        (["Bill: £80", "Tip: Bill / 10", "15% of Bill", "Total:"], "100"),
        (["Pay: £900", "Tips: £40", "income = total", "income"], "940"),
        (["n = 3", "y = n^2", "y"], "9"),
        (["budget = £500", "food = £90", "budget for food = £120", "budget for food + £1"], "121"),
        (["b rent = £900", "plan a = 2", "b rent * plan a"], "1800"),
        (["if 1 > 2 then 1/0 else 5"], "5"),
        (["round(sum(1/k^2 for k in 1..10000), 6)"], "1.644834"),
        (["sum(k for k in 1..10000 if k mod 3 == 0 or k mod 5 == 0)"], "23341668"),
        (["2027-01-31..2027-03-31 step 1 month"], ["2027-01-31", "2027-02-28", "2027-03-31"]),
        (
            ["term = 25 years", "p = payment(£200000, 5%, term)", "round(solve p = £1500 for term, 2)"],
            "16.25",
        ),
        (["Taxi: £20", "Taxi: £30", "set taxi to £25", "set taxi to £25", "total"], "45"),
        (["n = 0", "product(1..n)"], "1"),
        (["3..1"], ["3", "2", "1"]),
        (["round(solve sum(100/(1 + r)^n for n in 1..5) = 400, 4)"], "0.0793"),
        (["round(normcdf(180 cm, 1.75 m, 7 cm), 6)"], "0.762475"),
        (["round(invnorm(0.9, 100, 15), 3)"], "119.223"),
        (["round(tcdf(-2.1, 12), 6)"], "0.028772"),
        (["20 °C > 67 °F and 5% == 0.05 and 3pm > 14:00"], True),
    ],
)
def test_a_sheet_gives(lines, gives):
    assert sheet(*lines).value == gives


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Guests: 4", "Cabin: $640", "total"], "do not all measure the same"),
        (["£10", "ans + 20%", "total"], "counted twice"),
        (["n = 2", "share = 10 / n", "set n to 0"], "'share = 10 / n' then fails: division by zero"),
        (["xs = [1, 2]", "xs[1]"], r"item\(LIST, N\)"),
        (["a = 1", "b = 1", "c = a + b", "c with a = [1, 2], b = [1, 2]"], "one name at a time"),
        (["term = 25 years", "set term to 30"], "give the new value a unit"),
        (["d = 5 °C", "20 °C decreased by d"], "a temperature, and no change"),
        (["rate = 5%", "set rate to 6"], "give the new value a unit"),
        (["Rate: 5%", "Taxi: £20", "total"], "rate is a percentage with no amount above it"),
        (["Taxi: £18", "Lunch: £24", "Lunch / 2", "total"], "counted twice"),
        (["Price: 20", "Quantity: 3", "Cost: Price * Quantity", "total"], "counted twice"),
        (["Bill: £80", "Each: Bill / 4", "total"], "counted twice"),
        (["Food: £30", "Drink: £12", "Subtotal: £42", "Tip: £5", "total"], "counted twice"),
        (["Food: £30", "left = £100 - total"], "on a line of its own first"),
        (["price = £8", "people = 4", "due = price for people"], "not understood|missing"),
        (["people = 2", "Fare: £10 * people", "total if people = 3"], "on a line of its own first"),
        (["a = 30°", "y = sin(a)", "y with a = 45"], "give the new value a unit"),
        (["Hotel: Room: £14"], "has no value|not understood"),
        (["n = 2", "m = set n to 3"], "has no value|not understood"),
        (["Food: £30", "half = (total) / 2"], "on a line of its own first"),
        (["n = 2", "make n = 6"], "write it like: set"),
        (["n = 2", "fare = £5 * n", "fare with n: 4"], "write = in place of the colon"),
        (["in km: 5 miles"], "has no value|not understood"),
        (["Parts: £400", "total", "VAT: 20% of total", "total"], r"write: total \+ vat"),
        (["Parts: £400", "Subtotal: total", "VAT: 20%", "total"], r"write: subtotal \+ vat"),
        (["Item: $100", "GST: 5%", "PST: 7%", "total"], "before gst, or after it"),
        (["Bill: £50", "Refund (cash): £10", "total"], "may be meant to come off"),
        (["Pay: £3000", "Less tax: 20%", "Less NI: 8%", "total"], "before less tax, or after it"),
        (["A: £100", "Discount: -10%", "Total due: £90", "total"], "counted twice"),
        (["Price: £120", "of which VAT: £20", "total"], "in another line already"),
        (["Fee: £500", "Deposit paid: £100", "total"], "may be meant to come off"),
        (["Gym: £25 a month * 6", "Food: £50 a week * 10", "total"], "may count months"),
        (["Hotel: £600 for 4 nights", "Flat: £300 for 3 nights", "total"], "could be added whole"),
        (["10 km", "+ 5"], "cannot add"),
        (["Taxi: £30", "total", "Less discount: 10%", "total"], "write: total - less discount"),
        (["Bill: £500", "Money off: £50", "total"], "may be meant to come off"),
        (["square root of: 16"], "missing|not understood|has no value"),
        (["Net: £100", "Total with VAT: £120", "total"], "in another line already"),
        (["Bill: £100", "Per person: £25", "total"], "in another line already"),
        (["Rent £800"], "put a colon after it"),
        (["2 * share + 1"], "'share' has no value"),
        (["Net: £100", "Gross: Net * 1.2", "total"], "or net over again"),
        (["Price: £100", "Sale: 20% off Price", "total"], "or price over again"),
        (["Salary: £36000", "Monthly: Salary / 12", "total"], "or salary over again"),
        (["Rent: £900", "Weekly: Rent * 12 / 52", "total"], "or rent over again"),
        (["a = 1", "b = 2", "solve b = 5 for a"], "neither side uses 'a'"),
        (["f(n) = if n > 2^40 then 1 else f(2 * n) + f(2 * n + 1)", "f(1)"], "too much work"),
        (["[[1, 2], [3, 4]]"], "single values"),
        (["item([1, 2], 0)"], "count from 1"),
        (["schedule($100, 5%, 1 year).fee"], "It has: number, payment"),
    ],
)
def test_a_sheet_is_refused(lines, cause):
    with pytest.raises(ToolError, match=cause):
        sheet(*lines)


def test_a_long_sheet_is_solved_exactly_with_no_search():
    items = [f"Item n{n}: £{n} * people + £3" for n in range(1, 121)]
    result = sheet("people = 2", *items, "total", "solve total = £36660 for people")
    assert result.value == "5"
    assert "search" not in result.text


def test_a_root_of_the_lines_put_together_must_hold_for_the_sheet_itself():
    assert (
        sheet("n = 3", "cars = ceil(n / 4)", "cost = cars * 50 + n * 10", "solve cost = 160 for n").value
        == "6"
    )
    assert sheet("r = 2%", "both = r * 2", "owed = $100 + both", "solve owed = $110 for r").value == "0.05"
    assert "2 solutions" in sheet("years = 2", "owed = £100 + 5% * years", "solve owed = £125 for years").text
    assert sheet("sales = 1", "pay = £1000 + 5% * sales", "solve pay = £5000 for sales").value == "80000"
    assert sheet("base = 5000", "pay = £100 + base * 8%", "solve pay = £900 for base").value == "10000"


def test_a_name_that_counts_periods_does_so_at_any_value():
    lines = "months = 60", "rent = £900 a month", "cost = rent * months + £100"
    assert sheet(*lines, "cost with months = 1").value == "1000"
    assert sheet(*lines, "solve cost = £9100 for months").value == "10"


def test_a_line_is_read_again_when_its_names_have_changed():
    assert ask("x = 2", "x + 1", "/calc x = 2027-03-01 - 2027-02-27", "/calc x + 1 day").value == "3"


def test_defining_a_name_again_names_the_lines_that_keep_the_old_value():
    assert (
        "still use the earlier people: flights, total. `set people to 3`" in sheet(*TRIP, "people = 3").text
    )


def test_every_cell_of_a_schedule_is_a_quantity():
    cells = {
        (q.of.get("row"), q.of.get("column")): q
        for q in sheet("schedule(£240000, 4.6%, 25 years)").all_quantities
    }
    assert str(cells["number 60", "balance"].value.figure * 100) == "21121139"


def test_the_cells_of_a_table_are_not_stored_twice_and_still_back_a_figure(world):
    (shown,) = typed("plan = schedule(£240000, 4.6%, 25 years)")
    with closing(sqlite3.connect(data_folder() / "conversations.db")) as store:
        (saved,) = json.loads(store.execute("SELECT record FROM turns").fetchone()[0])["tool_calls"]
    assert (len(shown["tool_calls"][0]["quantities"]), len(saved["quantities"])) == (1501, 1)
    world.script(reply("After 60 payments the balance is £211,211.39."))
    (asked,) = turns("What is left after 60 payments?", flags=["-c"])
    assert [f["status"] for f in asked["figures"] if "211" in f["text"]] == ["checked"]


@pytest.mark.parametrize(
    ("lines", "change"),
    [
        (["n = 2", "cost = n * £5 + 10%"], "set n to 3"),
        (["start = 2", "cost = start + 3"], "set start to £4"),
        (["start = 2 days", "cost = start + 3 days"], "set start to 2027-03-01"),
        (["base = 1", "cost = base + 12% / 4"], "set base to 80"),
        (["part = 0.5", "cost = part of 40"], "set part to 3"),
    ],
)
def test_set_gives_the_same_whether_or_not_the_lines_have_been_parsed_before(lines, change):
    at_once = typed(*lines, change, "cost")[-2:]
    typed(*lines)
    resumed = typed(change, "cost", flags=["-c"])
    assert [(t["answer"], t["error"]) for t in at_once] == [(t["answer"], t["error"]) for t in resumed]


def test_a_total_says_that_it_leaves_out_the_total_above():
    assert "adds taxi, and not the total above" in sheet("Parts: £400", "total", "Taxi: £20", "total").text


def test_revisions_functions_lists_and_tables_come_back():
    others = [
        "fee = 2",
        "f(x) = x * fee",
        "fee = 9",
        "xs = [1/3, 2] km",
        "plan = schedule($1200, 12%, 1 year)",
    ]
    typed(*TRIP, "set people to 3", *others, "r = 5% * 3", "ok = 1 < 2")
    asked = [
        "total",
        "f(5)",
        "sum(xs) * 3",
        "item(plan.interest, 1)",
        "$100 + r",
        "not ok",
        "set people to 4",
        "total * 1",
    ]
    assert list(map(value, typed(*asked, flags=["-c"]))) == [
        "3795",
        "10",
        "7",
        "12",
        "115",
        False,
        "4",
        "4640",
    ]


def test_a_conversation_that_was_stored_with_no_lines_can_be_revised():

    typed('/call calculator {"expression": "n = 2\\n\\nsquare = n^2"}', "more = square + 1")
    with sqlite3.connect(data_folder() / "conversations.db") as store:
        store.execute("UPDATE turns SET record = json_remove(record, '$.tool_calls[0].lines')")
    store.close()
    assert value(typed("set n to 3", "more", flags=["-c"])[-1]) == "10"


def test_retry_takes_a_revision_out(world):
    world.script(reply(call("calculator", expression="set people to 3")), reply("Done."), reply("No."))
    done = turns(*(f"/calc {line}" for line in TRIP), "Make it three", "/calc total", "/retry", "/calc total")
    assert [value(done[-3]), value(done[-1])] == ["3795", "2950"]


def test_set_is_refused_beside_a_call_that_would_not_see_it(world):
    sets = [call("calculator", expression=line) for line in ("set people to 3", "total * 2")]
    world.script(reply(*sets), reply("Sorry."))
    *_, asked, after = turns(*(f"/calc {line}" for line in TRIP), "Make it three", "/calc total")
    assert [each["is_error"] for each in asked["tool_calls"]] == [True, False] and value(after) == "2950"


def test_the_model_sees_an_attached_sheet_and_revises_it(world, tmp_path):
    (trip := tmp_path / "trip.calc").write_text("\r\n".join(TRIP), "utf-16")
    world.script(reply(call("calculator", expression="set people to 3\ntotal")), reply("It is £3,795."))
    (asked,) = turns("And for three?", flags=["--attach", trip])
    assert (value(asked), asked["unverified"]) == ("3795", [])
    assert "Flights: £845 * people" in json.dumps(world.requests[0]["messages"], ensure_ascii=False)
    assert value(typed("total", flags=["-c"])[0]) == "3795"


def test_a_file_with_a_mistake_names_its_line(tmp_path):
    (bad := tmp_path / "bad.calc").write_text("a = 1\n\nb = a +\n")
    done = run("--attach", bad, "/sheet")
    assert done.returncode == 2 and "Cannot work out bad.calc. Line 3" in done.stderr


def test_an_exported_sheet_opens_with_its_comments_and_revisions(tmp_path):
    (spend := tmp_path / "spend.csv").write_text("kind,amount\nfood,£3\nrent,£7\n")
    out = tmp_path / "trip.calc"
    lines = [
        "2 + 2",
        *TRIP,
        "set people to 3",
        "7 * 6",
        "/sql FROM spend",
        "spent = sum(ans.amount)",
        "spent / people",
    ]
    typed(*lines, "each = ans", f"/export {out}", flags=["--attach", spend])
    assert out.read_text("utf-8").splitlines() == [
        *("# Japan", "people = 3", "Flights: £845 * people # return", "Hotel: 14 * £90", "total"),
        *("spent = 10 GBP  # spent = sum(ans.amount)", "spent / people", "each = ans"),
    ]
    assert value(typed("set people to 5", "total + each", flags=["--attach", out])[-1]) == "5487"


def test_times_of_day_exported_as_values_open_as_the_same_times(tmp_path):
    out, times = tmp_path / "day.calc", "[5pm, noon, midnight, 11pm + 2 hours, 1am - 2 hours, 3pm + 0.5 s]"
    *_, before, _ = typed("a = 3pm", f"b = {times}", "set a to b", "a", f"/export {out}")
    (after,) = typed("a", flags=["--attach", out])
    assert (value(after), after["answer"]) == (value(before), before["answer"])


def test_exports_keep_numbers_as_numbers_and_text_as_text(tmp_path):
    (spend := tmp_path / "spend.csv").write_text("who,day,amount\n=1+1,2026-01-31,-3.50\n@cmd,2026-02-01,7\n")
    exports = [
        f"/export {tmp_path / name}" for name in ("sheet.csv", "sheet.xlsx", "t.csv", "t.xlsx", "x.doc")
    ]
    *_, unknown = typed(
        *TRIP, "gap = -5 + people", *exports[:2], "/sql FROM spend", *exports[2:], flags=["--attach", spend]
    )
    assert ".calc" in unknown["error"] and not (tmp_path / "x.doc").exists()

    def rows(name):
        if name.endswith("csv"):
            return list(csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        cells = list(openpyxl.load_workbook(tmp_path / name).active.iter_rows())
        assert not any(cell.data_type == "f" for row in cells for cell in row)
        return [[cell.value for cell in row] for row in cells]

    assert rows("sheet.csv")[3] == ["flights", "1690", "GBP", "£845 * people", "return"]
    assert rows("sheet.csv")[-1][:4] == ["gap", "-3", "", "'-5 + people"]
    assert rows("sheet.xlsx")[3] == ["flights", 1690, "GBP", "£845 * people", "return"]
    assert rows("t.csv")[1:] == [["'=1+1", "2026-01-31", "-3.5"], ["'@cmd", "2026-02-01", "7"]]
    assert [(row[0], row[1].day, row[2]) for row in rows("t.xlsx")[1:]] == [
        ("=1+1", 31, -3.5),
        ("@cmd", 1, 7),
    ]


def test_a_cut_table_is_whole_until_it_is_stored_and_then_refused(tmp_path):
    (long := tmp_path / "long.csv").write_text("name,n\n" + "".join(f"row{n}x,{n}\n" for n in range(300)))
    done = typed("/sql FROM long", "t = ans", "sum(t.n)", flags=["--attach", long])
    assert value(done[-1]) == "44850"
    assert b"row200x" not in b"".join(path.read_bytes() for path in data_folder().iterdir())
    assert all("not all at hand" in turn["error"] for turn in typed("sum(t.n)", "/plot", flags=["-c"]))


def editor(tmp_path, monkeypatch, *replacements):
    """Each time that it is opened, it makes the next replacement."""
    (script := tmp_path / "editor.py").write_text(
        "import pathlib, sys\n"
        "file, count = pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[0] + '.count')\n"
        "count.open('a').write('x')\n"
        f"change = {replacements!r}[len(count.read_text()) - 1]\n"
        "file.write_text(file.read_text('utf-8').replace(*change), 'utf-8')\n"
    )
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, str(script)]))


def test_a_mistake_in_an_edit_loses_neither_the_sheet_nor_the_edit(tmp_path, monkeypatch):
    editor(tmp_path, monkeypatch, ("Hotel: 14 * £90", "Inn: 7 * £9O"), ("£9O", "£90"))
    *_, failed, kept, _, total, gone = typed(*TRIP, "/edit", "total", "/edit", "total", "hotel")
    assert "Line 4" in failed["error"] and (value(kept), value(total)) == ("2950", "2320") and gone["error"]
    assert value(typed("set people to 1", "total", flags=["-c"])[-1]) == "1475"


def test_the_chat_previews_draws_and_edits_a_sheet(tmp_path, monkeypatch):
    editor(tmp_path, monkeypatch, ("people = 2", "people = 3"))
    with Terminal("--no-model", columns=60) as terminal:
        for line in [*TRIP, "/edit"]:
            terminal.ask(line)
        terminal.wait("3,795.00 GBP")
        terminal.wait_for_prompt()
        terminal.child.send("total with people = 4")
        terminal.wait("4,640.00 GBP")
        terminal.child.send("..6\r")
        terminal.wait("6,330.00")
        terminal.ask("/plot")
        terminal.wait(lambda: re.search("[⠁-⣿]{3}", terminal.text))


def test_the_sheet_shows_each_line_that_a_total_adds():
    shown = typed("Hotel: $300", "15% of $80", "total", "2 + 2", "/sheet")[-1]["answer"]
    assert [line.split(" = ")[0].strip() for line in shown.splitlines()] == ["Hotel", "15% of $80", "total"]


def test_no_function_crashes_on_an_empty_list():
    for name in {row.name for row in functions().values() if row.example}:
        for arguments in "xs", "xs, xs", "xs, 1", "1, xs, 1":
            with suppress(ToolError):
                assert sheet("n = 0", "xs = 1..n", f"{name}({arguments})").text


def test_a_solution_is_labelled_by_its_unknown():
    assert sheet("solve 4x + 2 = -10").quantities[0].label == "x"


def test_a_named_duration_keeps_the_form_of_the_time_before_it():
    assert "10:27" in sheet("roast = 3.3 hours", "14:30 - 45 min - roast").text


def test_a_total_names_a_labelled_line_that_was_refused_and_not_given_again():
    lines = "Flights: £200", "Hotel: 3 x £90 foo", "Food: £50 +", "Food: £50", "Off peak: £5", "total"
    assert typed(*lines)[-1]["answer"].splitlines() == [
        "total = 255.00 GBP (adds flights, food, off_peak)",
        "This leaves out Hotel, which was refused above.",
    ]
