"""Neo4j Community with Neo4j Browser, without Docker. It is GPL, so it is fetched and never shipped."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from kg.local.engine import LOOPBACK, Ports
from runtime.errors import UnavailableError
from runtime.progress import task

POM = Path(__file__).with_name("neo4j-server.pom.xml")


class Neo4j:
    name = "neo4j"
    username = "neo4j"
    usual_ports = Ports(bolt=7687, http=7474)

    def prepare(self, home: Path, password_file: Path, ports: Ports) -> list[str]:
        java = [
            _program("java", "Java 17 or 21"),
            *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")),
            "-cp",
            str(_fetch_jars() / "*"),
        ]
        _configure(home, ports)
        if not (home / "data" / "dbms" / "auth.ini").exists():
            _set_password(java, home, password_file.read_text())
        return [
            *java,
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={home}",
            f"--config-dir={home / 'conf'}",
            "--console-mode",
        ]


def _configure(home: Path, ports: Ports) -> None:
    settings = {
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        "server.bolt.listen_address": f":{ports.bolt}",
        "server.bolt.advertised_address": f":{ports.bolt}",
        "server.http.listen_address": f":{ports.http}",
        "server.http.advertised_address": f":{ports.http}",
        "server.directories.import": "import",
        "server.memory.pagecache.size": "512m",
        # The log's room is reserved ahead, since a write cut short by a full disk leaves it unreadable.
        "db.tx_log.preallocate": "true",
        "db.tx_log.rotation.size": "32m",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # Community lacks browser.allow_outgoing_connections, so this keeps Browser on this machine.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'; "
            f"connect-src 'self' ws://{LOOPBACK}:* ws://localhost:*"
        ),
    }
    for folder in ("conf", "web", "import"):
        (home / folder).mkdir(exist_ok=True)
    (home / "conf" / "neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))


def _set_password(java: list[str], home: Path, password: str) -> None:
    # An argument file keeps the password out of the process list.
    with tempfile.TemporaryDirectory(dir=home) as private:
        arguments = Path(private) / "arguments"
        arguments.write_text(
            f"org.neo4j.server.startup.Neo4jAdminCommand dbms set-initial-password {password}"
        )
        _run(
            [*java, f"@{arguments}"],
            "Neo4j's password could not be set",
            "Neo4j 5.26 needs Java 17 or 21: check `java -version`.",
            NEO4J_HOME=str(home),
            NEO4J_CONF=str(home / "conf"),
        )


def _fetch_jars() -> Path:
    cache = platformdirs.user_cache_path("dancekg", ensure_exists=True)
    jars = cache / f"neo4j-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    with FileLock(cache / "neo4j.lock"):
        if not jars.exists():
            with task("Fetching Neo4j 5.26 with Maven"), tempfile.TemporaryDirectory(dir=cache) as scratch:
                maven = [_program("mvn", "Maven"), "-B", "-q", "-f", str(shutil.copy(POM, scratch))]
                _run(
                    [
                        *maven,
                        "dependency:copy-dependencies",
                        "-DincludeScope=runtime",
                        "-DoutputDirectory=lib",
                    ],
                    "Maven could not fetch Neo4j",
                    "Check the network and Maven's settings, then try again.",
                )
                (Path(scratch) / "lib").rename(jars)
    return jars


def _program(name: str, package: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise UnavailableError(
            f"A local Neo4j needs `{name}`, which is not on the PATH.",
            f"Install {package}, or use the embedded database or `docker compose up`.",
        )
    return path


def _run(command: list[str], failure: str, fix: str, **environment: str) -> None:
    finished = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if finished.returncode:
        raise UnavailableError(f"{failure}:\n{(finished.stdout + finished.stderr)[-800:]}", fix)
