"""The SDK's clients for Bedrock, Vertex and Foundry. They read most of their own variables."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import anthropic

from tool_agent.core.providers import CLOUDS
from tool_agent.core.turn import SetupFailed


def bedrock(**options: Any) -> "anthropic.AsyncAnthropicBedrockMantle":
    cloud = CLOUDS["bedrock"]
    if cloud.key is None:
        _require_extra("bedrock", "boto3")
        # Signing a request needs the region, even when the URL is given.
        if options["base_url"] or cloud.url_variable in os.environ:
            _require_variable("bedrock", "AWS_REGION", "AWS_DEFAULT_REGION", "AWS_PROFILE")
    return anthropic.AsyncAnthropicBedrockMantle(**options)


def vertex(**options: Any) -> "anthropic.AsyncAnthropicVertex":
    _require_variable("vertex", "CLOUD_ML_REGION")
    _require_variable("vertex", "ANTHROPIC_VERTEX_PROJECT_ID")
    token = CLOUDS["vertex"].key
    if token is None and not re.search(
        r"(?im)^\s*authorization\s*:", os.getenv("ANTHROPIC_CUSTOM_HEADERS", "")
    ):
        _require_extra("vertex", "google.auth")
    return anthropic.AsyncAnthropicVertex(access_token=token, **options)


def foundry(**options: Any) -> "anthropic.AsyncAnthropicFoundry":
    cloud = CLOUDS["foundry"]
    _require_variable("foundry", *cloud.key_variables)
    if not options["base_url"]:
        _require_variable("foundry", "ANTHROPIC_FOUNDRY_RESOURCE", cloud.url_variable)
    if cloud.key_variables[0] not in os.environ:
        options["azure_ad_token_provider"] = lambda: cloud.key
    return anthropic.AsyncAnthropicFoundry(**options)


@contextmanager
def explaining_credentials() -> Iterator[None]:
    """Turn a credential error from AWS's or Google's library, raised during a request, into SetupFailed."""
    try:
        yield
    except Exception as error:
        source = type(error.__cause__).__module__.partition(".")[0]
        if isinstance(error, anthropic.AnthropicError) and source not in ("botocore", "google"):
            raise
        raise SetupFailed(f"The credentials could not be used: {str(error).rstrip('.')}.") from None


def _require_variable(provider: str, *names: str) -> None:
    if not any(map(os.environ.get, names)):
        raise SetupFailed(f"For {CLOUDS[provider].title}, set {' or '.join(names)}.")


def _require_extra(provider: str, module: str) -> None:
    cloud = CLOUDS[provider]
    try:
        import_module(module)
    except ImportError:
        raise SetupFailed(
            f"For {cloud.title}, set {cloud.key_variables[0]}. To use {cloud.credentials} instead, install "
            f"the {provider} extra. In the tool-agent checkout, run: pip install '.[{provider}]'"
        ) from None
