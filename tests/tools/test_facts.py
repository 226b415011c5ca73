import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.program import run
from tool_agent import ToolError
from tool_agent.tools.facts import FactFiles, fact_tools

SHIPPED = json.loads((Path(__file__).parents[2] / "facts.json").read_bytes())
OWN = {
    "capital of Australia": "Canberra",
    "km in a mile": "1.609344",
    "wife's father": "Ravi",
    "Alice owes Bob": "20",
    "USD INR rate": "90",
    "vitamin A dose": "900 µg",
    "C++ release year": "1985",
    "Python 3.1 release year": "2009",
    "feel of -5": "cold",
    "Lucas birthday": "4 May",
    "wifi password": "hunter2",
    "address of Café Zoë": "1 High Street",
    "दिल": "heart",
    "flight from Oslo to Rome": "AZ 1",
}


def write(path, facts):
    path.write_text(json.dumps(facts), "utf-8")
    return path


@pytest.fixture
def own(tmp_path):
    return write(tmp_path / "own.json", OWN)


def look_up(topic, own=None, *extra):
    return fact_tools(FactFiles(own, extra))[0](topic)


def remember(own, topic, text, *extra):
    return fact_tools(FactFiles(own, extra))[1](topic, text)


def test_the_result_names_its_topic_and_source():
    result = look_up("light speed")
    assert result.value.startswith("299,792,458 m/s")
    assert result.text == f"speed of light: {result.value}\nSource: built-in facts"


def test_every_shipped_topic_finds_itself_in_any_case():
    facts = FactFiles(None)
    assert {topic: facts.look_up(topic.upper()).value for topic in SHIPPED} == SHIPPED


@pytest.mark.parametrize(
    ("topic", "unit"),
    [
        ("speed of light", "c"),
        ("Planck constant", "planck_constant"),
        ("reduced Planck constant", "hbar"),
        ("Boltzmann constant", "boltzmann_constant"),
        ("gas constant", "molar_gas_constant"),
        ("Faraday constant", "faraday_constant"),
        ("gravitational constant", "gravitational_constant"),
        ("Rydberg constant", "rydberg_constant"),
        ("Bohr radius", "bohr"),
        ("mass of an electron", "electron_mass"),
        ("mass of a proton", "proton_mass"),
        ("mass of a neutron", "neutron_mass"),
        ("vacuum permittivity", "vacuum_permittivity"),
        ("light year", "light_year"),
        ("parsec", "parsec"),
    ],
)
def test_shipped_constants_agree_with_pint(topic, unit):
    import pint

    figure = float(SHIPPED[topic].removeprefix("About ").split()[0].replace(",", ""))
    expected = pint.get_application_registry().Quantity(1, unit).to_base_units().magnitude
    assert figure == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("query", "topic"),
    [
        ("  The Speed  of LIGHT? ", "speed of light"),
        ("speed_of_light", "speed of light"),
        ("How fast does light travel?", "speed of light"),
        ("what's the velocity of light in a vacuum", "speed of light"),
        ("speed of light in meters per second", "speed of light"),
        ("water’s boiling point", "boiling point of water"),
        ("boiling point water", "boiling point of water"),
        ("At what temperature does water boil?", "boiling point of water"),
        ("boiling point of water in degrees Fahrenheit", "boiling point of water"),
        ("boiling point of water at sea level", "boiling point of water"),
        ("What year was Python released?", "python release year"),
        ("when was python released", "python release year"),
        ("python's year of release", "python release year"),
        ("python release date", "python release year"),
        ("who created Python", "creator of Python"),
        ("Planck's constant", "Planck constant"),
        ("electron mass", "mass of an electron"),
        ("how tall is Mt. Everest", "height of Mount Everest"),
        ("Australia's capital", "capital of Australia"),
        ("father of my wife", "wife's father"),
        ("the password for my WiFi", "wifi password"),
        ("cafe zoe address", "address of Café Zoë"),
        ("when is Lucas' birthday", "Lucas birthday"),
    ],
)
def test_a_rewording_matches(own, query, topic):
    assert look_up(query, own).text.startswith(f"{topic}: ")
    assert FactFiles(own).knows(query)


@pytest.mark.parametrize(
    ("query", "near"),
    [
        ("boiling point of ethanol", "boiling point of water"),
        ("boiling point", "boiling point of water"),
        ("boiling point of salt water", "boiling point of water"),
        ("boiling point of water at 3000 m", "boiling point of water"),
        ("speed of light in water", "speed of light"),
        ("speed of light in km/s", "speed of light"),
        ("speed of ligth", "speed of light"),
        ("python 2 release year", "python release year"),
        ("python 3.11 release year", "Python 3.1 release year"),
        ("capital of Austria", "capital of Australia"),
        ("mile in a km", "km in a mile"),
        ("miles in a km", "km in a mile"),
        ("father's wife", "wife's father"),
        ("wife of my father", "wife's father"),
        ("Bob owes Alice", "Alice owes Bob"),
        ("INR USD rate", "USD INR rate"),
        ("vitamin dose", "vitamin A dose"),
        ("C release year", "C++ release year"),
        ("feel of 5", "feel of -5"),
        ("Luca's birthday", "Lucas birthday"),
        ("flight from Rome to Oslo", "flight from Oslo to Rome"),
        ("flight to Oslo from Rome", "flight from Oslo to Rome"),
    ],
)
def test_a_near_miss_is_an_error_that_lists_nearby_topics(own, query, near):
    with pytest.raises(ToolError, match="No fact is stored") as error:
        look_up(query, own)
    assert f'"{near}"' in str(error.value).partition("Nearby")[2]
    assert not FactFiles(own).knows(query)


