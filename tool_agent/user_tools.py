"""Loads the user's own tools, from files and from installed packages."""

import copy
import inspect
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from tool_agent.core.definitions import MAX_NAME_LENGTH, schema_fault
from tool_agent.core.tool import Tool
from tool_agent.errors import ToolError

ENTRY_POINT_GROUP = "tool_agent.tools"

_module_numbers = count(1)
_loaded: list[str] = []


def load_user_tools(files: Sequence[Path], folder: Path, taken: Collection[str]) -> list[Tool]:
    """The tools of the files, the folder's files and installed packages. A fault raises ToolError."""
    found: dict[str, tuple[str, Tool]] = {}
    for origin, source in (*_files(files, folder), *_packages()):
        _loaded.append(origin)
        for tool in _tools_in(source, origin):
            place = _place(tool, origin)
            if fault := _fault(tool):
                raise ToolError(f"{place}: {tool.name} cannot be a tool: {fault}.")
            if tool.name in taken:
                raise ToolError(
                    f"{place}: {tool.name} is the name of a built-in tool. "
                    f"Rename it, or pass --disable {tool.name}."
                )
            first_place, first = found.setdefault(tool.name, (place, tool))
            if first is not tool:
                raise ToolError(f"{place}: there is already a tool named {tool.name}, in {first_place}.")
    return [_on_own_loop(tool) for _, tool in found.values()]


def may_have_user_tools(files: Sequence[Path], folder: Path) -> bool:
    return bool(files) or folder.is_dir() or _group_is_mentioned()


def has_loaded_any() -> bool:
    return bool(_loaded)


def _files(files: Sequence[Path], folder: Path) -> Iterator[tuple[str, ModuleType]]:
    in_folder = sorted(path for path in folder.glob("*.py") if not path.name.startswith(("_", ".")))
    for path in {os.path.realpath(path): path for path in (*files, *in_folder)}.values():
        yield str(path), _run(path)


def _run(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise ToolError(f"Cannot read the tools file {path}: {error.strerror}.") from None
    # The module is not named after the file, so that a user's calendar.py cannot replace Python's.
    module = ModuleType(f"_user_tools_{next(_module_numbers)}")
    module.__file__ = filename = str(path.absolute())
    sys.modules[module.__name__] = module  # where dataclasses and pydantic look up annotations
    try:
        exec(compile(source, filename, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        line = _failing_line(error, filename)
        raise ToolError(f"{path}{f', line {line}' if line else ''}: {_cause(error)}.") from None
    return module


def _failing_line(error: BaseException, filename: str) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == filename:
        return error.lineno
    import traceback

    frames = reversed(traceback.extract_tb(error.__traceback__))
    return next((frame.lineno for frame in frames if frame.filename == filename), None)


def _cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it called sys.exit({error.code!r}) while loading"
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {' '.join(str(message).split())}".rstrip(".: ")


def _packages() -> Iterator[tuple[str, object]]:
    if not _group_is_mentioned():
        return
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        origin = f"Entry point {entry.name} = {entry.value}"
        try:
            source = entry.load()
        except (Exception, SystemExit) as error:
            raise ToolError(f"{origin}: {_cause(error)}. Mend or uninstall its package.") from None
        yield origin, source


def _group_is_mentioned() -> bool:
    """Whether any installed package names our entry point group.

    This is far quicker than importing importlib.metadata, which nearly every start can then skip.
    """
    for folder in sys.path:
        with suppress(OSError):
            for package in [
                entry.path for entry in os.scandir(folder or ".") if entry.name.endswith("-info")
            ]:
                with suppress(OSError), open(f"{package}/entry_points.txt", "rb", 0) as file:  # noqa: PTH123
                    if ENTRY_POINT_GROUP.encode() in file.read():
                        return True
    return False


def _tools_in(source: object, origin: str) -> list[Tool]:
    """The tools in a module or a list, or one tool. Built-in tools that a module imports are left out."""
    members: Iterable[object] = source if isinstance(source, list | tuple) else [source]
    if isinstance(source, ModuleType):
        members = vars(source).values()
    tools = [
        member
        for member in members
        if isinstance(member, Tool) and not str(member.function.__module__).startswith("tool_agent.")
    ]
    if not tools:
        raise ToolError(f"{origin} has no tools. Put @tool, from tool_agent, above a function.")
    return tools


def _place(tool: Tool, origin: str) -> str:
    code = getattr(inspect.unwrap(tool.function), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else origin


def _fault(tool: Tool) -> str | None:
    from pydantic import PydanticInvalidForJsonSchema, PydanticSchemaGenerationError

    if not re.fullmatch(rf"[a-zA-Z0-9_-]{{1,{MAX_NAME_LENGTH}}}", tool.name):
        return f"a name has at most {MAX_NAME_LENGTH} ASCII letters, digits and underscores"
    if inspect.isgeneratorfunction(tool.function) or inspect.isasyncgenfunction(tool.function):
        return "it must return its result, not yield it"
    if not (isinstance(tool.timeout, int | float) and tool.timeout > 0):
        return "its timeout must be a number of seconds above 0"
    try:
        schema = tool.schema
    except (PydanticInvalidForJsonSchema, PydanticSchemaGenerationError) as error:
        return f"a parameter's type has no JSON schema ({error.message.split('. ')[0]})"
    except TypeError as error:
        return str(error).partition("\n")[0].rstrip(".")
    except Exception as error:  # Evaluating annotations runs the user's code, which may raise anything.
        return _cause(error)
    if not tool.description:
        return "it has no docstring, which is what tells the model when to use it"
    return schema_fault(schema)


def _on_own_loop(tool: Tool) -> Tool:
    """Run an async tool on another event loop, so that one which blocks cannot stop timeouts or Ctrl-C."""
    if not inspect.iscoroutinefunction(tool.function):
        return tool

    @wraps(tool.function)
    async def run(**arguments: Any) -> Any:
        from tool_agent.core.threads import on_second_loop

        return await on_second_loop(tool.function(**arguments))

    moved = copy.copy(tool)
    moved.function = run
    return moved
