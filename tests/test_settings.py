from pathlib import Path

import pytest

from tests.program import run, turns
from tool_agent.settings import SettingsError, config_folder, read_flags, read_settings


def read(*flags, config=None):
    if config is not None:
        config_folder().mkdir(parents=True, exist_ok=True)
        (config_folder() / "config.toml").write_bytes(config.encode() if isinstance(config, str) else config)
    return read_settings(read_flags(flags))


def test_flag_beats_environment_beats_file(monkeypatch):
    monkeypatch.setenv("TOOL_AGENT_MODEL", "environment")
    monkeypatch.setenv("TOOL_AGENT_MAX_STEPS", "4")
    monkeypatch.setenv("TOOL_AGENT_OFFLINE", "No")
    settings = read("--model", "flag", config='model = "file"\nmax_steps = 3\nmax_tokens = 9\noffline = true')
    assert (settings.model, settings.max_steps, settings.max_tokens, settings.offline) == (
        "flag",
        4,
        9,
        False,
    )


@pytest.mark.parametrize(
    "config",
    [
        'max_steps = 3\ntemperature_unit = "fahrenheit"\nallow = ["x"]\nquiet = true',
        '\ufeffmax_steps = 3\r\ntemperature_unit = "fahrenheit"\r\nallow = ["x"]\r\nquiet = true\r\n',
        'Max-Steps = "3"\nTEMPERATURE_UNIT = "F"\nallow = "x"\nquiet = "yes"',
    ],
)
def test_a_config_as_people_save_it(config):
    settings = read(config=config)
    assert (settings.max_steps, settings.temperature_unit) == (3, "fahrenheit")
    assert (settings.allow, settings.quiet) == (("x",), True)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("modle = 'x'", "Did you mean model?"),
        ("model = 'a'\nModel = 'b'", "sets model twice"),
        ("model = claude", "not valid TOML"),
        ("model = 5", "text in quotes"),
        ("max_steps = 0", "whole number"),
        ("max_steps = true", "whole number"),
        ("timeout = 0", "number of seconds"),
        ("timeout = inf", "number of seconds"),
        ("quiet = 'maybe'", "true or false"),
        ("temperature_unit = 'kelvin'", "celsius or fahrenheit"),
        ("base_url = 'localhost:8080'", "http://"),
        (b"\xef\xbb\xbfmodel = 'caf\xe9'", "not text"),
        ("calendar_owner = 'Ann'", "an email address"),
    ],
)
def test_a_bad_config_names_the_file_and_the_cause(config, cause):
    with pytest.raises(SettingsError) as raised:
        read(config=config)
    assert cause in str(raised.value) and "config.toml" in str(raised.value)


def test_only_a_flag_reaches_the_current_folder(monkeypatch, home):
    monkeypatch.setenv("TOOL_AGENT_CALENDAR", "webcal://example.com/a:b")
    settings = read("--facts", "a.json", "--facts", "~/b.json", config="tools = ['mine.py']")
    assert settings.facts == (Path("a.json"), home / "b.json")
    assert settings.tools == (config_folder() / "mine.py",)
    assert settings.calendar == ("webcal://example.com/a:b",)


@pytest.mark.parametrize(
    "flags",
    [
        ["--nope"],
        ["--max-steps", "many"],
        ["--facts", "missing.json"],
        ["--calendar", "missing.ics"],
        ["--tools", "missing.py"],
        ["--mcp-config", "missing.json"],
        ["--trace-file", "missing/trace"],
        ["--disable", "missing"],
    ],
)
def test_bad_flags_and_files_end_with_2(flags):
    done = run(*flags, "/calc 1+1")
    assert (done.returncode, done.stdout) == (2, "")
    assert flags[0] in done.stderr or flags[1] in done.stderr


def test_a_built_in_tool_can_be_switched_off():
    (listed,) = turns("/tools", flags=["--disable", "search_wikipedia"])
    assert "calculator" in listed["answer"] and "search_wikipedia" not in listed["answer"]
