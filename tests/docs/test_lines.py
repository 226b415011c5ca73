"""The examples that are lines to type. docs/contributing.md has the forms that are found here."""

import re

import pytest

from tests.docs.conftest import FILES
from tests.docs.manual import PAGES, PROSE, blocks, given, in_prose, quoting, rows, tables
from tests.docs.reader import assert_gives, refusal, result, type_in

pytestmark = pytest.mark.usefixtures("friday")

SPANS = r"`[^`]+`(?:(?:, +|,? +(?:and|or) +)`[^`]+`)*"
SETUP = r"\b(?:[Aa]fter|[Ww]ith) +((?:`[^`]+`(?:, +`[^`]+`)* +and +)?`[^`]+`), +"
CLAIM = rf"(?:{SETUP})?({SPANS}) +(?:gives? +`([^`]+)`|(?:is|are) +refused)"


def claims():
    """The earlier lines, the line and its result, which is empty for a refusal."""
    for page in PROSE.values():
        before, end = [], 0
        for setup, lines, shown in page.matches(CLAIM):
            if setup or re.search(r"\. |[|\n]", page[end : lines.start]):  # A setup lasts for its sentence.
                before = setup.spans
            end = (shown or lines).end
            yield from ((before, line, shown) for line in lines.spans)
    for headings, its_rows in tables():
        if {"Line", "Gives"} <= set(headings):
            for row in (dict(zip(headings, row, strict=True)) for row in its_rows):
                (line,), (shown,) = (
                    row["Line"].spans,
                    [""] if row["Gives"] == "An error" else row["Gives"].spans,
                )
                yield row["After"].spans if "After" in row else [], line, shown


@given(["before", "line", "shown"], claims())
def test_a_line_gives_what_the_manual_says(before, line, shown):
    if shown:
        assert_gives([*before, line], shown)
    else:
        assert not re.search("has no value|not understood", refusal(*before, line))


@given(
    ["refused", "instead"],
    [*rows("Line", "Type instead"), *rows("Line", "Type instead, for example")],
)
def test_a_refused_line_and_what_to_type_instead(refused, instead):
    flags = ["--region DE"] if "decimal mark is a comma" in refused else []
    for line in refused.spans:
        error = refusal(*flags, line)
        if "readings that the error shows" in instead:
            readings = re.findall(r"(?m)^  (.*?) [=≈] ", error)
            assert len({result(each).text.splitlines()[0].split(" = ")[-1] for each in readings}) > 1, error
    assert all(result(*flags, line).value for line in instead.spans)


@given(
    ["lines"],
    [
        *in_prose(rf"can also write ({SPANS})"),
        *in_prose(rf"the way you would say it: ({SPANS})"),
    ],
)
def test_a_line_that_you_can_write_is_read(lines):
    assert all(result(line).value for line in lines.spans)


@given(["block"], blocks("chat"))
def test_the_tutorial(folder, block):
    so_far = "".join(each for each in blocks("chat", block.page) if each.start <= block.start)
    steps = re.findall(r"(?m)^you> (.*)\n((?:(?!you> ).*\n)*)", so_far)
    assert [f"{turn.answer}\n" for turn in type_in(*(line for line, _ in steps))] == [x for _, x in steps]


@given(
    ["sheet", "shown"], PAGES["language.md"].matches(r"(?s)```text\n(.*?)```\s+The last line gives `(.*?)`")
)
def test_the_worksheet(sheet, shown):
    assert result(sheet).text.splitlines()[2].endswith(f" {shown}")


@given(
    ["spelling", "unit"],
    [
        pair
        for (words,) in (
            *in_prose(r"mean the everyday unit, so (.*?) \|"),
            *in_prose(r"steps of 1024\. (`mb.*?) \|"),
        )
        for pair in words.matches(r"`(\w+)` is (.+?)(?=,| and|$)")
    ],
)
def test_a_spelling_means_its_unit(spelling, unit):
    assert result(f"2 {spelling}").text.splitlines()[0] == f"2 {unit.replace(' a ', ' per ')}"


@quoting("language.md", "| Letter case | {symbols} mean just what you typed.")
def test_letter_case_tells_symbols_apart(symbols):
    assert len({result(f"2 {symbol}").text.splitlines()[0] for symbol in symbols.spans}) == len(symbols.spans)


