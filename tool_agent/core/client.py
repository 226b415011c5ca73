"""Sets up the SDK's client for one server. Importing this loads the SDK."""

import json
import os
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import anthropic
import httpx2

from tool_agent.core import cloud_clients
from tool_agent.core.addresses import is_http_url, is_loopback
from tool_agent.core.endpoint import ANTHROPIC_PREFIX, Endpoint, keys
from tool_agent.core.failures import NoCredentials
from tool_agent.core.providers import ANTHROPIC, Cloud
from tool_agent.core.tool import Json
from tool_agent.core.turn import SetupFailed

if TYPE_CHECKING:
    Client = anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrockMantle | anthropic.AsyncAnthropicVertex

CONNECT_SECONDS = 5


def make_client(endpoint: Endpoint, timeout: float) -> "Client":
    if endpoint.url and not is_http_url(endpoint.url):
        raise SetupFailed("The base URL must be an http:// or https:// address.")
    limits = httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS))
    options = {"base_url": endpoint.sdk_url, "timeout": limits, "max_retries": 0}
    try:
        if endpoint.cloud:
            return _cloud_client(endpoint, endpoint.cloud, options)
        return _anthropic_client(endpoint, options)
    except SetupFailed:
        raise
    except Exception as error:  # a broken profile, proxy address or certificate file
        raise SetupFailed(f"The API client could not be set up: {error}") from None


def _cloud_client(endpoint: Endpoint, cloud: Cloud, options: Json) -> "Client":
    url = endpoint.url or os.environ.get(cloud.url_variable)
    if url is not None and not is_http_url(url):
        raise SetupFailed(f"{cloud.url_variable} must be an http:// or https:// address.")
    for name in (name for name in cloud.key_variables if name in os.environ):
        if not os.environ[name] or not _is_sendable(os.environ[name]):
            raise SetupFailed(f"{name} is empty or has a stray character in it; set it again, or unset it.")
        if ANTHROPIC_PREFIX in os.environ[name]:
            raise SetupFailed(f"{name} holds a key for Anthropic, which is never sent to {cloud.title}.")
    makers: dict[str, Callable[..., Client]] = {
        "bedrock": cloud_clients.bedrock,
        "vertex": cloud_clients.vertex,
        "foundry": cloud_clients.foundry,
    }
    return makers[endpoint.provider](http_client=_http_client(url or "", endpoint.provider), **options)


def _anthropic_client(endpoint: Endpoint, options: Json) -> anthropic.AsyncAnthropic:
    # Passing any key, even an empty one, stops the SDK from looking for a profile or federated identity.
    other_key = next((key for key in keys() if ANTHROPIC_PREFIX not in key), "")
    client = anthropic.AsyncAnthropic(
        api_key=None if endpoint.is_trusted else other_key, http_client=_http_client(endpoint.url), **options
    )
    if not endpoint.url and not Endpoint(str(client.base_url)).is_anthropic:  # A profile names the server.
        client = client.with_options(http_client=_http_client(str(client.base_url), is_trusted=True))
    key = client.api_key or client.auth_token or ""
    if not _is_sendable(key):
        raise SetupFailed("The API key has a stray character in it; set ANTHROPIC_API_KEY again.")
    if key or client.credentials:
        return client
    if not endpoint.url:
        raise NoCredentials
    no_key: Any = {"Authorization": anthropic.omit}
    return client.with_options(default_headers=no_key)


async def open_stream(client: "Client", endpoint: Endpoint, request: Json) -> "anthropic.AsyncStream[object]":
    """Send the request as ready-made bytes. `messages.create` would walk the whole history each time."""
    request = request | {"stream": True}
    body: Json = {"body": request}  # Vertex's client must see the fields, to put the model in the path.
    if endpoint.provider != "vertex":
        text = json.dumps(request, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
        body = {"content": text.encode()}
    stream_type = anthropic.AsyncStream[object]
    with cloud_clients.explaining_credentials() if endpoint.cloud else nullcontext():
        return await client.post("/v1/messages", cast_to=object, stream=True, stream_cls=stream_type, **body)


def has_anthropic_credentials(client: "Client") -> bool:
    if type(client) is not anthropic.AsyncAnthropic:
        return False
    return bool(client.credentials) or ANTHROPIC_PREFIX in (client.api_key or client.auth_token or "")


def _is_sendable(key: str) -> bool:
    return key.isascii() and key.isprintable() and key == key.strip()


def _http_client(url: str, provider: str = ANTHROPIC, *, is_trusted: bool = False) -> httpx2.AsyncClient:
    async def withhold_credentials(request: httpx2.Request) -> None:
        """Remove Anthropic's credentials from a request to a server that is not trusted with them.

        This runs after each redirect too, and also sees the headers from ANTHROPIC_CUSTOM_HEADERS.
        """
        target = Endpoint(str(request.url), provider)
        if not (target.is_trusted or (is_trusted and target.is_at(url))):
            for name in [name for name, value in request.headers.items() if ANTHROPIC_PREFIX in value]:
                del request.headers[name]

    # A client with its own transport ignores proxy variables, as it should for this machine.
    direct: dict[str, Any] = {"transport": httpx2.AsyncHTTPTransport()} if is_loopback(url) else {}
    # Redirects are off for cloud platforms: their keys may be in headers that would be sent on to any host.
    return anthropic.DefaultAsyncHttpxClient(
        event_hooks={"request": [withhold_credentials]}, follow_redirects=provider == ANTHROPIC, **direct
    )
