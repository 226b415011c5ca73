"""Whose calendar it is, and whether they have said no to an event."""

import re
from collections.abc import Iterable
from contextlib import suppress

from tool_agent.tools.calendar.outline import Lines, split

_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")


def addresses(texts: Iterable[object]) -> frozenset[str]:
    """The email addresses in texts such as `mailto:Ann@example.com` or `Work (ann@example.com)`."""
    return frozenset(address for text in texts for address in _ADDRESS.findall(str(text).lower()))


def is_declined(lines: Lines, owner: frozenset[str]) -> bool:
    """Whether the owner was invited, and declined at every one of their addresses that was invited."""
    replies = set()
    for line in lines.get("ATTENDEE", ()) if owner else ():
        with suppress(ValueError):
            parameters, value = split(line)
            # Apple puts an id in the value, and the address in EMAIL.
            if owner & addresses([value, parameters.get("EMAIL")]):
                replies.add(str(parameters.get("PARTSTAT")).upper())
    return replies == {"DECLINED"}
