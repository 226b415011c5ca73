import gc
import os
from textwrap import dedent

import pytest
from hypothesis import settings

from tests.fake_api import FakeApi
from tests.services import Server, standard_routes

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

OWN_VARIABLES = ("ANTHROPIC_", "AWS_", "CLOUD_ML_", "CLOUDSDK_", "GOOGLE_", "TOOL_AGENT_", "XDG_")

# The tests and libraries are many objects that last for the whole run. Searching them for garbage
# is slow.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home folder, and none of the developer's keys, proxies or settings."""
    for name in list(os.environ):
        if name.upper().startswith(OWN_VARIABLES) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    return folder


@pytest.fixture
def api():
    """The scripted Messages API. The test fails if it rejected a request."""
    with FakeApi() as fake:
        yield fake
    assert fake.rejected == []


@pytest.fixture
def world(api, monkeypatch):
    """Points the program at the scripted API, which it returns, and at loopback weather and rates."""
    with Server(standard_routes()) as services:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        for name in ("WEATHER", "GEOCODING", "RATES", "WIKIPEDIA"):
            monkeypatch.setenv(f"TOOL_AGENT_{name}_URL", services.url)
        api.services = services
        yield api


@pytest.fixture
def own_tools(tmp_path):
    """Flags that add `wait_for`, which is stuck until a file exists, and the sensitive `launch`."""
    path = tmp_path / "own.py"
    path.write_text(
        dedent('''
            import asyncio, os, time
            from tool_agent import tool

            @tool(timeout=600)
            def wait_for(path: str) -> str:
                """Wait for a file."""
                while not os.path.exists(path):
                    time.sleep(0.01)
                return "it came"

            @tool(timeout=600)
            async def hang() -> str:
                """Never return, from a thread that Python would wait for."""
                await asyncio.to_thread(time.sleep, 600)

            @tool(sensitive=True)
            def launch(target: str) -> str:
                """Do something that needs consent."""
                print("noise from print")
                os.system("echo noise from a child")
                return "launched"
        ''')
    )
    return ["--tools", str(path)]