@pytest.mark.parametrize("query", ["", "the", "of", "?", "what is", "दल", "x" * 201])
def test_nothing_matches(own, query):
    with pytest.raises(ToolError):
        look_up(query, own)


@given(st.text(max_size=40))
def test_any_text_is_found_or_refused(query):
    with suppress(ToolError):
        assert look_up(query).value in SHIPPED.values()


def test_a_bare_line_that_looks_like_a_holiday_finds_a_fact(tmp_path):
    path = write(tmp_path / "own.json", {"bin day": "Tuesday"})
    assert run("--no-model", "--value", "--facts", path, "when is bin day").stdout == "Tuesday\n"


def test_later_files_go_on_top_however_they_word_it(tmp_path):
    own = write(tmp_path / "own.json", {"light speed": "own"})
    first, second = (write(tmp_path / f"{name}.json", {"Speed of Light": name}) for name in "ab")
    assert look_up("speed of light", own).value == "own"
    assert look_up("speed of light", own, first, second).text == "Speed of Light: b\nSource: b.json"
    assert not FactFiles(own).knows("speed of light in a vacuum")


def test_topics_that_differ_only_in_case_need_the_exact_one(tmp_path):
    path = write(tmp_path / "f.json", {"mW": "milliwatt", "MW": "megawatt"})
    assert look_up("MW", path).value == "megawatt"
    with pytest.raises(ToolError, match='fits "mW" and "MW"'):
        look_up("mw", path)


def test_an_edit_shows_at_once(own):
    facts = FactFiles(own)
    assert not facts.knows("door code")
    write(own, {"door code": "1234"})
    assert facts.look_up("door code").value == "1234"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_bare_numbers(tmp_path, encoding):
    path = tmp_path / "f.json"
    path.write_text('{"café price": 2.50,\r\n"year": 1991}', encoding)
    assert look_up("price of cafe", None, path).value == "2.50"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"a": "b",\n}', "not valid JSON at line"),
        (b'[{"a": "b"}]', "wrong shape"),
        (b'{"a": {"b": "c"}}', 'value of "a"'),
        (b'{"a": null}', 'value of "a"'),
        (b'{"a": "b", "a": "c"}', '"a" is there twice'),
        (b"\x89PNG\0\x81", "not text"),
        (None, "No such file"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ToolError, match=rf"bad\.json: .*{cause}"):
        FactFiles(None, [path]).check()


def test_remember_fact_is_sensitive_and_needs_an_own_file(own):
    tools = fact_tools(FactFiles(own))
    assert [(t.name, t.sensitive) for t in tools] == [("lookup_fact", False), ("remember_fact", True)]
    assert [t.name for t in fact_tools(FactFiles(None))] == ["lookup_fact"]


def test_remembering_makes_the_file(tmp_path):
    own = tmp_path / "new" / "facts.json"
    FactFiles(own).check()
    assert remember(own, "my  café", " Zoë's ").value == "Zoë's"
    assert own.read_text("utf-8") == '{\n  "my café": "Zoë\'s"\n}\n'


def test_remembering_replaces_another_wording_and_says_so(own):
    assert "It replaces wifi password: hunter2" in remember(own, "password of the wifi", "new").text
    assert look_up("wifi password", own).value == "new"
    assert len(json.loads(own.read_bytes())) == len(OWN)


def test_remembering_says_when_another_file_wins(own, tmp_path):
    team = write(tmp_path / "team.json", {"door code": "1"})
    assert "team.json has this topic too" in remember(own, "door code", "2", team).text


@pytest.mark.parametrize(("topic", "text"), [("a", " "), (" ", "b"), ("a", "b" * 10_001), ("a", "\ud800")])
def test_a_bad_fact_changes_nothing(own, topic, text):
    with pytest.raises(ToolError):
        remember(own, topic, text)
    assert json.loads(own.read_bytes()) == OWN


def test_a_broken_own_file_is_not_overwritten(own):
    own.write_text('{"a": ')
    with pytest.raises(ToolError, match=r"own\.json"):
        remember(own, "b", "c")
    assert own.read_text() == '{"a": '


def test_remembering_keeps_a_link(own, tmp_path):
    link = tmp_path / "link.json"
    link.symlink_to(own)
    remember(link, "door code", "1234")
    assert link.is_symlink() and look_up("door code", own).value == "1234"


def test_processes_that_write_at_once_lose_nothing(tmp_path):
    own = tmp_path / "facts.json"
    script = (
        "import sys, pathlib; from tool_agent.tools.facts import FactFiles, fact_tools\n"
        "remember = fact_tools(FactFiles(pathlib.Path(sys.argv[1])))[1]\n"
        "for n in range(25): remember(f'{sys.argv[2]} {n}', 'text')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, own, name]) for name in "xyz"]
    assert [writer.wait(60) for writer in writers] == [0, 0, 0]
    assert len(json.loads(own.read_bytes())) == 75


@pytest.mark.parametrize(
    ("query", "topic"),
    [
        ("boiling points of water", "boiling point of water"),
        ("plancks constant", "Planck constant"),
        ("what is the value of pi", "pi"),
        ("what year was python first released", "python release year"),
        ("my wifi passwords", "wifi password"),
        ("electrons mass", "electron mass"),  # the user's own, which overrides the built-in one
    ],
)
def test_plurals_and_padding(tmp_path, query, topic):
    own = write(tmp_path / "own.json", {"wifi password": "x", "electron mass": "tiny"})
    assert look_up(query, own).text.startswith(f"{topic}: ")
