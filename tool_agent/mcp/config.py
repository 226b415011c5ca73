"""Reads the `mcpServers` JSON that MCP hosts share."""

import json
import os
import re
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from tool_agent.core.addresses import is_http_url, is_loopback
from tool_agent.core.decoding import decode
from tool_agent.core.tool import Json
from tool_agent.errors import ToolError

STARTUP_TIMEOUT = 15.0
TOOL_TIMEOUT = 60.0
MAX_TIMEOUT = 86_400
# A shorter value is not hidden, since it is a setting such as "debug" or a word such as "Bearer".
MIN_SECRET_LENGTH = 7

_TRANSPORTS = ("stdio", "http", "streamable-http", "streamablehttp")


@dataclass(frozen=True)
class Server:
    """One MCP server: a command to start, or a URL. If it has a `problem`, it is reported and not tried."""

    name: str
    command: str = ""
    args: tuple[str, ...] = field(default=(), repr=False)
    env: dict[str, str] = field(default_factory=dict, repr=False)
    cwd: Path | None = None
    url: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    startup_timeout: float = STARTUP_TIMEOUT
    tool_timeout: float = TOOL_TIMEOUT
    secrets: frozenset[str] = field(default=frozenset(), repr=False)
    problem: str = ""

    @property
    def is_remote(self) -> bool:
        return bool(self.url) and not is_loopback(self.url)

    @property
    def credentials(self) -> list[str]:
        """The values to keep out of the store.

        `secrets` has more, but hiding those would spoil saved text.
        """
        named = self.env | self.headers
        values = (value for name, value in named.items() if re.search("(?i)key|token|secret|pass|auth", name))
        return [self.url, *(value.rpartition(" ")[2] for value in values)]

    def hide(self, text: str) -> str:
        """The text without anything from this server's settings that may be a credential."""
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, "[secret]")
        return text


def require_mcp() -> None:
    """Raise ToolError if the `mcp` package is not installed."""
    if find_spec("mcp") is None:
        raise ToolError("MCP needs the mcp extra. In the tool-agent checkout, run: pip install '.[mcp]'")


def read_servers(path: Path, *, offline: bool = False) -> list[Server]:
    """The servers that are not disabled. A malformed file raises ToolError."""
    try:
        document = json.loads(decode(path.read_bytes()))
    except OSError as error:
        raise ToolError(f"Cannot read the MCP config {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise ToolError(f"{path} is not valid JSON: {error}.") from None
    entries = document.get("mcpServers") if isinstance(document, dict) else None
    if not isinstance(entries, dict):
        raise ToolError(f'{path} must look like {{"mcpServers": {{"NAME": {{"command": "PROGRAM"}}}}}}.')
    servers = []
    for name, entry in entries.items():
        try:
            _require(isinstance(entry, dict), "its entry must be an object")
            if entry.get("disabled") is not True:
                servers.append(_ServerEntry(entry).server(name, path.absolute().parent))
        except ValueError as error:
            raise ToolError(f"{path}, server {name!r}: {error}.") from None
    if servers:
        try:
            require_mcp()
        except ToolError as error:
            raise ToolError(f"Cannot use {path}. {error}") from None
    return [replace(s, problem="--offline is set") if offline and s.is_remote else s for s in servers]


class _ServerEntry:
    """One server's settings, with ${VARIABLES} filled in. Its errors never quote a value."""

    def __init__(self, entry: Json) -> None:
        self._entry = {key: value for key, value in entry.items() if value is not None}
        self._filled: list[str] = []
        self._unset: list[str] = []

    def server(self, name: str, folder: Path) -> Server:
        _require(("command" in self._entry) != ("url" in self._entry), 'it needs either "command" or "url"')
        command, url, cwd, kind = (self._text(key) for key in ("command", "url", "cwd", "type"))
        args, env, headers = self._list("args"), self._table("env"), self._table("headers")
        if self._unset:
            return Server(name, problem=f"the environment variable {self._unset[0]} is not set")
        if kind and kind.lower() not in _TRANSPORTS:
            return Server(name, problem=f"its type is {kind!r}, and only stdio and streamable HTTP work")
        if "url" in self._entry:
            _require(is_http_url(url), '"url" must be an http:// or https:// address')
        else:
            _require(bool(command.strip()), '"command" is empty')
        printable = all(text.isascii() and text.isprintable() for pair in headers.items() for text in pair)
        _require(printable, '"headers" must be printable ASCII')
        return Server(
            name,
            command=os.path.expanduser(command),  # noqa: PTH111 (Path's own would drop a leading ./)
            args=args,
            env=env,
            # Never the current folder, from which `python -m` or `npx` would load whatever happens to be
            # there.
            cwd=folder / os.path.expanduser(cwd),  # noqa: PTH111
            url=url,
            headers={key: value.strip() for key, value in headers.items()},
            startup_timeout=self._seconds("startup_timeout_sec", STARTUP_TIMEOUT),
            tool_timeout=self._seconds("tool_timeout_sec", TOOL_TIMEOUT),
            secrets=_secrets(url, [*env.values(), *self._filled], list(headers.values())),
        )

    def _text(self, key: str) -> str:
        value = self._entry.get(key, "")
        _require(isinstance(value, str), f'"{key}" must be a string')
        return self._fill(value)

    def _list(self, key: str) -> tuple[str, ...]:
        values = self._entry.get(key, [])
        _require(
            isinstance(values, list) and all(map(_is_plain, values)), f'"{key}" must be a list of strings'
        )
        return tuple(map(self._fill, values))

    def _table(self, key: str) -> dict[str, str]:
        table = self._entry.get(key, {})
        fits = isinstance(table, dict) and all(map(_is_plain, table.values()))
        _require(fits, f'"{key}" must be an object of strings')
        return {name: self._fill(value) for name, value in table.items()}

    def _seconds(self, key: str, default: float) -> float:
        value = self._entry.get(key, default)
        fits = type(value) in (int, float) and 0 < value <= MAX_TIMEOUT
        _require(fits, f'"{key}" must be a number above 0 and at most {MAX_TIMEOUT}')
        return float(value)

    def _fill(self, value: Any) -> str:
        text = value if isinstance(value, str) else json.dumps(value)
        return re.sub(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}", self._variable, text)

    def _variable(self, match: re.Match[str]) -> str:
        name, default = match.groups()
        if value := os.environ.get(name):
            self._filled.append(value)
        elif value is None and default is None:
            self._unset.append(name)
        return value or default or ""


def _secrets(url: str, values: list[str], headers: list[str]) -> frozenset[str]:
    """Whole values, and the pieces of an address or header that a server might quote alone."""
    parts = urlsplit(url)
    private = " ".join([parts.username or "", parts.password or "", parts.path, parts.query, *headers])
    pieces = [*private.split(), *re.split(r"[\s/&=;]", private)]
    candidates = [url, *values, *pieces, *map(unquote, pieces)]
    return frozenset(text for text in candidates if len(text) >= MIN_SECRET_LENGTH)


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)
