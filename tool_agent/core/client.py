"""Sets up the SDK's client for one server. Importing this loads the SDK."""

import json
from typing import Any

import anthropic
import httpx2

from tool_agent.core.addresses import is_http_url, is_loopback
from tool_agent.core.endpoint import ANTHROPIC_PREFIX, Endpoint, keys
from tool_agent.core.failures import NoCredentials
from tool_agent.core.tool import Json
from tool_agent.core.turn import SetupFailed

CONNECT_SECONDS = 5


def make_client(endpoint: Endpoint, timeout: float) -> anthropic.AsyncAnthropic:
    if endpoint.url and not is_http_url(endpoint.url):
        raise SetupFailed("The base URL must be an http:// or https:// address.")
    # Given any key, even an empty one, the SDK looks for no profile or federated identity.
    other_key = next((key for key in keys() if ANTHROPIC_PREFIX not in key), "")
    try:
        client = anthropic.AsyncAnthropic(
            api_key=None if endpoint.is_trusted else other_key,
            base_url=endpoint.sdk_url,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            max_retries=0,
            http_client=_http_client(endpoint.url),
        )
    except Exception as error:  # a broken profile, proxy address or certificate file
        raise SetupFailed(f"The API client could not be set up: {error}") from None
    if not endpoint.url and not Endpoint(str(client.base_url)).is_anthropic:  # A profile names the server.
        client = client.with_options(http_client=_http_client(str(client.base_url), is_trusted=True))
    key = client.api_key or client.auth_token or ""
    if not (key.isascii() and key.isprintable() and key == key.strip()):
        raise SetupFailed("The API key has a stray character in it; set ANTHROPIC_API_KEY again.")
    if key or client.credentials:
        return client
    if not endpoint.url:
        raise NoCredentials
    no_key: Any = {"Authorization": anthropic.omit}
    return client.with_options(default_headers=no_key)


async def open_stream(client: anthropic.AsyncAnthropic, request: Json) -> "anthropic.AsyncStream[object]":
    """The body goes as bytes: `messages.create` would walk the whole history in Python for each request."""
    body = json.dumps(request | {"stream": True}, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    stream_type = anthropic.AsyncStream[object]
    return await client.post(
        "/v1/messages", cast_to=object, content=body.encode(), stream=True, stream_cls=stream_type
    )


def has_anthropic_credentials(client: anthropic.AsyncAnthropic) -> bool:
    return bool(client.credentials) or ANTHROPIC_PREFIX in (client.api_key or client.auth_token or "")


def _http_client(url: str, *, is_trusted: bool = False) -> httpx2.AsyncClient:
    async def withhold(request: httpx2.Request) -> None:
        """Runs after each redirect too, and sees the headers of ANTHROPIC_CUSTOM_HEADERS."""
        target = Endpoint(str(request.url))
        if not (target.is_trusted or (is_trusted and target.is_at(url))):
            for name in [name for name, value in request.headers.items() if ANTHROPIC_PREFIX in value]:
                del request.headers[name]

    # A client that is handed its transport takes no proxy from the environment.
    direct: dict[str, Any] = {"transport": httpx2.AsyncHTTPTransport()} if is_loopback(url) else {}
    return anthropic.DefaultAsyncHttpxClient(event_hooks={"request": [withhold]}, **direct)
