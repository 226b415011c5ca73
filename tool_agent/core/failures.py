"""The ways in which a model request can fail, each with a message that says what to do."""

import os
import re
from typing import NamedTuple

from tool_agent.core.endpoint import Endpoint
from tool_agent.core.turn import SetupFailed, TurnFailed

HOW_TO_ADD_A_MODEL = "set ANTHROPIC_API_KEY, or give --base-url and --model for a local server"
_TOO_LONG = "prompt is too long|maximum (context|model) length|max_model_len|exceed.{0,30}context"
_ABOUT_SCHEMAS = r"\bstrict|schema|grammar|optional parameters|union types|additionalproperties|^tools\.\d"


class Transient(TurnFailed):
    """The same request may work later; `wait` is what the server asked for, in seconds."""

    wait: float | None = None


class TooFast(Transient):
    """The server wants fewer requests."""


class Stalled(Transient):
    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(f"{host} was silent for {seconds:g} s")


class NoCredentials(SetupFailed):
    def __init__(self) -> None:
        super().__init__(f"There are no credentials; {HOW_TO_ADD_A_MODEL}.")


class Unreachable(SetupFailed):
    def __init__(self, endpoint: Endpoint) -> None:
        address = "the region or address" if endpoint.cloud else "the server and --base-url"
        super().__init__(f"Could not connect to {endpoint.host}; check the network, or {address}.")


class Rejected(TurnFailed):
    """What was sent would fail again, so the turn is kept out of the model's history."""


class PromptTooLong(Rejected):
    def __init__(self, detail: str = "") -> None:
        # Some servers, such as vLLM, count the room for the reply against the window.
        has_reply = re.search("max_tokens|completion|output tokens", detail)
        remedy = "Lower --max-tokens, send less" if has_reply else "Send less"
        super().__init__(f"This is too long for the model{detail}. {remedy}, or start afresh with /clear.")


class WrittenCall(Rejected):
    def __init__(self) -> None:
        super().__init__(
            "There is no answer, only a tool call as text. Ask again, or use a model and server that "
            "support tool calls."
        )


class StaleThinking(Rejected):
    """The thinking blocks in the history were signed for another conversation."""


class SchemasRejected(Rejected):
    """The server would not take the tools' schemas, which it may do if they are not strict."""


class Complaint(NamedTuple):
    """An error response from the server. One that arrives inside a stream has status 200."""

    status: int
    body: object
    request_id: str

    @property
    def kind(self) -> str:
        return _field(self.body, "error", "type")

    @property
    def words(self) -> str:
        """The error message, wherever Anthropic, vLLM, Ollama or a web framework puts it. HTML is ignored."""
        places = (("error", "message"), ("message",), ("error",), ("detail",), ())
        text = next(filter(None, (_field(self.body, *place) for place in places)), "").strip()
        return "" if text.startswith("<") else " ".join(text.split())[:400].rstrip(".")

    @property
    def detail(self) -> str:
        request_id = self.request_id or _field(self.body, "request_id")
        parts = "; ".join(filter(None, (self.words, request_id and f"request id {request_id:.100}")))
        return f" ({parts})" if parts else ""


def from_error(complaint: Complaint, endpoint: Endpoint, *, is_billed: bool) -> TurnFailed:
    """The failure that a server's error stands for. `is_billed` means that Anthropic bills the request."""
    status, kind, detail, words = complaint.status, complaint.kind, complaint.detail, complaint.words.lower()
    if fault := _setup_fault(complaint, endpoint, is_billed):
        return SetupFailed(fault)
    if status == 413 or kind == "exceed_context_size_error" or re.search(_TOO_LONG, words):
        return PromptTooLong(detail)
    if status == 429 or kind == "rate_limit_error":
        return TooFast(f"The API's rate limit was reached{detail}")
    if status == 529 or kind == "overloaded_error":
        return TooFast(f"The API is overloaded{detail}")
    detail = detail or f" (status {status})"
    if status in (408, 409) or status >= 500 or (status == 200 and kind != "invalid_request_error"):
        return Transient(f"The API had a fault{detail}")
    return _rejection(words)(f"The API rejected the request{detail}.")


def _setup_fault(complaint: Complaint, endpoint: Endpoint, is_billed: bool) -> str:
    """What is wrong with the key, account, server or model, if the complaint is about one of them."""
    status, kind, detail, words = complaint.status, complaint.kind, complaint.detail, complaint.words.lower()
    code = _field(complaint.body, "error", "details", "error_code")
    if status == 401 or kind == "authentication_error":
        return _about_keys(endpoint, detail)
    if status == 402 or "credit balance" in words or code == "enforced_spend_limit_reached":
        if not is_billed:
            return f"{endpoint.host} answered with status {status}{detail}."
        return (
            f"The account is out of credit or at its spend limit{detail}; see Billing in the Claude Console."
        )
    if status == 403 and words:  # A 403 with only a web page may be a firewall that blocks this one question.
        return (
            f"{endpoint.host} denied access{detail}; check the credentials, and that they may use the model."
        )
    if status == 404 and is_billed and words.startswith("model"):
        return f"The model was not found{detail}; choose another with --model or /model."
    if status == 404:
        remedy = (
            "--model, and that it is set up for you there" if endpoint.cloud else "--base-url and --model"
        )
        return f"{endpoint.host} answered with status 404{detail}; check {remedy}."
    return ""


def _rejection(words: str) -> type[TurnFailed]:
    # The API's message starts with the field that it objects to.
    if words.startswith(("model:", "max_tokens:")):
        return SetupFailed
    if "thinking" in words and ("signature" in words or "modified" in words):
        return StaleThinking
    return SchemasRejected if re.search(_ABOUT_SCHEMAS, words) else Rejected


def _about_keys(endpoint: Endpoint, detail: str) -> str:
    if cloud := endpoint.cloud:
        used = next((name for name in cloud.key_variables if name in os.environ), cloud.credentials)
        return f"{cloud.title} rejected the credentials{detail}; check {used}."
    if endpoint.is_trusted:
        return f"The API key was rejected{detail}; set ANTHROPIC_API_KEY to a valid one."
    return (
        f"The API key was rejected{detail}; set ANTHROPIC_API_KEY to a key for {endpoint.host}. "
        "Anthropic's own credentials go to another server only if ANTHROPIC_BASE_URL names it."
    )


def _field(body: object, *path: str) -> str:
    for key in path:
        body = body.get(key) if isinstance(body, dict) else None
    return "" if isinstance(body, dict) else str(body or "")
