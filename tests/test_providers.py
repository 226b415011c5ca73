"""--provider, through the SDK's own clients. Each is given its credentials and a loopback address."""

import shutil
from pathlib import Path

import pytest

from tests.fake_api import FakeApi, Raw, call, failure, repeat_results, reply
from tests.program import run, turns
from tool_agent.settings import data_folder

ANTHROPIC_KEY, KEY = "sk-ant-api03-for-anthropic-alone", "a-key-for-the-platform"
KEY_VARIABLES = {
    "bedrock": "AWS_BEARER_TOKEN_BEDROCK",
    "vertex": "CLOUDSDK_AUTH_ACCESS_TOKEN",
    "foundry": "ANTHROPIC_FOUNDRY_API_KEY",
}


@pytest.fixture
def cloud(world, monkeypatch):
    """One server for all three platforms. `world` stands for Anthropic's."""
    with FakeApi() as fake:
        fake.path, fake.otherwise = "/anthropic/v1/messages", reply("Hello.")
        variables = dict.fromkeys(KEY_VARIABLES.values(), KEY) | {
            "ANTHROPIC_API_KEY": ANTHROPIC_KEY,
            "ANTHROPIC_BEDROCK_MANTLE_BASE_URL": f"{fake.url}/anthropic",
            "ANTHROPIC_FOUNDRY_BASE_URL": f"{fake.url}/anthropic",
            "ANTHROPIC_VERTEX_BASE_URL": f"{fake.url}/v1",
            "ANTHROPIC_VERTEX_PROJECT_ID": "sums",
            "CLOUD_ML_REGION": "global",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield fake
    assert fake.rejected == []


@pytest.mark.parametrize(
    ("provider", "model", "header", "is_strict"),
    [
        ("bedrock", "anthropic.claude-haiku-5-5", "authorization", False),
        ("vertex", "claude-haiku-5-5", "authorization", True),
        ("foundry", "claude-haiku-5-5", "x-api-key", False),
    ],
)
def test_a_question_with_a_tool_round(cloud, world, monkeypatch, provider, model, header, is_strict):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "a-token-for-anthropic-alone")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", f"x-own: {ANTHROPIC_KEY}")
    cloud.script(reply(call("calculator", expression="15% of 240")), repeat_results)
    answered, named = turns(f"What is 15% of 240? {KEY}", "/model", flags=["--provider", provider])
    assert answered["answer"] == "15% of 240 = 36" and model in named["answer"] and not world.requests
    assert [request["model"] for request in cloud.requests] == [model] * 2
    assert all(KEY in sent[header] and "anthropic-alone" not in str(sent) for sent in cloud.headers)
    assert any("strict" in tool for tool in cloud.requests[0]["tools"]) == is_strict
    assert ("/projects/sums/locations/global/" in cloud.paths[0]) == (provider == "vertex")
    assert KEY.encode() not in (data_folder() / "conversations.db").read_bytes()


def test_bearer_tokens_and_model_ids_of_the_platforms_own(cloud, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_FOUNDRY_API_KEY")
    monkeypatch.setenv("ANTHROPIC_FOUNDRY_AUTH_TOKEN", "entra")
    run("--provider", "foundry", "Hello")
    run("--provider", "bedrock", "--model", "us.anthropic.claude-opus-5-6", "Hello")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer google")
    monkeypatch.delenv("CLOUDSDK_AUTH_ACCESS_TOKEN")
    run("--provider", "vertex", "Hello")
    assert [sent["authorization"].split()[1] for sent in cloud.headers] == ["entra", KEY, "google"]
    assert cloud.requests[1]["model"] == "us.anthropic.claude-opus-5-6"


def test_a_conversation_keeps_its_provider_until_a_flag_changes_it(cloud, world, monkeypatch):
    world.otherwise = reply("Hello.")
    run("--provider", "bedrock", "One")
    assert "at Amazon Bedrock" in run("-c", "Two").stderr
    assert len(cloud.requests) == 2 and not world.requests
    run("-c", "--provider", "anthropic", "--model", "local", "Three")
    monkeypatch.setenv("TOOL_AGENT_PROVIDER", "vertex")
    run("-c", "Four")
    assert [request["model"] for request in world.requests] == ["local"] * 2
    run("-c", "--provider", "foundry", "Five")
    assert len(world.requests) == 2 and KEY not in str(world.headers)
    assert cloud.requests[2]["model"] == "claude-haiku-5-5" and "One" in str(cloud.requests[2]["messages"])


def test_a_conversation_from_before_providers_does_not_move_to_one(cloud, world, monkeypatch):
    data_folder().mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("storage") / "version_2.db", data_folder() / "conversations.db")
    monkeypatch.setenv("TOOL_AGENT_PROVIDER", "bedrock")
    world.script(reply("Hello."))
    assert run("-c", "--base-url", world.url, "And?").stdout == "Hello.\n"
    assert not cloud.requests and KEY not in str(world.headers)


@pytest.mark.parametrize(
    ("provider", "variable", "value", "words"),
    [
        ("bedrock", "AWS_BEARER_TOKEN_BEDROCK", None, "pip install '.[bedrock]'"),
        ("vertex", "CLOUDSDK_AUTH_ACCESS_TOKEN", None, "pip install '.[vertex]'"),
        ("vertex", "ANTHROPIC_VERTEX_PROJECT_ID", None, "set ANTHROPIC_VERTEX_PROJECT_ID"),
        ("vertex", "ANTHROPIC_VERTEX_BASE_URL", "nowhere", "must be an http"),
        ("foundry", "ANTHROPIC_FOUNDRY_API_KEY", None, "set ANTHROPIC_FOUNDRY_API_KEY"),
        ("foundry", "ANTHROPIC_FOUNDRY_API_KEY", ANTHROPIC_KEY, "never sent"),
        ("bedrock", "AWS_BEARER_TOKEN_BEDROCK", "key\n", "stray character"),
    ],
)
def test_what_is_missing_is_named(cloud, monkeypatch, tmp_path, provider, variable, value, words):
    for package in ("boto3", "google"):  # If these are installed, they would go looking for credentials.
        (tmp_path / f"{package}.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delenv(variable) if value is None else monkeypatch.setenv(variable, value)
    done = run("--provider", provider, "Hello")
    assert (done.returncode, cloud.requests) == (1, []) and words in done.stderr


def test_a_platforms_errors(cloud, world):
    denied = Raw('[{"error": {"code": 403, "message": "Permission denied on resource"}}]', 403)
    moved = Raw("", 307, {"Location": f"{world.url}/v1/messages"})
    cloud.script(failure(401, "authentication_error"), denied, moved)
    assert "check AWS_BEARER_TOKEN_BEDROCK" in run("--provider", "bedrock", "Hello").stderr
    assert (
        "Vertex AI denied access (Permission denied on resource)" in run("--provider", "vertex", "Hi").stderr
    )
    assert "307" in run("--provider", "foundry", "Hello").stderr and not world.requests
    assert run("--provider", "azure", "Hello").returncode == 2
