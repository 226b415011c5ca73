"""Reading and writing one facts file."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tool_agent.core.decoding import decode
from tool_agent.effort import check_in
from tool_agent.errors import ToolError
from tool_agent.reading.spelling import unaccented

MAX_BYTES = 100_000_000
LOCK_TIMEOUT = 20

_BYTES_A_MICROSECOND = 100
_SHAPE = 'It must be one JSON object, like {"topic": "text"}'


@dataclass
class FactsFile:
    path: Path
    content: bytes
    texts: dict[str, str]

    @cached_property
    def folded(self) -> dict[str, str]:
        """Each topic, without case or accents."""
        return {topic: unaccented(topic) for topic in self.texts}


def load(
    path: Path, *, optional: bool, is_ours: bool = False, previous: FactsFile | None = None
) -> FactsFile:
    """Read the file, or return `previous` if it has not changed. An optional one may be missing or blank."""
    try:
        if optional and not path.exists():
            return FactsFile(path, b"", {})
        content = _read(path)
        if previous and previous.content == content:
            return previous
        check_in(0 if is_ours else len(content) / _BYTES_A_MICROSECOND)
        text = content.decode() if is_ours else decode(content)
        return FactsFile(path, content, {} if optional and not text.strip() else _parse(text))
    except OSError as error:
        cause = error.strerror
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). {_SHAPE}"
    except RecursionError:
        cause = f"it is nested too deeply. {_SHAPE}"
    except ValueError as error:
        cause = str(error)
    raise ToolError(f"Cannot read the facts file {path}: {cause}.")


@contextmanager
def editing(path: Path) -> Iterator[FactsFile]:
    """Yield the file's facts to be changed. Other writers wait, and readers never see a partial file."""
    from filelock import FileLock, Timeout

    try:
        target = Path(os.path.realpath(path))  # Write to a symbolic link's target, so that the link survives.
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock", timeout=LOCK_TIMEOUT):
            file = load(path, optional=True)
            yield file
            _replace(target, (json.dumps(file.texts, ensure_ascii=False, indent=2) + "\n").encode())
    except Timeout:
        raise ToolError(f"Cannot write the facts file {path}: another program has it locked.") from None
    except OSError as error:
        raise ToolError(f"Cannot write the facts file {path}: {error.strerror}.") from None
    except UnicodeEncodeError:
        raise ToolError("The fact was not saved, because it is not valid Unicode text.") from None


def _read(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
    if not path.is_file():
        raise ValueError("it is not a regular file")
    return path.read_bytes()


def _parse(content: str) -> dict[str, str]:
    if not content.strip():
        raise ValueError(f"it is empty. {_SHAPE}")
    # Numbers stay as they are written. Pairs are used because a dict would hide a repeated topic.
    pairs = json.loads(content, object_pairs_hook=tuple, parse_int=str, parse_float=str)
    if not isinstance(pairs, tuple):
        raise ValueError(f"it has the wrong shape. {_SHAPE}")
    texts: dict[str, str] = {}
    for topic, text in pairs:
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f'the value of "{topic}" must be some text in quotes, or a number')
        if texts.setdefault(topic, text) != text:
            raise ValueError(f'"{topic}" is there twice with different texts. Remove one')
    return texts


def _replace(path: Path, content: bytes) -> None:
    handle, name = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        with suppress(FileNotFoundError):
            shutil.copymode(path, name)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
