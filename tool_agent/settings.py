"""The settings, each declared once and read from flags, the environment and config.toml, in that order."""

import argparse
import os
import re
from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NoReturn

import platformdirs

from tool_agent.core import defaults
from tool_agent.core.addresses import is_http_url
from tool_agent.core.decoding import decode, is_encoding
from tool_agent.core.providers import ANTHROPIC, PROVIDERS

APP = "tool-agent"
_SWITCH_WORDS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)
_CHOICES = {"PROVIDER": PROVIDERS, "ORDER": ("dmy", "mdy", "ymd"), "MARK": ("point", "comma")}


class SettingsError(Exception):
    """Bad flags, configuration or files named by them."""


def _setting(default: Any, kind: str, help: str) -> Any:
    """Declare a setting. A tuple as the default makes the flag repeatable.

    `kind` is the placeholder in --help, such as FILE, and also decides how the value is parsed.
    """
    return field(default=default, metadata={"kind": kind, "help": help})


def _switch(help: str) -> Any:
    return _setting(False, "", help)


@dataclass(eq=False, repr=False)
class Settings:
    """Every setting. It has no repr, since that would show the weather key."""

    model: str = _setting(defaults.MODEL, "NAME", "the model to ask")
    provider: str = _setting(ANTHROPIC, "PROVIDER", "anthropic, bedrock, vertex or foundry")
    base_url: str | None = _setting(None, "URL", "another Messages API server; it needs no key")
    system: str = _setting("", "TEXT", "extra instructions, such as a persona")
    max_steps: int = _setting(defaults.MAX_STEPS, "N", "model requests a turn")
    max_tokens: int = _setting(defaults.MAX_TOKENS, "N", "tokens a reply")
    timeout: float | None = _setting(None, "SECONDS", "how long the model's server may stay silent")
    compact_at: int = _setting(defaults.COMPACT_AT, "N", "summarise the history past this many tokens")
    verify: bool = _switch("work out each calculated answer a second time, and compare the two")
    no_check: bool = _switch("do not check the figures in answers")
    no_model: bool = _switch("direct mode: tools only")
    offline: bool = _switch("tools make no network request")
    json: bool = _switch("print one JSON object a turn")
    value: bool = _switch("print only each answer's value, on one line")
    quiet: bool = _switch("print no calls or notices, only errors")
    trace_file: Path | None = _setting(None, "FILE", "append each turn to this file as a line of JSON")
    no_save: bool = _switch("write no conversation, input history or cache")
    attach: tuple[Path, ...] = _setting(
        (), "FILE", "a table, a bank statement, a PDF or a text file to ask about"
    )
    date_order: str = _setting("", "ORDER", "dmy, mdy or ymd, for a table that leaves it in doubt")
    decimal_mark: str = _setting("", "MARK", "point or comma, for a table that leaves it in doubt")
    encoding: str = _setting(
        "", "ENCODING", "that of an attached file, such as cp1253 (default: found from it)"
    )
    header_row: int | None = _setting(None, "LINE", "the line of an attached table's header, or 0 for none")
    facts: tuple[Path, ...] = _setting((), "FILE", "more facts, as JSON")
    calendar: tuple[str, ...] = _setting((), "FILE_OR_URL", "an .ics file or subscription")
    calendar_owner: tuple[str, ...] = _setting((), "EMAIL", "your address, to leave out what you declined")
    tools: tuple[Path, ...] = _setting((), "FILE", "a Python file of your own tools")
    mcp_config: Path | None = _setting(None, "FILE", "MCP servers to use, as mcpServers JSON")
    allow: tuple[str, ...] = _setting(
        (), "TOOL", "let a sensitive tool, or a piped command such as /export, run; * matches any tool"
    )
    disable: tuple[str, ...] = _setting((), "TOOL", "switch off a built-in tool")
    serve_private: bool = _switch("with --serve-mcp, also offer your calendar and own facts")
    region: str = _setting("", "CODE", "your country, as GB, US-CA or none (default: that of your time zone)")
    home: str | None = _setting(None, "PLACE", "where the weather is for when no place is given")
    temperature_unit: Literal["celsius", "fahrenheit"] = _setting("celsius", "UNIT", "celsius or fahrenheit")
    weather_key: str | None = _setting(None, "KEY", "an Open-Meteo subscriber's key")
    contact: str = _setting("", "TEXT", "your address for the User-Agent, which Wikipedia asks for")
    weather_url: str | None = _setting(None, "URL", "another Open-Meteo forecast server")
    geocoding_url: str | None = _setting(None, "URL", "another Open-Meteo geocoding server")
    rates_url: str | None = _setting(None, "URL", "another Frankfurter server")
    wikipedia_url: str | None = _setting(None, "URL", "another Wikipedia")


