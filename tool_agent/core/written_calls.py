"""Notices a reply in which the model wrote a call out as text, in place of making it."""

import re
from collections.abc import Container

_ARGUMENTS = r'"(?:arguments|parameters|input)"\s*:'
_CALL = (
    rf'\{{[^{{}}]{{0,200}}?"name"\s*:\s*"([\w.-]+)"\s*,\s*{_ARGUMENTS}'
    rf'|\{{\s*{_ARGUMENTS}[^\n]{{0,2000}}?"name"\s*:\s*"([\w.-]+)"'
)
_WRAPPING = r"```\w*|</?\w+>|[\s`\[\]]"


def is_written_call(reply: str, question: str, tools: Container[str]) -> bool:
    """Whether the reply is a tool call written as text.

    It is if it has <tool_call> tags, is nothing but a call, or starts or ends with a call to a real tool. A
    call in the middle of prose is an example, and any JSON is an answer if the question mentions JSON.
    """
    if not (call := re.search(_CALL, reply)):
        return False
    if "<tool_call>" in reply and "tool_call" not in question:
        return True
    before, after = reply[: reply.find("{")], reply[call.end() :].rpartition("}")[2] * ("}" in reply)
    is_first, is_last = (not re.sub(_WRAPPING, "", text) for text in (before, after))
    is_call = (is_first and is_last) or ((is_first or is_last) and (call[1] or call[2]) in tools)
    return is_call and "json" not in question.lower()
