"""Ingest into a real Neo4j, each run as a command of its own, start-up included.

python benchmarks/ingest_speed.py peer     `--triples` beside rdflib-neo4j, and an unchanged re-ingest
python benchmarks/ingest_speed.py scale    time and memory up to a million edges
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.workbench import TINY, argument_parser, command, sized, work_in
from dancekg.output import table
from dancekg.wiring import open_services
from kg.export import vocabulary

OURS = ["-m", "dancekg", "ingest", "rdf"]
# Batched, and with its uniqueness constraint, as its manual advises.
PEER = [
    "-c",
    """
import os, sys, rdflib
from rdflib_neo4j import HANDLE_VOCAB_URI_STRATEGY, Neo4jStore, Neo4jStoreConfig
login = dict(zip(("uri", "user", "pwd", "database"),
                 (os.environ[f"NEO4J_{name}"] for name in ("URI", "USERNAME", "PASSWORD", "DATABASE"))))
config = Neo4jStoreConfig(login, handle_vocab_uri_strategy=HANDLE_VOCAB_URI_STRATEGY.IGNORE, batching=True)
graph = rdflib.Graph(store=Neo4jStore(config))
graph.parse(sys.argv[1], format="nt")
graph.close(True)
""",
]
PEER_CONSTRAINT = "CREATE CONSTRAINT n10s_unique_uri IF NOT EXISTS FOR (r:Resource) REQUIRE r.uri IS UNIQUE"
SCHOOL = "http://example.org/dance#"
RELATIONS = ("followedBy", "relatedTo", "prerequisiteOf", "hasStep")


def write_triples(path, moves, edges_each):
    """Each move has a type, a label, a comment and its edges, and both programs store all of them."""
    chance = random.Random(0)
    with path.open("w") as file:
        for move in range(moves):
            subject = f"<{SCHOOL}move{move}>"
            file.write(f"{subject} <{vocabulary.TYPE}> <{SCHOOL}DanceMove> .\n")
            file.write(f'{subject} <{vocabulary.LABEL}> "Figure {move}"@en .\n')
            file.write(
                f'{subject} <{vocabulary.COMMENT}> "A turning figure in {move % 8 + 1} counts."@en .\n'
            )
            for offset in chance.sample(range(1, moves), edges_each):
                other = (move + offset) % moves
                # Prerequisites and parts point one way, because a circle of them is refused.
                relation = chance.choice(RELATIONS if other > move else RELATIONS[:2])
                file.write(f"{subject} <{SCHOOL}{relation}> <{SCHOOL}move{other}> .\n")
    return path


class Bench:
    def __init__(self, store, home):
        self.store = store
        login = {f"NEO4J_{name.upper()}": value for name, value in vars(store.address).items() if value}
        self.environment = os.environ | login | {"DANCEKG_HOME": str(home)}
        # Both programs get the cached bytecode that an installed one has.
        if not TINY:
            self.environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(home / "bytecode")}

    def empty(self):
        for pattern in ("()-[x]->()", "(x)"):
            while self.store.write(f"MATCH {pattern} WITH x LIMIT 50000 DELETE x RETURN count(*) AS n")[0][
                "n"
            ]:
                pass
        self.store.migrate()

    def run(self, program, file, moves, edges):
        """Seconds and peak megabytes. It fails unless the graph is whole."""
        started = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *program, file], env=self.environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        counts = ("MATCH (x) WHERE x:Move OR x:DanceMove", "MATCH ()-[x]->()")
        stored = [self.store.read(f"{match} RETURN count(x) AS n")[0]["n"] for match in counts]
        if status or stored != [moves, edges]:
            sys.exit(f"The run ended with status {status}, and stored {stored} in place of {[moves, edges]}.")
        return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def beside_peer(bench, folder, rounds, triples):
    bench.store.write(PEER_CONSTRAINT)
    seconds = {"rdflib-neo4j": [], "DanceKG": [], "DanceKG, unchanged": []}
    megabytes = {}
    # The first round warms Neo4j up for both, and is not counted.
    for moves in [min(triples // 10, 10_000), *[triples // 10] * rounds]:
        job = (write_triples(folder / "moves.nt", moves, 7), moves, 7 * moves)
        for name, program in zip(seconds, (PEER, OURS, OURS), strict=True):
            if "unchanged" not in name:
                bench.empty()
            taken, megabytes[name] = bench.run(program, *job)
            seconds[name].append(taken)
    bench.store.write("DROP CONSTRAINT n10s_unique_uri")
    peer, first, again = medians = [statistics.median(runs[1:]) for runs in seconds.values()]
    rows = [
        (name, f"{median:.2f}", " ".join(f"{run:.2f}" for run in runs[1:]), round(megabytes[name]))
        for (name, runs), median in zip(seconds.items(), medians, strict=True)
    ]
    print(table((f"{triples:,} triples", "median seconds", "runs", "peak MB"), rows))
    print(f"{peer / first:.2f} times as fast as rdflib-neo4j. Unchanged: {first / again:.1f} times faster.")


def at_scale(bench, folder, sizes):
    rows = []
    for edges in (sized(20_000, 200), *sizes):
        bench.empty()
        seconds, megabytes = bench.run(
            OURS, write_triples(folder / "moves.nt", edges // 10, 10), edges // 10, edges
        )
        rows.append((f"{edges:,}", f"{seconds:.1f}", f"{seconds / edges * 1e6:.0f}", f"{megabytes:.0f}"))
    print(table(("edges", "seconds", "µs an edge", "peak MB"), rows[1:]))


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("what", choices=("peer", "scale"))
    parser.add_argument("--rounds", type=int, default=sized(3, 1))
    parser.add_argument("--triples", type=int, default=sized(100_000, 200))
    parser.add_argument("--edges", type=int, nargs="+", default=sized((100_000, 300_000, 1_000_000), [200]))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work_in(folder := Path(name))
        command("db", "start", "neo4j")
        try:
            with open_services() as services:
                bench = Bench(services.store, folder / "home")
                if options.what == "peer":
                    beside_peer(bench, folder, options.rounds, options.triples)
                else:
                    at_scale(bench, folder, options.edges)
        finally:
            command("db", "stop")


if __name__ == "__main__":
    main()
