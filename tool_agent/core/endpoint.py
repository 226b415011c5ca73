"""The address of a model's server, and which credentials may go there."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from tool_agent.core.addresses import is_http_url
from tool_agent.core.providers import ANTHROPIC, CLOUDS, Cloud

ANTHROPIC_URL = "https://api.anthropic.com"
# How Anthropic's keys and tokens all begin.
ANTHROPIC_PREFIX = "sk-ant-"


class Endpoint(NamedTuple):
    """A model's server. With an empty `url`, the SDK uses the provider's address or the user's profile."""

    url: str
    provider: str = ANTHROPIC

    @property
    def cloud(self) -> Cloud | None:
        return CLOUDS.get(self.provider)

    @property
    def host(self) -> str:
        if self.cloud and not self.url:
            return self.cloud.title
        return urlsplit(without_credentials(self.url or ANTHROPIC_URL)).netloc

    @property
    def is_anthropic(self) -> bool:
        return not self.cloud and (not self.url or self.is_at(ANTHROPIC_URL))

    @property
    def serves_claude(self) -> bool:
        """Whether it is Anthropic or a cloud platform. Other servers may be slow, or may cut a prompt."""
        return self.is_anthropic or bool(self.cloud)

    @property
    def is_trusted(self) -> bool:
        """Whether Anthropic's credentials may be sent to it."""
        return self.is_anthropic or (not self.cloud and self.is_at(os.environ.get("ANTHROPIC_BASE_URL", "")))

    @property
    def sdk_url(self) -> str | None:
        if self.cloud:
            return self.url or None
        if not self.url:  # Override ANTHROPIC_BASE_URL, since this conversation began without it.
            return ANTHROPIC_URL if "ANTHROPIC_BASE_URL" in os.environ else None
        # The SDK adds /v1 itself, and local servers advertise their address with it.
        return self.url.rstrip("/").removesuffix("/v1")

    def is_at(self, url: str) -> bool:
        """Whether the URL has this server's scheme, host and port."""
        return is_http_url(url) and is_http_url(self.url) and _origin(url) == _origin(self.url)


def chosen_url(base_url: str | None, provider: str) -> str:
    """The user's base URL, or else the one in Anthropic's own variable. It is empty if there is neither."""
    return base_url or (os.environ.get("ANTHROPIC_BASE_URL", "") if provider == ANTHROPIC else "")


def keys() -> list[str]:
    """The keys in the environment, in the SDK's order."""
    return [key for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN") if (key := os.environ.get(name))]


def without_credentials(url: str) -> str:
    """The URL without its user name, password and query."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