def config_folder() -> Path:
    return platformdirs.user_config_path(APP, appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path(APP, appauthor=False)


def tools_folder() -> Path:
    return config_folder() / "tools"


def cache_folder() -> Path:
    return platformdirs.user_cache_path(APP, appauthor=False)


class _FlagParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingsError(f"{message[0].upper()}{message[1:]}. See {APP} --help.")


class _PrintCompletion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, flags: object, shell: Any, *_: object) -> NoReturn:
        import shtab

        for action in parser._actions:
            if str(action.metavar).startswith("FILE"):
                vars(action)["complete"] = shtab.FILE
        print(shtab.complete(parser, shell))
        parser.exit()


def read_flags(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _FlagParser(
        prog=APP,
        usage=f"{APP} [FLAGS] [QUESTION]",
        description="Ask questions with exact answers. With no question it chats, or answers piped lines.",
        epilog=f"Settings also come from TOOL_AGENT_ variables and {config_folder() / 'config.toml'}.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "question", nargs="*", metavar="QUESTION", help='a question, or a command such as "/help"'
    )
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "-c", "--continue", dest="latest", action="store_true", help="take up the last conversation"
    )
    start.add_argument("--resume", metavar="ID", help="take up a conversation from /history")
    start.add_argument(
        "--each", action="store_true", help="answer each piped line on its own, in place of {} in QUESTION"
    )
    start.add_argument("--serve-mcp", action="store_true", help="offer the built-in tools over MCP on stdio")
    parser.add_argument(
        "--completion",
        choices=("bash", "zsh", "fish"),
        action=_PrintCompletion,
        help="print the script that completes these flags in a shell",
    )
    for setting in fields(Settings):
        kind, help = setting.metadata["kind"], setting.metadata["help"]
        if not kind:
            parser.add_argument(_flag(setting), action="store_true", default=None, help=help)
        elif setting.default == ():
            parser.add_argument(_flag(setting), action="append", metavar=kind, help=f"{help} (repeatable)")
        else:
            default = f" (default {setting.default})" if setting.default else ""
            parser.add_argument(_flag(setting), metavar=kind, help=help + default)
    # A leading space keeps argparse from taking -5+3 for a flag.
    return parser.parse_intermixed_args([re.sub(r"^(?=-[\d.(])", " ", word) for word in arguments])


def read_settings(flags: argparse.Namespace) -> Settings:
    """Combine the three sources. A relative path in a flag starts from the current folder.

    A relative path in the environment or config.toml starts from the config folder.
    """
    folder = config_folder()
    config = _read_config(folder / "config.toml")
    values = {}
    for setting in fields(Settings):
        name, variable = setting.name, f"TOOL_AGENT_{setting.name.upper()}"
        if getattr(flags, name) is not None:
            values[name] = _read(setting, getattr(flags, name), _flag(setting), Path())
        elif text := os.environ.get(variable):
            values[name] = _read(setting, _split(setting, text), variable, folder)
        elif name in config:
            values[name] = _read(setting, config[name], f"{name} in {folder / 'config.toml'}", folder)
    takes_variable = "base_url" not in values and values.get("provider", ANTHROPIC) == ANTHROPIC
    if takes_variable and (url := os.environ.get("ANTHROPIC_BASE_URL")) and not is_http_url(url):
        raise SettingsError("ANTHROPIC_BASE_URL must be an http:// or https:// address.")
    if values.get("json") and values.get("value"):
        if flags.json == flags.value:
            raise SettingsError("Choose either --json or --value.")
        del values["value" if flags.json else "json"]
    return Settings(**values)


