"""The API's reads with schools in place: against @neo4j/graphql on one Neo4j, and while jobs run.

python benchmarks/api_speed.py [peer] [jobs] [edits] [recommendations] [--keep FOLDER]

It needs Java, Maven and npm. Only `recommendations` trains the link model.
"""

import json
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import httpx

from api.access.tokens import Tokens
from benchmarks.schools import load, write_school
from benchmarks.traffic import Traffic, send, serving
from benchmarks.workbench import DANCEKG, argument_parser, command, sized, work_in, write_syllabus
from dancekg.wiring import open_services
from gnn.serving.predictor import load_predictor
from kg.ontology import MOVE
from motion.formats.writing import writer_for
from motion.music.synthesis import Piece
from tests.motion.synthetic import dance

CLIENTS = 8
ROUNDS = sized(3, 1)
FIGURES_A_SCHOOL = sized(300, 30)
HTTP = httpx.Client(trust_env=False, timeout=60)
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


@dataclass(frozen=True)
class Site:
    folder: Path
    url: str
    # The library's moves, and a token for each school.
    ids: list[str]
    tokens: list[str]
    requests: int

    def send(self, query: str, ids: Iterable[str], url: str | None = None) -> Traffic:
        return send(url or self.url, self.tokens, query, ({"id": each} for each in ids), CLIENTS)

    def cold_and_warm(self, requests: int, chance: random.Random) -> Iterator[tuple[str, list[str]]]:
        """Cold: no id is asked twice after a change to the graph. Warm: the same ids, drawn at random."""
        with open_services() as outside:
            outside.store.write("MATCH (style:Style) WITH style LIMIT 1 SET style.touched = rand()")
        time.sleep(sized(2, 0))
        once = chance.sample(self.ids, min(requests, len(self.ids)))
        yield "cold", once
        yield "warm", chance.choices(once, k=requests)


def post(url: str, token: str, **request: object) -> dict:
    return HTTP.post(url, headers={"Authorization": f"Bearer {token}"}, **request).json()["data"]


def ask(url: str, token: str, query: str, **variables: object) -> dict:
    return post(url, token, json={"query": query, "variables": variables})


def check_answers_agree(site: Site, peer: str) -> None:
    """On the library, since the peer knows no schools."""
    token = command("token", "owner").strip()
    for each in site.ids[:20]:
        mine, theirs = (
            {name: ask(url, token, query, id=each) for name, query in queries.items()}
            for url, queries in ((site.url, OURS), (peer, PEERS))
        )
        assert [mine["entity"]["entity"]] == theirs["entity"]["entities"]
        around = theirs["neighbourhood"]["entities"][0]
        assert {node["entity"]["id"] for node in mine["neighbourhood"]["entity"]["neighbours"]["nodes"]} == {
            other["id"] for field in ("followers", "leaders", "styles") for other in around[field]
        }


def against_peer(site: Site) -> None:
    folder, chance = site.folder / "peer", random.Random(1)
    shutil.copytree(Path(__file__).with_name("api_peer"), folder, dirs_exist_ok=True)
    if not (folder / "node_modules").exists():
        install = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run(install, cwd=folder, check=True)
    with open_services() as services:
        address = services.store.address
    settings = {"NEO4J_URI": address.uri, "NEO4J_PASSWORD": address.password, "NODE_ENV": "production"}
    with serving(["node", folder / "server.js"], **settings) as peer:
        check_answers_agree(site, peer.url)
        for name in OURS:
            sides = {"DanceKG": (OURS[name], site.url), "@neo4j/graphql": (PEERS[name], peer.url)}
            # Both runtimes and the database compile their hot code first.
            for query, url in sides.values():
                site.send(query, chance.choices(site.ids, k=site.requests), url)
            totals = {state: dict.fromkeys(sides, Traffic(0, [])) for state in ("cold", "warm")}
            for _ in range(ROUNDS):
                for state, asked in site.cold_and_warm(site.requests, chance):
                    for side, (query, url) in sides.items():
                        totals[state][side] += site.send(query, asked, url)
            for state, total in totals.items():
                for side, traffic in total.items():
                    print(f"{name:14}{state}  {side:15}{traffic}")
                ours, theirs = total.values()
                print(f"{'':20}{ours.rate / theirs.rate:.2f} times the peer's throughput", flush=True)


