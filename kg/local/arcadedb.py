"""The embedded default: ArcadeDB, with the Java runtime that its wheel brings."""

import os
from importlib.metadata import distribution
from pathlib import Path

from kg.local.engine import LOOPBACK, Ports

# Left off the class path, these plug-ins cannot open their endpoints.
UNWANTED_JARS = ("arcadedb-mcp", "arcadedb-postgresw", "arcadedb-redisw")


class ArcadeDB:
    name = "embedded"
    username = "root"
    usual_ports = Ports(0, 0)

    def prepare(self, home: Path, password_file: Path, ports: Ports) -> list[str]:
        wheel = Path(str(distribution("arcadedb-embedded").locate_file("arcadedb_embedded")))
        jars = [jar for jar in sorted(wheel.glob("jars/*.jar")) if not jar.name.startswith(UNWANTED_JARS)]
        settings = {
            "server.rootPath": home,
            "server.rootPasswordPath": password_file,
            # Production mode hides why a query failed. What else it does is set below.
            "server.mode": "development",
            "server.httpIncomingHost": LOOPBACK,
            "server.httpIncomingPort": ports.http,
            "server.plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
            "server.defaultDatabases": "neo4j[root]",
            "bolt.host": LOOPBACK,
            "bolt.port": ports.bolt,
            "txWalFlush": 2,
            "polyglotEngineEnabled": "false",
            "opencypher.loadCsv.allowRemoteUrls": "false",
            "opencypher.loadCsv.allowFileUrls": "false",
        }
        return [
            str(wheel / "jre" / "bin" / "java"),
            "-XX:MaxRAMPercentage=25",
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            *(f"-Darcadedb.{name}={value}" for name, value in settings.items()),
            "-cp",
            os.pathsep.join(map(str, jars)),
            "com.arcadedb.server.ArcadeDBServer",
        ]
