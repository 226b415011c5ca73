"""Builds a model's reply from the events of its stream."""

import os
from collections import defaultdict
from dataclasses import fields
from typing import NamedTuple

from tool_agent.core.failures import Rejected
from tool_agent.core.thoughts import ThoughtFilter
from tool_agent.core.tool import Json
from tool_agent.core.turn import TurnFailed, Usage
from tool_agent.core.well_formed import MALFORMED, read_arguments, well_formed_json

_FINISHED = ("end_turn", "stop_sequence")
_DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


class Reply(NamedTuple):
    """A whole reply. A call's input is filled in only when the stop reason is `tool_use`."""

    blocks: list[Json]
    stop_reason: str
    explanation: str

    @property
    def text(self) -> str:
        texts = (block["text"].strip() for block in self.blocks if block["type"] == "text")
        return "\n\n".join(filter(None, texts))

    @property
    def has_calls(self) -> bool:
        return any(block["type"] == "tool_use" for block in self.blocks)

    def require_usable(self) -> None:
        """Raise unless this is a finished answer or a finished set of calls."""
        if self.stop_reason == "refusal":
            raise Rejected(f"The model refused to answer. {self.explanation}".strip())
        if self.stop_reason == "max_tokens":
            raise TurnFailed("The reply was cut off at its token limit; ask for less, or raise --max-tokens.")
        if self.stop_reason not in (("tool_use",) if self.has_calls else _FINISHED):
            raise TurnFailed(f"The model stopped without finishing ({self.stop_reason}); ask again.")
        if not (self.has_calls or self.text):
            raise TurnFailed("The model's reply was empty; ask again in other words.")


class ReplyBuilder:
    """Collects a stream's events into a Reply.

    The SDK's own accumulator is not used: it takes input that was cut off at `"amount":12` as complete, and
    reads long numbers as floats.
    """

    def __init__(self, *, hides_thoughts: bool) -> None:
        self._blocks: dict[int, Json] = {}
        self._pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self._filters: dict[int, ThoughtFilter] = {}
        self._hides_thoughts = hides_thoughts
        self._counts: dict[str, int] = {}
        self._stop: Json = {}
        self.has_begun = self.is_whole = False

    @property
    def usage(self) -> Usage:
        """The token counts that the server has reported so far."""
        return Usage(**self._counts)

    def add(self, event: Json) -> str:
        """Take the next event, and return the text that it adds."""
        match event:
            case {"type": "message_start", "message": message}:
                self.has_begun = True
                self._count(message.get("usage"))
            case {"type": "content_block_start", "index": index, "content_block": block}:
                return self._begin(index, block)
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                if (field := _DELTA_FIELDS.get(delta["type"])) == "text":
                    return self._add_text(index, delta["text"])
                if field:
                    self._pieces[index, field].append(delta[field])
            case {"type": "message_delta", "delta": delta}:
                self._stop = delta
                self._count(event.get("usage"))
            case {"type": "message_stop"}:
                self.is_whole = True
                filters, self._filters = self._filters, {}
                return "".join(self._add_text(index, held.flush()) for index, held in filters.items())
        return ""

    def finish(self) -> Reply:
        """The reply, or ValueError if the stream ended early."""
        stop_reason = self._stop.get("stop_reason")
        if not (self.is_whole and stop_reason):
            raise ValueError("the stream ended early")
        uses = [block for block in self._blocks.values() if block["type"] == "tool_use"]
        if uses and stop_reason in _FINISHED:  # Local servers end a reply with calls as they end an answer.
            stop_reason = "tool_use"
        for (index, field), pieces in self._pieces.items():
            block, joined = self._blocks[index], "".join(pieces)
            if field != "partial_json":
                block[field] = (block.get(field) or "") + joined
            elif stop_reason == "tool_use" and joined.strip():
                block["input"] = joined
        for use in uses:
            _repair_call(use)
        explanation = (self._stop.get("stop_details") or {}).get("explanation") or ""
        return Reply(well_formed_json(list(self._blocks.values())), str(stop_reason), explanation)

    def _begin(self, index: int, block: Json) -> str:
        if block["type"] != "text":
            self._blocks[index] = block
            return ""
        gap = "\n\n" * any(earlier["type"] == "text" for earlier in self._blocks.values())
        self._blocks[index] = block | {"text": ""}
        if self._hides_thoughts:
            self._filters[index] = ThoughtFilter()
        return gap + self._add_text(index, block.get("text") or "")

    def _add_text(self, index: int, piece: str) -> str:
        text = self._filters[index].feed(piece) if index in self._filters else piece
        self._pieces[index, "text"].append(text)
        return str(text)

    def _count(self, usage: Json | None) -> None:
        for field in fields(Usage):
            if usage and usage.get(field.name) is not None:
                self._counts[field.name] = int(usage[field.name])


def _repair_call(use: Json) -> None:
    """Fill in a call's id and input, which a server may leave out. A call with no name is an error."""
    if not (isinstance(use.get("name"), str) and use["name"]):
        raise ValueError("a call has no name")
    use["id"] = str(use.get("id") or f"call_{os.urandom(6).hex()}")
    given = use.get("input") or {}
    try:
        use["input"] = given if isinstance(given, dict) else read_arguments(str(given))
    except ValueError:
        use["input"] = {MALFORMED: given}