def recommendations(site: Site) -> None:
    """A move's first recommendation is the cold one. The server's first few also load its code."""
    site.send(RECOMMEND, site.ids[:CLIENTS])
    library = replace(site, tokens=[command("token", "owner").strip()])
    unasked = random.Random(2).sample(site.ids[CLIENTS:], len(site.ids) - CLIENTS)
    for name, callers, ids in (("library", library, unasked[::2]), ("schools", site, unasked[1::2])):
        for state, asked in replace(site, ids=ids).cold_and_warm(site.requests // 3, random.Random(2)):
            print(f"recommendations {state}, as the {name} {callers.send(RECOMMEND, asked)}", flush=True)
    # The trained model has not seen a school's own figures, so it reads their style when first asked.
    school = replace(site, tokens=site.tokens[-1:])
    with open_services() as services:
        seen = services.for_school(Tokens(services.state).caller(school.tokens[0]).account).catalogue()
    own = [move.id for move in seen.of_class(MOVE) if seen.is_own(move.id)]
    print(f"recommendations cold, of one school's own moves {school.send(RECOMMEND, own)}", flush=True)


def reads_during_job(site: Site, field: str, file: Path) -> Traffic:
    url, token = site.url, site.tokens[0]
    operations = {
        "query": f"mutation($f: Upload!) {{ job: {field} {{ id status }} }}",
        "variables": {"f": None},
    }
    form = {"operations": json.dumps(operations), "map": '{"0": ["variables.f"]}'}

    def run_job() -> None:
        job = post(url, token, data=form, files={"0": (file.name, file.read_bytes())})["job"]
        while job["status"] in ("WAITING", "RUNNING"):
            time.sleep(0.2)
            job = ask(url, token, "query($id: ID!) { job(id: $id) { id status error } }", id=job["id"])["job"]
        assert job["status"] == "DONE", job
        # What a job wrote is read again after its end.
        time.sleep(sized(1, 0))

    def until_done() -> Iterator[str]:
        while not running.done():
            yield random.choice(site.ids)

    with ThreadPoolExecutor(1) as meanwhile:
        running = meanwhile.submit(run_job)
        traffic = site.send(OURS["neighbourhood"], until_done())
    running.result()
    return traffic


def reads_during_jobs(site: Site) -> None:
    """One school starts each job, and all schools read. The first job of a kind also loads its models."""
    song, take, book, sheet = (site.folder / name for name in ("song.wav", "take.npz", "book.md", "more.csv"))
    song.write_bytes(Piece(bpm=120, form=sized("ABABCAB" * 2, "A")).wav())
    take.write_bytes(writer_for(take, None)(dance(counts=sized(64, 16))))
    site.send(OURS["neighbourhood"], site.ids[: site.requests])
    for field, file in (
        ('choreograph(song: $f, wishes: {style: "Pop"})', song),
        ("compare(student: $f, reference: $f)", take),
        ("scoreLoad(file: $f, plot: true)", take),
        ("recognize(files: [$f])", take),
        ("ingestTextbook(file: $f)", book),
        ("ingestSyllabus(file: $f)", sheet),
    )[sized(0, -1) :]:
        for which in ("first", "second")[: sized(2, 1)]:
            write_syllabus(sheet, sized(1000, 30), random.Random())
            book.write_text(
                f"# Waltz\n\nThe Whisk is a figure in which the feet cross {random.random()} behind."
            )
            traffic = reads_during_job(site, field, file)
            name = f"{which} {field.partition('(')[0]}"
            print(f"reads during the {name:22}({traffic.seconds:4.1f} s) {traffic}", flush=True)


def edit_delay(site: Site) -> None:
    delays, url, token = [], site.url, command("token", "owner").strip()
    with open_services() as outside:
        for each in site.ids[: sized(10, 1)]:
            ask(url, token, OURS["entity"], id=each)
            name = f"Edited {random.random()}"
            outside.store.write("MATCH (move:Entity {id: $id}) SET move.name = $name", id=each, name=name)
            edited = time.perf_counter()
            while ask(url, token, OURS["entity"], id=each)["entity"]["name"] != name:
                time.sleep(0.01)
            delays.append(time.perf_counter() - edited)
    print(f"an edit in the database shows after at most {max(delays):.2f} s, in {len(delays)} edits")


def prepare(folder: Path, figures: int, schools: int, trained: bool) -> tuple[list[str], list[str]]:
    """The library's moves and the schools' tokens. What a kept folder has already is not made again."""
    library, secrets = folder / "syllabus.csv", folder / "tokens.txt"
    with open_services() as services:
        if not secrets.exists():
            shared = write_syllabus(library, figures, random.Random(0))
            load(services, library)
            tokens = [Tokens(services.state).create(f"school {n}", "teacher") for n in range(schools)]
            for number, (caller, _) in enumerate(tokens):
                write_school(sheet := folder / "school.csv", shared, FIGURES_A_SCHOOL, f"school {number}")
                load(services.for_school(caller.account), sheet)
            secrets.write_text("\n".join(secret for _, secret in tokens))
        if trained and load_predictor(services.workspace) is None:
            # More epochs change the weights, and not the work that an answer takes.
            command("train", "--epochs", 1)
        return sorted(move.id for move in services.catalogue().of_class(MOVE)), secrets.read_text().split()


PARTS = {
    "peer": against_peer,
    "jobs": reads_during_jobs,
    "edits": edit_delay,
    "recommendations": recommendations,
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", help="All, unless some are named.")
    parser.add_argument("--figures", type=int, default=sized(12_500, 100))
    parser.add_argument("--schools", type=int, default=sized(50, 2))
    parser.add_argument("--requests", type=int, default=sized(6000, 30))
    parser.add_argument("--keep", type=Path, help="Make the workspace here, and use it again next time.")
    options = parser.parse_args()
    parts = [PARTS[name] for name in options.parts or PARTS]
    with tempfile.TemporaryDirectory() as scratch:
        work_in(folder := options.keep or Path(scratch))
        command("db", "start", "neo4j")
        try:
            ids, tokens = prepare(folder, options.figures, options.schools, recommendations in parts)
            with serving([DANCEKG, "serve", "--port", 0]) as server:
                for part in parts:
                    part(Site(folder, server.url, ids, tokens, options.requests))
        finally:
            command("db", "stop")


if __name__ == "__main__":
    main()
