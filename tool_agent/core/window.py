"""Notices a server that drops part of a long prompt without an error, as Ollama does.

Ollama leaves out the oldest messages until the rest fit, and then cuts the tokens themselves. The only
sign in its reply is the count of input tokens, which is taken after the cut.
"""

from tool_agent.core.conversation import without_thinking
from tool_agent.core.tool import Json

# Text runs to about four characters a token, and seldom to more than this.
MOST_CHARACTERS_A_TOKEN = 6.5
# Half of the smallest usual context window. A count below this cannot come from a full window.
MIN_CUT_TOKENS = 1024
# Parts of a request that a model may never be shown.
_UNREAD = ("type", "id", "tool_use_id", "cache_control", "thinking", "signature", "data")


class Window:
    """Tracks the requests to one server, to tell when its context window cut one."""

    def __init__(self) -> None:
        self._last: tuple[Json, int] | None = None
        self._sizes: dict[int, tuple[Json, int]] = {}  # the last request's messages, by identity

    def was_cut(self, request: Json, tokens: int) -> bool:
        """Whether the count is too low for the request's text, or has fallen while the history grew."""
        has_fallen = self._last is not None and tokens < self._last[1] and _extends(request, self._last[0])
        if not has_fallen:  # Later requests are compared with the highest count.
            self._last = request, tokens
        return tokens >= MIN_CUT_TOKENS and (
            has_fallen or tokens * MOST_CHARACTERS_A_TOKEN < self._size(request)
        )

    def _size(self, request: Json) -> int:
        """The request's length in characters. Sizes of messages from the last request are reused."""
        sizes = [self._sizes.get(id(m)) or (m, _characters(m)) for m in request["messages"]]
        self._sizes = {id(each[0]): each for each in sizes}
        return _characters(request | {"messages": []}) + sum(size for _, size in sizes)


def _extends(request: Json, earlier: Json) -> bool:
    """Whether the request is the earlier one with more messages.

    A chat template may rightly drop old thinking, so an earlier request that had thinking never counts.
    """
    start = without_thinking(request["messages"][: len(earlier["messages"])])
    return request | {"messages": start} == earlier


def _characters(value: object) -> int:
    if isinstance(value, dict):
        return sum(_characters(item) for key, item in value.items() if key not in _UNREAD)
    if isinstance(value, list):
        return sum(map(_characters, value))
    return len(" ".join(str(value).split()))  # A run of spaces is one token.
