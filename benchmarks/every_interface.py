"""Time every command and every GraphQL field, with peak memory, on made-up inputs of any size. Linux only.

python benchmarks/every_interface.py commands|fields [--scale 10] [--db neo4j] [--matching REGEX]
python benchmarks/every_interface.py trainings --aistpp FOLDER     each for its fewest steps

Scale 1 is 300 figures, 30 pages of notes, a recording of 16 counts, a video of 2 counts, a song of one
section and a class of 3. Downloads come from this script's own servers. `fields` runs `dancekg serve`.
"""

import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import psutil

from benchmarks.clients import served_client
from benchmarks.notes import write_pages
from benchmarks.workbench import DANCEKG, argument_parser, command, sized, work_in, write_syllabus
from dancekg.wiring import open_services
from kg.ontology import MOVE, Relation
from kg.records import Entity, Feed, Link, Source, SourceKind, Suggestion
from motion.formats.writing import writer_for
from tests.api.test_roles import CURATING
from tests.api.world import LOOKED_UP, OPERATIONS, build_world, only, uploads, variables_of
from tests.graphs import sheet
from tests.ingest.dbpedia.sample import sample_triples, sparql_server
from tests.motion.pose.studio import solo, write_video
from tests.motion.synthetic import dance

# `name = command` keeps the id in the command's answer, or in the first item of it, for later lines.
# `name.json = command` keeps the whole answer as a file.
LISTS = {"commands": "every_command.txt", "trainings": "every_training.txt"}
# A child's peak memory starts at its parent's, so each command is started by a small process.
LAUNCHER = """import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
sys.stderr.write(f"\\n{time.perf_counter() - started} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
sys.exit(bool(status))"""


def report(name: str, seconds: float, processor_seconds: float, kilobytes: float, failure: object) -> bool:
    """Whether it worked."""
    figures = f"{seconds * 1000:8.0f} ms {processor_seconds * 1000:8.0f} ms CPU {kilobytes / 1024:6.0f} MB"
    print(f"{name[:52]:52} {figures}  {failure or ''}", flush=True)
    return not failure


def queue_a_review(head: Entity, tail: Entity) -> None:
    """The transitions are random, so the model suggests none."""
    doubt = Suggestion(Link(head, Relation.RELATED_TO, tail), "Made up.", 0.5)
    with open_services() as services:
        services.ingest(Feed(Source(SourceKind.TEXTBOOK, "doubts"), [doubt]))


def more_inputs(folder: Path, scale: int) -> dict[str, Path]:
    """What only commands read."""
    write_pages(folder / "notes", 30 * scale)
    (folder / "ignore_list.txt").touch()
    for number in range(4 * scale):
        (take := folder / f"{number}.npz").write_bytes(writer_for(take, None)(dance(number)))
    ratings = "".join(f"{number}.npz,{1 + number % 5}\n" for number in range(4 * scale))
    return {
        "notes": folder / "notes",
        "ratings": sheet(folder, f"File,Rating\n{ratings}", "ratings.csv"),
        "video": write_video(folder / "take.mp4", solo(dance(counts=2 * scale, fps=30).joints)),
    }


@contextmanager
def mirror_of(folder: Path) -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def time_commands(lines: Iterable[str], values: dict[str, object], folder: Path) -> Iterator[bool]:
    for line in lines:
        kept, _, text = line.rpartition(" = ")
        arguments = [word.format_map(values) for word in shlex.split(text)]
        measured = [sys.executable, "-S", "-c", LAUNCHER, DANCEKG, *arguments]
        done = subprocess.run(measured, capture_output=True, text=True, cwd=folder)
        said, _, figures = done.stderr.rpartition("\n")
        yield report(text, *map(float, figures.split()), done.returncode and (said[-200:] or "It failed."))
        if kept.endswith(".json"):
            (folder / kept).write_text(done.stdout, encoding="utf-8")
        elif kept:
            answer = {"id": "none"} if done.returncode else json.loads(done.stdout)
            values[kept] = (answer[0] if isinstance(answer, list) else answer)["id"]


def time_fields(files: dict[str, Path], move: str, other: str, matching: str) -> Iterator[bool]:
    """A teacher asks what she may. A job is timed to its end, and a query again when its model is loaded."""
    with served_client() as (client, _, server):
        world, process = build_world(client, files, move, other), Path(f"/proc/{server.pid}")
        for operation in (each for each in OPERATIONS if re.search(matching, each.name.value)):
            if "recording" in variables_of(operation):
                # It lies in her school, where the curator does not find it.
                world.ids["recording"] = only(client(LOOKED_UP["recording"], role="teacher"))["nodes"][0][
                    "id"
                ]
            for again in ("", ", again")[: 1 + (operation.operation.value == "query")]:
                (process / "clear_refs").write_text("5")
                started, worked = time.perf_counter(), sum(psutil.Process(server.pid).cpu_times()[:4])
                answer = world.ask(operation, role := "teacher")
                if answer.get("errors") and (operation.name.value in CURATING or "FORBIDDEN" in str(answer)):
                    answer = world.ask(operation, role := "curator")
                failure, made = answer.get("errors"), only(answer.get("data") or {"": None})
                if isinstance(made, dict) and str(made.get("id")).startswith("job:"):
                    failure = client.finish(made["id"], role=role)["error"]
                seconds = time.perf_counter() - started
                peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]
                worked = sum(psutil.Process(server.pid).cpu_times()[:4]) - worked
                yield report(operation.name.value + again, seconds, worked, int(peak), failure)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("what", choices=[*LISTS, "fields"])
    parser.add_argument(
        "--matching", default=sized("", "^(--help|schema|db status)"), help="Only such lines."
    )
    parser.add_argument("--aistpp", type=Path)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--db", default="embedded")
    options = parser.parse_args()
    if options.what == "trainings" and not options.aistpp:
        parser.error("The trainings need --aistpp.")
    aistpp = options.aistpp and options.aistpp.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        work_in(folder / "home")
        files = uploads(folder / "files", options.scale)
        figures = write_syllabus(files["sheet"], 300 * options.scale, random.Random(options.scale))
        move, other = (Entity(MOVE, *figure).key for figure in figures[:2])
        command("db", "start", options.db)
        try:
            queue_a_review(*(Entity(MOVE, *figure) for figure in figures[2:4]))
            if options.what == "fields":
                outcomes = list(time_fields(files, move, other, options.matching))
            else:
                lines = Path(__file__).with_name(LISTS[options.what]).read_text().splitlines()
                chosen = [line for line in lines if line and re.search(options.matching, line)]
                values = files | more_inputs(folder / "files", options.scale)
                values |= {"move": move, "other": other, "style": figures[0][1]}
                with mirror_of(folder / "files") as mirror, sparql_server(sample_triples()) as dbpedia:
                    values |= {"mirror": mirror, "dbpedia": dbpedia.url, "motions": aistpp}
                    outcomes = list(time_commands(chosen, values, folder))
        finally:
            command("db", "stop")
    if not all(outcomes):
        sys.exit(f"{outcomes.count(False)} of {len(outcomes)} failed.")


if __name__ == "__main__":
    main()