def read_flag(name: str, text: str) -> Any:
    """One setting's value, as its flag would give it."""
    setting = next(each for each in fields(Settings) if each.name == name)
    return _read(setting, text, _flag(setting), Path())


def _flag(setting: Field[Any]) -> str:
    return "--" + setting.name.replace("_", "-")


def _read_config(path: Path) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}
    import tomllib
    from difflib import get_close_matches

    try:
        table = tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from None
    names = [setting.name for setting in fields(Settings)]
    config = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        if name not in names:
            hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, 1))
            raise SettingsError(f"{path} has an unknown setting, {key}.{hint}")
        if name in config:
            raise SettingsError(f"{path} sets {name} twice.")
        config[name] = value
    return config


def _split(setting: Field[Any], text: str) -> str | Sequence[str]:
    if setting.default != ():
        return text
    if setting.metadata["kind"] in ("TOOL", "EMAIL"):
        return text.replace(",", " ").split()
    return text.split() if "://" in text else [part for part in text.split(os.pathsep) if part]


def _read(setting: Field[Any], value: Any, origin: str, folder: Path) -> Any:
    try:
        if setting.default != ():
            return _read_one(setting.metadata["kind"], value, folder)
        items = value if isinstance(value, list) else [value]
        return tuple(_read_one(setting.metadata["kind"], item, folder) for item in items)
    except ValueError as error:
        # The value itself is left out: it may be a key or a calendar's secret address.
        raise SettingsError(f"{origin} must be {error}.") from None


def _read_one(kind: str, value: Any, folder: Path) -> Any:
    word = str(value).strip().lower()
    if not kind:
        _require(word in _SWITCH_WORDS, "true or false")
        return _SWITCH_WORDS[word]
    if kind in ("N", "LINE"):
        digits, least = word.replace("_", ""), int(kind == "N")
        is_number = digits.isdecimal() and len(digits) < 10
        _require(is_number and int(digits) >= least, f"a whole number, {least} or more")
        return int(digits)
    if kind == "SECONDS":
        is_number = bool(re.fullmatch(r"\d{1,7}(\.\d*)?|\.\d+", word))
        _require(is_number and float(word) > 0, "a number of seconds, more than 0")
        return float(word)
    _require(isinstance(value, str) and "\0" not in value, "text in quotes")
    _require(bool(word) or kind == "TEXT", "more than an empty text")
    if kind == "UNIT":
        _require(word in ("c", "celsius", "f", "fahrenheit"), "celsius or fahrenheit")
        return "celsius" if word[0] == "c" else "fahrenheit"
    if choices := _CHOICES.get(kind):
        _require(word in choices, f"{', '.join(choices[:-1])} or {choices[-1]}")
        return word
    _require(kind != "ENCODING" or is_encoding(word), "the name of an encoding, such as utf-8 or cp1250")
    _require(kind != "EMAIL" or "@" in word.strip("@"), "an email address")
    if kind == "URL":
        _require(is_http_url(value.strip()), "an http:// or https:// address")
    if kind.startswith("FILE") and "://" not in value:
        path = folder / os.path.expanduser(value)  # noqa: PTH111 (Path's own raises for an unknown user)
        return path if kind == "FILE" else str(path)
    _require(kind != "FILE", "a file, not an address")
    return value.strip()


def _require(condition: bool, wanted: str) -> None:
    if not condition:
        raise ValueError(wanted)
