"""Send generated and malformed requests to a server of its own, and list each crash or leak.

python -m benchmarks.api_fuzz [--requests 10000] [--seed 1]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import httpx

from api.tokens import Tokens
from benchmarks.traffic import serving
from dancekg.wiring import open_services
from tests.api.fuzzing import fuzz
from tests.api.world import build_world, uploads
from tests.conftest import GraphQLClient

STRANGERS = ("reader", "curator", "classmate", "rival")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "DANCEKG_"))]:
            del os.environ[name]
        os.environ |= {"DANCEKG_HOME": folder, "DANCEKG_LINGER_SECONDS": "0"}
        serve = [sys.executable, "-m", "dancekg", "serve", "--port", 0]
        with (
            open_services() as services,
            serving(serve, DANCEKG_REQUESTS_PER_SECOND="1e6", DANCEKG_LOG_LEVEL="error") as server,
            httpx.Client(base_url=server.url.removesuffix("/graphql"), timeout=120, trust_env=False) as http,
        ):
            client = GraphQLClient(http, Tokens(services.state))
            client.secrets["rival"] = Tokens(services.state).create("rival", "teacher")[1]
            world = build_world(client, uploads(Path(folder) / "files"))
            client.finish(client("mutation { trainModel { id } }")["trainModel"]["id"])
            outcomes, faults = fuzz(world, STRANGERS, options.requests, options.seed, [folder, sys.prefix])
    print(*faults, dict(outcomes.most_common()), f"{len(faults)} crashes or leaks", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