@quoting("language.md", "| Data | `{small}` goes in steps of {ten}, and `{large}` in steps of {two}. ")
def test_the_steps_of_data(small, ten, large, two):
    assert [result(f"1 {unit} in bytes").value for unit in (small, large)] == [
        str(int(n) ** 2) for n in (ten, two)
    ]


@quoting(
    "language.md", "| Calories | `{small}` is {few} J. {large} are {many} J. `{unclear}` is the small one"
)
def test_calories(small, few, large, many, unclear):
    sizes = {small: few, unclear: few} | dict.fromkeys(large.spans, many)
    assert {unit: result(f"1 {unit} in J").value for unit in sizes} == sizes
    assert "food" in refusal(f"1 {unclear} in kJ")


@quoting("language.md", "`$` is USD, {others}. The calculator refuses … such as {shared}.")
def test_the_signs_and_names_of_currencies(others, shared):
    pairs = re.findall(r"`?([^\s`]+)`? (?:is|are) ([A-Z]{3})", others)
    for name, code in pairs:
        assert result(f"5 {name}" if name.islower() else f"{name}5").text.startswith(f"5 {code}")
    assert len(pairs) == len(re.findall("[A-Z]{3}", others)) and "could be" in refusal(f"5 {shared}")


@given(["places"], rows("You write"))
def test_a_place_has_a_time(places):
    assert all(result(f"/time {place}").value.startswith("2027-01-0") for place in places.spans)


@quoting("language.md", "`{east}` | The one that you name. Plus means east, except in names such as `{west}`")
def test_the_sign_of_an_offset(east, west):
    assert result(f"/time {east}").value.endswith(f"+0{east[-1]}:00")
    assert result(f"/time {west}").value.endswith(f"-0{west[-1]}:00")


@quoting(
    "language.md",
    "so `{zone}` in {month} is UTC{offset}, and a note says so. … `{unclear}` is always refused, "
    "and in summer time so are {standard} |",
)
def test_the_abbreviations_of_zones(zone, month, offset, unclear, standard):
    found = result(f"/time 1 {month} noon {zone}").text
    assert f"(UTC{offset})" in found and "Strictly" in found
    assert "ambiguous" in refusal(f"/time {unclear}")
    for name in standard.spans:  # Summer is January or July, by the hemisphere.
        turns = type_in(f"/time 15 January noon {name}", f"/time 15 July noon {name}")
        assert sorted(bool(turn.error) for turn in turns) == [False, True]


@quoting("language.md", "must write `{day_first}` or `{month_first}`.")
def test_a_tool_call_gives_the_order_of_a_date(day_first, month_first):
    def call(words):
        return "--region GB", f'/call calculator {{"expression": "{words}"}}'

    digits = day_first.split()[0]
    first, second, year = digits.split("/")
    assert result(*call(day_first)).value == f"{year}-{second}-{first}"
    assert result(*call(month_first)).value == f"{year}-{first}-{second}"
    assert refusal(*call(digits))


@quoting("language.md", "or more. {line} is `{value}`.")
def test_the_value_of_a_percentage(line, value):
    assert result(line).value == value


@quoting("CHANGELOG.md", "A list such as `{line}` is one value, and its `value` is a JSON list")
def test_the_value_of_a_list(line):
    assert result(line).value == line.strip("[]").split(", ")


@quoting("CHANGELOG.md", "the `value` of `{line}` is in {unit} |")
def test_the_value_of_a_span(line, unit):
    found = result(line)
    assert found.text.endswith(f"= {found.value} {unit}")


@quoting("sheets.md", "so `{total}` adds a column. … `{heading}` is `{column}`.")
def test_the_columns_of_a_query(folder, total, heading, column):
    amounts = [float(line.split(",")[-1]) for line in FILES["spend.csv"].splitlines()[1:]]
    assert float(result("/attach spend.csv", "/sql FROM spend", total).value) == sum(amounts)
    grouped = f"/sql SELECT kind, {heading} FROM spend GROUP BY kind ORDER BY 2 DESC"
    assert list(map(float, result("/attach spend.csv", grouped, column).value)) == amounts


@quoting("sheets.md", "and {line} is {number} with the unit `{unit}`.")
def test_an_exported_percentage(folder, line, number, unit):
    type_in(f"share = {line}", "/export sheet.csv")
    assert f"share,{number},{unit}," in (folder / "sheet.csv").read_text("utf-8")
