"""Keeps credentials out of what is written to disk, even if one is pasted into a question."""

import json
import re
from collections.abc import Iterable
from typing import Any

# Placeholder keys for local servers are shorter than this, and often ordinary words.
MIN_SECRET_LENGTH = 12
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class Secrets:
    """The given values, and anything shaped like an Anthropic key."""

    def __init__(self, values: Iterable[str | None]) -> None:
        self._patterns = [r"sk-ant-[\w-]{8,}"]
        self._substrings = {"sk-ant-"}  # quick tests for each secret, as it is and as JSON escapes it
        self.add(values)

    def add(self, values: Iterable[str | None]) -> None:
        secrets = [value for value in values if value and len(value) >= MIN_SECRET_LENGTH]
        self._patterns += map(re.escape, secrets)
        self._substrings |= {*secrets, *(json.dumps(secret)[1:-1] for secret in secrets)}

    def dump(self, value: Any) -> str:
        """A JSON value as text, with the secrets replaced."""
        text = _encode(value)
        return _encode(self.hide(value)) if self._may_hold_secret(text) else text

    def hide(self, value: Any) -> Any:
        """A copy of a JSON value with the secrets replaced."""
        if isinstance(value, str):
            return (
                re.sub("|".join(self._patterns), "[secret]", value) if self._may_hold_secret(value) else value
            )
        if isinstance(value, list):
            return [self.hide(item) for item in value]
        if isinstance(value, dict):
            return {self.hide(key): self.hide(item) for key, item in value.items()}
        return value

    def _may_hold_secret(self, text: str) -> bool:
        return any(map(text.__contains__, self._substrings))
