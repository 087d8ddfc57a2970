"""The API against @neo4j/graphql on one Neo4j, and its recommendations alone and beside a choreography.

python benchmarks/api_speed.py [--figures 12500] [--requests 6000]      (needs Java, Maven and npm)
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from interfaces import DANCEKG, command, write_syllabus
from traffic import send, serving

CLIENTS = 8
FIELDS = "{ id name level }"
OURS = {
    "entity": "query($id: ID!) { entity(id: $id) { id name level timing } }",
    "neighbourhood": "query($id: ID!) { entity(id: $id) { name neighbours { nodes "
    f"{{ relation entity {FIELDS} }} }} }} }}",
}
PEERS = {
    "entity": "query($id: String!) { entities(where: {id: {eq: $id}}) { id name level timing } }",
    "neighbourhood": "query($id: String!) { entities(where: {id: {eq: $id}}) "
    f"{{ name followers {FIELDS} leaders {FIELDS} styles {FIELDS} }} }}",
}
RECOMMEND = "query($id: String!) { recommendations(move: $id) { name score why } }"


def ask(url: str, token: str, query: str, **variables: object) -> dict:
    headers = {"Authorization": f"Bearer {token}"}
    answer = httpx.post(url, json={"query": query, "variables": variables}, headers=headers, trust_env=False)
    return answer.json()["data"]


def check_answers_agree(ours: str, peer: str, token: str, ids: list[str]) -> None:
    for each in ids:
        mine, theirs = (
            {name: ask(url, token, query, id=each) for name, query in queries.items()}
            for url, queries in ((ours, OURS), (peer, PEERS))
        )
        assert [mine["entity"]["entity"]] == theirs["entity"]["entities"]
        around = theirs["neighbourhood"]["entities"][0]
        assert {node["entity"]["id"] for node in mine["neighbourhood"]["entity"]["neighbours"]["nodes"]} == {
            other["id"] for field in ("followers", "leaders", "styles") for other in around[field]
        }


def empty_our_cache() -> None:
    command("cypher", "--write", "MATCH (style:Style) WITH style LIMIT 1 SET style.touched = rand()")
    time.sleep(2)


def side_by_side(ours: str, peer: str, token: str, ids: list[str], requests: int) -> None:
    """Cold: no id is asked twice after a change to the graph. Warm: the same ids, drawn at random."""
    chance = random.Random(1)
    for name in OURS:
        sides = {"DanceKG": (ours, OURS[name]), "@neo4j/graphql": (peer, PEERS[name])}
        # Both runtimes and the database compile their hot code first.
        for url, query in sides.values():
            send(url, token, query, ({"id": each} for each in chance.choices(ids, k=requests)), CLIENTS)
        empty_our_cache()
        once = chance.sample(ids, min(requests, len(ids)))
        for state, asked in (("cold", once), ("warm", chance.choices(once, k=requests))):
            rates = []
            for side, (url, query) in sides.items():
                traffic = send(url, token, query, ({"id": each} for each in asked), CLIENTS)
                rates.append(traffic.rate)
                print(f"{name:14}{state}  {side:15}{traffic}", flush=True)
            print(f"{'':20}{rates[0] / rates[1]:.2f} times the peer's throughput")


def recommendations(url: str, token: str, ids: list[str], requests: int) -> None:
    chance = random.Random(2)
    once = chance.sample(ids, min(requests, len(ids)))
    empty_our_cache()
    for state, asked in (("cold", once), ("warm", chance.choices(once, k=requests))):
        print(
            f"recommendations {state} {send(url, token, RECOMMEND, ({'id': each} for each in asked), CLIENTS)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figures", type=int, default=12_500)
    parser.add_argument("--requests", type=int, default=6000)
    parser.add_argument("--keep", type=Path, help="Make the workspace here, and use it again next time.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        os.environ.pop("NEO4J_URI", None)
        os.environ["DANCEKG_HOME"] = str(folder)
        database = json.loads(command("db", "start", "neo4j", "--json"))
        try:
            write_syllabus(folder / "syllabus.csv", options.figures, random.Random(0))
            command("ingest", "syllabus", folder / "syllabus.csv")
            if not (folder / "models").exists():
                command("train")
            shutil.copytree(Path(__file__).with_name("api_peer"), folder / "peer", dirs_exist_ok=True)
            install = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run(install, cwd=folder / "peer", check=True)
            ids = [
                row["id"]
                for row in json.loads(command("cypher", "MATCH (m:Move) RETURN m.id AS id", "--json"))
            ]
            token, password = command("token", "owner").strip(), Path(database["password_file"]).read_text()
            peers = {"NEO4J_URI": database["uri"], "NEO4J_PASSWORD": password, "NODE_ENV": "production"}
            with (
                serving([DANCEKG, "serve", "--port", 0], DANCEKG_REQUESTS_PER_SECOND="1e6") as ours,
                serving(["node", folder / "peer" / "server.js"], **peers) as peer,
            ):
                check_answers_agree(ours.url, peer.url, token, ids[:20])
                side_by_side(ours.url, peer.url, token, ids, options.requests)
                recommendations(ours.url, token, ids, options.requests // 3)
        finally:
            command("db", "stop")


if __name__ == "__main__":
    main()
