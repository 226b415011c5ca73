"""The cloud platforms that offer Claude, and what differs between them."""

import os
from typing import NamedTuple

ANTHROPIC = "anthropic"


class Cloud(NamedTuple):
    """A cloud platform. `key_variables` may hold a key or token, and `credentials` names the alternative."""

    title: str
    url_variable: str
    key_variables: tuple[str, ...]
    credentials: str = ""
    model_prefix: str = ""
    has_strict_tools: bool = False

    @property
    def key(self) -> str | None:
        return next((os.environ[name] for name in self.key_variables if name in os.environ), None)

    def model_id(self, name: str) -> str:
        """The platform's own id for a model that is named as at Anthropic. Any other name stays as it is."""
        return self.model_prefix + name if name.startswith("claude-") else name


CLOUDS = {
    "bedrock": Cloud(
        "Amazon Bedrock",
        "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
        ("AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_AWS_API_KEY"),
        "your AWS credentials",
        model_prefix="anthropic.",
    ),
    "vertex": Cloud(
        "Google Vertex AI",
        "ANTHROPIC_VERTEX_BASE_URL",
        ("CLOUDSDK_AUTH_ACCESS_TOKEN",),  # This is gcloud's variable, since the SDK has none for a token.
        "your Google credentials",
        has_strict_tools=True,
    ),
    "foundry": Cloud(
        "Microsoft Foundry",
        "ANTHROPIC_FOUNDRY_BASE_URL",
        ("ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_AUTH_TOKEN"),
    ),
}
PROVIDERS = (ANTHROPIC, *CLOUDS)


def cloud_secrets() -> list[str | None]:
    """Whatever credentials of the platforms are in the environment."""
    names = [name for cloud in CLOUDS.values() for name in cloud.key_variables]
    return [os.environ.get(name) for name in (*names, "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")]
