import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import need

ROOT = Path(__file__).parent.parent


@pytest.fixture
def config():
    plugin = (
        shutil.which("docker")
        and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    if not plugin:
        need("docker-compose")
    compose = ["docker", "compose"] if plugin else ["docker-compose"]
    return lambda *options: subprocess.run(
        [*compose, *options, "--env-file", os.devnull, "config", "--format", "json"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )


def test_there_is_no_default_password(config):
    refused = config()
    assert refused.returncode != 0
    assert "set NEO4J_PASSWORD" in refused.stderr


def test_every_service_is_checked_keeps_its_data_and_stays_on_loopback(config, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "a-test-password")
    assert json.loads(config().stdout)["services"].keys() == {"neo4j", "app"}
    monkeypatch.setenv("POSTGRES_PASSWORD", "another-password")
    services = json.loads(config("--profile", "gpu", "--profile", "replicas").stdout)["services"]
    assert services["neo4j"]["environment"]["NEO4J_AUTH"] == "neo4j/a-test-password"
    for name in ("app", "app-gpu", "replica"):
        assert services[name]["environment"]["NEO4J_PASSWORD"] == "a-test-password"
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert [volume["type"] for volume in service["volumes"]] == ["volume"]
        assert {port["host_ip"] for port in service.get("ports", ())} <= {"127.0.0.1"}
    assert services["app-gpu"]["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
    assert services["replica"]["deploy"]["replicas"] == 2
    assert services["replica"]["environment"]["PGPASSWORD"] == "another-password"
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == "another-password"
